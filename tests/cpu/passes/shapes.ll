; PASS shapes

; CHECK-LABEL: test_indices
; CHECK-NEXT: id: stride 1
; CHECK-NEXT: proven: stride 1
; CHECK-NEXT: element: stride 4
; CHECK-NEXT: before: stride 1
; CHECK-NEXT: may_wrap: guarded stride 1
; CHECK-NEXT: far: stride 1
; CHECK-NEXT: cannot_overflow: stride 1
; CHECK-NEXT: backwards: stride -1
; CHECK-NEXT: warp: warp uniform
; CHECK-NEXT: quotient: guarded warp uniform
; CHECK-NEXT: remainder: guarded stride 1
; CHECK-NEXT: inside: guarded warp uniform
; CHECK-NEXT: clamped: guarded stride 1
; CHECK-NEXT: parity: varying
; CHECK-NEXT: scaled: varying
; CHECK-NEXT: common: block uniform
; CHECK-NEXT: own: varying
define void @test_indices(ptr %shared, i32 %origin.x, i32 %thread.x, i32 %grid.x) {
  %id = add i32 %origin.x, %thread.x
  %proven = sext i32 %id to i64
  %element = getelementptr float, ptr %shared, i64 %proven
  %before = sub i32 %id, 1
  %may_wrap = zext i32 %before to i64
  %far = add nsw i32 %id, %grid.x
  %cannot_overflow = sext i32 %far to i64
  %backwards = sub i32 100, %thread.x
  %warp = lshr i32 %thread.x, 5
  %quotient = udiv i32 %id, %grid.x
  %remainder = urem i32 %id, %grid.x
  %inside = icmp slt i32 %id, %grid.x
  %clamped = select i1 %inside, i32 %id, i32 %grid.x
  %parity = and i32 %thread.x, 1
  %scaled = mul i32 %thread.x, %grid.x
  %common = load i32, ptr %shared
  %own = load i32, ptr %element
  ret void
}

; A counter is uniform among the lanes still in the loop, and not among those that have left it.
; CHECK-LABEL: test_loop
; CHECK: k: block uniform
; CHECK: k.lcssa: varying
define void @test_loop(ptr %shared, i32 %thread.x) {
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
