; Every LLVM must skip the blocks and records whose numbers crates/ir/src/bitcode has changed, and read the others.
; RUN: llvm-as -preserve-bc-uselistorder %s -o %t.bc
; RUN: llc -mtriple=spirv64 %t.bc -o - | FileCheck %s

; CHECK: OpLoad %[[#]] %[[#]] Aligned 4
; CHECK: OpStore %[[#]] %[[#]] Aligned 4
; CHECK: OpFunctionEnd
define i32 @only_alias_types(ptr addrspace(1) %p, i32 %n) {
  %old = load i32, ptr addrspace(1) %p, !tbaa !0
  store i32 %n, ptr addrspace(1) %p, !tbaa !0
  %sum = add i32 %old, %n
  ret i32 %sum
  uselistorder i32 %n, { 1, 0 }
}

; CHECK: OpLoad %[[#]] %[[#]] Aligned 4
; CHECK: OpStore %[[#]] %[[#]] Aligned|Nontemporal 4
define void @more(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %old = load i32, ptr addrspace(1) %p, !tbaa !0
  store i32 %old, ptr addrspace(1) %q, !tbaa !0, !nontemporal !{i32 1}
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !{!"root"}, i64 0}
