; PASS private_arrays

; CHECK-LABEL: test_interleaved
; CHECK-NEXT: 40 bytes
; CHECK-NEXT: store i32 at stride 4
; CHECK-NEXT: store i32 at stride 4
; CHECK-NEXT: store i32 at stride 4
define void @test_interleaved(i32 %block.x) {
  %array = alloca [10 x i32], align 8
  %index = zext i32 %block.x to i64
  %element = getelementptr i32, ptr %array, i64 %index
  store i32 1, ptr %element
  store double 2.0, ptr %array
  ret void
}

; CHECK-LABEL: test_address_kept
; CHECK: store i32 at stride 40
define void @test_address_kept(ptr %shared) {
  %array = alloca [10 x i32]
  store i32 1, ptr %array
  store ptr %array, ptr %shared
  ret void
}
