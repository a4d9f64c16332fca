//! Built-in functions. For OpenCL targets, the names and types must be those that clang declares.

mod clang;
mod device_side;
mod friendly;
mod opencl_c;
mod opencl_std;
mod ordering;

const IMAGES: &str = "
    %sampler = OpTypeSampler; %event = OpTypeEvent
    %i1 = OpTypeImage %void 1D 0 0 0 0 Unknown ReadOnly; %ib = OpTypeImage %void Buffer 0 0 0 0 Unknown ReadOnly
    %i1a = OpTypeImage %void 1D 0 1 0 0 Unknown ReadOnly; %i2 = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
    %i2a = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly; %i3 = OpTypeImage %void 3D 0 0 0 0 Unknown ReadOnly
    %w2 = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly; %wr = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
    %depth = OpTypeImage %void 2D 1 0 0 0 Unknown ReadOnly; %msaa = OpTypeImage %void 2D 0 0 1 0 Unknown ReadOnly
    %s2 = OpTypeSampledImage %i2; %s3 = OpTypeSampledImage %i3; %sd = OpTypeSampledImage %depth
    %sampled2 = OpSampledImage %s2 %a_i2 %a_sampler; %sampled3 = OpSampledImage %s3 %a_i3 %a_sampler
    %sampled_depth = OpSampledImage %sd %a_depth %a_sampler; %copied = OpCopyObject %s2 %sampled2; %inner = OpImage %i2 %copied";

const DEVICE_SIDE: &str = "
    %from = OpTypePipe ReadOnly; %to = OpTypePipe WriteOnly; %ticket = OpTypeReserveId; %queue = OpTypeQueue; %clk = OpTypeDeviceEvent
    %sizes = OpTypeArray %long %int_3; %ndrange = OpTypeStruct %int %sizes %sizes %sizes; OpName %ndrange \"struct.ndrange_t\"
    %none = OpConstantNull %generic_clk";
