; PASS regions
declare i32 @lockstep_barrier(i1)

; The address is computed again, the counter is kept once, and only the sum is kept for each thread.
; CHECK-LABEL: test_loop
; CHECK-NEXT: in step
; CHECK-NEXT: 2 regions
; CHECK-NEXT: slot i32: block uniform
; CHECK-NEXT: slot float: varying
; CHECK-NEXT: end of slots
define void @test_loop(ptr %shared, i32 %thread.x) {
entry:
  %index = zext i32 %thread.x to i64
  %element = getelementptr float, ptr %shared, i64 %index
  %leaves = icmp ugt i32 %thread.x, 70
  br i1 %leaves, label %done, label %step
step:
  %k = phi i32 [0, %entry], [%next, %step]
  %sum = load float, ptr %element
  call i32 @lockstep_barrier(i1 false)
  store float %sum, ptr %element
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %step, label %done
done:
  ret void
}

; CHECK-LABEL: test_two_barriers
; CHECK-NEXT: out of step
; CHECK-NEXT: 3 regions
define void @test_two_barriers(i32 %thread.x) {
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %a, label %b
a:
  call i32 @lockstep_barrier(i1 false)
  ret void
b:
  call i32 @lockstep_barrier(i1 false)
  ret void
}

; The sum crosses one barrier as the phi and the other as its next value, in one slot. The old maximum is still needed
; when there is a new one, so those have two.
; CHECK-LABEL: test_carried_values
; CHECK-NEXT: in step
; CHECK-NEXT: 3 regions
; CHECK-NEXT: slot float: varying
; CHECK-NEXT: slot double: varying
; CHECK-NEXT: slot double: varying
; CHECK-NEXT: end of slots
define void @test_carried_values(ptr %shared, i32 %thread.x) {
entry:
  %index = zext i32 %thread.x to i64
  %element = getelementptr double, ptr %shared, i64 %index
  br label %step
step:
  %sum = phi float [0.0, %entry], [%new_sum, %step]
  %old = phi double [0.0, %entry], [%new, %step]
  call i32 @lockstep_barrier(i1 false)
  %term = load float, ptr %element
  %new_sum = fadd float %sum, %term
  %new = load double, ptr %element
  call i32 @lockstep_barrier(i1 false)
  store double %old, ptr %element
  %flag = load i32, ptr %shared
  %more = icmp ne i32 %flag, 0
  br i1 %more, label %step, label %done
done:
  store float %new_sum, ptr %element
  ret void
}
