//! Control flow of any shape, phis and calls.

use testkit::{Argument, Launch};

use crate::assembly::{
    expect, expect_of, function, kernel, put, refusal, translate, translate_binary, unchecked, writing,
};

#[test]
fn phis_are_parallel_copies_on_their_own_edge() {
    // Three values rotate, and `%before` lags one round behind the counter when the loop ends.
    let body = format!(
        "OpBranch %loop; %loop = OpLabel
        %a = OpPhi %uint %uint_1 %test_entry %b %loop
        %b = OpPhi %uint %uint_2 %test_entry %c %loop
        %c = OpPhi %uint %uint_3 %test_entry %a %loop
        %round = OpPhi %uint %uint_0 %test_entry %next %loop
        %before = OpPhi %uint %uint_99 %test_entry %round %loop
        %next = OpIAdd %uint %round %uint_1; %again = OpULessThan %bool %next %uint_5
        OpBranchConditional %again %loop %done; %done = OpLabel\n{}",
        put(&["a", "b", "c", "round", "before"])
    );
    expect(&writing(&body), &[2, 3, 1, 4, 3]);
}

/// A graph whose blocks each mix their number into a hash, which picks the next block.
fn random_graph(seed: u32) -> (String, [u32; 2]) {
    const BLOCKS: u32 = 9;
    const STEPS: u32 = 60;
    let mix = |hash: u32, number: u32| (hash ^ number).wrapping_mul(0x9e37_79b1).rotate_left(7);
    let targets = |block: u32| [0, 1, 2].map(|way| mix(mix(seed, block), way) % BLOCKS);
    let mut text = format!(
        "%start = OpLoad %uint %out; %odd = OpIEqual %bool %start %uint_0; OpBranchConditional %odd %b0 %b{}\n",
        BLOCKS - 1
    );
    let mut exits = [String::new(), String::new()];
    for block in 0..BLOCKS {
        let from = (0..BLOCKS).filter(|&other| targets(other).contains(&block));
        let incoming = |name: &str, first: &str| {
            let entry = if block == 0 || block == BLOCKS - 1 {
                format!(" {first} %test_entry")
            } else {
                String::new()
            };
            from.clone().fold(entry, |list, other| format!("{list} %{name}{other} %pick{other}"))
        };
        let [first, second, third] = targets(block);
        text +=
            &"%b# = OpLabel; %hash# = OpPhi %uint HASH; %old# = OpPhi %uint OLD; %step# = OpPhi %uint STEP
            %mixed# = OpBitwiseXor %uint %hash# %uint_#; %product# = OpIMul %uint %mixed# %uint_2654435761
            %new# = OpExtInst %uint %std rotate %product# %uint_7; %later# = OpIAdd %uint %step# %uint_1
            %stop# = OpIEqual %bool %later# %uint_LAST; OpBranchConditional %stop# %exit %pick#
            %pick# = OpLabel; %way# = OpUMod %uint %new# %uint_3\n"
                .replace('#', &block.to_string())
                .replace("HASH", &incoming("new", "%start"))
                .replace("OLD", &incoming("hash", "%start"))
                .replace("STEP", &incoming("later", "%uint_0"))
                .replace("LAST", &STEPS.to_string());
        text += &format!("OpSwitch %way{block} %b{third} 0 %b{first} 1 %b{second}\n");
        exits[0] += &format!(" %new{block} %b{block}");
        exits[1] += &format!(" %old{block} %b{block}");
    }
    text += &format!(
        "%exit = OpLabel; %last = OpPhi %uint{}; %lagging = OpPhi %uint{}\n{}",
        exits[0],
        exits[1],
        put(&["last", "lagging"])
    );
    let (mut block, mut history) = (0, vec![0, 0]);
    for _ in 0..STEPS {
        let hash = mix(history[history.len() - 1], block);
        history.push(hash);
        block = targets(block)[hash as usize % 3];
    }
    (writing(&text), [history[history.len() - 1], history[history.len() - 3]])
}

#[test]
fn irreducible_graphs_run_as_an_interpreter_says() {
    for seed in 0..8 {
        let (text, expected) = random_graph(seed);
        // The validator wants blocks after their dominators, and some producers do not keep to that.
        let program = translate_binary(&unchecked(&text), &Default::default());
        expect_of(&program, Launch::ONE, &[], &expected);
    }
}

#[test]
fn only_a_loop_with_several_entries_gets_a_dispatcher() {
    let source = |entries: &str| {
        let body = format!(
            "%start = OpLoad %uint %out; %odd = OpIEqual %bool %start %uint_0; OpBranchConditional %odd {entries}
            %outer = OpLabel; OpBranch %inner; %inner = OpLabel; OpBranchConditional %odd %inner %latch
            %latch = OpLabel; OpBranchConditional %odd %outer %end; %end = OpLabel"
        );
        translate(&writing(&body)).source
    };
    assert!(!source("%outer %end").contains("dispatch"));
    for entries in ["%outer %inner", "%outer %latch"] {
        assert_eq!(source(entries).matches("goto dispatch;").count(), 2, "{}", source(entries));
    }
}

#[test]
fn an_abort_ends_its_work_item_through_every_caller() {
    const ABORT: &str = "OpCapability AbortKHR; OpExtension \"SPV_KHR_abort\"\n";
    let check = function(
        "check",
        "uint",
        &[("n", "uint")],
        "%bad = OpIEqual %bool %n %uint_2; OpBranchConditional %bad %stop %go
        %stop = OpLabel; OpAbortKHR %uint %n; %go = OpLabel; OpReturnValue %n",
    );
    let outer = function(
        "outer",
        "void",
        &[("to", "g_uint"), ("m", "uint")],
        "%same = OpFunctionCall %uint %check %m; OpStore %to %m; OpReturn",
    );
    let body = "%a = OpFunctionCall %void %outer %out %uint_1; %b = OpFunctionCall %void %outer %out %uint_2
        OpStore %out %uint_3";
    expect(&format!("{ABORT}{}{check}{outer}", writing(body)), &[1]);
    let waiting = writing(&format!("{body}; OpControlBarrier %uint_2 %uint_2 %uint_272"));
    let error = refusal(&format!("{ABORT}{waiting}{check}{outer}"));
    assert!(error.to_string().contains("an abort in code that also has a barrier"), "{error}");
}

#[test]
fn switches_compare_at_the_width_of_their_selector() {
    let switch = |name: &str, cases: &str| {
        format!(
            "OpSwitch %{name} %{name}_other {cases}\n%{name}_hit = OpLabel; OpBranch %{name}_end
            %{name}_other = OpLabel; OpBranch %{name}_end
            %{name}_end = OpLabel; %{name}_result = OpPhi %uint %uint_1 %{name}_hit %uint_2 %{name}_other\n"
        )
    };
    let body = switch("wide", "0x100000005 %wide_hit 6 %wide_hit")
        + &switch("narrow", "255 %narrow_hit")
        + &put(&["wide_result", "narrow_result"]);
    let program = translate(&kernel(&[("out", "g_uint"), ("wide", "ulong"), ("narrow", "uchar")], &body));
    expect_of(
        &program,
        Launch::ONE,
        &[Argument::value(0x1_0000_0005u64), Argument::value(255u8)],
        &[1u32, 1],
    );
    expect_of(&program, Launch::ONE, &[Argument::value(5u64), Argument::value(127u8)], &[2u32, 2]);
}

#[test]
fn functions_come_in_any_order_and_may_have_dead_ends() {
    let outer =
        function("outer", "uint", &[("x", "uint")], "%y = OpFunctionCall %uint %inner %x; OpReturnValue %y");
    let inner = function(
        "inner",
        "uint",
        &[("z", "uint")],
        "%small = OpULessThan %bool %z %uint_10; OpBranchConditional %small %fine %never
        %never = OpLabel; OpUnreachable
        %orphan = OpLabel; %junk = OpIAdd %uint %z %z; OpBranch %fine
        %fine = OpLabel; %same = OpPhi %uint %z %inner_entry %junk %orphan; OpBranchConditional %small %end %end
        %end = OpLabel; %square = OpIMul %uint %same %same; OpReturnValue %square",
    );
    expect(
        &(writing(&format!("%result = OpFunctionCall %uint %outer %uint_7\n{}", put(&["result"])))
            + &outer
            + &inner),
        &[49],
    );
}

#[test]
fn a_block_may_stand_before_its_dominator() {
    let body = format!(
        "OpBranch %define; %use = OpLabel; {} OpReturn; %define = OpLabel
        %value = OpIAdd %uint %uint_1 %uint_2; OpBranch %use; %dead = OpLabel",
        put(&["value"])
    );
    expect_of(&translate_binary(&unchecked(&writing(&body)), &Default::default()), Launch::ONE, &[], &[3u32]);
}
