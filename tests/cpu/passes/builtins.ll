; PASS builtins
@threadIdx = external thread_local global [3 x i32]
@blockIdx = external thread_local global [3 x i32]
@blockDim = external thread_local global [3 x i32]
declare void @lockstep_trap()
declare i32 @lockstep_increment(ptr, i32)

; CHECK: add i32 %origin.x, %thread.y
; CHECK: atomicrmw uinc_wrap
; CHECK: @lockstep_trap() [ "lockstep.builtins"(i32 %thread.x, i32 %thread.y, i32 %thread.z, i32 %block.x,
define void @test(ptr %arguments) {
  %threads = call ptr @llvm.threadlocal.address(ptr @threadIdx)
  %blocks = call ptr @llvm.threadlocal.address(ptr @blockIdx)
  %sizes = call ptr @llvm.threadlocal.address(ptr @blockDim)
  %at_y = getelementptr i32, ptr %threads, i64 1
  %y = load i32, ptr %at_y
  %block = load i32, ptr %blocks
  %size = load i32, ptr %sizes
  %first = mul i32 %size, %block
  %index = add i32 %first, %y
  %counter = load ptr, ptr %arguments
  call i32 @lockstep_increment(ptr %counter, i32 %index)
  call void @lockstep_trap()
  ret void
}
