; RUN: llc -O0 -verify-machineinstrs -mtriple=spirv64-unknown-unknown %s -o - | FileCheck %s
; RUN: llc -mtriple=spirv64v1.3 %s -o - | FileCheck %s --check-prefix=OLD
; RUN: llc -mtriple=spirv64v1.3 -filetype=obj %s -o - | spirv-val --target-env spv1.3 -
; RUN: %validate

; CHECK-DAG: %[[#SHORT:]] = OpTypeInt 16 0
; CHECK-DAG: %[[#ROW:]] = OpTypeArray %[[#SHORT]]
; CHECK-DAG: %[[#NEST:]] = OpTypeStruct %[[#]] %[[#ROW]]
; OLD: %[[#NEST:]] = OpTypeStruct
%nest = type { float, [2 x i16] }

; CHECK: %[[#CHOSEN:]] = OpSelect %[[#NEST]]
; CHECK: %[[#JOINED:]] = OpPhi %[[#NEST]] %[[#CHOSEN]]
; CHECK: OpStore %[[#]] %[[#JOINED]]
; OLD-NOT: OpSelect %[[#NEST]]
define void @f(i1 noundef %c, ptr %p) {
entry:
  %a = load %nest, ptr %p, !noundef !{}
  %chosen = select i1 %c, %nest %a, %nest { float 1.0, [2 x i16] [i16 2, i16 3] }
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %joined = phi %nest [ %chosen, %entry ], [ zeroinitializer, %other ]
  %frozen = freeze %nest %joined
  store %nest %frozen, ptr %p
  ret void
}
