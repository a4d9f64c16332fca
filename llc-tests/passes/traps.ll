; RUN: %opt -passes=spirv-traps %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define internal void @fail(ptr [[FLAG:%.*]])
; CHECK: store i32 1, ptr [[FLAG]]
; CHECK-NEXT: ret void
define internal void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}

; CHECK: define spir_kernel void @k
; CHECK: call void @fail(ptr [[OWN:%.*]])
; CHECK-NEXT: load i32, ptr [[OWN]]
; CHECK: br i1 {{.*}}, label %trapped
define spir_kernel void @k() {
  call void @fail()
  unreachable
}
