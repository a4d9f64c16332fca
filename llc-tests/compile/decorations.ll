; RUN: llc %s -o - | FileCheck %s --implicit-check-not=CacheControl
; RUN: llc %s -o - --spirv-ext=+SPV_INTEL_cache_controls | FileCheck %s --check-prefix=VENDOR
; RUN: llc -mtriple=spirv64v1.0 -filetype=obj %s -o - | spirv-val --target-env spv1.0 -
; RUN: %validate

; CHECK: OpDecorate %[[#]] Alignment 64
; CHECK: OpDecorate %[[#]] UserSemantic "note"
@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 5635, !"note"}, !{i32 44, i32 64}}

; CHECK: OpDecorate %[[#P:]] Volatile
; CHECK: OpDecorate %[[#R:]] FPRoundingMode RTP
; CHECK: %[[#P]] = OpFunctionParameter
; CHECK: %[[#R]] = OpFConvert
; VENDOR: CacheControlLoadINTEL 1 CachedINTEL
define float @f(double %x, ptr addrspace(1) %p) !spirv.ParameterDecorations !{!{}, !{!{i32 21}, !{i32 6442, i32 1, i32 1}}} {
  %r = fptrunc double %x to float, !spirv.Decorations !{!{i32 39, i32 2}}
  ret float %r
}
