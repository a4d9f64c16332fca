; RUN: %opt -passes='spirv-local-alignment<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-local-alignment %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s

; CHECK-LABEL: @numbers(
; CHECK: load <2 x i16>, ptr addrspace(3) %p, align 2
; CHECK: store <4 x i8> {{.*}}, ptr addrspace(3) %p, align 1
; CHECK: store <2 x float> %lanes, ptr addrspace(3) %p, align 4
; KEPT: load float, ptr addrspace(3) %p, align 2
define void @numbers(ptr addrspace(3) %p, <2 x float> %lanes) {
  %number = load float, ptr addrspace(3) %p, align 2
  store float %number, ptr addrspace(3) %p, align 1
  store <2 x float> %lanes, ptr addrspace(3) %p, align 4
  ret void
}
