; PASS structure

; CHECK-LABEL: test_branches
; CHECK-DAG: some runs with some
; CHECK-DAG: joined runs with entry
; CHECK-DAG: all_or_none runs with entry
; CHECK-DAG: end runs with entry
define void @test_branches(i32 %thread.x, i32 %block.x) {
entry:
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %some, label %joined
some:
  br label %joined
joined:
  %odd_block = trunc i32 %block.x to i1
  br i1 %odd_block, label %all_or_none, label %end
all_or_none:
  br label %end
end:
  ret void
}

; CHECK-LABEL: test_loops
; CHECK-DAG: counted runs with entry
; CHECK-DAG: ragged runs with ragged
; CHECK-DAG: after runs with entry
define void @test_loops(i32 %thread.x) {
entry:
  br label %counted
counted:
  %k = phi i32 [0, %entry], [%next, %after]
  br label %ragged
ragged:
  %left = phi i32 [%thread.x, %counted], [%less, %ragged]
  %less = lshr i32 %left, 1
  %goes_on = icmp ne i32 %less, 0
  br i1 %goes_on, label %ragged, label %after
after:
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %counted, label %end
end:
  ret void
}
