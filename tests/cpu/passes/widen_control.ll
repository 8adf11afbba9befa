; PASS widen
target triple = "x86_64-unknown-linux-gnu"

; A bounds check is a scalar test before unmasked code, with one masked copy behind it.
; CHECK-LABEL: test_bounds
; CHECK: store <32 x i32>
; CHECK: icmp slt <32 x i32>
; CHECK: llvm.masked.store.v32i32
; CHECK-NOT: llvm.masked.store
define void @test_bounds(ptr %arguments, i32 %thread.x, i32 %grid.x) #0 {
entry:
  %inside = icmp slt i32 %thread.x, %grid.x
  br i1 %inside, label %write, label %done
write:
  %out = load ptr, ptr %arguments
  %index = zext i32 %thread.x to i64
  %element = getelementptr i32, ptr %out, i64 %index
  store i32 7, ptr %element
  br label %done
done:
  ret void
}

; The last piece of a row of structs starts in the middle of one.
; CHECK-LABEL: test_member
; CHECK-NOT: load <8 x float>{{.*}}align 16
; CHECK: load <8 x float>{{.*}}align 4
; CHECK-NOT: load <8 x float>{{.*}}align 16
define void @test_member(ptr %shared, ptr %dynamic, i32 %thread.x) #0 {
  %index = zext i32 %thread.x to i64
  %member = getelementptr [4 x float], ptr %shared, i64 %index
  %value = load float, ptr %member, align 16
  store float %value, ptr %dynamic
  ret void
}

; CHECK-LABEL: test_ragged
; CHECK: phi <32 x i1>
; CHECK: select <32 x i1> {{.*}}, <32 x i32>
define void @test_ragged(ptr %shared, i32 %thread.x) #0 {
entry:
  br label %step
step:
  %k = phi i32 [0, %entry], [%next, %step]
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %thread.x
  br i1 %more, label %step, label %done
done:
  store i32 %k, ptr %shared
  ret void
}

attributes #0 = { "target-features"="+avx2,+fma" }
