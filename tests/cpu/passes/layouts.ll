; PASS layouts
declare void @lockstep_synchronize(i64)

; CHECK-LABEL: test_flat
; CHECK-NEXT: independent: 32x1{{$}}
define void @test_flat(i32 %thread.x) {
  %used = add i32 %thread.x, 1
  ret void
}

; CHECK-LABEL: test_tile
; CHECK-NEXT: {{^}}dependent: 32x1 16x2 8x4{{$}}
define void @test_tile(ptr %shared, i32 %thread.y) {
  store i32 %thread.y, ptr %shared
  ret void
}

; CHECK-LABEL: test_own_rows
; CHECK-NEXT: independent: 8x1{{$}}
define void @test_own_rows(ptr %arguments, i32 %thread.x, i32 %grid.x) {
entry:
  %out = load ptr, ptr %arguments
  %first = mul i32 %thread.x, %grid.x
  br label %step
step:
  %k = phi i32 [0, %entry], [%next, %step]
  %index = add i32 %first, %k
  %element = getelementptr i32, ptr %out, i32 %index
  store i32 %k, ptr %element
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %grid.x
  br i1 %more, label %step, label %done
done:
  ret void
}

; CHECK-LABEL: test_warp
; CHECK-NEXT: 32x1 32x1-linear{{$}}
define void @test_warp() {
  call void @lockstep_synchronize(i64 4294967295)
  ret void
}
