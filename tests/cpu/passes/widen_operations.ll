; PASS widen_masked
target triple = "x86_64-unknown-linux-gnu"
declare float @expf(float) memory(none) nounwind willreturn
declare float @fmodf(float, float) memory(none) nounwind willreturn
declare i64 @lockstep_ballot(i64, i1)
declare i32 @lockstep_read_lane(i64, i32, i32)

; CHECK-LABEL: test_gather
; CHECK: a load gathers
; CHECK: llvm.masked.gather.v32i32
define void @test_gather(ptr %arguments, ptr %shared, i32 %thread.x) #0 {
  %in = load ptr, ptr %arguments
  %square = mul i32 %thread.x, %thread.x
  %index = sext i32 %square to i64
  %element = getelementptr i32, ptr %in, i64 %index
  %value = load i32, ptr %element
  store i32 %value, ptr %shared
  ret void
}

; CHECK-LABEL: test_division
; CHECK-NOT: sdiv
; CHECK: fdiv <32 x double>
define void @test_division(ptr %shared, i32 %thread.x, i32 %grid.x) #0 {
  %quotient = sdiv i32 %grid.x, %thread.x
  store i32 %quotient, ptr %shared
  ret void
}

; CHECK-LABEL: test_math
; CHECK: 'fmodf' runs lane by lane
; CHECK-COUNT-4: call <8 x float> @Sleef_expf8_u10avx2
; CHECK: call float @fmodf
define void @test_math(ptr %shared, i32 %thread.x) #0 {
  %x = uitofp i32 %thread.x to float
  %power = call float @expf(float %x)
  %rest = call float @fmodf(float %power, float 3.0)
  store float %rest, ptr %shared
  ret void
}

; One atomic serves the warp, and none is needed in shared memory.
; CHECK-LABEL: test_atomics
; CHECK: llvm.vector.reduce.add.v32i32
; CHECK: atomicrmw add
; CHECK-NOT: atomicrmw
define void @test_atomics(ptr %arguments, ptr %shared, i32 %thread.x) #0 {
  %total = load ptr, ptr %arguments
  atomicrmw add ptr %total, i32 %thread.x acq_rel
  %bin = getelementptr i32, ptr %shared, i32 %thread.x
  atomicrmw add ptr %bin, i32 1 acq_rel
  ret void
}

; CHECK-LABEL: test_warp
; CHECK-NOT: @lockstep_ballot
; CHECK: llvm.x86.avx2.permd
; CHECK-NOT: @lockstep_read_lane
define void @test_warp(ptr %shared, i32 %thread.x) #0 {
  %odd = trunc i32 %thread.x to i1
  %votes = call i64 @lockstep_ballot(i64 4294967295, i1 %odd)
  store i64 %votes, ptr %shared
  %other = xor i32 %thread.x, 1
  %value = call i32 @lockstep_read_lane(i64 4294967295, i32 %thread.x, i32 %other)
  store volatile i32 %value, ptr %shared
  ret void
}

attributes #0 = { "target-features"="+avx2,+fma" }
