; PASS spaces
declare i64 @lockstep_shared_offset(ptr)
declare ptr @lockstep_shared_address(i64)
declare i32 @lockstep_space_of(ptr)

; CHECK-LABEL: test_there_and_back
; CHECK-NOT: call
; CHECK: [[MOVED:%.*]] = getelementptr i8, ptr %shared, i64 12
; CHECK: store i32 1, ptr [[MOVED]]
define void @test_there_and_back(ptr %shared) {
  %offset = call i64 @lockstep_shared_offset(ptr %shared)
  %short = trunc i64 %offset to i32
  %later = add i32 %short, 12
  %long = zext i32 %later to i64
  %address = call ptr @lockstep_shared_address(i64 %long)
  %space = call i32 @lockstep_space_of(ptr %address)
  store i32 %space, ptr %address
  ret void
}

; CHECK-LABEL: test_any_offset
; CHECK-NOT: call
; CHECK: getelementptr i8, ptr %dynamic, i64 -2048
define void @test_any_offset(i32 %thread.x) {
  %long = zext i32 %thread.x to i64
  %address = call ptr @lockstep_shared_address(i64 %long)
  store i8 0, ptr %address
  ret void
}
