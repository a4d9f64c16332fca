//! Images and samplers, also where they pass through variables, selects and phis.

use testkit::{Argument, Launch, from_bytes, to_bytes};

use crate::assembly::{build, expect_of, function, kernel, translate};

// Values of `cl_channel_type`, each with 32 bits in a channel.
const FLOAT: u32 = 0x10de;
const SIGNED: u32 = 0x10d9;
const UNSIGNED: u32 = 0x10dc;

const TYPES: &str = "OpCapability ImageBasic; OpCapability LiteralSampler; OpCapability ImageReadWrite
    %image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
    %target = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
    %sampler = OpTypeSampler; %sampled = OpTypeSampledImage %image
    %nearest = OpConstantSampler %sampler ClampToEdge 0 Nearest
    %linear = OpConstantSampler %sampler ClampToEdge 0 Linear
    %right = OpConstantComposite %uint2 %uint_1 %uint_0; %quarter = OpConstant %float 0.75
    %middle = OpConstant %float 0.5
    %between = OpConstantComposite %float2 %quarter %middle\n";

/// Two texels side by side.
fn image<T: testkit::Scalar>(channel_type: u32, texels: [T; 8]) -> Argument {
    Argument::Image { width: 2, height: 1, channel_type, texels: to_bytes(&texels) }
}

fn ramp(start: f32) -> Argument {
    image(FLOAT, [0.0, 0.0, 0.0, 0.0, 4.0, 8.0, 12.0, 16.0].map(|value| start + value))
}

#[test]
fn images_are_sampled_written_and_measured() {
    let body = "%with = OpSampledImage %sampled %in %linear
    %mixed = OpImageSampleExplicitLod %float4 %with %between Lod %float_0
        OpImageWrite %written %right %mixed
        %plain = OpImage %image %with; %size = OpImageQuerySizeLod %uint2 %plain %uint_0
        %format = OpImageQueryFormat %uint %in; %order = OpImageQueryOrder %uint %in
        %all = OpCompositeConstruct %uint4 %size %format %order; OpStore %out %all";
    let program = translate(&format!(
        "{TYPES}{}",
        kernel(&[("out", "g_uint4"), ("in", "image"), ("written", "target")], body)
    ));
    assert_eq!(program.build_options(), "-cl-std=CL1.2");
    let Some(built) = build(&program) else { return };
    let output = built.run("test", Launch::ONE, &[Argument::zeros(16), ramp(0.0), image(FLOAT, [0f32; 8])]);
    assert_eq!(from_bytes::<u32>(&output[0]), [2, 1, 14, 5]);
    assert_eq!(from_bytes::<f32>(&output[2])[4..], [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn integer_texels_take_their_sign_from_the_format_or_an_operand() {
    for (channel_type, operand) in
        [(SIGNED, ""), (UNSIGNED, ""), (SIGNED, "SignExtend"), (UNSIGNED, "ZeroExtend")]
    {
        let body = format!(
            "%texel = OpImageRead %uint4 %in %right {operand}
            OpImageWrite %written %null_uint2 %texel {operand}"
        );
        let program = translate(&format!(
            "#version 1.4;{TYPES}{}",
            kernel(&[("in", "image"), ("written", "target")], &body)
        ));
        let uses = ["read_imagei(", "read_imageui("].map(|name| program.source.contains(name));
        assert_eq!(uses, [operand != "ZeroExtend", operand != "SignExtend"]);
        let Some(built) = build(&program) else { continue };
        let output = built.run(
            "test",
            Launch::ONE,
            &[image(channel_type, [0, 0, 0, 0, -5, 6, i32::MIN, 8]), image(channel_type, [0; 8])],
        );
        assert_eq!(from_bytes::<i32>(&output[1])[..4], [-5, 6, i32::MIN, 8]);
    }
}

#[test]
fn handles_are_chosen_at_run_time() {
    let sample = function(
        "sample",
        "float",
        &[("given", "image"), ("how", "sampler")],
        "%spill = OpVariable %p_image Function; OpStore %spill %given; %same = OpLoad %image %spill
        %with = OpSampledImage %sampled %same %how
        %texel = OpImageSampleExplicitLod %float4 %with %between Lod %float_0
        %red = OpCompositeExtract %float %texel 0; OpReturnValue %red",
    );
    let body = "%held = OpVariable %p_sampler Function %nearest
        %is_smooth = OpIEqual %bool %smooth %uint_1; %is_second = OpIEqual %bool %which %uint_1
        OpBranchConditional %is_smooth %change %next
        %change = OpLabel; %stored = OpLoad %sampler %constant; OpStore %held %stored; OpBranch %next
        %next = OpLabel; OpBranchConditional %is_second %other %join; %other = OpLabel; OpBranch %join
        %join = OpLabel; %chosen = OpPhi %image %first %next %second %other; %way = OpLoad %sampler %held
        %value = OpFunctionCall %float %sample %chosen %way; OpStore %out %value";
    let parameters =
        [("out", "g_float"), ("first", "image"), ("second", "image"), ("which", "uint"), ("smooth", "uint")];
    let program = translate(&format!(
        "{TYPES}%constant = OpVariable %c_sampler UniformConstant %linear\n{sample}{}",
        kernel(&parameters, body)
    ));
    for (which, smooth, red) in [(0u32, 0u32, 100f32), (1, 1, 201.0), (1, 0, 200.0)] {
        expect_of(
            &program,
            Launch::ONE,
            &[ramp(100.0), ramp(200.0), Argument::value(which), Argument::value(smooth)],
            &[red],
        );
    }
}

#[test]
fn every_image_type_has_its_name_and_coordinates() {
    let sample = "%with = OpSampledImage %both %it %nearest; %t = OpImageSampleExplicitLod";
    for (ty, body, expected) in [
        ("1D 0 0 0 0 Unknown ReadOnly", "%t = OpImageRead %half4 %it %uint_1", "read_only image1d_t"),
        (
            "Buffer 0 0 0 0 Unknown WriteOnly",
            "OpImageWrite %it %uint_1 %null_float4",
            "write_only image1d_buffer_t",
        ),
        (
            "1D 0 1 0 0 Unknown ReadOnly",
            "%t = OpImageQuerySizeLod %ulong2 %it %uint_0",
            "(ulong)get_image_array_size(",
        ),
        (
            "2D 0 1 0 0 Unknown ReadWrite",
            "%t = OpImageRead %float4 %it %null_uint3",
            "read_write image2d_array_t",
        ),
        ("2D 1 0 0 0 Unknown ReadOnly", "SAMPLE %float4 %with %between Lod %float_0", "image2d_depth_t"),
        (
            "2D 0 0 1 0 Unknown ReadOnly",
            "%t = OpImageRead %float4 %it %right Sample %uint_2; %n = OpImageQuerySamples %uint %it",
            "image2d_msaa_t",
        ),
        (
            "3D 0 0 0 0 Unknown WriteOnly",
            "OpImageWrite %it %null_uint4 %null_uint4",
            "cl_khr_3d_image_writes : enable",
        ),
        (
            "2D 0 0 0 0 Unknown ReadOnly",
            "SAMPLE %float4 %with %between Lod %float_2; %n = OpImageQueryLevels %uint %it",
            ", 2.0f)",
        ),
        (
            "3D 0 0 0 0 Unknown ReadOnly",
            "SAMPLE %float4 %with %null_float4 Grad %null_float3 %null_float3",
            "cl_khr_mipmap_image : enable",
        ),
    ] {
        let both = if body.contains("SAMPLE") { "%both = OpTypeSampledImage %kind" } else { "" };
        let text = format!(
            "OpCapability ImageBasic; OpCapability LiteralSampler; OpCapability ImageReadWrite
            OpCapability Image1D
            OpCapability ImageBuffer; OpCapability ImageMipmap; %kind = OpTypeImage %void {ty}; {both}
            %sampler = OpTypeSampler; %nearest = OpConstantSampler %sampler Repeat 1 Nearest
            %right = OpConstantNull %uint2; %between = OpConstantNull %float2\n{}",
            kernel(&[("it", "kind")], &body.replace("SAMPLE", sample))
        );
        let source = translate(&text).source;
        assert!(source.contains(expected), "{source}");
    }
}
