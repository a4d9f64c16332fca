; RUN: %opt -passes=spirv-roots %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate
; RUN: %opt -passes='spirv-roots<kernel=plain>' %s | FileCheck %s --check-prefix=PICKED --implicit-check-not=@nvidia

; CHECK-NOT: @table
@table = linkonce_odr addrspace(1) constant [1 x ptr] [ptr @unused]

; CHECK-NOT: @unused
define linkonce_odr void @unused() {
  call void asm "nop", ""()
  call void @unused()
  ret void
}

; CHECK: define spir_kernel void @nvidia
define ptx_kernel void @nvidia(ptr %out) {
  store i32 1, ptr %out
  ret void
}

; CHECK: define i32 @plain
; PICKED: define internal i32 @plain.body(ptr %out)
; PICKED: define spir_kernel void @plain(ptr %0)
; PICKED: call i32 @plain.body(ptr %0)
define i32 @plain(ptr %out) {
  store i32 2, ptr %out
  ret i32 0
}
