; RUN: not %opt -passes='spirv-imports<whole-program>' %s 2>&1 | FileCheck %s --check-prefix=WHOLE
; RUN: llc -filetype=null %s 2>&1 | FileCheck %s --implicit-check-not=warning

; WHOLE: the program does not define missing(int)
; WHOLE-NEXT: in function helper, reached from kernel k
; WHOLE: the program does not define __devicelib_supplied

; CHECK: warning: {{.*}}the module has kernels, but imports missing(int){{$}}
declare void @_Z7missingi(i32)
declare void @__devicelib_supplied()

define internal void @helper() {
  call void @_Z7missingi(i32 1)
  call void @__devicelib_supplied()
  ret void
}

define spir_kernel void @k() {
  call void @helper()
  ret void
}
