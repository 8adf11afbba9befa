; PASS unroll

; CHECK-NOT: alloca
; CHECK: store i64 2, ptr %shared
define void @test(ptr %shared) {
entry:
  %array = alloca [4 x i64]
  br label %fill
fill:
  %k = phi i64 [0, %entry], [%next, %fill]
  %element = getelementptr i64, ptr %array, i64 %k
  store i64 %k, ptr %element
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %fill, label %done
done:
  %third = getelementptr i64, ptr %array, i64 2
  %value = load i64, ptr %third
  store i64 %value, ptr %shared
  ret void
}
