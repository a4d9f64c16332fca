; RUN: split-file %s %t
; RUN: seq 20000 | sed 's/.*/i32 &, label %%hit/' > %t/cases
; RUN: cat %t/head %t/cases %t/tail > %t/wide.ll
; RUN: %opt -passes=spirv-switches %t/wide.ll | FileCheck %s
; RUN: llc -filetype=obj %t/wide.ll -o - | spirv-val -

; CHECK: switch i32 %x, label %switch.more [
; CHECK: i32 16383, label %hit
; CHECK-NEXT: ]
; CHECK: phi i32 [ 5, %switch.more ]
; CHECK: switch i32 %x, label %miss [
; CHECK-NEXT: i32 16384, label %hit

;--- head
define i32 @f(i32 %x) {
  switch i32 %x, label %miss [
;--- tail
  ]
hit:
  ret i32 1
miss:
  %r = phi i32 [ 5, %0 ]
  ret i32 %r
}
