; PASS shared_variables
@first = thread_local global [3 x i32] zeroinitializer
@second = thread_local global i32 0

; CHECK-LABEL: test_moved
; CHECK-DAG: getelementptr i8, ptr %shared, i64 0
; CHECK-DAG: getelementptr i8, ptr %shared, i64 64
; CHECK-NOT: threadlocal
define void @test_moved() {
  %a = call ptr @llvm.threadlocal.address(ptr @first)
  %b = call ptr @llvm.threadlocal.address(ptr @second)
  store ptr %a, ptr %b
  ret void
}

define void @callee() {
  %b = call ptr @llvm.threadlocal.address(ptr @second)
  store i32 1, ptr %b
  ret void
}

; CHECK-LABEL: test_seen_by_callee
; CHECK: threadlocal
define void @test_seen_by_callee() {
  %b = call ptr @llvm.threadlocal.address(ptr @second)
  store i32 0, ptr %b
  call void @callee()
  ret void
}
