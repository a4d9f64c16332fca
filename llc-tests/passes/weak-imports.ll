; RUN: %opt -passes=spirv-weak-imports %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: extern_weak
declare extern_weak void @hook()

; CHECK: icmp ne ptr null, null
define spir_kernel void @k() {
  %is_there = icmp ne ptr @hook, null
  br i1 %is_there, label %call, label %done
call:
  call void @hook()
  br label %done
done:
  ret void
}
