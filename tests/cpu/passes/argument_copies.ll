; PASS argument_copies

; CHECK-LABEL: test_only_read
; CHECK-NOT: alloca
; CHECK-NOT: memcpy
define void @test_only_read(ptr %arguments, ptr %shared, i32 %thread.x) {
  %copy = alloca [8 x i32]
  call void @llvm.memcpy(ptr %copy, ptr %arguments, i64 32, i1 false)
  %element = getelementptr i32, ptr %copy, i32 %thread.x
  %value = load i32, ptr %element
  store i32 %value, ptr %shared
  ret void
}

; CHECK-LABEL: test_changed
; CHECK: alloca
; CHECK: memcpy
define void @test_changed(ptr %arguments, i32 %thread.x) {
  %copy = alloca [8 x i32]
  call void @llvm.memcpy(ptr %copy, ptr %arguments, i64 32, i1 false)
  %element = getelementptr i32, ptr %copy, i32 %thread.x
  store i32 1, ptr %element
  ret void
}
