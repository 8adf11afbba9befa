; PASS row_walks

; CHECK-LABEL: test_row
; CHECK: icmp sgt i32 %index, 2147483631
; CHECK: call i64 @lockstep_read_ahead(ptr %element
define void @test_row(ptr %arguments, ptr %shared, i32 %thread.x, i32 %grid.x) {
entry:
  %matrix = load ptr, ptr %arguments
  %first = mul i32 %thread.x, %grid.x
  br label %walk
walk:
  %k = phi i32 [0, %entry], [%next, %walk]
  %moved = mul i32 %k, %grid.x
  %index = add i32 %first, %k
  %wide = sext i32 %index to i64
  %element = getelementptr float, ptr %matrix, i64 %wide
  %value = load float, ptr %element
  store float %value, ptr %shared
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %grid.x
  br i1 %more, label %walk, label %done
done:
  ret void
}

; CHECK-LABEL: test_may_be_overwritten
; CHECK-NOT: read_ahead
define void @test_may_be_overwritten(ptr %arguments, ptr %shared, i32 %thread.x, i32 %grid.x) {
entry:
  %matrix = load ptr, ptr %arguments
  %first = mul i32 %thread.x, %grid.x
  br label %walk
walk:
  %k = phi i32 [0, %entry], [%next, %walk]
  %moved = mul i32 %k, %grid.x
  %index = add i32 %first, %k
  %wide = sext i32 %index to i64
  %element = getelementptr float, ptr %matrix, i64 %wide
  %value = load float, ptr %element
  store float %value, ptr %matrix
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %grid.x
  br i1 %more, label %walk, label %done
done:
  ret void
}
