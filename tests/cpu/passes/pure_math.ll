; PASS pure_math
declare float @sqrtf(float)
declare void @sincos(double, ptr, ptr)

; CHECK: call float @llvm.sqrt.f32
; CHECK: call double @sin(
; CHECK: call double @cos(
; CHECK-NOT: sincos
define void @test(ptr %shared, ptr %dynamic) {
  call float @sqrtf(float 2.0)
  call void @sincos(double 1.0, ptr %shared, ptr %dynamic)
  ret void
}
