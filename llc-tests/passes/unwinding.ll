; RUN: %opt -passes=spirv-unwinding %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

declare i32 @personality(...)

define internal void @work() {
  ret void
}

; CHECK-NOT: @only_for_the_handler
define internal void @only_for_the_handler() {
  ret void
}

; CHECK: call void @work()
; CHECK-NOT: landingpad
define spir_kernel void @k() personality ptr @personality {
  invoke void @work() to label %done unwind label %caught
caught:
  %pad = landingpad i32 cleanup
  call void @only_for_the_handler()
  resume i32 %pad
done:
  ret void
}
