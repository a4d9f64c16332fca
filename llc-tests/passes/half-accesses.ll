; RUN: %opt -passes='spirv-half-accesses<avoid=Float16Buffer>' %s | FileCheck %s
; RUN: llc %s -o - --avoid-spirv-capabilities=Float16 | declares Linkage Int8 Int64 Float16Buffer
; RUN: llc %s -o - --avoid-spirv-capabilities=Float16Buffer | declares Linkage Int8 Int64 Float16
; RUN: llc %s -o - --avoid-spirv-capabilities=Float16,Float16Buffer | declares Linkage Int64 Int8 Int16

; CHECK: %[[LOADED:.*]] = load half, ptr addrspace(1) %{{.*}}, align 2
; CHECK: fpext half %[[LOADED]] to float
define float @f(i64 %i, ptr addrspace(1) %p) {
  %r = call float @_Z29__spirv_ocl_vload_half_RfloatmPU3AS1KDh(i64 %i, ptr addrspace(1) %p)
  ret float %r
}

declare float @_Z29__spirv_ocl_vload_half_RfloatmPU3AS1KDh(i64, ptr addrspace(1))
