; PASS hazards
declare void @lockstep_synchronize(i64)

; CHECK-LABEL: test_meant_to_meet
; CHECK-NEXT: both sides of a divergent branch
define void @test_meant_to_meet(i32 %thread.x) {
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %a, label %b
a:
  call void @lockstep_synchronize(i64 4294967295)
  ret void
b:
  call void @lockstep_synchronize(i64 4294967295)
  ret void
}

; CHECK-LABEL: test_skipped
; CHECK-NEXT: both sides of a divergent branch
define void @test_skipped(i32 %thread.x) {
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %some, label %all
some:
  call void @lockstep_synchronize(i64 4294967295)
  br label %all
all:
  call void @lockstep_synchronize(i64 4294967295)
  ret void
}

; CHECK-LABEL: test_own_masks
; CHECK-NEXT: none
define void @test_own_masks(i32 %thread.x) {
  %low = icmp ult i32 %thread.x, 4
  br i1 %low, label %a, label %b
a:
  call void @lockstep_synchronize(i64 15)
  ret void
b:
  call void @lockstep_synchronize(i64 240)
  ret void
}

; CHECK-LABEL: test_ragged_loop
; CHECK-NEXT: inside and after a divergent loop
define void @test_ragged_loop(i32 %thread.x) {
entry:
  br label %step
step:
  %k = phi i32 [0, %entry], [%next, %step]
  call void @lockstep_synchronize(i64 4294967295)
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %thread.x
  br i1 %more, label %step, label %done
done:
  call void @lockstep_synchronize(i64 4294967295)
  ret void
}
