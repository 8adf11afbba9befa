; PASS strides

; CHECK-LABEL: test_column
; CHECK-NEXT: strides
define void @test_column(ptr %arguments, ptr %shared, i32 %thread.x, i32 %grid.x) {
entry:
  %matrix = load ptr, ptr %arguments
  %first = mul i32 0, %grid.x
  br label %walk
walk:
  %k = phi i32 [0, %entry], [%next, %walk]
  %moved = mul i32 %k, %grid.x
  %index = add i32 %moved, %thread.x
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

; CHECK-LABEL: test_window
; CHECK-NEXT: stays
define void @test_window(ptr %arguments, ptr %shared, i32 %thread.x, i32 %grid.x) {
entry:
  %matrix = load ptr, ptr %arguments
  %first = mul i32 0, %grid.x
  br label %walk
walk:
  %k = phi i32 [0, %entry], [%next, %walk]
  %moved = mul i32 %k, %grid.x
  %index = add i32 %k, %thread.x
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
