; RUN: %opt -passes=spirv-blocks %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

@literal = internal addrspace(1) constant { i32, i32, i64 } { i32 16, i32 8, i64 0 }, align 8

define spir_kernel void @child(ptr addrspace(4) %block) {
  ret void
}

; CHECK: __spirv_GetKernelWorkGroupSize{{.*}}(ptr @child, {{.*}}@literal{{.*}}, i32 16, i32 8)
define i32 @f() {
  %r = call i32 @__get_kernel_work_group_size_impl(ptr addrspace(4) addrspacecast (ptr @child to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @literal to ptr addrspace(4)))
  ret i32 %r
}
declare i32 @__get_kernel_work_group_size_impl(ptr addrspace(4), ptr addrspace(4))
