; PASS yields

; CHECK-LABEL: test_lock
; CHECK: call void @lockstep_yield
define void @test_lock(ptr %shared) {
entry:
  br label %try
try:
  %swap = cmpxchg ptr %shared, i32 0, i32 1 acq_rel acquire
  %won = extractvalue {i32, i1} %swap, 1
  br i1 %won, label %done, label %try
done:
  ret void
}

; CHECK-LABEL: test_retry
; CHECK-NOT: lockstep_yield
define void @test_retry(ptr %shared) {
entry:
  br label %try
try:
  %assumed = phi i32 [0, %entry], [%old, %try]
  %next = mul i32 %assumed, 3
  %swap = cmpxchg ptr %shared, i32 %assumed, i32 %next acq_rel acquire
  %old = extractvalue {i32, i1} %swap, 0
  %won = icmp eq i32 %old, %assumed
  br i1 %won, label %done, label %try
done:
  ret void
}

; CHECK-LABEL: test_counted
; CHECK-NOT: lockstep_yield
define void @test_counted(ptr %shared) {
entry:
  br label %step
step:
  %k = phi i32 [0, %entry], [%next, %step]
  %value = load volatile i32, ptr %shared
  store volatile i32 %value, ptr %shared
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %step, label %done
done:
  ret void
}

; CHECK-LABEL: test_flag
; CHECK: call void @lockstep_yield
define void @test_flag(ptr %shared) {
entry:
  br label %look
look:
  %flag = load volatile i32, ptr %shared
  %unset = icmp eq i32 %flag, 0
  br i1 %unset, label %look, label %done
done:
  ret void
}

; CHECK-LABEL: test_queue
; CHECK-NOT: lockstep_yield
define void @test_queue(ptr %shared) {
entry:
  br label %take
take:
  %job = atomicrmw add ptr %shared, i32 1 acq_rel
  %more = icmp slt i32 %job, 100
  br i1 %more, label %take, label %done
done:
  ret void
}

; CHECK-LABEL: test_counter_wound_back
; CHECK: call void @lockstep_yield
define void @test_counter_wound_back(ptr %shared) {
entry:
  br label %take
take:
  %ticket = atomicrmw add ptr %shared, i32 1 acq_rel
  %early = icmp slt i32 %ticket, 100
  br i1 %early, label %undo, label %done
undo:
  atomicrmw sub ptr %shared, i32 1 acq_rel
  br label %take
done:
  ret void
}
