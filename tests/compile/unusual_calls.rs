//! `__spirv_` calls that no instruction matches, but whose meaning is plain.

use spirvpasses::Options;
use testkit::{Argument, Assembly, Launch, from_bytes};

use crate::validity::calling;
use crate::{built, valid};

#[test]
fn group_instructions_take_any_value() {
    let moved = [
        "i1",
        "<4 x i1>",
        "bfloat",
        "<2 x bfloat>",
        "i24",
        "i100",
        "<5 x i16>",
        "<2 x i128>",
        "ptr addrspace(1)",
    ];
    for ty in
        moved.into_iter().chain(["<2 x ptr addrspace(1)>", "{ half, [2 x i1], { ptr addrspace(3) } }", "{}"])
    {
        valid(calling(ty, "__spirv_GroupNonUniformShuffle", &["i32 = 3", ty, "i32"]), &Options::default());
        valid(calling(ty, "__spirv_GroupBroadcast", &["i32 = 2", ty, "i64"]), &Options::default());
        valid(calling(ty, "__spirv_SubgroupShuffleUpINTEL", &[ty, ty, "i64"]), &Options::default());
        valid(calling("i32", "__spirv_GroupNonUniformAllEqual", &["i32 = 3", ty]), &Options::default());
    }
    for (ty, name) in
        [("i1", "IAdd"), ("<7 x i1>", "UMax"), ("i48", "SMin"), ("bfloat", "FAdd"), ("<6 x bfloat>", "FMin")]
    {
        for family in ["Group", "GroupNonUniform"] {
            valid(
                calling(ty, &format!("__spirv_{family}{name}"), &["i32 = 3", "i32 = 0", ty]),
                &Options::default(),
            );
        }
    }
}

#[test]
fn odd_values_of_a_group_come_out_right() {
    let ir = "declare i64 @__spirv_BuiltInLocalInvocationId(i32)
        declare i5 @__spirv_GroupSMin(i32, i32, i5)
        declare i1 @__spirv_GroupIAdd(i32, i32, i1)
        declare { i1, i72 } @__spirv_GroupBroadcast(i32, { i1, i72 }, i64)
        declare float @__spirv_ocl_ldexp(float, i64)
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %id = call i64 @__spirv_BuiltInLocalInvocationId(i32 0)
          %five = trunc i64 %id to i5
          %falling = sub i5 1, %five
          %least = call i5 @__spirv_GroupSMin(i32 2, i32 2, i5 %falling)
          %parity = call i1 @__spirv_GroupIAdd(i32 2, i32 1, i1 true)
          %wide = zext i64 %id to i72
          %high = shl i72 %wide, 63
          %pair = insertvalue { i1, i72 } { i1 true, i72 0 }, i72 %high, 1
          %shared = call { i1, i72 } @__spirv_GroupBroadcast(i32 2, { i1, i72 } %pair, i64 3)
          %got = extractvalue { i1, i72 } %shared, 1
          %low = lshr i72 %got, 63
          %exponent = mul i64 %id, -4294967296
          %scaled = call float @__spirv_ocl_ldexp(float 7.0, i64 %exponent)
          %a = sext i5 %least to i32
          %b = zext i1 %parity to i32
          %c = trunc i72 %low to i32
          %d = fptosi float %scaled to i32
          %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
          %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
          %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
          %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
          %slot = getelementptr <4 x i32>, ptr addrspace(1) %out, i64 %id
          store <4 x i32> %v3, ptr addrspace(1) %slot
          ret void
        }";
    for program in built(ir, &Options::default()) {
        let out = program.run("k", Launch { global: &[4], local: &[4] }, &[Argument::zeros(64)]);
        assert_eq!(from_bytes::<i32>(&out[0]), [15, 1, 3, 7, 1, 0, 3, 0, 0, 1, 3, 0, -1, 0, 3, 0]);
    }
}

#[test]
fn counts_and_exponents_take_any_width() {
    let (event, local, global) = (r#"target("spirv.Event")"#, "ptr addrspace(3)", "ptr addrspace(1)");
    let calls: [(&str, &str, &[&str]); 8] = [
        (event, "GroupAsyncCopy", &["i32 = 2", local, global, "i32", "i16", event]),
        ("void", "GroupWaitEvents", &["i64 = 2", "i64", "ptr addrspace(4)"]),
        ("i64", "GetNumPipePackets", &[r#"target("spirv.Pipe", 0)"#, "i64", "i8"]),
        ("<4 x float>", "ocl_ldexp", &["<4 x float>", "i64"]),
        ("<2 x float>", "ocl_ldexp", &["<2 x float>", "<2 x i64>"]),
        ("float", "ocl_pown", &["float", "i16"]),
        (local, "GenericCastToPtr_ToLocal", &["ptr addrspace(4)", "i32 = 4"]),
        ("i32", "AtomicCompareExchange", &[global, "i32 = 2", "i32 = 4", "i32 = 2", "i32", "i32"]),
    ];
    for (result, name, arguments) in calls {
        valid(calling(result, &format!("__spirv_{name}"), arguments), &Options::default());
    }
}

#[test]
fn a_sampled_image_passes_through_variables_selects_and_phis() {
    let ir = "declare PAIR @__spirv_SampledImage(IMAGE, SAMPLER)
        declare <4 x float> @__spirv_ImageSampleExplicitLod(PAIR, <2 x float>, i32, float)
        define spir_kernel void @k(IMAGE %a, IMAGE %b, SAMPLER %s, ptr addrspace(1) %out, i32 %n) {
        entry:
          %holder = alloca { i32, PAIR }
          %slot = getelementptr { i32, PAIR }, ptr %holder, i32 0, i32 1
          %first = call PAIR @__spirv_SampledImage(IMAGE %a, SAMPLER %s)
          %second = call PAIR @__spirv_SampledImage(IMAGE %b, SAMPLER %s)
          store PAIR %first, ptr %slot
          br label %loop
        loop:
          %earlier = phi PAIR [ %second, %entry ], [ %chosen, %loop ]
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %held = load PAIR, ptr %slot
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, %n
          %chosen = select i1 %again, PAIR %held, PAIR %earlier
          store PAIR %earlier, ptr %slot
          br i1 %again, label %loop, label %done
        done:
          %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(PAIR %chosen, <2 x float> zeroinitializer, i32 2, float 0.0)
          store <4 x float> %texel, ptr addrspace(1) %out
          ret void
        }"
    .replace("IMAGE", r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)"#)
    .replace("SAMPLER", r#"target("spirv.Sampler")"#);
    let own_type = r#"target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)"#;
    for pair in [own_type, "ptr addrspace(4)"] {
        let assembly = Assembly::of(&valid(ir.replace("PAIR", pair), &Options::default()));
        assert_eq!(assembly.count("OpSampledImage"), 1, "{pair}");
    }
}
