; RUN: llc --spirv-ext=+SPV_INTEL_function_pointers --print-after=spirv-local-initializers -filetype=null %s 2>&1 | FileCheck %s
; With the extension, calls through pointers stay, so passes cannot see every caller.

@count = internal addrspace(3) global i32 5

; The address of a function that may trap is that of a wrapper with its signature.
; CHECK: define internal spir_func i32 @checked(i1 %c)
define internal spir_func i32 @checked(i1 %c) {
  br i1 %c, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  ret i32 1
}

define internal spir_func i32 @counted(i1 %c) {
  %n = load i32, ptr addrspace(3) @count
  ret i32 %n
}

; Local memory that only an indirect call reaches is initialized too.
; CHECK-LABEL: define spir_kernel void @k
; CHECK: __spirv_ControlBarrier
; CHECK: select i1 %c, ptr @checked, ptr @counted
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %c = icmp eq i32 %n, 0
  call spir_func i32 @checked(i1 %c)
  %chosen = select i1 %c, ptr @checked, ptr @counted
  %result = call spir_func i32 %chosen(i1 %c)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

declare void @llvm.trap()
