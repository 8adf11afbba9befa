; PASS short_branches

; CHECK-LABEL: test_arithmetic
; CHECK-NOT: br
; CHECK: select
define void @test_arithmetic(ptr %shared, i32 %thread.x) {
entry:
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %grow, label %done
grow:
  %a = mul i32 %thread.x, 3
  %b = xor i32 %a, 5
  %c = mul i32 %b, %b
  %d = add i32 %c, 1
  br label %done
done:
  %next = phi i32 [%d, %grow], [0, %entry]
  store i32 %next, ptr %shared
  ret void
}

; CHECK-LABEL: test_load
; CHECK: br i1
; CHECK: load
define void @test_load(ptr %shared, i32 %thread.x) {
entry:
  %odd = trunc i32 %thread.x to i1
  br i1 %odd, label %read, label %done
read:
  %value = load i32, ptr %shared
  br label %done
done:
  %next = phi i32 [%value, %read], [0, %entry]
  store i32 %next, ptr %shared
  ret void
}
