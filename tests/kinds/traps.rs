//! Traps in kernels whose work-items wait for each other.

use testkit::{Argument, Launch, from_bytes};

use crate::support::{build, version};

const ITEMS: usize = 32;

/// In each of four rounds a work-item checks, adds 1 to its count, and meets the others by `meet`.
fn rounds(meet: &str, attributes: &str) -> String {
    format!(
        "declare spir_func i64 @_Z12get_local_idj(i32)
        declare spir_func i64 @_Z13get_global_idj(i32)
        declare spir_func void @_Z7barrierj(i32) convergent
        declare spir_func void @_Z17sub_group_barrierj(i32) convergent
        declare spir_func i32 @_Z21work_group_reduce_addi(i32) convergent
        define internal spir_func void @check(i1 %is_bad) {attributes} {{
          br i1 %is_bad, label %bad, label %good
        bad:
          call void @llvm.trap()
          unreachable
        good:
          ret void
        }}
        define internal spir_func void @meet() convergent {attributes} {{
          {meet}
          ret void
        }}
        define spir_kernel void @test(ptr addrspace(1) %counts, i64 %culprit, i32 %when) {attributes} {{
        entry:
          %id = call spir_func i64 @_Z13get_global_idj(i32 0)
          %count = getelementptr i32, ptr addrspace(1) %counts, i64 %id
          %is_culprit = icmp eq i64 %id, %culprit
          br label %loop
        loop:
          %round = phi i32 [0, %entry], [%next, %again]
          %is_time = icmp eq i32 %round, %when
          %is_bad = and i1 %is_culprit, %is_time
          call spir_func void @check(i1 %is_bad)
          %next = add i32 %round, 1
          store i32 %next, ptr addrspace(1) %count
          %is_last = icmp eq i32 %next, 4
          br i1 %is_last, label %end, label %again
        again:
          call spir_func void @meet()
          br label %loop
        end:
          ret void
        }}"
    )
}

fn assert_stops(ir: &str, extensions: &str) {
    for program in build(ir, &version(4).extensions(extensions).unwrap()) {
        for (culprit, when) in [(0, 0), (5, 1), (31, 2), (9, 3), (0, 9)] {
            let arguments =
                [Argument::zeros(8 * ITEMS), Argument::value(culprit as u64), Argument::value(when)];
            let launch = Launch { global: &[2 * ITEMS], local: &[ITEMS] };
            let counts = from_bytes::<u32>(&program.run("test", launch, &arguments)[0]);
            for (item, &count) in counts.iter().enumerate() {
                let allowed = match item {
                    _ if when > 3 || item >= ITEMS => 4..=4,
                    _ if item == culprit => when..=when,
                    _ => when + 1..=4,
                };
                assert!(allowed.contains(&count), "{culprit} traps in round {when}: {counts:?}");
            }
        }
    }
}

#[test]
fn nothing_follows_a_trap_before_a_barrier() {
    let barrier = "call spir_func void @_Z7barrierj(i32 2)";
    assert_stops(&rounds(barrier, ""), "");
    assert_stops(&rounds(&format!("{barrier}\n{barrier}"), "noinline optnone"), "+SPV_EXT_optnone");
}

#[test]
fn nothing_follows_a_trap_before_a_reduction() {
    assert_stops(&rounds("call spir_func i32 @_Z21work_group_reduce_addi(i32 1)", ""), "");
}

#[test]
fn nothing_follows_a_trap_before_a_barrier_of_a_sub_group() {
    let barrier = "call spir_func void @_Z17sub_group_barrierj(i32 2)";
    assert_stops(&rounds(barrier, ""), "");
    assert_stops(&rounds(&format!("{barrier}\n call spir_func void @_Z7barrierj(i32 2)"), ""), "");
}

/// The barrier must still order local memory, and values must live across it.
#[test]
fn a_kernel_that_could_trap_still_shares_its_memory() {
    let ir = "@tile = internal addrspace(3) global [32 x i32] undef
        declare spir_func i64 @_Z12get_local_idj(i32)
        declare spir_func void @_Z7barrierj(i32) convergent
        define spir_kernel void @test(ptr addrspace(1) %out, i64 %length) {
        entry:
          %id = call spir_func i64 @_Z12get_local_idj(i32 0)
          %own = getelementptr i32, ptr addrspace(3) @tile, i64 %id
          %number = trunc i64 %id to i32
          store i32 %number, ptr addrspace(3) %own
          br label %loop
        loop:
          %step = phi i64 [16, %entry], [%half, %next]
          call spir_func void @_Z7barrierj(i32 1)
          %is_active = icmp ult i64 %id, %step
          br i1 %is_active, label %check, label %next
        check:
          %index = add i64 %id, %step
          %fits = icmp ult i64 %index, %length
          br i1 %fits, label %add, label %bad
        bad:
          call void @llvm.trap()
          unreachable
        add:
          %other = getelementptr i32, ptr addrspace(3) @tile, i64 %index
          %left = load i32, ptr addrspace(3) %own
          %right = load i32, ptr addrspace(3) %other
          %sum = add i32 %left, %right
          store i32 %sum, ptr addrspace(3) %own
          br label %next
        next:
          %half = lshr i64 %step, 1
          %is_done = icmp eq i64 %half, 0
          br i1 %is_done, label %end, label %loop
        end:
          call spir_func void @_Z7barrierj(i32 1)
          %total = load i32, ptr addrspace(3) @tile
          %more = add i32 %total, %number
          %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
          store i32 %more, ptr addrspace(1) %slot
          ret void
        }";
    for program in build(ir, &version(4)) {
        let arguments = [Argument::zeros(4 * ITEMS), Argument::value(ITEMS as u64)];
        let memory = program.run("test", Launch { global: &[ITEMS], local: &[ITEMS] }, &arguments);
        assert_eq!(from_bytes::<u32>(&memory[0]), Vec::from_iter(496..496 + ITEMS as u32));
    }
}

#[test]
fn a_trap_after_the_last_barrier_costs_no_flag() {
    let ir = "declare spir_func void @_Z7barrierj(i32) convergent
        define spir_kernel void @test() {
          call spir_func void @_Z7barrierj(i32 1)
          call void @llvm.trap()
          unreachable
        }";
    let text = spirvpasses::compile(ir.as_bytes(), &version(4)).unwrap().assembly().unwrap();
    assert!(text.contains("OpControlBarrier") && !text.contains("Workgroup"), "{text}");
}

/// Tiles with a check before each of two barriers, and one after the loop. `more` decides whether the loop goes on.
fn tiles(parameter: &str, more: &str) -> String {
    format!(
        "declare spir_func i64 @_Z13get_global_idj(i32)
        declare spir_func i64 @_Z14get_num_groupsj(i32)
        declare spir_func void @_Z7barrierj(i32) convergent
        define spir_kernel void @test(ptr addrspace(1) %counts, i64 %culprit, i32 %when, ptr addrspace(1) {parameter} %limit) {{
        entry:
          %id = call spir_func i64 @_Z13get_global_idj(i32 0)
          %count = getelementptr i32, ptr addrspace(1) %counts, i64 %id
          %is_culprit = icmp eq i64 %id, %culprit
          %bad_step = select i1 %is_culprit, i32 %when, i32 -1
          br label %loop
        loop:
          %step = phi i32 [0, %entry], [%next, %second]
          %first_is_bad = icmp eq i32 %step, %bad_step
          br i1 %first_is_bad, label %bad, label %first
        first:
          %between = add i32 %step, 1
          store i32 %between, ptr addrspace(1) %count
          call spir_func void @_Z7barrierj(i32 2)
          %second_is_bad = icmp eq i32 %between, %bad_step
          br i1 %second_is_bad, label %report, label %second
        report:
          store volatile i32 %between, ptr addrspace(1) %count
          br label %bad
        second:
          %next = add i32 %step, 2
          store i32 %next, ptr addrspace(1) %count
          call spir_func void @_Z7barrierj(i32 2)
          {more}
          %goes_on = icmp ult i32 %next, %steps
          br i1 %goes_on, label %loop, label %after
        after:
          %last_is_bad = icmp eq i32 %next, %bad_step
          br i1 %last_is_bad, label %bad, label %end
        bad:
          call void @llvm.trap()
          unreachable
        end:
          store i32 5, ptr addrspace(1) %count
          ret void
        }}"
    )
}

#[test]
fn barriers_stay_in_place_if_the_next_one_is_known() {
    const LOADED: &str = "%steps = load i32, ptr addrspace(1) %limit";
    let of_groups = "%groups = call spir_func i64 @_Z14get_num_groupsj(i32 0)
        %narrow = trunc i64 %groups to i32\n %steps = call i32 @llvm.umax(i32 %narrow, i32 4)";
    let of_item = "%own = trunc i64 %id to i32\n %high = lshr i32 %own, 20\n %steps = add i32 %high, 4";
    for (parameter, more, barriers) in
        [("", of_groups, 3), ("noalias readonly", LOADED, 3), ("readonly", LOADED, 1), ("", of_item, 1)]
    {
        let ir = tiles(parameter, more);
        let text = spirvpasses::compile(ir.as_bytes(), &version(4)).unwrap().assembly().unwrap();
        assert_eq!(text.matches("OpControlBarrier").count(), barriers, "{parameter} {more}");
        for program in build(&ir, &version(4)) {
            for (culprit, when) in [(0, 0), (5, 1), (31, 2), (9, 3), (17, 4), (0, 9)] {
                let arguments = [
                    Argument::zeros(8 * ITEMS),
                    Argument::value(culprit as u64),
                    Argument::value(when),
                    Argument::buffer(&[4u32]),
                ];
                let launch = Launch { global: &[2 * ITEMS], local: &[ITEMS] };
                let expected = (0..2 * ITEMS).map(|item| match item {
                    _ if when > 4 || item >= ITEMS => 5,
                    _ if item == culprit => when,
                    _ => when + 1,
                });
                let counts = from_bytes::<u32>(&program.run("test", launch, &arguments)[0]);
                assert_eq!(counts, Vec::from_iter(expected), "{culprit} traps at {when}; {more}");
            }
        }
    }
}

#[test]
fn a_function_on_local_memory_is_called_only_after_a_trap() {
    let ir = "@tile = internal addrspace(3) global i32 undef
        declare spir_func void @_Z7barrierj(i32) convergent
        define internal spir_func i32 @read() noinline {
          %word = load i32, ptr addrspace(3) @tile
          ret i32 %word
        }
        define spir_kernel void @test(ptr addrspace(1) %out) {
          store i32 1, ptr addrspace(1) %out
          call spir_func void @_Z7barrierj(i32 1)
          call void @llvm.trap()
          %word = call spir_func i32 @read()
          store i32 %word, ptr addrspace(1) %out
          ret void
        }";
    crate::support::assert_leaves(ir, &[Argument::zeros(4)], &[1, 0, 0, 0]);
}
