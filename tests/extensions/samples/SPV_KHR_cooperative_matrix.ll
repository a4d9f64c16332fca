; WRITES: OpCooperativeMatrixLoadKHR
; WRITES: OpCooperativeMatrixMulAddKHR
; WRITES: OpCooperativeMatrixLengthKHR
; WRITES: OpAccessChain
; WRITES: OpCooperativeMatrixStoreKHR
; WRITES: SaturatedConversion
; READS: spirv.CooperativeMatrixKHR
; READS: __spirv_CompositeConstruct
; READS: __spirv_AccessChain
; READS: __spirv_FAdd
; READS: __spirv_CooperativeMatrixLengthKHR
; READS: __spirv_ConvertFToS_R
; WITHOUT: refused

define i32 @f(ptr addrspace(1) %p, i64 %stride) {
  %slot = alloca target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)
  %a = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(1) %p, i32 0, i64 %stride)
  %b = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 1) @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(1) %p, i32 1, i64 %stride)
  %c = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_CompositeConstruct(float 1.0)
  %d = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) %a, target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 1) %b, target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %c)
  store target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %d, ptr %slot
  %first = call ptr @__spirv_AccessChain(ptr %slot, i32 0)
  store float 2.0, ptr %first
  %e = load target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2), ptr %slot
  %sum = call target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_FAdd(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %e, target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %c)
  %whole = call target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @__spirv_ConvertFToS_sat(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %sum)
  call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %p, target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) %whole, i32 0, i64 %stride)
  %r = call i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %e)
  ret i32 %r
}

declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(1), i32, i64)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 1) @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(1), i32, i64)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_CompositeConstruct(float)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_CooperativeMatrixMulAddKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0), target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 1), target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
declare ptr @__spirv_AccessChain(ptr, i32)
declare target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @__spirv_FAdd(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2), target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
declare target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) @__spirv_ConvertFToS_sat(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2), i32, i64)
declare i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
