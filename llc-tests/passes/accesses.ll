; RUN: %opt -passes=spirv-accesses %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: load i16, ptr %p, align 4
; CHECK: load i8, ptr {{.*}}, align 2
; CHECK: store volatile i8 {{.*}}, ptr %p
; CHECK-NOT: load
define i24 @f(ptr %p, i1 %flag) {
  %v = load i24, ptr %p, align 4
  store volatile i1 %flag, ptr %p
  ret i24 %v
}
