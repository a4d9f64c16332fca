; RUN: split-file %s %t
; RUN: llc %t/value.ll -o - | declares Linkage Float16
; RUN: llc %t/member.ll -o - | declares Linkage Float16
; RUN: llc %t/pointer.ll -o - | declares Linkage Int8 Int64 Float16Buffer
; RUN: llc %t/pointer.ll -o - -filetype=obj | spirv-val -
; RUN: llc %t/metadata.ll -o - | declares Linkage

; The tool that the checks above use is not fooled by a prefix.
; RUN: llc %t/pointer.ll -o - | not declares Linkage Int64 Float16

;--- value.ll
define half @f(half %a) {
  ret half %a
}

;--- member.ll
define void @f({ [2 x half] } %a) {
  ret void
}

;--- pointer.ll
define void @f(ptr addrspace(1) %p) {
  %next = getelementptr half, ptr addrspace(1) %p, i64 1
  %x = call float @_Z10vload_halfmPU3AS1KDh(i64 0, ptr addrspace(1) %p)
  call void @_Z11vstore_halffmPU3AS1Dh(float %x, i64 0, ptr addrspace(1) %next)
  ret void
}
declare float @_Z10vload_halfmPU3AS1KDh(i64, ptr addrspace(1))
declare void @_Z11vstore_halffmPU3AS1Dh(float, i64, ptr addrspace(1))

;--- metadata.ll
define void @f() {
  ret void
}
!opencl.used.extensions = !{!0}
!0 = !{!"cl_khr_fp16", !"cl_khr_fp64"}
