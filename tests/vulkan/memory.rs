//! Where variables end up, and accesses that a device has no instruction for.

use spirvpasses::{Device, Options};
use testkit::{Argument, Launch, from_bytes, to_bytes};

use crate::{built, compiled, ir_of, lavapipe, listing, on_driver, vulkan};

#[test]
fn local_arguments_take_their_sizes_from_the_launch() {
    let source = "kernel void k(global long *out, local char *bytes, local long *longs) {
        local short own[40];
        int i = get_local_id(0), other = get_local_size(0) - 1 - i;
        bytes[i] = i, longs[i] = (long)i << 40, own[i] = i << 8;
        barrier(CLK_LOCAL_MEM_FENCE);
        local char *either = i % 2 ? bytes + other : (local char *)(longs + other) + 5;
        out[i] = *either + longs[other] + own[other];
    }";
    for program in built(source) {
        for size in [3, 37] {
            let arguments = [Argument::zeros(8 * size), Argument::Local(size), Argument::Local(8 * size)];
            let memory = program.run("k", Launch { global: &[size], local: &[size] }, &arguments);
            assert_eq!(
                from_bytes::<i64>(&memory[0]),
                Vec::from_iter((0..size as i64).rev().map(|i| i + (i << 8) + (i << 40)))
            );
        }
    }
}

#[test]
fn a_varying_index_keeps_only_its_own_array_out_of_registers() {
    let source = "void fill(int *pair, int n) { pair[0] = n, pair[1] = n + 1; }
    kernel void k(global int *out, int n) {
        int pair[2], table[9];
        fill(pair, n);
        for (int i = 0; i < 9; i++) table[i] = out[i];
        *out = table[n] + pair[0] * pair[1];
    }";
    let module = listing(&compiled(&ir_of(source, "-O0"), &vulkan()));
    assert_eq!(module.has(&["OpTypeArray %uint %uint_9"]).count("OpTypeArray"), 1);
}

#[test]
fn bytes_are_stored_on_a_device_that_can_only_store_words() {
    let source = "kernel void k(global uchar *bytes, global ushort *shorts) {
        int i = get_global_id(0);
        bytes[i] += i, shorts[i] += bytes[i] << 8;
    }";
    let mut description: serde_json::Value =
        serde_json::from_str(&Device::named("lavapipe").unwrap().to_json()).unwrap();
    description["capabilities"]
        .as_array_mut()
        .unwrap()
        .retain(|name| !name.as_str().unwrap().ends_with("BitAccess"));
    let options = Options::new().device(Device::from_json(description.to_string().as_bytes()).unwrap());
    let module = compiled(&ir_of(source, "-O2"), &options);
    listing(&module)
        .lacks(&["OpCapability StorageBuffer8BitAccess", "OpCapability StorageBuffer16BitAccess"]);
    let Some(program) = on_driver(&module.binary()) else { return };
    let memory = program.run(
        "k",
        Launch { global: &[64], local: &[16] },
        &[Argument::buffer(&[3u8; 64]), Argument::buffer(&[5u16; 64])],
    );
    assert_eq!(memory[0], Vec::from_iter(3..67));
    assert_eq!(from_bytes::<u16>(&memory[1]), Vec::from_iter((3..67).map(|byte| (byte << 8) + 5)));
}

#[test]
fn variables_keep_their_values_from_one_launch_to_the_next() {
    let source = "global int counts[2] = { 10, 20 }, *global current = counts + 1;
    constant int steps[] = { 1, 2, 3 };
    kernel void count(int which) { *current += steps[which]; }
    kernel void show(global int *out) { out[0] = counts[0], out[1] = counts[1]; }";
    for program in built(source) {
        for which in [0, 2] {
            program.run("count", Launch::ONE, &[Argument::value(which)]);
        }
        assert_eq!(from_bytes::<i32>(&program.run("show", Launch::ONE, &[Argument::zeros(8)])[0]), [10, 24]);
    }
}

#[test]
fn a_variable_too_large_for_reflection_is_one_more_argument() {
    let source = "global int large[100000] = { 7, 8 };
    kernel void k(global int *out, int at) { *out = large[1] + large[at], large[at] = 5; }";
    let module = compiled(&ir_of(source, "-O2"), &vulkan());
    assert!(module.warnings()[0].message.contains("400000 bytes"));
    let buffer = &module.interface().unwrap().buffers[0];
    assert_eq!((buffer.bytes, &buffer.data), (400_000, &to_bytes(&[7, 8])));
    let Some(program) = on_driver(&module.binary()) else { return };
    let mut arguments = vec![Argument::zeros(4), Argument::value(99_999)];
    assert!(program.try_run("k", Launch::ONE, &arguments).is_err());
    arguments.push(Argument::Buffer([&buffer.data[..], &[0; 399_992]].concat()));
    let memory = program.run("k", Launch::ONE, &arguments);
    assert_eq!((from_bytes::<i32>(&memory[0])[0], from_bytes::<i32>(&memory[2])[99_999]), (8, 5));
}

#[test]
fn work_items_never_get_the_same_memory_from_the_heap() {
    let source = "void *malloc(size_t); void free(void *);
    kernel void k(global int *out) {
        int i = get_global_id(0), count = 1 + i % 9, *own = malloc(4 * count), sum = 0;
        for (int at = 0; at < count; at++) own[at] = i;
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int at = 0; at < count; at++) sum += own[at];
        out[i] = sum;
        free(own);
    }";
    let Some(program) = on_driver(&compiled(&ir_of(source, "-O2"), &lavapipe()).binary()) else { return };
    let memory = program.run("k", Launch { global: &[512], local: &[32] }, &[Argument::zeros(2048)]);
    assert_eq!(from_bytes::<i32>(&memory[0]), Vec::from_iter((0..512).map(|i| i * (1 + i % 9))));
}
