; RUN: %opt -passes=spirv-handles %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

@nearest = addrspace(2) constant i32 20

; SPIR 1.2's names have no access, and its samplers are integers.
; CHECK: define spir_func <4 x float> @fetch([[READ:target\("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0\)]] %image, target("spirv.Sampler") %sampler)
; CHECK: alloca [[READ]]
; CHECK: call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i([[READ]] %{{.*}}, target("spirv.Sampler") %sampler,
define spir_func <4 x float> @fetch(ptr addrspace(1) %image, i32 %sampler) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %again, i32 %sampler, <2 x i32> zeroinitializer)
  ret <4 x float> %texel
}

; CHECK: define spir_kernel void @copy([[READ]] %from, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %to, target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 2) %unused, ptr addrspace(1) %buffer, i1 %linear)
; CHECK-DAG: @__translate_sampler_initializer(i32 20)
; CHECK-DAG: @__translate_sampler_initializer(i32 36)
; CHECK: select i1 %linear, target("spirv.Sampler")
define spir_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to, ptr addrspace(1) %unused, ptr addrspace(1) %buffer, i1 %linear)
    !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  %constant = load i32, ptr addrspace(2) @nearest
  %sampler = select i1 %linear, i32 36, i32 %constant
  %texel = call spir_func <4 x float> @fetch(ptr addrspace(1) %from, i32 %sampler)
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %to, <2 x i32> zeroinitializer, <4 x float> %texel)
  ret void
}

; CHECK: define spir_func void @wait(
; CHECK: call spir_func target("spirv.Event") @_Z21async_work_group_copy{{.*}}, target("spirv.Event") zeroinitializer)
; CHECK: store target("spirv.Event")
define spir_func void @wait(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  %slot = alloca ptr
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 4, ptr null)
  store ptr %event, ptr %slot
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %slot)
  ret void
}

; CHECK: define spir_func i32 @take(target("spirv.Pipe", 0) %pipe,
; CHECK: call spir_func target("spirv.ReserveId") @__reserve_read_pipe(
define spir_func i32 @take(ptr addrspace(1) %pipe, ptr addrspace(4) %packet) {
  %id = call spir_func ptr @__reserve_read_pipe(ptr addrspace(1) %pipe, i32 1, i32 4, i32 4)
  %status = call spir_func i32 @__read_pipe_4(ptr addrspace(1) %pipe, ptr %id, i32 0, ptr addrspace(4) %packet, i32 4, i32 4)
  call spir_func void @__commit_read_pipe(ptr addrspace(1) %pipe, ptr %id, i32 4, i32 4)
  ret i32 %status
}

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
declare spir_func ptr @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare spir_func ptr @__reserve_read_pipe(ptr addrspace(1), i32, i32, i32)
declare spir_func i32 @__read_pipe_4(ptr addrspace(1), ptr, i32, ptr addrspace(4), i32, i32)
declare spir_func void @__commit_read_pipe(ptr addrspace(1), ptr, i32, i32)

!0 = !{!"image2d_t", !"image2d_t", !"image3d_t", !"float*", !"bool"}
!1 = !{!"read_only", !"write_only", !"read_write", !"none", !"none"}
