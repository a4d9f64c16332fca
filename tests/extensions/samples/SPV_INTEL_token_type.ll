; FLAGS: --spirv-allow-unknown-intrinsics=llvm.vendor.
; WRITES: OpTypeTokenINTEL
; READS: call spir_func token @llvm.vendor.begin()
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define void @f() {
  %t = call token @llvm.vendor.begin()
  call void @llvm.vendor.end(token %t)
  ret void
}

declare token @llvm.vendor.begin()
declare void @llvm.vendor.end(token)
