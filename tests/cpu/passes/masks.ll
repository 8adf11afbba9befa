; PASS masks
target triple = "x86_64-unknown-linux-gnu"

; CHECK-NOT: phi <16 x i1>
; CHECK: phi <16 x i32>
; CHECK: and <16 x i32>
; CHECK: or <8 x i32>
; CHECK: bitcast <8 x i1>
define void @test(<16 x i32> %limits, ptr %in) #0 {
entry:
  br label %step
step:
  %lanes = phi <16 x i1> [splat (i1 true), %entry], [%left, %step]
  %values = load volatile <16 x i32>, ptr %in
  %below = icmp slt <16 x i32> %values, %limits
  %left = select <16 x i1> %lanes, <16 x i1> %below, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %left to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %step, label %done
done:
  ret void
}

attributes #0 = { "target-features"="+avx2,+fma" }
