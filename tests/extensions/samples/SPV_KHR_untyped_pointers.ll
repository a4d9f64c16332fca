; WRITES: OpTypeUntypedPointerKHR
; WRITES: OpUntypedVariableKHR
; WRITES: OpUntypedInBoundsPtrAccessChainKHR
; WRITES: OpUntypedGroupAsyncCopyKHR
; WRITES: OpUntypedPrefetchKHR
; WRITES: OpAtomicIAdd
; READS: getelementptr inbounds
; READS: __spirv_ocl_prefetch
; READS: __spirv_AtomicIAddPU3AS1i
; READS: byval
; WITHOUT: lowered

@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@second = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1)
@shared = internal addrspace(3) global [4 x float] undef

define spir_kernel void @f(ptr addrspace(1) %p, ptr byval({ i32, float }) %pair, i64 %n) {
  %slot = alloca float
  %q = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %n
  %first = load i32, ptr %pair
  %old = atomicrmw add ptr addrspace(1) %q, i32 %first monotonic
  call void @_Z8prefetchPU3AS1Kfm(ptr addrspace(1) %p, i64 %n)
  %event = call target("spirv.Event") @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3) @shared, ptr addrspace(1) %p, i64 4, target("spirv.Event") zeroinitializer)
  %part = call float @_Z5fractfPf(float 1.5, ptr %slot)
  %anywhere = addrspacecast ptr %pair to ptr addrspace(4)
  store float %part, ptr addrspace(4) %anywhere
  ret void
}

declare void @_Z8prefetchPU3AS1Kfm(ptr addrspace(1), i64)
declare target("spirv.Event") @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, target("spirv.Event"))
declare float @_Z5fractfPf(float, ptr)
