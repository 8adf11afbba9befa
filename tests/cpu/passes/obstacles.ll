; PASS obstacles
target triple = "x86_64-unknown-linux-gnu"
declare i32 @lockstep_barrier(i1)
declare float @expf(float)
declare void @elsewhere()

define void @waits() {
  call i32 @lockstep_barrier(i1 false)
  ret void
}

; CHECK-LABEL: test_plain
; CHECK-NEXT: none
define void @test_plain() {
  call float @expf(float 1.0)
  call i32 @lockstep_barrier(i1 false)
  ret void
}

; CHECK-LABEL: test_indirect
; CHECK-NEXT: through a pointer
define void @test_indirect(ptr %function) {
  call void %function()
  ret void
}

; CHECK-LABEL: test_unknown
; CHECK-NEXT: 'elsewhere', whose body is not in this file
define void @test_unknown() {
  call void @elsewhere()
  ret void
}

; CHECK-LABEL: test_callee
; CHECK-NEXT: 'waits' cannot be inlined, and it synchronises
define void @test_callee() {
  call void @waits()
  ret void
}

; CHECK-LABEL: test_aligned
; CHECK-NEXT: aligned to more than 64 bytes
define void @test_aligned() {
  %array = alloca [4 x i32], align 256
  ret void
}

; CHECK-LABEL: test_large
; CHECK-NEXT: more than 64 KiB
define void @test_large() {
  %array = alloca [20000 x i32]
  ret void
}
