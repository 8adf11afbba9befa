; PASS inductions

; CHECK: %offset = phi i64 [ 0, %entry ]
; CHECK: add i64 %start, %offset
define void @test(ptr %shared, i32 %block.x, i32 %thread.x) {
entry:
  %first = mul i32 %block.x, 100
  %narrow = add i32 %first, %thread.x
  %start = zext i32 %narrow to i64
  br label %step
step:
  %i = phi i64 [%start, %entry], [%next, %step]
  %next = add i64 %i, 1000
  %more = icmp ult i64 %next, 1000000
  br i1 %more, label %step, label %done
done:
  ret void
}
