; RUN: %opt -passes='spirv-aborts<ext=+SPV_KHR_abort>' %s | FileCheck %s
; RUN: llc --spirv-ext=+SPV_KHR_abort %s -o - | FileCheck %s --check-prefix=WRITTEN

; CHECK: call void @llvm.ubsantrap(i8 7)
; CHECK-NEXT: unreachable
; CHECK-NOT: phi {{.*}}%bad
; WRITTEN: %[[#CODE:]] = OpConstant %[[#INT:]] 7
; WRITTEN: OpAbortKHR %[[#INT]] %[[#CODE]]
define i32 @f(i1 %is_bad) {
entry:
  br i1 %is_bad, label %bad, label %good
bad:
  call void @llvm.ubsantrap(i8 7)
  br label %good
good:
  %result = phi i32 [ 1, %bad ], [ 2, %entry ]
  ret i32 %result
}
