//! Recursion and allocas of any length, on the stack.

use spirvpasses::{Options, compile};
use testkit::{Argument, Launch, from_bytes};

use super::{HOST, bitcode, from_host, refusal, results};

const MIXED: &str = "
    typedef struct { long a, b[3]; } Big;
    long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    int is_odd(unsigned n, double *trace);
    NOINLINE char is_even(unsigned n, double *trace) { *trace += 0.5; return n == 0 || is_odd(n - 1, trace); }
    NOINLINE int is_odd(unsigned n, double *trace) { return n != 0 && is_even(n - 1, trace); }
    // Each level changes its own copy, and the variable of the level above.
    NOINLINE Big descend(Big big, long *above, int n) {
        long own = n;
        big.b[n % 3] += n;
        if (n == 0) return big;
        Big below = descend(big, &own, n - 1);
        *above += own + big.b[1];
        below.a += own;
        return below;
    }
    NOINLINE long with_arrays(int n) {
        if (n == 0) return 0;
        long own[n], sum = 0;
        for (int i = 0; i < n; i++) own[i] = n * i;
        sum = with_arrays(n - 1);
        for (int i = 0; i < n; i++) sum += own[i];
        return sum + (n > 3 ? fibonacci(n) : 0);
    }
    KERNEL {
        double trace = 0;
        long top = 0;
        Big start = {0}, end = descend(start, &top, V(4));
        out[0] = fibonacci(V(15));
        out[1] = is_even(V(11), &trace) + 2 * is_odd(V(7), &trace);
        out[2] = trace * 2;
        out[3] = end.a, out[4] = end.b[1], out[5] = top, out[6] = start.b[1];
        out[7] = with_arrays(V(5));
    }";

#[test]
fn direct_and_mutual_with_copies_addresses_and_arrays() {
    for program in from_host("c", MIXED, &Options::new()) {
        assert_eq!(results(&program, 1, 8), [610, 2, 10, 47, 5, 27, 0, 93]);
    }
}

#[test]
fn debug_info_stays_valid() {
    for level in ["-O0", "-O2"] {
        let compiled =
            compile(&bitcode("c", HOST, &[level, "-g"], MIXED), &Options::new().triple("spirv64")).unwrap();
        testkit::validate(&compiled.binary());
        assert!(compiled.warnings().is_empty() && compiled.assembly().unwrap().contains("DebugFunction"));
    }
}

#[test]
fn an_overflow_stops_only_that_work_item() {
    let source = "
        NOINLINE long depth(long n) { volatile long own = n; return n == 0 ? 0 : depth(n - 1) + (own > 0); }
        NOINLINE long last(size_t n) { volatile char bytes[n]; bytes[n - 1] = 7; return bytes[n - 1]; }
        KERNEL {
            size_t item = get_global_id(0), sizes[] = {10, 1000, 900, 1025, -1, 1ul << 32 | 8};
            ((volatile long *)out)[item] = -1;
            out[item] = item < 2 ? depth(sizes[item]) : last(sizes[item]);
        }";
    for program in from_host("c", source, &Options::new().stack_size(1024).unwrap()) {
        assert_eq!(results(&program, 6, 6), [10, -1, 7, -1, -1, -1]);
    }
}

#[test]
fn an_array_in_a_loop_is_freed_and_an_alloca_is_not() {
    let source = "
        struct Node { struct Node *next; long value; };
        KERNEL {
            for (int i = 1; i < V(500); i++) { volatile long own[i]; own[i - 1] = i; out[0] += own[i - 1]; }
            struct Node *head = 0;
            for (int i = 1; i < V(5); i++) {
                struct Node *node = __builtin_alloca(sizeof *node);
                node->next = head, node->value = i, head = node;
            }
            for (; head; head = head->next) out[1] = out[1] * 10 + head->value;
        }";
    for program in from_host("c", source, &Options::new()) {
        assert_eq!(results(&program, 1, 2), [124_750, 4321]);
    }
}

#[test]
fn a_group_meets_at_barriers_inside_a_recursion() {
    let source = "
        int wander(int n) { return n < 2 ? n : wander(n - 1) + wander(n - 2); }
        void reduce(local long *cells, int half_) {
            int item = get_local_id(0);
            if (half_ == 0) return;
            if (item < half_) cells[item] += cells[item + half_] + wander(item) - wander(item);
            barrier(CLK_LOCAL_MEM_FENCE);
            reduce(cells, half_ / 2);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        kernel void test(global long *out) {
            local long cells[16];
            cells[get_local_id(0)] = get_local_id(0);
            barrier(CLK_LOCAL_MEM_FENCE);
            reduce(cells, 8);
            out[get_local_id(0)] = cells[0];
        }";
    for program in crate::built_from_source(source, &[], &Options::new()) {
        assert_eq!(results(&program, 16, 16), [120; 16]);
    }
}

#[test]
fn an_image_can_be_handed_on() {
    let source = "
        constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        int sum(read_only image2d_t image, int from, int to) {
            if (to - from == 1) return read_imagei(image, nearest, (int2)(from, 0)).x;
            return sum(image, from, (from + to) / 2) * 2 + sum(image, (from + to) / 2, to);
        }
        kernel void test(global int *out, read_only image2d_t image) { *out = sum(image, 0, *out + 4); }";
    const SIGNED_INT32: u32 = 0x10D9;
    let texels = testkit::to_bytes(&[1, 10, 100, 1000].map(|red| [red, 0, 0, 0]).concat());
    let image = Argument::Image { width: 4, height: 1, channel_type: SIGNED_INT32, texels };
    for program in crate::built_from_source(source, &[], &Options::new()) {
        let memory = program.run("test", Launch::ONE, &[Argument::zeros(4), image.clone()]);
        assert_eq!(from_bytes::<i32>(&memory[0]), [4 + 20 + 200 + 1000]);
    }
    let swapping = "
        int f(read_only image2d_t a, read_only image2d_t b, int n) { return n ? f(b, a, n - 1) + 1 : get_image_width(a); }";
    assert!(refusal(testkit::clang(swapping, &["-O0"]), &Options::new()).contains("pass it unchanged"));
}

#[test]
fn a_length_from_a_specialization_constant() {
    let ir = "
        declare i32 @__spirv_SpecConstant(i32, i32)
        define spir_kernel void @test(ptr addrspace(1) %out) {
            %n = call i32 @__spirv_SpecConstant(i32 0, i32 6)
            %length = mul i32 %n, 3
            %first = alloca i64, i32 %length
            %second = alloca i64, i32 %length
            %last = getelementptr i64, ptr %first, i32 17
            store volatile i64 1, ptr %last
            store volatile i64 2, ptr %second
            %kept = load volatile i64, ptr %last
            store i64 %kept, ptr addrspace(1) %out
            ret void
        }";
    crate::built(ir, &Options::new()).iter().for_each(|program| assert_eq!(results(program, 1, 1), [1]));
}
