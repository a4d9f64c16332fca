//! Runs extensions, and what stands in for them, on the driver.

use spirvpasses::Options;
use testkit::{Argument, Device, Launch, Program, from_bytes};

/// Once with no extension, and once with `extension`. Empty if there is no device.
fn built(ir: &[u8], extension: &str) -> Vec<Program<'static>> {
    ["", extension].into_iter().filter_map(|list| built_with(ir, list)).collect()
}

fn built_with(ir: &[u8], extensions: &str) -> Option<Program<'static>> {
    let spirv = spirvpasses::compile(ir, &Options::new().extensions(extensions).unwrap()).unwrap().binary();
    testkit::validate(&spirv);
    Some(Device::get()?.build(&spirv).unwrap_or_else(|log| panic!("with '{extensions}': {log}")))
}

/// A float of `exponent_bits` and `fraction_bits`, as a double. The largest exponent is an ordinary one.
fn value_of(bits: u32, exponent_bits: u32, fraction_bits: u32) -> f64 {
    let (exponent, fraction) =
        (bits >> fraction_bits & ((1 << exponent_bits) - 1), bits & ((1 << fraction_bits) - 1));
    let digits = f64::from(fraction | u32::from(exponent != 0) << fraction_bits);
    let magnitude =
        digits * 2f64.powi(exponent.max(1) as i32 - ((1 << (exponent_bits - 1)) - 1) - fraction_bits as i32);
    if bits >> (exponent_bits + fraction_bits) == 1 { -magnitude } else { magnitude }
}

/// A format's name and type, its exponent and fraction bits, its largest finite code, and what overflow gives.
const SMALL_FLOATS: [(&str, &str, u32, u32, u32, u32); 3] =
    [("E4M3", "i8", 4, 3, 0x7E, 0x7F), ("E5M2", "i8", 5, 2, 0x7B, 0x7C), ("E2M1", "i4", 2, 1, 7, 7)];

/// Applies `function` to each 16-bit input.
fn conversion(function: &str, from: &str, to: &str) -> Option<Vec<u16>> {
    let cast = |value: &str, from: &str, to: &str| match (from, to) {
        ("i16", "half") | ("half", "i16") => format!("bitcast {from} {value} to {to}"),
        ("i16", _) => format!("trunc {from} {value} to {to}"),
        _ => format!("zext {from} {value} to {to}"),
    };
    let ir = format!(
        "declare i64 @_Z13get_global_idj(i32)
         declare {to} @__builtin_spirv_{function}({from})
         define spir_kernel void @k(ptr addrspace(1) %out) {{
           %id = call i64 @_Z13get_global_idj(i32 0)
           %bits = trunc i64 %id to i16
           %x = {}
           %y = call {to} @__builtin_spirv_{function}({from} %x)
           %result = {}
           %at = getelementptr i16, ptr addrspace(1) %out, i64 %id
           store i16 %result, ptr addrspace(1) %at
           ret void
         }}",
        cast("%bits", "i16", from),
        cast("%y", to, "i16")
    );
    let launch = Launch { global: &[1 << 16], local: &[64] };
    Some(from_bytes(&built_with(ir.as_bytes(), "")?.run("k", launch, &[Argument::zeros(2 << 16)])[0]))
}

#[test]
fn every_small_float_widens_exactly() {
    for (name, ty, exponent_bits, fraction_bits, largest, _) in SMALL_FLOATS {
        let Some(halves) = conversion(&format!("Convert{name}ToFP16EXT"), ty, "half") else { return };
        let sign = 1 << (exponent_bits + fraction_bits);
        for (code, &half) in (0..2 * sign).zip(&halves) {
            match (code % sign, half & 0x7FFF) {
                (0x7C, magnitude) if name == "E5M2" => assert_eq!(magnitude, 0x7C00),
                (special, magnitude) if special > largest => assert!(magnitude > 0x7C00, "{name} {code:#x}"),
                _ => assert_eq!(
                    value_of(half.into(), 5, 10).to_bits(),
                    value_of(code, exponent_bits, fraction_bits).to_bits()
                ),
            }
        }
    }
}

#[test]
fn every_half_narrows_to_the_nearest_small_float() {
    for (name, ty, exponent_bits, fraction_bits, largest, overflow) in SMALL_FLOATS {
        let values: Vec<_> = (0..=largest).map(|code| value_of(code, exponent_bits, fraction_bits)).collect();
        // The step past the largest value decides what overflows.
        let values = [&values[..], &[2.0 * values[largest as usize] - values[largest as usize - 1]]].concat();
        for (function, overflow) in [
            (format!("ConvertFP16To{name}EXT"), overflow),
            (format!("ClampConvertFP16To{name}INTEL"), largest),
        ] {
            let Some(codes) = conversion(&function, "half", ty) else { return };
            for half in (0..=0x7C00).chain(0x8000..=0xFC00) {
                let wanted = value_of(half & 0x7FFF, 5, 10);
                let distance = |code: &u32| ((values[*code as usize] - wanted).abs().to_bits(), code % 2);
                let above = values.partition_point(|&value| value < wanted).min(values.len() - 1) as u32;
                let nearest = (above.saturating_sub(1)..=above).min_by_key(distance).unwrap();
                let sign = half >> 15 << (exponent_bits + fraction_bits);
                let expected = sign | if nearest > largest { overflow } else { nearest };
                assert_eq!(u32::from(codes[half as usize]), expected, "{function} of {half:#x}");
            }
            assert!(name == "E2M1" || codes[0x7E00] == 0x7F, "{function} of NaN");
        }
    }
}

#[test]
fn intels_sub_group_functions_compute_the_same_without_their_extension() {
    let source = "kernel __attribute__((intel_reqd_sub_group_size(8))) void k(global uint *out, global uint *in) {
                      uint id = get_sub_group_local_id();
                      uint2 x = intel_sub_group_block_read2(in);
                      uint4 mixed = (uint4)(intel_sub_group_shuffle(x, 7 - id).y, intel_sub_group_shuffle_xor(x.x, 1),
                                            intel_sub_group_shuffle_down(x.x, x.y, 3), intel_sub_group_shuffle_up(x.x, x.y, 2));
                      intel_sub_group_block_write4(out, mixed);
                  }";
    let input: Vec<u32> = (100..116).collect();
    let rows: [fn(u32) -> u32; 4] = [|id| 115 - id, |id| 100 + (id ^ 1), |id| 103 + id, |id| 106 + id];
    let expected: Vec<_> = rows.iter().flat_map(|row| (0..8).map(row)).collect();
    let ir = testkit::clang(source, &["-cl-std=CL2.0", "-cl-no-stdinc", "-include", "opencl-c.h", "-O2"]);
    for program in built(&ir, "+SPV_INTEL_subgroups") {
        let results = program.run(
            "k",
            Launch { global: &[8], local: &[8] },
            &[Argument::zeros(128), Argument::buffer(&input)],
        );
        assert_eq!(from_bytes::<u32>(&results[0]), expected);
    }
}

#[test]
fn emulated_instructions_give_known_values() {
    let ir = "declare i32 @__spirv_BitwiseFunctionINTEL(i32, i32, i32, i32)
              declare i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1), i1, i32)
              declare void @__spirv_PredicatedStoreINTEL(ptr addrspace(1), i32, i1)
              declare i16 @__spirv_ConvertFToBF16INTEL(float)
              declare i16 @__spirv_AtomicISub(ptr addrspace(1), i32, i32, i16)
              define spir_kernel void @k(ptr addrspace(1) %out, i32 %zero, float %x) {
                %no = icmp ne i32 %zero, 0
                %yes = icmp eq i32 %zero, 0
                %a = or i32 %zero, u0xAA
                %table = call i32 @__spirv_BitwiseFunctionINTEL(i32 %a, i32 u0xCC, i32 u0xF0, i32 u0xCA)
                %second = getelementptr i32, ptr addrspace(1) %out, i64 1
                %third = getelementptr i32, ptr addrspace(1) %out, i64 2
                %fourth = getelementptr i16, ptr addrspace(1) %out, i64 7
                call void @__spirv_PredicatedStoreINTEL(ptr addrspace(1) %out, i32 %table, i1 %yes)
                call void @__spirv_PredicatedStoreINTEL(ptr addrspace(1) %out, i32 9, i1 %no)
                %kept = call i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1) null, i1 %no, i32 5)
                %read = call i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1) %out, i1 %yes, i32 6)
                %sum = add i32 %kept, %read
                store i32 %sum, ptr addrspace(1) %second
                %rounded = call i16 @__spirv_ConvertFToBF16INTEL(float %x)
                store i16 %rounded, ptr addrspace(1) %third
                %old = call i16 @__spirv_AtomicISub(ptr addrspace(1) %fourth, i32 1, i32 0, i16 2)
                ret void
              }";
    let Some(program) = built_with(ir.as_bytes(), "") else { return };
    let arguments = [Argument::zeros(16), Argument::value(0), Argument::value(f32::from_bits(0x3F81_8000))];
    assert_eq!(
        from_bytes::<u32>(&program.run("k", Launch::ONE, &arguments)[0]),
        [0xCA, 0xCF, 0x3F82, 0xFFFE_0000]
    );
}

#[test]
fn a_split_barrier_orders_memory_without_its_extension() {
    let source = "void __attribute__((overloadable, convergent)) intel_work_group_barrier_arrive(uint);
                  void __attribute__((overloadable, convergent)) intel_work_group_barrier_wait(uint);
                  kernel void k(global int *out) {
                      local int shared[64];
                      int id = get_local_id(0);
                      shared[id] = id * 3;
                      intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
                      intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
                      out[id] = shared[63 - id];
                  }";
    let Some(program) = built_with(&testkit::clang(source, &["-O2"]), "") else { return };
    let results = program.run("k", Launch { global: &[64], local: &[64] }, &[Argument::zeros(256)]);
    assert_eq!(from_bytes::<i32>(&results[0]), (0..64).map(|id| 3 * (63 - id)).collect::<Vec<_>>());
}

#[test]
fn function_pointers_call_the_same_with_and_without_their_extension() {
    let ir = "@table = internal addrspace(1) constant [2 x ptr] [ptr @twice, ptr @negated]
              define internal spir_func i32 @twice(i32 %x) {
                %r = add i32 %x, %x
                ret i32 %r
              }
              define internal spir_func i32 @negated(i32 %x) {
                %r = sub i32 0, %x
                ret i32 %r
              }
              define spir_kernel void @k(ptr addrspace(1) %out, i64 %which) {
                %at = getelementptr ptr, ptr addrspace(1) @table, i64 %which
                %function = load ptr, ptr addrspace(1) %at
                %r = call spir_func i32 %function(i32 21)
                store i32 %r, ptr addrspace(1) %out
                ret void
              }";
    for program in built(ir.as_bytes(), "+SPV_INTEL_function_pointers") {
        for (which, expected) in [(0u64, 42), (1, -21)] {
            let results = program.run("k", Launch::ONE, &[Argument::zeros(4), Argument::value(which)]);
            assert_eq!(from_bytes::<i32>(&results[0]), [expected]);
        }
    }
}

#[test]
fn an_array_has_the_length_that_a_run_or_a_specialization_gives_it() {
    let kernel = |length: &str| {
        format!(
            "declare i64 @__spirv_SpecConstant(i32, i64)
             define spir_kernel void @k(ptr addrspace(1) %out, i64 %given) {{
               %specialized = call i64 @__spirv_SpecConstant(i32 7, i64 40)
               %array = alloca i64, i64 {length}
               %other = alloca i64, i64 {length}
               %last = getelementptr i64, ptr %array, i64 39
               store volatile i64 5, ptr %last
               store volatile [40 x i64] zeroinitializer, ptr %other
               %r = load volatile i64, ptr %last
               store i64 %r, ptr addrspace(1) %out
               ret void
             }}"
        )
    };
    for (length, extension) in [("%specialized", ""), ("%given", "+SPV_INTEL_variable_length_array")] {
        let Some(program) = built_with(kernel(length).as_bytes(), extension) else { return };
        assert_eq!(
            from_bytes::<u64>(
                &program.run("k", Launch::ONE, &[Argument::zeros(8), Argument::value(40u64)])[0]
            ),
            [5]
        );
    }
}

#[test]
fn an_image_that_comes_as_a_pointer_is_read() {
    const CL_FLOAT: u32 = 0x10DE;
    let ir = "declare <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
              define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %image) {
                %texel = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %image, i32 18, <2 x i32> <i32 5, i32 0>)
                store <4 x float> %texel, ptr addrspace(1) %out
                ret void
              }";
    let Some(program) = built_with(ir.as_bytes(), "") else { return };
    let texels = testkit::to_bytes(&[1f32, 2., 3., 4., 5., 6., 7., 8.]);
    let arguments =
        [Argument::zeros(16), Argument::Image { width: 2, height: 1, channel_type: CL_FLOAT, texels }];
    // The sampler clamps to the edge.
    assert_eq!(from_bytes::<f32>(&program.run("k", Launch::ONE, &arguments)[0]), [5., 6., 7., 8.]);
}
