//! Images and samplers, which are descriptors.

use testkit::{Argument, Launch, from_bytes, to_bytes};

use crate::built;

const FLOAT: u32 = 0x10DE;
const SIGNED_INT32: u32 = 0x10D9;

const NORMALIZED: u32 = 1;
const CLAMP_TO_EDGE: u32 = 2;
const CLAMP: u32 = 4;
const REPEAT: u32 = 6;
const NEAREST: u32 = 0x10;
const LINEAR: u32 = 0x20;

/// Texels whose first channels count up from `first`.
fn texels(first: f32, count: u16) -> Vec<u8> {
    to_bytes(&Vec::from_iter((0..count).flat_map(|at| [first + f32::from(at), 0.0, 0.0, 1.0])))
}

fn image(first: f32) -> Argument {
    Argument::Image { width: 4, height: 2, channel_type: FLOAT, texels: texels(first, 8) }
}

#[test]
fn a_sampler_argument_decides_coordinates_edges_and_filter() {
    let source =
        "kernel void k(global float *out, read_only image2d_t in, sampler_t sampler, float x, float y) {
        *out = read_imagef(in, sampler, (float2)(x, y)).x;
    }";
    let cases = [
        (CLAMP_TO_EDGE | NEAREST, [9.5f32, 1.5], 17.0),
        (CLAMP | NEAREST, [9.5, 1.5], 0.0),
        (CLAMP_TO_EDGE | LINEAR, [2.0, 0.5], 11.5),
        (NORMALIZED | REPEAT | NEAREST, [1.375, 0.75], 15.0),
    ];
    for program in built(source) {
        for (flags, [x, y], expected) in cases {
            let arguments = [
                Argument::zeros(4),
                image(10.0),
                Argument::Sampler(flags),
                Argument::value(x),
                Argument::value(y),
            ];
            assert_eq!(
                from_bytes::<f32>(&program.run("k", Launch::ONE, &arguments)[0]),
                [expected],
                "{flags:#x}"
            );
        }
    }
}

#[test]
fn a_volume_takes_coordinates_that_are_not_normalized() {
    let source = "const sampler_t literal = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void k(global float *out, read_only image3d_t in, sampler_t given, float scale) {
        out[0] = read_imagef(in, literal, (int4)(1, 1, 2, 0)).x;
        out[1] = read_imagef(in, literal, (float4)(3.5f, 0.5f, 9, 0)).x;
        out[2] = read_imagef(in, given, (float4)(2.5f, 1.5f, 1.5f, 0) * (scale > 0 ? (float4)(.25f, .5f, .25f, 0) : (float4)1)).x;
        out[3] = read_imagef(in, (int4)(3, 1, 3, 0)).x;
        out[4] = get_image_width(in) * 100 + get_image_height(in) * 10 + get_image_depth(in);
    }";
    for program in built(source) {
        for flags in [0, NORMALIZED] {
            let (volume, sampler) =
                (Argument::Volume([4, 2, 4], texels(0.0, 32)), Argument::Sampler(flags | CLAMP | NEAREST));
            let memory = program.run(
                "k",
                Launch::ONE,
                &[Argument::zeros(20), volume, sampler, Argument::value(flags as f32)],
            );
            assert_eq!(from_bytes::<f32>(&memory[0]), [21.0, 27.0, 14.0, 31.0, 424.0]);
        }
    }
}

#[test]
fn images_pass_through_functions_and_are_chosen_while_the_kernel_runs() {
    let ir = r#"
        %image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
        declare <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(%image, <2 x i32>)
        declare i64 @_Z13get_global_idj(i32)
        define internal float @first(%image %in) noinline {
          %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(%image %in, <2 x i32> <i32 1, i32 1>)
          %first = extractelement <4 x float> %texel, i32 0
          ret float %first
        }
        define spir_kernel void @k(ptr addrspace(1) %out, %image %a, %image %b) {
          %i = call i64 @_Z13get_global_idj(i32 0)
          %odd = trunc i64 %i to i1
          %chosen = select i1 %odd, %image %b, %image %a
          %value = call float @first(%image %chosen)
          %place = getelementptr float, ptr addrspace(1) %out, i64 %i
          store float %value, ptr addrspace(1) %place
          ret void
        }"#;
    let Some(program) = crate::on_driver(&crate::compiled(ir.as_bytes(), &crate::vulkan()).binary()) else {
        return;
    };
    let memory = program.run(
        "k",
        Launch { global: &[4], local: &[4] },
        &[Argument::zeros(16), image(10.0), image(20.0)],
    );
    assert_eq!(from_bytes::<f32>(&memory[0]), [15.0, 25.0, 15.0, 25.0]);
}

#[test]
fn an_image_is_read_and_written_in_place() {
    let source = "kernel void k(read_write image2d_t both) {
        int2 at = (int2)(get_global_id(0), 0);
        write_imagei(both, at, -read_imagei(both, at).wzyx);
    }";
    for program in built(source) {
        let both = Argument::Image {
            width: 2,
            height: 1,
            channel_type: SIGNED_INT32,
            texels: to_bytes(&Vec::from_iter(0..8)),
        };
        let memory = program.run("k", Launch { global: &[2], local: &[2] }, &[both]);
        assert_eq!(from_bytes::<i32>(&memory[0]), [-3, -2, -1, 0, -7, -6, -5, -4]);
    }
}

#[test]
fn every_kind_of_image_gives_a_module_that_the_layer_accepts() {
    let kinds = [
        ("1d", "0"),
        ("1d_buffer", "0"),
        ("1d_array", "(int2)0"),
        ("2d_array", "(int4)0"),
        ("3d", "(int4)0"),
    ];
    let kernel = |(kind, at): (&str, &str)| {
        format!(
            "kernel void k{kind}(read_only image{kind}_t in, write_only image{kind}_t out) {{
                 write_imageui(out, {at}, read_imageui(in, {at}) + get_image_width(in) + get_image_width(out));
             }}"
        )
    };
    let compiled = crate::compiled(&crate::ir_of(&kinds.map(kernel).concat(), "-O2"), &crate::vulkan());
    crate::listing(&compiled).has(&["OpCapability SampledBuffer", "OpCapability Image1D"]);
    crate::on_driver(&compiled.binary());
}
