//! Known values on the driver, for the instructions that the emitter never writes. A round trip cannot hide a
//! fault in these, since only the reader knows them.

use spirvpasses::lift::{self, Options};
use testkit::{Argument, Device, Launch, Scalar, from_bytes};

use crate::support::*;

/// Runs `code`, which reads from `%in` and writes to `%out`; both point to `%In` and `%Out`, which it declares.
#[track_caller]
fn run<In: Scalar, Out: Scalar>(
    code: &str,
    options: Options,
    input: &[In],
    outputs: usize,
) -> Option<Vec<Out>> {
    let spirv = module(&format!(
        "{code}; %in = OpFunctionParameter %global_In; %out = OpFunctionParameter %global_Out"
    ));
    let ir = lift::lift(&spirv, &options).unwrap_or_else(|error| panic!("{error}"));
    let again = spirvpasses::compile(&ir.bytes, &spirvpasses::Options::new())
        .unwrap_or_else(|error| panic!("{error}"))
        .binary();
    testkit::validate(&again);
    let arguments = [Argument::buffer(input), Argument::zeros(outputs * size_of::<Out>())];
    Some(from_bytes(&Device::get()?.build(&again).unwrap().run("k", Launch::ONE, &arguments)[1]))
}

/// `code` computes `%z` of the type `result` from `%x` and `%y`, which are read in that order.
fn binary(x: &str, y: &str, result: &str, code: &str) -> String {
    format!(
        "%In = OpTypeStruct %{x} %{y}; %Out = OpTypeStruct %{result}; %both = OpLoad %In %in
         %x = OpCompositeExtract %{x} %both 0; %y = OpCompositeExtract %{y} %both 1
         {code}; %wrapped = OpCompositeConstruct %Out %z; OpStore %out %wrapped"
    )
}

#[track_caller]
fn expect<In: Scalar, Out: Scalar + std::fmt::Debug>(code: &str, input: &[In], expected: &[Out]) {
    if let Some(output) = run::<In, Out>(code, Options::default(), input, expected.len()) {
        // The text tells the two zeros apart.
        assert_eq!(format!("{output:?}"), format!("{expected:?}"), "{code}");
    }
}

#[test]
fn a_modulo_has_the_sign_of_the_divisor() {
    let signed = binary("int8", "int8", "int8", "%z = OpSMod %int8 %x %y");
    expect(
        &signed,
        &[7, -7, 7, -7, 6, -6, i32::MIN, 1, 3, 3, -3, -3, -3, 3, i32::MAX, i32::MIN],
        &[1, 2, -2, -1, 0, 0, i32::MAX - 1, i32::MIN + 1],
    );
    let float = binary("float8", "float8", "float8", "%z = OpFMod %float8 %x %y");
    let input = [5.5f32, -5.5, 5.5, -5.5, 4.0, -4.0, 1.0, 0.25, 2.0, 2.0, -2.0, -2.0, -2.0, 2.0, 1e30, -1.0];
    expect(&float, &input, &[1.5f32, 0.5, -0.5, -1.5, -0.0, 0.0, 1.0, -0.75]);
}

#[test]
fn matrices() {
    // Two columns of four rows, and four columns of two rows.
    let types =
        "%tall = OpTypeMatrix %float4 2; %wide = OpTypeMatrix %float2 4; %square = OpTypeMatrix %float2 2";
    let tall = [1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let check = |x: &str, y: &str, result: &str, operation: &str, input: &[&[f32]], expected: &[f32]| {
        expect(
            &format!("{types}; {}", binary(x, y, result, &format!("%z = Op{operation}"))),
            &input.concat(),
            expected,
        )
    };
    check(
        "tall",
        "float4",
        "wide",
        "Transpose %wide %x",
        &[&tall, &[0.0; 4]],
        &[1.0, 5.0, 2.0, 6.0, 3.0, 7.0, 4.0, 8.0],
    );
    check(
        "tall",
        "float",
        "tall",
        "MatrixTimesScalar %tall %x %y",
        &[&tall, &[0.5; 4]],
        &tall.map(|cell| cell / 2.0),
    );
    check(
        "tall",
        "float2",
        "float4",
        "MatrixTimesVector %float4 %x %y",
        &[&tall, &[1.0, 10.0, 0.0, 0.0]],
        &[51.0, 62.0, 73.0, 84.0],
    );
    check(
        "float4",
        "tall",
        "float2",
        "VectorTimesMatrix %float2 %x %y",
        &[&[1.0, 10.0, 100.0, 1000.0], &tall],
        &[4321.0, 8765.0],
    );
    check(
        "wide",
        "tall",
        "square",
        "MatrixTimesMatrix %square %x %y",
        &[&tall, &tall],
        &[50.0, 60.0, 114.0, 140.0],
    );
    check(
        "float4",
        "float2",
        "tall",
        "OuterProduct %tall %x %y",
        &[&tall],
        &[5.0, 10.0, 15.0, 20.0, 6.0, 12.0, 18.0, 24.0],
    );
    check(
        "float4",
        "float4",
        "tall",
        "CompositeConstruct %tall %y %x",
        &[&tall],
        &[5.0, 6.0, 7.0, 8.0, 1.0, 2.0, 3.0, 4.0],
    );
    check("float4", "float", "float4", "VectorTimesScalar %float4 %x %y", &[&tall], &[5.0, 10.0, 15.0, 20.0]);
    check("float8", "float8", "float", "Dot %float %x %y", &[&tall, &tall], &[204.0]);
}

#[test]
fn a_logical_copy_moves_members_not_bytes() {
    let copy = |packing: &str| {
        format!(
            "%inner = OpTypeStruct %char %int; %twin = OpTypeStruct %char %int; {packing}
             %In = OpTypeArray %inner %int_2; %Out = OpTypeArray %twin %int_2
             %x = OpLoad %In %in; %y = OpCopyLogical %Out %x; OpStore %out %y"
        )
    };
    let input = [1u8, 0, 0, 0, 2, 3, 4, 5, 6, 0, 0, 0, 7, 8, 9, 10];
    expect(&copy("OpDecorate %twin CPacked"), &input, &[1u8, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    if let Some(output) = run::<u8, u8>(&copy(""), Options::default(), &input, 16) {
        assert_eq!([&output[..1], &output[4..9], &output[12..]].concat(), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    }
}

#[test]
fn pointers_are_compared_and_subtracted_by_element() {
    let code = "%far = OpPtrAccessChain %global_Out %out %x; %near = OpPtrAccessChain %global_Out %out %y
        %ahead = OpPtrDiff %long %far %near; %behind = OpPtrDiff %long %near %far
        %same = OpPtrEqual %bool %far %near; %equal = OpSelect %long %same %long_1 %long_0
        %other = OpPtrNotEqual %bool %far %near; %unequal = OpSelect %long %other %long_1 %long_0
        %z = OpCompositeConstruct %long4 %ahead %behind %equal %unequal";
    expect(&binary("long", "long", "long4", code), &[9i64, 2], &[7i64, -7, 0, 1]);
}

#[test]
fn carries_and_wide_products() {
    for (operation, expected) in [
        ("IAddCarry", [4u32, 8, 1, 0]),
        ("ISubBorrow", [0xffff_fffa, 0xffff_fffe, 0, 1]),
        ("UMulExtended", [0xffff_fffb, 15, 4, 0]),
        ("SMulExtended", [0xffff_fffb, 15, u32::MAX, 0]),
    ] {
        let code = binary("int2", "int2", "pair", &format!("%z = Op{operation} %pair %x %y"));
        expect(&format!("%pair = OpTypeStruct %int2 %int2; {code}"), &[u32::MAX, 3, 5, 5], &expected);
    }
}

#[test]
fn quantizing_rounds_to_half_and_flushes() {
    let code = binary("float4", "float4", "float4", "%z = OpQuantizeToF16 %float4 %x");
    expect(
        &code,
        &[2049.0f32, 1e6, -1e-6, 0.1, 0.0, 0.0, 0.0, 0.0],
        &[2048.0f32, f32::INFINITY, -0.0, 0.099975586],
    );
}

#[test]
fn specialized_operations_reach_the_device() {
    let code = "%n = OpSpecConstant %int 1; OpDecorate %n SpecId 3
        %modulo = OpSpecConstantOp %int SMod %n %int_5; %length = OpSpecConstantOp %int IAdd %modulo %int_1
        %In = OpTypeArray %int %length; %Out = OpTypeStruct %int %int %int
        %negative = OpSpecConstantOp %bool SLessThan %n %int_0; %sign = OpSpecConstantOp %int Select %negative %int_10 %int_20
        %second = OpPtrAccessChain %global_int %in %int_1 %int_0; %first = OpLoad %int %second
        %z = OpCompositeConstruct %Out %modulo %sign %first; OpStore %out %z";
    let input = [100, 101, 102, 103, 104, 105];
    for (options, expected) in [
        (Options::default(), [1, 20, 102]),
        (Options::default().specialize(3, &(-7i32).to_le_bytes()), [3, 10, 104]),
    ] {
        run::<i32, i32>(code, options, &input, 3).inspect(|output| assert_eq!(*output, expected));
    }
}

#[test]
fn atomics_give_the_same_for_each_target() {
    let code = "%In = OpTypeStruct %int; %Out = OpTypeArray %int %int_6; %p = OpAccessChain %global_int %in %int_0
        %missed = OpAtomicCompareExchange %int %p %int_1 %int_0 %int_0 %int_9 %int_4
        %hit = OpAtomicCompareExchange %int %p %int_1 %int_16 %int_0 %int_4294967295 %int_5
        %unsigned = OpAtomicUMin %int %p %int_1 %int_0 %int_7; %raised = OpAtomicIIncrement %int %p %int_1 %int_0
        %loaded = OpAtomicLoad %int %p %int_1 %int_2; OpAtomicStore %p %int_1 %int_4 %int_3
        %last = OpAtomicIDecrement %int %p %int_2 %int_8
        %z = OpCompositeConstruct %Out %missed %hit %unsigned %raised %loaded %last; OpStore %out %z";
    for options in [Options::default(), for_opencl_2(), friendly()] {
        run::<i32, i32>(code, options, &[5], 6).inspect(|output| assert_eq!(*output, [5, 5, -1, 7, 8, 3]));
    }
}

#[test]
fn a_built_in_variable_is_read_through_any_pointer() {
    let code = "%size = OpVariable %input_long3 Input; OpDecorate %size BuiltIn GlobalSize
        %bytes = OpBitcast %input_char %size; %at = OpPtrAccessChain %input_char %bytes %x
        %word = OpBitcast %input_int %at; %z = OpLoad %int %word";
    expect(&binary("long", "long", "int", code), &[16i64, 0], &[1i32]);
}

#[test]
fn an_integer_texel_takes_its_sign_from_the_format() {
    let spirv = optimized(
        "%image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly; %target = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
         %from = OpFunctionParameter %image; %to = OpFunctionParameter %target; %at = OpConstantNull %int2
         %texel = OpImageRead %int4 %from %at; OpBranch %next
         %next = OpLabel; %same = OpPhi %int4 %texel %entry; OpImageWrite %to %at %same",
    );
    let Some(device) = Device::get() else { return };
    let (program, texel) = (device.build(&spirv).unwrap(), [-5, 6, i32::MIN, 8]);
    // CL_SIGNED_INT32 and CL_UNSIGNED_INT32.
    for channel_type in [0x10d9, 0x10dc] {
        let image = |texel: [i32; 4]| Argument::Image {
            width: 1,
            height: 1,
            channel_type,
            texels: testkit::to_bytes(&texel),
        };
        assert_eq!(
            from_bytes::<i32>(&program.run("k", Launch::ONE, &[image(texel), image([0; 4])])[1]),
            texel
        );
    }
}
