; RUN: not %opt -passes=spirv-refuse %s 2>&1 | FileCheck %s
; RUN: not llc %s -o - 2>&1 | FileCheck %s

; Every place is reported, not only the first.

; CHECK: cannot express address space 20
@far = addrspace(20) global i32 0

; CHECK: cannot express the type x86_fp80
; CHECK-NEXT: in function long_double
; CHECK-NEXT: %x = load x86_fp80
; CHECK-NEXT: help:
define void @long_double(ptr %p) {
  %x = load x86_fp80, ptr %p
  ret void
}

; CHECK: cannot express a host's inline assembly
; CHECK: cannot express the type <vscale x 4 x i32>
; CHECK: cannot express exceptions
define void @others(ptr %p) personality ptr null {
  call void asm "nop", ""()
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  invoke void @long_double(ptr %p) to label %done unwind label %caught
caught:
  %pad = landingpad i32 cleanup
  br label %done
done:
  ret void
}
