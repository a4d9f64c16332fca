//! OpenCL C from clang, on the driver, one family of built-ins a test.

use spirvpasses::{Options, Version};
use testkit::{Argument, Launch, from_bytes, to_bytes};

use crate::built_from_source;

const GROUP: Launch = Launch { global: &[8], local: &[8] };

/// Evaluates integer expressions in one work-item. `one` is 1, but no compiler knows.
#[track_caller]
fn check(flags: &[&str], prelude: &str, expressions: &[(&str, i64)]) {
    let stores: String =
        expressions.iter().enumerate().map(|(at, (text, _))| format!("out[{at}] = ({text});\n")).collect();
    let source = format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global long *out, int one) {{\n{prelude}\n{stores}}}"
    );
    for program in built_from_source(&source, &[flags, &["-w"]].concat(), &Options::new()) {
        let results =
            program.run("k", Launch::ONE, &[Argument::zeros(8 * expressions.len()), Argument::value(1)]);
        for ((text, expected), found) in expressions.iter().zip(from_bytes::<i64>(&results[0])) {
            assert_eq!(found, *expected, "{text}");
        }
    }
}

#[test]
fn the_example_kernel() {
    for version in [Version::V1_0, Version::V1_4] {
        for program in
            built_from_source(include_str!("../../examples/saxpy.cl"), &[], &Options::new().version(version))
        {
            let arguments =
                [Argument::value(2f32), Argument::buffer(&[1f32, 2.0]), Argument::buffer(&[0.5f32, -1.0])];
            assert_eq!(
                from_bytes::<f32>(&program.run("saxpy", Launch { global: &[2], local: &[1] }, &arguments)[2]),
                [2.5, 3.0]
            );
        }
    }
}

#[test]
fn work_item_functions_answer_for_any_dimension() {
    check(
        &[],
        "",
        &[
            ("get_work_dim()", 1),
            ("get_global_size(one - 1)", 1),
            ("get_local_size(one + 4)", 1),
            ("get_global_id(one + 2)", 0),
            ("get_num_groups(7)", 1),
        ],
    );
}

#[test]
fn integer_and_math_functions_follow_the_sign_and_widen_scalars() {
    check(
        &[],
        "int exponent; float2 whole;",
        &[
            ("max(-one, 1)", 1),
            ("max((uint)-one, 1u)", 0xFFFF_FFFF),
            ("clamp((int2)(9, -9), -one, one).y", -1),
            ("upsample((char)-one, (uchar)2)", -254),
            ("mul_hi((ulong)-one, 4ul)", 3),
            ("ldexp((float3)(3), one).z", 6),
            ("step((float)one, (float2)(0, 2)).y", 1),
            ("mix((double2)(2), (double2)(6), 0.25 * one).x", 3),
            ("(frexp(24.f * one, &exponent), exponent)", 5),
            ("(fract((float2)(2.5f, -1.25f * one), &whole), whole.y)", -2),
            ("dot((float4)(1, 2, 3, 4), (float4)(one))", 10),
            ("dot(3.f, 2.f * one)", 6),
            ("cross((float3)(one, 0, 0), (float3)(0, 2, 0)).z", 2),
            ("(half)one * 3 + (half)2", 5),
            ("shuffle2((int2)(5, 6), (int2)(7, 8), (uint4)(one + 2)).w", 8),
        ],
    );
}

#[test]
fn relational_functions_give_one_or_all_ones() {
    check(
        &[],
        "float nan = as_float(0x7FC00000 * one);",
        &[
            ("isnan(nan)", 1),
            ("isnan((double2)(nan, 0)).x", -1),
            ("isnotequal(nan, nan)", 1),
            ("islessgreater(nan, 1.f)", 0),
            ("signbit((float2)(-one)).y", -1),
            ("any((char2)(1, -one))", 1),
            ("all((int2)(1, -one))", 0),
            ("any(one)", 0),
            ("select((int2)(1), (int2)(2), (int2)(one, -one)).y", 2),
        ],
    );
}

#[test]
fn conversions_round_and_saturate() {
    check(
        &[],
        "",
        &[
            ("convert_uchar_sat(300 * one)", 255),
            ("convert_uint_sat(-one)", 0),
            ("convert_char_sat(200u * one)", 127),
            ("convert_short2_sat((long2)(-70000 * one)).y", -32768),
            ("convert_int_rtp(1.25f * one)", 2),
            ("convert_int_rte(2.5f * one)", 2),
            ("convert_ushort_sat_rtn(-0.5f * one)", 0),
            ("convert_float_rtz(16777219 * one)", 16_777_218),
            ("convert_float(16777219 * one)", 16_777_220),
            ("as_int(convert_float_rtp(1.0 + 1e-12 * one))", 0x3F80_0001),
        ],
    );
}

#[test]
fn vector_loads_and_stores() {
    let prelude = "short list[8] = {0, 1, 2, 3, 4, 5, 6, 7}; ushort halves[8] = {0};
                   vstore2((short2)(-1, -2), 3 * one, list);
                   vstore_half_rtz(2051.f * one, 0, (half *)halves);
                   vstore_half3((float3)(1, 2, 3), one, (half *)halves);";
    check(
        &[],
        prelude,
        &[
            ("vload3(one, list).z", 5),
            ("list[7]", -2),
            ("vload_half(0, (half *)halves)", 2050),
            ("vload_half2(2, (half *)halves).y", 3),
        ],
    );
}

#[test]
fn structs_come_by_value_and_constants_have_initializers() {
    let source = "typedef struct { char tag; long2 pair; short last; } Record;
                  constant int numbers[3] = {4, 5, 6};
                  constant int *constant last = &numbers[2];
                  long spoil(Record copy) { copy.last = 0; return copy.pair.y; }
                  kernel void k(global long *out, Record record) { out[0] = spoil(record); out[1] = record.last + *last; }";
    for program in built_from_source(source, &[], &Options::new()) {
        let record = Argument::Value(to_bytes(&[1i64, 0, 20, 30, 40, 0]));
        assert_eq!(
            from_bytes::<i64>(&program.run("k", Launch::ONE, &[Argument::zeros(16), record])[0]),
            [30, 46]
        );
    }
}

#[test]
fn atomics_count_every_work_item() {
    let source = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
                  kernel void k(global int *n, global ulong *wide) {
                      int id = get_global_id(0), seen = 0, expected;
                      atomic_inc(n); atomic_min(n + 1, -id); atomic_max((global uint *)n + 2, (uint)-id);
                      do { expected = seen; seen = atomic_cmpxchg(n + 3, expected, expected + 2); } while (seen != expected);
                      atom_add(wide, 1ul << 32);
                  }";
    for program in built_from_source(source, &[], &Options::new()) {
        let results = program.run(
            "k",
            Launch { global: &[4096], local: &[16] },
            &[Argument::zeros(16), Argument::zeros(8)],
        );
        assert_eq!(from_bytes::<i32>(&results[0]), [4096, -4095, -1, 8192]);
        assert_eq!(from_bytes::<u64>(&results[1]), [4096 << 32]);
    }
}

#[test]
fn barriers_and_asynchronous_copies_share_local_memory() {
    let source = "kernel void k(global int *out, global const int *in) {
                      local int tile[8], mirrored[8];
                      event_t copied = async_work_group_strided_copy(tile, in, 8, 2, 0);
                      wait_group_events(1, &copied);
                      mirrored[7 - get_local_id(0)] = tile[get_local_id(0)];
                      mem_fence(CLK_LOCAL_MEM_FENCE);
                      barrier(CLK_LOCAL_MEM_FENCE);
                      copied = async_work_group_copy(out, mirrored, 8, 0);
                      wait_group_events(1, &copied);
                  }";
    for program in built_from_source(source, &[], &Options::new()) {
        let results =
            program.run("k", GROUP, &[Argument::zeros(32), Argument::buffer(&Vec::from_iter(0..16))]);
        assert_eq!(from_bytes::<i32>(&results[0]), [14, 12, 10, 8, 6, 4, 2, 0]);
    }
}

#[test]
fn images_are_sampled_read_written_and_queried() {
    const UNSIGNED_INT32: u32 = 0x10DC;
    const FLOAT: u32 = 0x10DE;
    let source = "const sampler_t between = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
                  kernel void k(read_only image2d_t floats, read_only image2d_t numbers, write_only image2d_t out) {
                      uint blend = read_imagef(floats, between, (float2)(1.f, .5f)).y;
                      uint4 about = (uint4)(blend, get_image_dim(floats).x, get_image_height(floats),
                                            get_image_channel_data_type(floats) == CLK_FLOAT && get_image_channel_order(floats) == CLK_RGBA);
                      write_imageui(out, (int2)(0, 0), about);
                      write_imageui(out, (int2)(1, 0), read_imageui(numbers, (int2)(1, 0)));
                  }";
    let image = |channel_type, texels| Argument::Image { width: 2, height: 1, channel_type, texels };
    let numbers = [0, 0, 0, 0, 5, 6, 7, u32::MAX];
    let arguments = [
        image(FLOAT, to_bytes(&[0f32, 10., 0., 0., 0., 20., 0., 0.])),
        image(UNSIGNED_INT32, to_bytes(&numbers)),
        image(UNSIGNED_INT32, vec![0; 32]),
    ];
    for program in built_from_source(source, &[], &Options::new()) {
        assert_eq!(
            from_bytes::<u32>(&program.run("k", Launch::ONE, &arguments)[2]),
            [15, 2, 1, 1, 5, 6, 7, u32::MAX]
        );
    }
}

#[test]
fn printf_prints() {
    let source =
        r#"kernel void k(int n) { printf("<%s %d %.1f %v2hld>\n", "text", n, 1.5f, (int2)(n, 4)); }"#;
    for program in built_from_source(source, &[], &Options::new()) {
        program.run("k", Launch::ONE, &[Argument::value(3)]);
        assert_eq!(program.printed().matches("<text 3 1.5 3,4>\n").count(), 1);
    }
}

#[test]
fn a_null_argument_is_not_read_where_only_a_flag_protects_it() {
    let uses = [
        "if (n) x += *absent;",
        "x += n ? absent[n + 3] : 0;",
        "if (n > 0 && *absent > 5) x = 0;",
        "if (n) x += first(absent);",
        "if (i < n) x += absent[get_group_id(0)];",
        "if (i < n) x += absent[i];",
        "switch (n) { case 1: x += absent[1]; break; case 7: x -= absent[2]; }",
        "for (int j = 0; j < n; j++) x += absent[j];",
        "if (!n) { out[i] = x; return; } x += *absent;",
        "if (n) x += *also;",
        "if (n) x += vload2(1, absent).y;",
        "if (n) { struct two { int a, b; } own = *(global struct two *)absent; x += own.b; }",
        "if (n == 1) { out[1] = 0; goto read; } if (n == 2) { out[2] = 0; goto read; } goto done; read: x += *absent; done:;",
        "#pragma nounroll\nfor (int j = 0; j < 9; j++) { if (j >= n) break; LONG if (x & 1) out[j] = 1; x += *absent; }",
    ];
    for code in uses {
        let source = format!(
            "__attribute__((noinline)) int first(global int *p) {{ return *p; }}
            kernel void k(global int *out, global int *absent, constant int *also, int n) {{
                int i = get_global_id(0), x = out[i] + i;
                #define STEP x = x * x + (x >> 3);
                #define LONG STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
                {code}
                out[i] = x;
            }}"
        );
        let null = Argument::value(0u64);
        let arguments = [Argument::buffer(&[10; 4]), null.clone(), null, Argument::value(0)];
        for program in built_from_source(&source, &[], &Options::new()) {
            // In a group of one, the driver knows that an id is the same for all.
            for size in [1, 4] {
                let memory = program.try_run("k", Launch { global: &[4], local: &[size] }, &arguments);
                assert_eq!(memory.map(|memory| from_bytes(&memory[0])), Ok(vec![10, 11, 12, 13]), "{code}");
            }
        }
    }
}
