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

; No access needs more than 16 bytes' alignment.
; CHECK-LABEL: test_alignment
; CHECK: load <8 x i32>, ptr %shared, align 16
; CHECK: store <8 x i32> %eight, ptr %next, align 16
; CHECK: @llvm.memcpy.p0.p0.i64(ptr align 16 %next, ptr align 4 %shared,
define void @test_alignment(ptr align 32 %shared, i32 %lane) {
  %eight = load <8 x i32>, ptr %shared, align 32
  %next = getelementptr <8 x i32>, ptr %shared, i32 %lane
  store <8 x i32> %eight, ptr %next, align 32
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %next, ptr align 4 %shared, i64 64, i1 false)
  ret void
}
