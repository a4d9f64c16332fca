; RUN: %opt -passes=spirv-atomics %s | FileCheck %s --check-prefixes=CHECK,LOOP
; RUN: %opt -passes='spirv-atomics<ext=+SPV_EXT_shader_atomic_float_add>' %s | FileCheck %s --check-prefixes=CHECK,NATIVE
; RUN: llc %s -o - | declares Linkage Int8 Int64 Int64Atomics
; RUN: llc %s -o - --spirv-ext=all | declares Linkage Int8 Int64 Int64Atomics AtomicFloat32AddEXT SPV_EXT_shader_atomic_float_add
; RUN: %validate

; The word around a narrow atomic must lie inside any variable.
; CHECK: @cell = {{.*}} align 4
@cell = internal addrspace(3) global i8 undef, align 1

; CHECK-LABEL: @word
; CHECK: __spirv_AtomicUMax{{.*}}(ptr addrspace(1) %p, i32 2, i32 770, i64 %v)
define void @word(ptr addrspace(1) %p, i64 %v) {
  atomicrmw umax ptr addrspace(1) %p, i64 %v syncscope("workgroup") acquire
  ret void
}

; CHECK-LABEL: @float
; LOOP: call {{.*}}__spirv_AtomicCompareExchange
; NATIVE: call {{.*}}__spirv_AtomicFAddEXT
define void @float(ptr addrspace(1) %p, float %v) {
  atomicrmw fadd ptr addrspace(1) %p, float %v monotonic
  ret void
}

; CHECK-LABEL: @byte
; CHECK: alloca i8, align 4
; CHECK: call spir_func i32 {{.*}}__spirv_AtomicCompareExchange
define void @byte(ptr addrspace(3) %p, i8 %v) {
  %own = alloca i8, align 1
  store volatile i8 %v, ptr %own
  atomicrmw nand ptr addrspace(3) %p, i8 %v monotonic
  ret void
}
