//! Large inputs translate without deep recursion, and small ones that would explode are refused.

use spirvpasses::ErrorKind;
use spirvpasses::clc::{self, Options};

use crate::assembly::{function, refusal, unchecked, writing};

fn chain(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| link(index, index - 1) + "\n").collect()
}

#[test]
fn long_chains_fit_a_small_stack_and_give_linear_output() {
    const COUNT: usize = 10_000;
    let calls = chain(COUNT, |this, last| {
        function(
            &format!("f{this}"),
            "void",
            &[],
            &format!("%c{this} = OpFunctionCall %void %f{last}; OpReturn"),
        )
    });
    let constants =
        chain(COUNT, |this, last| format!("%k{this} = OpSpecConstantOp %ulong BitwiseXor %k{last} %ulong_1"));
    let lists = chain(COUNT, |this, last| format!("%s{this} = OpTypeStruct %g_s{last}"));
    let blocks = chain(COUNT, |this, last| {
        format!("OpBranch %b{this}; %b{this} = OpLabel; %p{this} = OpPhi %ulong %p{last} %b{last}")
    });
    let cases: String = (0..COUNT).map(|case| format!(" {case} %end")).collect();
    let body = format!(
        "%list = OpVariable %p_s{COUNT} Function; %call = OpFunctionCall %void %f{COUNT}
        OpBranch %b0; %b0 = OpLabel
        %p0 = OpCopyObject %ulong %k{COUNT}\n{blocks} OpSwitch %p{COUNT} %end{cases}; %end = OpLabel"
    );
    let spirv = unchecked(&format!(
        "%shared = OpVariable %l_uint Workgroup; %k0 = OpSpecConstantOp %ulong ConvertPtrToU %shared
        %s0 = OpTypeStruct\n{constants}{lists}{}{calls}{}",
        function("f0", "void", &[], "OpStore %shared %uint_1; OpReturn"),
        writing(&body)
    ));
    let size = spirv.len();
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(move || clc::translate(&spirv, &Options::default()));
    let source = thread.expect("a thread").join().expect("no panic").expect("source").source;
    assert!(source.len() < 4 * size && source.contains(&format!("case {}ul:", COUNT - 1)));
}

#[test]
fn what_would_explode_is_past_a_limit() {
    let nested = |depth, link: fn(usize, usize) -> String| {
        format!("%t0 = OpTypeStruct %uchar\n{}", chain(depth, link))
    };
    let doubling = chain(40, |this, last| {
        format!("%t{this} = OpTypeStruct %t{last} %t{last}; %u{this} = OpTypeStruct %u{last} %u{last}")
    });
    for (text, what) in [
        (nested(300, |this, last| format!("%t{this} = OpTypeArray %t{last} %uint_1")), "nesting"),
        (nested(300, |this, last| format!("%t{this} = OpTypePointer Function %t{last}")), "nesting"),
        (
            nested(3, |this, last| format!("%t{this} = OpTypeArray %t{last} %uint_4000000000")),
            "size of a type",
        ),
        (
            "%big = OpSpecConstantOp %a1000000000_uchar CompositeInsert %uchar_1 %null_a1000000000_uchar 5"
                .into(),
            "copied constants",
        ),
        (
            format!(
                "%t0 = OpTypeStruct %uchar
                %k0 = OpConstantComposite %t0 %uchar_1\n{}%v = OpVariable %c_t40 UniformConstant %k40
                OpDecorate %v LinkageAttributes \"v\" Export",
                chain(40, |this, last| format!(
                    "%t{this} = OpTypeStruct %t{last} %t{last}
                %k{this} = OpConstantComposite %t{this} %k{last} %k{last}"
                ))
            ),
            "copied constants",
        ),
        (
            format!(
                "#version 1.4; %t0 = OpTypeStruct
        %u0 = OpTypeStruct\n{doubling}{}",
                writing("%x = OpCopyLogical %u40 %null_t40")
            ),
            "copied constants",
        ),
    ] {
        let error = refusal(&text);
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(what), "{what}: {error}");
    }
}

#[test]
fn a_huge_null_array_stays_short() {
    let text =
        writing("%x = OpSelect %a1000000000_uchar %true %null_a1000000000_uchar %undef_a1000000000_uchar");
    assert!(clc::translate(&unchecked(&text), &Options::default()).expect("source").source.len() < 1000);
}
