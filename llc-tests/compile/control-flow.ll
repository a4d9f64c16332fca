; RUN: llc %s -o - | FileCheck %s
; RUN: llc -mtriple=spirv64v1.6 -filetype=obj %s -o - | spirv-val --target-env spv1.6 -

; Blocks come after their dominators, a phi has one entry for each predecessor, and a branch has two targets.
; CHECK: OpBranch %[[#FIRST:]]
; CHECK: %[[#FIRST]] = OpLabel
; CHECK: OpSwitch %[[#]] %[[#LAST:]] 4294967296 %[[#]]
; CHECK: %[[#LAST]] = OpLabel
; CHECK: OpPhi %[[#]] %[[#]] %[[#FIRST]]{{$}}
define i64 @f(i64 %x, i1 %c) {
entry:
  br i1 %c, label %first, label %first
last:
  %r = phi i64 [ %y, %first ], [ %y, %first ]
  ret i64 %r
first:
  %y = add i64 %x, 1
  switch i64 %y, label %last [ i64 4294967296, label %last ]
}
