//! Thread-local variables, dynamic shared memory and global constructors.

use spirvpasses::{Options, compile};
use testkit::{Argument, Launch, from_bytes};

use super::{bitcode, from_host, results};

#[test]
fn each_work_item_has_its_own_thread_local_variables() {
    let source = "
        _Thread_local long count = 100;
        static _Thread_local struct { char flag; int history[4]; } log;
        NOINLINE void add(long *to, long more) { *to += more; }
        NOINLINE long step(int n) { log.history[n & 3]++; add(&count, n); return n ? step(n - 1) + log.flag : 0; }
        KERNEL {
            int item = get_global_id(0);
            step(item);
            out[item] = count * 10 + log.history[0];
        }";
    for program in from_host("c", source, &Options::new()) {
        // The second launch starts afresh.
        (0..2).for_each(|_| assert_eq!(results(&program, 6, 6), [1001, 1011, 1031, 1061, 1102, 1152]));
    }
}

#[test]
fn dynamic_shared_memory_is_the_last_argument() {
    let source = r#"
        #define DEVICE __attribute__((device))
        #define SHARED __attribute__((shared))
        DEVICE unsigned long get_local_id(unsigned);
        DEVICE void barrier(unsigned);
        extern SHARED unsigned char bytes[];
        DEVICE __attribute__((noinline)) static int low_byte(int index) { return bytes[4 * index]; }
        extern "C" __attribute__((global)) void test(int *out) {
            extern SHARED int words[];
            SHARED int fixed[16];
            int item = get_local_id(0);
            fixed[item] = 1000;
            for (int i = 0; i < 64; i++) words[64 * item + i] = 256 + item;
            barrier(1);
            out[item] = low_byte(64 * (15 - item) + 63) + fixed[15 - item];
        }"#;
    for level in ["-O0", "-O2"] {
        let flags =
            ["-xhip", "--offload=spirv64", "--offload-device-only", "--no-gpu-bundle-output", "-nogpulib"];
        let flags = [&flags[..], &["-nogpuinc", level, "-c", "-emit-llvm", "-o", "-", "-"]].concat();
        let ir = testkit::succeed("clang", &flags, source.as_bytes());
        for program in crate::built(ir, &Options::new().whole_program(true)) {
            let arguments = [Argument::zeros(64), Argument::Local(4096)];
            let memory = program.run("test", Launch { global: &[16], local: &[16] }, &arguments);
            assert_eq!(from_bytes::<i32>(&memory[0]), Vec::from_iter((1000..1016).rev()));
        }
    }
}

#[test]
fn constructors_have_run_before_the_kernel() {
    let source = "
        NOINLINE long square(long n) { return n * n; }
        struct Point { long x, y; Point(long n) : x(square(n)), y(x + 1) {} };
        Point first(3), second(first.y);
        KERNEL { out[0] = first.y, out[1] = second.x; }";
    let for_device = bitcode("c++", "spirv64-intel", &["-O2"], source);
    let programs = crate::built(for_device, &Options::new().whole_program(true));
    for program in programs.into_iter().chain(from_host("c++", source, &Options::new())) {
        assert_eq!(results(&program, 1, 2), [10, 100]);
    }
}

#[test]
fn the_host_is_told_of_a_constructor_that_it_must_run() {
    let source = "volatile long seed = 4; long value = seed + 1; KERNEL { *out = value; }";
    let ir = bitcode("c++", "spirv64-intel", &["-O2"], source);
    let compiled = compile(&ir, &Options::new().whole_program(true)).unwrap();
    let said = compiled.warnings()[0].to_string();
    assert!(said.contains("spirv_initializer") && said.contains("enqueue it once"), "{said}");
    let source = spirvpasses::clc::translate(&compiled.binary(), &Default::default()).unwrap();
    assert!(source.warnings[0].to_string().contains("before all others"));
    if let Some(program) = testkit::Driver::Default.build(&compiled.binary(), "").unwrap() {
        program.run("spirv_initializer", Launch::ONE, &[]);
        assert_eq!(results(&program, 1, 1), [5]);
    }
}
