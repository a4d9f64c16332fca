; RUN: %opt -passes='spirv-selects<version=1.3>' %s | FileCheck %s
; RUN: %opt -passes=spirv-selects %s | FileCheck %s --check-prefix=WHOLE
; RUN: llc -mtriple=spirv64v1.0 -filetype=obj %s -o - | spirv-val --target-env spv1.0 -
; RUN: %validate

; CHECK-LABEL: @members
; CHECK: select i1 %c, i32
; CHECK: select <2 x i1> {{.*}}, <2 x float>
; WHOLE: select i1 %c, { i32, <2 x float> }
define { i32, <2 x float> } @members(i1 %c, { i32, <2 x float> } %a) {
  %r = select i1 %c, { i32, <2 x float> } %a, { i32, <2 x float> } zeroinitializer
  ret { i32, <2 x float> } %r
}

; CHECK-LABEL: @huge
; CHECK: phi [1000000000 x i8]
define [1000000000 x i8] @huge(i1 %c, [1000000000 x i8] %a) {
  %r = select i1 %c, [1000000000 x i8] %a, [1000000000 x i8] zeroinitializer
  ret [1000000000 x i8] %r
}

; CHECK-LABEL: @handle
; CHECK: load target("spirv.Sampler")
define target("spirv.Sampler") @handle(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b) {
  %r = select i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b
  ret target("spirv.Sampler") %r
}
