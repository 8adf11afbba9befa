; PASS widen 16 2
target triple = "x86_64-unknown-linux-gnu"

; tile[y][0] is a scalar for each row, and tile[0][x] a plain load.
; CHECK-NOT: gather
; CHECK-COUNT-2: load float,
; CHECK-COUNT-2: load <16 x float>
; CHECK: fmul <32 x float>
; CHECK-COUNT-2: store <16 x float>
; CHECK-NOT: gather
define void @test(ptr %shared, ptr %dynamic, i32 %thread.x, i32 %thread.y) #0 {
  %x = zext i32 %thread.x to i64
  %y = zext i32 %thread.y to i64
  %in_row = getelementptr [16 x float], ptr %shared, i64 %y
  %in_column = getelementptr float, ptr %shared, i64 %x
  %a = load float, ptr %in_row
  %b = load float, ptr %in_column
  %product = fmul float %a, %b
  %out = getelementptr [16 x float], ptr %dynamic, i64 %y, i64 %x
  store float %product, ptr %out
  ret void
}

attributes #0 = { "target-features"="+avx2,+fma" }
