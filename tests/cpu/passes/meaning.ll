; PASS meaning

; Only the arithmetic that yields an address gets its promise back.
; CHECK-LABEL: test_overflow
; CHECK: %index = mul nsw i32
; CHECK: %hash = mul i32
; CHECK: %next = add i32
define void @test_overflow(ptr %shared, i32 %lane) {
  %index = mul nsw i32 %lane, 3
  %hash = mul nsw i32 %lane, 1103515245
  %next = add nsw i32 %lane, 1
  %slot = and i32 %hash, 255
  %long = sext i32 %index to i64
  %row = getelementptr i32, ptr %shared, i64 %long
  %place = getelementptr i32, ptr %row, i32 %slot
  store i32 %next, ptr %place
  ret void
}

; What is defined for every value costs nothing.
; CHECK-LABEL: test_constants
; CHECK-NOT: select
define void @test_constants(ptr %shared, i32 %lane) {
  %moved = shl i32 %lane, 31
  %part = sdiv i32 %moved, 7
  store i32 %part, ptr %shared
  ret void
}

; CHECK-LABEL: test_divisor
; CHECK: [[SAFE:%[0-9]+]] = select i1 {{.*}}, i32 1, i32 %lane
; CHECK: srem i32 100, [[SAFE]]
define void @test_divisor(ptr %shared, i32 %lane) {
  %rest = srem i32 100, %lane
  store i32 %rest, ptr %shared
  ret void
}
