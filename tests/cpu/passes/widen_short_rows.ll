; PASS widen_masked 8 4
target triple = "x86_64-unknown-linux-gnu"

; A masked store of 8 bytes could write 16.
; CHECK-NOT: llvm.masked.store.v8i8
; CHECK: llvm.masked.store.v8i16
; CHECK-NOT: llvm.masked.store.v8i8
define void @test(ptr %arguments, i32 %thread.x) #0 {
  %out = load ptr, ptr %arguments
  %index = zext i32 %thread.x to i64
  %byte = getelementptr i8, ptr %out, i64 %index
  store i8 3, ptr %byte
  %half = getelementptr i16, ptr %out, i64 %index
  store i16 3, ptr %half
  ret void
}

attributes #0 = { "target-features"="+avx512f,+avx512bw,+avx512vl" }
