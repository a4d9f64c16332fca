; RUN: %opt -passes=spirv-cyclic-initializers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @ring = addrspace(1) global {{.*}} inttoptr (i64 -1 to ptr addrspace(1)), i32 7 }
@ring = addrspace(1) constant { ptr addrspace(1), i32 } { ptr addrspace(1) @ring, i32 7 }

; CHECK: __spirv_AtomicCompareExchange{{.*}}(ptr addrspace(1) @ring, {{.*}}, i64 -1)
define spir_kernel void @k() {
  ret void
}
