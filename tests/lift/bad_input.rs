//! Each kind of bad input gets an error with its cause and its place.

use spirvpasses::ErrorKind::{InvalidInput, Limit, Unsupported};
use spirvpasses::lift::{self, Options};

use crate::support::*;

#[test]
fn damaged_words() {
    let spirv = words(&module("%x = OpIAdd %int %int_1 %int_2"));
    let sum = spirv.iter().position(|&word| word == 0x5_0080).unwrap();
    let changed = |offset, word| with_word(&spirv, offset, word);
    for (words, kind, cause, offset, opcode) in [
        (changed(0, 0x0723_0204), InvalidInput, "magic number", 0, ""),
        (changed(3, u32::MAX), Limit, "id bound", 3, ""),
        (changed(sum, 0x5_fffe), InvalidInput, "unknown opcode 65534", sum, ""),
        (changed(sum + 3, 4000), InvalidInput, "%4000 is never defined", sum, "OpIAdd"),
        (spirv[..sum + 2].to_vec(), InvalidInput, "ends inside an instruction", sum, "OpIAdd"),
        (spirv[..sum].to_vec(), InvalidInput, "ends inside a function", sum - 7, "OpFunction"),
    ] {
        let result = lift::lift(&testkit::to_bytes(&words), &Options::default()).map(drop);
        assert_eq!(result.clone().unwrap_err().diagnostics()[0].place.word_offset, Some(offset), "{cause}");
        expect_error(result, kind, cause, opcode);
    }
}

#[test]
fn ids_that_are_cyclic_or_out_of_reach() {
    let other = "%t = OpTypeFunction %void; %f = OpFunction %void None %t; %b = OpLabel; %theirs = OpIAdd %int %int_1 %int_1; OpReturn; OpFunctionEnd";
    let one_arm = "OpBranchConditional %a_bool %arm %join; %arm = OpLabel; %x = OpIAdd %int %int_1 %int_1; OpBranch %join; %join = OpLabel";
    for (text, cause, opcode) in [
        ("%t = OpTypeStruct %t", "no type that is declared earlier", "OpTypeStruct"),
        ("%t = OpTypePointer Function %t", "no type that is declared earlier", "OpTypePointer"),
        ("%c = OpSpecConstantOp %int IAdd %c %c", "used before it is defined", "OpSpecConstantOp"),
        ("%x = OpIAdd %int %x %int_1", "used before it is defined", "OpIAdd"),
        ("%x = OpIAdd %int %int %int_1", "OpTypeInt, not a value", "OpIAdd"),
        (&format!("{other}; %x = OpNot %int %theirs"), "belongs to another function", "OpNot"),
        (&format!("{other}; OpBranch %b; %end = OpLabel"), "no block of this function", "OpBranch"),
        (&format!("{one_arm}; %y = OpNot %int %x"), "does not dominate all its uses", "OpIAdd"),
        (&format!("{one_arm}; %y = OpPhi %int %x %arm"), "lacks an entry", "OpPhi"),
        (&format!("{one_arm}; %y = OpPhi %int %x %join"), "does not branch to this block", "OpPhi"),
        (
            &format!("{one_arm}; %z = OpNot %int %int_1; %y = OpPhi %int %x %arm %z %entry"),
            "must start a block",
            "OpPhi",
        ),
        ("%next = OpLabel", "has no terminator", "OpLabel"),
        ("OpReturn", "in no block", "OpReturn"),
        ("OpSwitch %a_int %end 1 %end 1 %end; %end = OpLabel", "two cases", "OpSwitch"),
        ("OpEntryPoint Kernel %int_1 \"f\"", "no function with a body", "OpEntryPoint"),
        ("OpEntryPoint Kernel %k \"k\"", "used twice", "OpEntryPoint"),
    ] {
        refused(text, InvalidInput, cause, opcode);
    }
}

#[test]
fn mismatched_types() {
    for text in [
        "%x = OpIAdd %int %int_1 %long_1",
        "%x = OpIAdd %long %int_1 %int_1",
        "%x = OpFAdd %int %int_1 %int_1",
        "%x = OpLoad %float %a_global_int",
        "OpStore %a_global_int %long_1",
        "%x = OpBitcast %long %int_1",
        "%x = OpSelect %int %int_1 %int_1 %int_1",
        "%x = OpConstantComposite %int2 %int_1 %float_1",
        "%x = OpVectorTimesScalar %float4 %a_float4 %a_double",
        "%x = OpAtomicIAdd %int %a_global_int %int_1 %int_0 %long_1",
        "OpReturnValue %int_1",
    ] {
        refused(
            text,
            InvalidInput,
            "mismatched types",
            text.split(' ').find(|word| word.starts_with("Op")).unwrap(),
        );
    }
    refused(
        "%image = OpTypeImage %void 2D 0 0 0 0 Unknown; %sampler = OpTypeSampler; %t = OpTypeSampledImage %image
         %inner = OpSampledImage %t %a_image %a_sampler; %outer = OpSampledImage %t %a_image %inner",
        InvalidInput,
        "mismatched types",
        "OpSampledImage",
    );
    refused("%x = OpCompositeExtract %int %a_int2 2", InvalidInput, "has no member 2", "OpCompositeExtract");
    refused(
        "%t = OpTypeStruct %int; %x = OpAccessChain %global_int %a_global_t %a_int",
        InvalidInput,
        "picks no member",
        "OpAccessChain",
    );
}

#[test]
fn what_kernels_do_not_have() {
    refused("%t = OpTypeFloat 24", Unsupported, "no such float", "OpTypeFloat");
    refused("%t = OpTypePointer StorageBuffer %int", Unsupported, "StorageBuffer", "OpTypePointer");
    refused(
        "%t = OpTypePointer Private %int; %v = OpVariable %t Private",
        Unsupported,
        "each work-item",
        "OpVariable",
    );
    refused("OpKill", Unsupported, "OpKill", "OpKill");
    refused("OpEntryPoint GLCompute %k \"shader\"", Unsupported, "only kernels", "OpEntryPoint");
}

/// `count` lines from `line`, in which `NEW` is that line's id and `OLD` the one before, starting from `%n0`.
fn chain(count: usize, line: &str) -> String {
    (1..=count)
        .map(|n| line.replace("NEW", &format!("%n{n}")).replace("OLD", &format!("%n{}", n - 1)) + "\n")
        .collect()
}

#[test]
fn small_inputs_that_would_expand_hugely() {
    let address = "%v = OpVariable %global_int CrossWorkgroup; %n0 = OpSpecConstantOp %long ConvertPtrToU %v";
    let huge = "%t = OpTypeArray %char %int_1000000000; %zeros = OpConstantNull %t";
    for (text, cause, opcode) in [
        (chain(1100, "OpDecorate %k Uniform"), "decorations on one id", "OpDecorate"),
        ("%t = OpTypeInt 8388608 0".into(), "width in bits", "OpTypeInt"),
        ("%t = OpTypeVector %int 1000000".into(), "vector's length", "OpTypeVector"),
        ("%t = OpTypeArray %long %long_4611686018427387904".into(), "size in bytes", "OpTypeArray"),
        (
            format!("%n0 = OpTypeStruct; {}", chain(300, "NEW = OpTypeStruct OLD")),
            "nesting of types",
            "OpTypeStruct",
        ),
        (
            format!("{address}; {}", chain(40, "NEW = OpSpecConstantOp %long IAdd OLD OLD")),
            "parts in a constant",
            "OpSpecConstantOp",
        ),
        (
            format!("{address}; {}", chain(600, "NEW = OpSpecConstantOp %long BitwiseXor OLD %long_1")),
            "nesting of constants",
            "OpSpecConstantOp",
        ),
        (
            format!("{address}; {}", chain(100, "NEW = OpSpecConstantOp %long UDiv OLD %long_3")),
            "do not fold",
            "OpSpecConstantOp",
        ),
        (
            format!("{huge}; %c = OpConstantCompositeReplicateEXT %t %char_1"),
            "expands past",
            "OpConstantCompositeReplicateEXT",
        ),
        (
            format!("{huge}; %c = OpSpecConstantOp %t CompositeInsert %char_1 %zeros 5"),
            "expands past",
            "OpSpecConstantOp",
        ),
    ] {
        refused(&text, Limit, cause, opcode);
    }
    lifted(&format!("{huge}; %x = OpCompositeInsert %t %char_1 %zeros 5"))
        .has(&["insertvalue [1000000000 x i8] zeroinitializer, i8 1, 5"]);
}

#[test]
fn long_chains_and_the_deepest_allowed_nesting_work() {
    let stored = |count: usize| format!("OpStore %a_global_long %n{count}");
    let sums = chain(2000, "NEW = OpSpecConstantOp %long IAdd OLD %long_1");
    lifted(&format!("%n0 = OpSpecConstant %long 0; {sums}; {}", stored(2000))).has(&["store i64 2000,"]);
    let quotients = chain(63, "NEW = OpSpecConstantOp %long UDiv OLD %long_3");
    let address = "%v = OpVariable %global_int CrossWorkgroup; %n0 = OpSpecConstantOp %long ConvertPtrToU %v";
    assert_eq!(lifted(&format!("{address}; {quotients}; {}", stored(63))).count("udiv"), 63);
}
