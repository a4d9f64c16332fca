; RUN: %opt -passes=spirv-foreign-spaces %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: addrspace({{1[0-3]|5}})
@root = internal addrspace(1) global ptr addrspace(10) null

; CHECK: define i64 @read(ptr %object)
; CHECK-NOT: addrspace({{1[0-3]|5}})
define i64 @read(ptr addrspace(10) %object) {
  %box = alloca { i64, ptr addrspace(10) }
  %field = getelementptr { i64, ptr addrspace(10) }, ptr %box, i32 0, i32 1
  store ptr addrspace(10) %object, ptr %field
  %root = load ptr addrspace(10), ptr addrspace(1) @root
  %derived = addrspacecast ptr addrspace(10) %object to ptr addrspace(11)
  call void @llvm.memcpy.p0.p11.i64(ptr %box, ptr addrspace(11) %derived, i64 8, i1 false)
  %value = load i64, ptr %box
  ret i64 %value
}

; CHECK: define i32 @for_amd
; CHECK-NOT: addrspace(5)
define i32 @for_amd(ptr addrspace(1) %out) {
  %variable = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %variable to ptr
  store i32 1, ptr %flat
  %value = load i32, ptr addrspace(5) %variable
  ret i32 %value
}

declare void @llvm.memcpy.p0.p11.i64(ptr, ptr addrspace(11), i64, i1)
