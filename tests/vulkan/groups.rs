//! Work-items, and what they do together.

use testkit::{Argument, Launch, from_bytes};

use crate::built;

#[test]
fn work_item_functions_count_from_the_offset() {
    let source = "kernel void k(global long *out) {
        global long *own = out + 8 * get_global_linear_id();
        own[0] = get_global_id(0), own[1] = get_global_id(1), own[2] = get_global_offset(1), own[3] = get_work_dim();
        own[4] = get_global_size(0), own[5] = get_group_id(1), own[6] = get_local_linear_id(), own[7] = get_enqueued_local_size(0);
    }";
    let own = |at: i64| [100 + at % 6, 7 + at / 6, 7, 2, 6, at / 12, at % 3 + at / 6 % 2 * 3, 3];
    for program in built(source) {
        let memory = program.run_from(
            &[100, 7],
            "k",
            Launch { global: &[6, 4], local: &[3, 2] },
            &[Argument::zeros(24 * 64)],
        );
        assert_eq!(from_bytes::<i64>(&memory.unwrap()[0]), Vec::from_iter((0..24).flat_map(own)));
    }
}

#[test]
fn a_work_group_of_any_size_reduces_scans_and_votes() {
    let source = "kernel void k(global long *out) {
        int i = get_local_linear_id();
        global long *own = out + 8 * i;
        own[0] = work_group_reduce_add(i), own[1] = work_group_scan_inclusive_add((long)i << 32);
        own[2] = work_group_scan_exclusive_max(-i), own[3] = work_group_reduce_min(i - 2.5f) * 2;
        own[4] = work_group_broadcast(i * 3.0, 2, 1), own[5] = !!work_group_all(i < 30), own[6] = !!work_group_any(i == 20);
        own[7] = work_group_scan_exclusive_min((uint)(50 - i));
    }";
    for program in built(source) {
        for width in [3, 13, 32] {
            let (size, count) = ([width as usize, 3], 3 * width);
            let own = |i: i64| {
                let (most, least) =
                    if i == 0 { (i32::MIN.into(), u32::MAX.into()) } else { (0, (51 - i).max(0)) };
                let votes = [count <= 30, count > 20].map(i64::from);
                [
                    count * (count - 1) / 2,
                    (i * (i + 1) / 2) << 32,
                    most,
                    -5,
                    3 * (width + 2),
                    votes[0],
                    votes[1],
                    least,
                ]
            };
            let memory = program.run(
                "k",
                Launch { global: &size, local: &size },
                &[Argument::zeros(count as usize * 64)],
            );
            assert_eq!(from_bytes::<i64>(&memory[0]), Vec::from_iter((0..count).flat_map(own)));
        }
    }
}

#[test]
fn sub_groups_reduce_scan_and_shuffle() {
    let source = "#pragma OPENCL EXTENSION cl_khr_subgroups : enable
    kernel void k(global int *out) {
        int i = get_sub_group_local_id(), size = get_sub_group_size();
        int checks[] = {
            sub_group_reduce_add(i) == size * (size - 1) / 2,
            sub_group_scan_exclusive_add(2L) == 2 * i,
            sub_group_scan_inclusive_max((float)-i) == 0,
            sub_group_broadcast(i + 5, size - 1) == size + 4,
            sub_group_any(i == 0) && !sub_group_all(i == 0),
            sub_group_shuffle(i, size - 1 - i) == size - 1 - i,
            popcount(sub_group_ballot(1).x) == size,
            size <= get_max_sub_group_size() && get_sub_group_id() < get_num_sub_groups(),
            work_group_reduce_add(i == 0 ? size : 0) == get_local_size(0),
        };
        for (int at = 0; at < 9; at++) atomic_add(out + at, checks[at]);
    }";
    for program in built(source) {
        // The last sub-group is not full.
        assert_eq!(
            from_bytes::<i32>(
                &program.run("k", Launch { global: &[36], local: &[18] }, &[Argument::zeros(36)])[0]
            ),
            [36; 9]
        );
    }
}

#[test]
fn asynchronous_copies_have_strides_and_any_length() {
    let source = "kernel void k(global short3 *out, global short3 *in, local short3 *near, int count) {
        event_t copied = async_work_group_strided_copy(near, in, count, 2, 0);
        wait_group_events(1, &copied);
        for (int i = get_local_id(0); i < count; i += get_local_size(0)) near[i] += near[i].zxy;
        barrier(CLK_LOCAL_MEM_FENCE);
        copied = async_work_group_copy(out, near, count, 0);
        wait_group_events(1, &copied);
    }";
    for program in built(source) {
        let input = Argument::buffer(&Vec::from_iter(0..88i16));
        let arguments = [Argument::zeros(88), input, Argument::Local(88), Argument::value(11)];
        let memory = program.run("k", Launch { global: &[4], local: &[4] }, &arguments);
        for (at, found) in (0..).zip(from_bytes::<i16>(&memory[0]).chunks(4)) {
            assert_eq!(found[..3], [2, 1, 3].map(|lanes| 16 * at + lanes));
        }
    }
}

#[test]
fn one_work_item_publishes_to_another_by_release_and_acquire() {
    let source = "kernel void k(global int *data, global atomic_int *arrived, global int *sum) {
        data[get_global_id(0)] = get_global_id(0);
        if (atomic_fetch_add_explicit(arrived, 1, memory_order_acq_rel, memory_scope_device) == get_global_size(0) - 1)
            for (int i = 0; i < get_global_size(0); i++) *sum += data[i];
    }";
    for program in built(source) {
        let arguments = [Argument::zeros(4096), Argument::zeros(4), Argument::zeros(4)];
        assert_eq!(
            from_bytes::<i32>(&program.run("k", Launch { global: &[1024], local: &[16] }, &arguments)[2]),
            [1023 * 512]
        );
    }
}
