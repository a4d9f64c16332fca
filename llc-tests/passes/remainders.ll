; RUN: %opt -passes=spirv-remainders %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @_Z16__spirv_ocl_fmodDv2_dS_(<2 x double> %a, <2 x double> %b)
define <2 x double> @f(<2 x double> %a, <2 x double> %b) {
  %r = frem <2 x double> %a, %b
  ret <2 x double> %r
}
