; PASS inline
declare i32 @lockstep_barrier(i1)

define void @waits() noinline {
  call i32 @lockstep_barrier(i1 false)
  ret void
}
@alias = alias void (), ptr @waits
define void @calls(ptr %function) {
  call void %function()
  ret void
}
define i32 @recurses(i32 %n) {
  %result = call i32 @recurses(i32 %n)
  ret i32 %result
}
define double @in_long_double(double %x) {
  %wide = fpext double %x to x86_fp80
  %square = fmul x86_fp80 %wide, %wide
  %result = fptrunc x86_fp80 %square to double
  ret double %result
}

; CHECK-COUNT-2: call i32 @lockstep_barrier
; CHECK-NEXT: call i32 @recurses(
; CHECK-NEXT: call double @in_long_double(
define double @test(double %x) {
  call void @calls(ptr @waits)
  call void @alias()
  call i32 @recurses(i32 3)
  %result = call double @in_long_double(double %x)
  ret double %result
}
