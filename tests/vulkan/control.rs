//! Structured control flow, where it must not change which work-items meet.

use testkit::{Argument, Launch, from_bytes};

use crate::{built, compiled, ir_of, listing, on_driver, vulkan};

#[test]
fn a_barrier_in_a_loop_with_two_entries_is_not_copied() {
    let source = "kernel void k(global int *out, int skip) {
        local int ring[16];
        int i = get_local_id(0), value = i, turn = 0;
        if (skip) goto middle;
    top:
        value += 100;
    middle:
        ring[i] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[(i + 1) % 16];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (++turn < 3) goto top;
        out[i] = value;
    }";
    assert_eq!(listing(&compiled(&ir_of(source, "-O0"), &vulkan())).count("OpControlBarrier"), 2);
    for program in built(source) {
        for skip in [0, 1] {
            let memory = program.run(
                "k",
                Launch { global: &[16], local: &[16] },
                &[Argument::zeros(64), Argument::value(skip)],
            );
            assert_eq!(
                from_bytes::<i32>(&memory[0]),
                Vec::from_iter((0..16).map(|i| (i + 3) % 16 + 100 * (3 - skip)))
            );
        }
    }
}

#[test]
fn work_items_meet_again_after_they_leave_a_loop_at_different_times() {
    let source = "#pragma OPENCL EXTENSION cl_khr_subgroups : enable
    kernel void k(global int *out, global int *limit) {
        int i = get_local_id(0), turns = 0;
        for (;; turns++) {
            if (i % 2 && turns == limit[i]) goto done;
            if (turns == limit[0] + i) break;
        }
        limit[i + 32] = turns;
    done:
        out[i] = sub_group_reduce_add(1) == get_sub_group_size();
    }";
    for program in built(source) {
        let arguments = [Argument::zeros(128), Argument::buffer(&Vec::from_iter((0..64).map(|i| i * 7 % 5)))];
        assert_eq!(
            from_bytes::<i32>(&program.run("k", Launch { global: &[32], local: &[32] }, &arguments)[0]),
            [1; 32]
        );
    }
}

#[test]
fn conditions_may_be_nested_more_deeply_than_drivers_take() {
    const DEPTH: i32 = 300;
    let opening: String = (0..DEPTH).map(|level| format!("c{level}: %t{level} = icmp sgt i32 %n, {level}\nbr i1 %t{level}, label %c{}, label %e{level}\n", level + 1)).collect();
    let closing: String = (0..DEPTH)
        .map(|level| format!("e{}: %v{level} = load i32, ptr addrspace(1) %p\n%w{level} = add i32 %v{level}, 1\nstore i32 %w{level}, ptr addrspace(1) %p\nbr label %e{level}\n", level + 1))
        .collect();
    let ir = format!(
        "declare i64 @_Z13get_global_idj(i32)
         define spir_kernel void @k(ptr addrspace(1) %out) {{
           %i = call i64 @_Z13get_global_idj(i32 0)
           %p = getelementptr i32, ptr addrspace(1) %out, i64 %i
           %n = load i32, ptr addrspace(1) %p
           br label %c0
         {opening} c{DEPTH}: br label %e{DEPTH}
         {closing} e0: ret void
         }}"
    );
    let Some(program) = on_driver(&compiled(ir.as_bytes(), &vulkan()).binary()) else { return };
    let given = [0, 1, 31, 33, 80, 299, 300, 1000];
    let memory = program.run("k", Launch { global: &[8], local: &[8] }, &[Argument::buffer(&given)]);
    assert_eq!(from_bytes::<i32>(&memory[0]), given.map(|n| n + n.min(DEPTH)));
}
