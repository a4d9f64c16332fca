; RUN: %opt -passes=spirv-variadics %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define internal double @second(i32 %first, ptr %0)
; CHECK: store ptr %0, ptr %list
; CHECK: load double
define internal double @second(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %skipped = va_arg ptr %list, i32
  %value = va_arg ptr %list, double
  call void @llvm.va_end(ptr %list)
  ret double %value
}

; CHECK-LABEL: define double @caller
; CHECK: %[[BUFFER:.*]] = alloca [4 x i32], align 8
; CHECK: store i32 2, ptr %[[BUFFER]]
; CHECK: store double %x
; CHECK: call double @second(i32 1, ptr %[[BUFFER]])
define double @caller(double %x) {
  %value = call double (i32, ...) @second(i32 1, i32 2, double %x)
  ret double %value
}

declare void @llvm.va_start(ptr)
declare void @llvm.va_end(ptr)
