; RUN: %opt -passes='spirv-extension-intrinsics<ext=+SPV_KHR_expect_assume>' %s | FileCheck %s
; RUN: %opt -passes=spirv-extension-intrinsics %s | FileCheck %s --check-prefix=OFF

; CHECK: call spir_func void @_Z21__spirv_AssumeTrueKHRb(i1 %c)
; CHECK: call spir_func i32 @_Z17__spirv_ExpectKHRii(i32 %x, i32 1)
; OFF-NOT: __spirv_
define i32 @f(i1 %c, i32 %x) {
  call void @llvm.assume(i1 %c)
  %r = call i32 @llvm.expect.i32(i32 %x, i32 1)
  ret i32 %r
}

declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
