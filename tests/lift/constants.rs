//! Constants and their specialization.

use spirvpasses::ErrorKind;
use spirvpasses::lift::{self, Options, ScalarType};

use crate::support::*;

/// A module in which `@v` holds the constant `%c` of the type `%ty`.
fn holding(ty: &str, declarations: &str) -> String {
    format!("{declarations}; %v = OpVariable %global_{ty} CrossWorkgroup %c; OpName %v \"v\"")
}

#[track_caller]
fn expect(ty: &str, declarations: &str, llvm: &str) {
    lifted(&holding(ty, declarations)).has(&[&format!("@v = internal addrspace(1) global {llvm}")]);
}

#[test]
fn scalars() {
    expect("bool", "%c = OpConstantTrue %bool", "i1 true");
    expect("bool", "%c = OpConstantFalse %bool", "i1 false");
    expect("t", "%t = OpTypeInt 8 1; %c = OpConstant %t -3", "i8 -3");
    expect("half", "%c = OpConstant %half 1.5", "half 0xH3E00");
    expect("double", "%c = OpConstant %double -0.25", "double -2.500000e-01");
    expect("t", "%t = OpTypeInt 128 0; %c = OpConstant %t !1 !0 !1 !0", "i128 18446744073709551617");
    expect("t", "%t = OpTypeFloat 8 Float8E4M3EXT; %c = OpConstant %t 1.0", "i8 56");
    expect("t", "%t = OpTypeFloat 4; %c = OpConstant %t !3", "i4 3");
    expect("int", "%c = OpUndef %int", "i32 undef");
}

#[test]
fn composites() {
    expect("int2", "%c = OpConstantComposite %int2 %int_1 %int_2", "<2 x i32> <i32 1, i32 2>");
    expect("t", "%t = OpTypeArray %int %int_3; %c = OpConstantNull %t", "[3 x i32] zeroinitializer");
    expect(
        "t",
        "%t = OpTypeArray %int %int_2; %c = OpConstantCompositeReplicateEXT %t %int_7",
        "[2 x i32] [i32 7, i32 7]",
    );
    expect(
        "t",
        "%t = OpTypeStruct %int %long; %two = OpConstant %long 2; %c = OpConstantComposite %t %int_1; OpConstantCompositeContinuedINTEL %two",
        "%structtype { i32 1, i64 2 }",
    );
    expect(
        "t",
        "%x = OpVariable %global_int CrossWorkgroup; %t = OpTypeStruct %generic_int; %c = OpConstantComposite %t %x",
        "%structtype { ptr addrspace(4) addrspacecast (ptr addrspace(1) @0 to ptr addrspace(4)) }",
    );
}

#[test]
fn a_constant_may_stand_after_its_use() {
    let chain: String =
        (0..3000).map(|n| format!("%n{n} = OpSpecConstantOp %int IAdd %n{} %int_1;", n + 1)).collect();
    expect(
        "int",
        &format!("%c = OpSpecConstantOp %int IMul %n0 %n1; {chain} %n3000 = OpConstant %int 0"),
        "i32 8997000",
    );
}

#[test]
fn a_variable_may_point_to_itself() {
    lifted(
        "OpTypeForwardPointer %p CrossWorkgroup; %t = OpTypeStruct %p; %p = OpTypePointer CrossWorkgroup %t
         %c = OpSpecConstantComposite %t %v; %v = OpVariable %p CrossWorkgroup %c; OpName %v \"v\"",
    )
    .has(&["@v = internal addrspace(1) global %structtype { ptr addrspace(1) @v }"]);
}

const SPECIALIZABLE: &str = "
    %n = OpSpecConstant %int 2; %flag = OpSpecConstantTrue %bool; %x = OpSpecConstant %double 1; %fixed = OpSpecConstant %char 9
    OpDecorate %n SpecId 7; OpDecorate %flag SpecId 8; OpDecorate %x SpecId 1
    %length = OpSpecConstantOp %int IMul %n %int_3; %array = OpTypeArray %char %length; %zeros = OpConstantNull %array
    %t = OpTypeStruct %bool %double %char %array; %c = OpSpecConstantComposite %t %flag %x %fixed %zeros";

#[test]
fn specialization_comes_before_types() {
    let text = holding("t", SPECIALIZABLE);
    lifted(&text).has(&["{ i1 true, double 1.000000e+00, i8 9, [6 x i8] zeroinitializer }"]);
    let options = Options::default()
        .specialize(7, &5u32.to_le_bytes())
        .specialize(8, &[0])
        .specialize(1, &2.5f64.to_le_bytes());
    lifted_with(&text, options).has(&["{ i1 false, double 2.500000e+00, i8 9, [15 x i8] zeroinitializer }"]);
}

#[test]
fn specialization_constants_are_listed_and_requests_checked() {
    let spirv = module(SPECIALIZABLE);
    let listed: Vec<_> = lift::specialization_constants(&spirv)
        .unwrap()
        .iter()
        .map(|one| (one.id, one.ty, one.ty.size()))
        .collect();
    assert_eq!(
        listed,
        [(7, ScalarType::Integer(32), 4), (8, ScalarType::Bool, 1), (1, ScalarType::Float(64), 8)]
    );
    let setting = |id, bytes: &[u8]| lift::lift(&spirv, &Options::default().specialize(id, bytes)).map(drop);
    expect_error(
        setting(7, &[1]),
        ErrorKind::InvalidOption,
        "is an i32, but was given 1 bytes",
        "OpSpecConstant",
    );
    assert!(setting(9, &[1]).unwrap_err().to_string().contains("no specialization constant 9"));
}

#[test]
fn constant_operations_fold() {
    const MINUS_7: &str = "%int_4294967289";
    let vectors =
        "%u = OpConstantComposite %int2 %int_1 %int_2; %w = OpConstantComposite %int3 %int_3 %int_4 %int_5";
    for (ty, operation, llvm) in [
        ("int", "SMod -7 %int_3", "i32 2"),
        ("int", "SRem -7 %int_3", "i32 -1"),
        ("int", "SDiv -7 %int_2", "i32 -3"),
        ("int", "UMod -7 %int_10", "i32 9"),
        ("int", "SNegate -7", "i32 7"),
        ("int", "Not %int_0", "i32 -1"),
        ("int", "ShiftRightArithmetic -7 %char_1", "i32 -4"),
        ("long", "SConvert -7", "i64 -7"),
        ("long", "UConvert -7", "i64 4294967289"),
        ("bool", "SLessThan -7 %int_0", "i1 true"),
        ("float", "ConvertSToF -7", "float -7.000000e+00"),
        ("float", "FMod %float_m5p5 %float_2", "float 5.000000e-01"),
        ("float", "QuantizeToF16 %float_2049", "float 2.048000e+03"),
        ("int", "Bitcast %float_1", "i32 1065353216"),
        ("int3", "VectorShuffle %u %w 4 0 2", "<3 x i32> <i32 5, i32 1, i32 3>"),
        ("int", "CompositeExtract %w 1", "i32 4"),
        ("int2", "CompositeInsert %int_9 %u 1", "<2 x i32> <i32 1, i32 9>"),
    ] {
        expect(
            ty,
            &format!("{vectors}; %c = OpSpecConstantOp %{ty} {}", operation.replace("-7", MINUS_7)),
            llvm,
        );
    }
    let choice = "%no = OpSpecConstantFalse %bool; %c = OpSpecConstantOp %int Select %no %int_1 %int_2";
    expect("int", choice, "i32 2");
}

const ADDRESS: &str =
    "%row = OpTypeArray %int %int_4; %x = OpVariable %global_row CrossWorkgroup; OpName %x \"x\"
    %at = OpSpecConstantOp %global_int InBoundsPtrAccessChain %x %int_0 %int_2";

#[test]
fn addresses_stay_constant_expressions() {
    let address = "getelementptr inbounds ([4 x i32], ptr addrspace(1) @x, i32 0, i32 2)";
    let cast = format!("{ADDRESS}; %c = OpSpecConstantOp %generic_int PtrCastToGeneric %at");
    expect("generic_int", &cast, "ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr…@x");
    expect(
        "global_int",
        &format!("{ADDRESS}; %c = OpSpecConstantOp %global_int Bitcast %at"),
        &format!("ptr addrspace(1) {address}"),
    );
    expect(
        "long",
        &format!("{ADDRESS}; %c = OpSpecConstantOp %long ConvertPtrToU %x"),
        "i64 ptrtoint (ptr addrspace(1) @x to i64)",
    );
}

#[test]
fn what_does_not_fold_is_computed_in_the_function() {
    let quotient = format!(
        "{ADDRESS}; %n = OpSpecConstantOp %long ConvertPtrToU %x; %c = OpSpecConstantOp %long UDiv %n %long_3"
    );
    let ir =
        lifted(&format!("{quotient}; %p = OpFunctionParameter %global_long; OpStore %p %c; OpStore %p %c"));
    assert_eq!(ir.count("udiv i64 ptrtoint (ptr addrspace(1) @x to i64), 3"), 1);
    refused(
        &holding("long", &quotient),
        ErrorKind::InvalidInput,
        "cannot be computed at compile time",
        "OpVariable",
    );
}

#[test]
fn samplers_are_made_at_every_use() {
    let ir = lifted(
        "%t = OpTypeSampler; %s = OpConstantSampler %t Repeat 1 Linear; %v = OpVariable %constant_t UniformConstant %s
         %slot = OpVariable %private_t Function; OpStore %slot %s; %loaded = OpLoad %t %v; OpStore %slot %loaded",
    );
    assert_eq!(
        ir.count("call spir_func target(\"spirv.Sampler\") @__translate_sampler_initializer(i32 39)"),
        2
    );
    ir.lacks(&["addrspace(2)"]);
}

#[test]
fn pipe_storage_and_sizes() {
    lifted(
        "%t = OpTypePipeStorage; %c = OpConstantPipeStorage %t 16 8 100; OpName %c \"storage\"
         %pipe = OpTypePipe WriteOnly; %made = OpCreatePipeFromPipeStorage %pipe %c
         %p = OpFunctionParameter %global_int; %size = OpSizeOf %int %a_global_short4; OpStore %p %size",
    )
    .has(&[
        "@storage = linkonce_odr addrspace(1) global %spirv.ConstantPipeStorage { i32 16, i32 8, i32 100 }",
        "__spirv_CreatePipeFromPipeStorage_writePU3AS119__spirv_PipeStorage(ptr addrspace(1) @storage)",
        "store i32 8,",
    ]);
}
