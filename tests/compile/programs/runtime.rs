//! The run-time library.

use spirvpasses::{Options, compile};

use super::{assert_gives, bitcode, everywhere, results};

#[test]
fn libm() {
    let source = "
        float sinf(float), sqrtf(float), fmodf(float, float), modff(float, float *), scalbnf(float, int), nanf(const char *);
        double frexp(double, int *), nearbyint(double);
        long double powl(long double, long double);
        long lroundf(float);
        int ilogbf(float);
        void sincosf(float, float *, float *);
        KERNEL {
            float whole, sine, cosine, (*volatile root)(float) = sqrtf, nan = nanf(\"\");
            int power;
            sincosf(V(1.0f), &sine, &cosine);
            out[0] = sinf(V(0.5f)) * 1000, out[1] = root(49), out[2] = fmodf(V(-7.0f), 4), out[3] = modff(V(2.5f), &whole) * 4;
            out[4] = whole, out[5] = scalbnf(V(3.0f), 4), out[6] = frexp(V(48.0), &power) * 4, out[7] = power;
            out[8] = nearbyint(V(2.5)), out[9] = powl(V(2.0), 10) + 0.5, out[10] = lroundf(V(-2.5f)), out[11] = ilogbf(V(9.0f));
            out[12] = sine * 1000, out[13] = cosine * 1000, out[14] = nan != nan;
        }";
    assert_gives("c", source, &[479, 7, -3, 2, 2, 48, 3, 6, 2, 1024, -3, 3, 841, 540, 1]);
}

#[test]
fn strings() {
    let source = r#"
        char *strcpy(char *, const char *), *strcat(char *, const char *), *strncpy(char *, const char *, size_t);
        char *strncat(char *, const char *, size_t), *strchr(const char *, int), *strrchr(const char *, int);
        char *strstr(const char *, const char *), *strpbrk(const char *, const char *), *strtok_r(char *, const char *, char **);
        size_t strlen(const char *), strnlen(const char *, size_t), strspn(const char *, const char *);
        size_t strcspn(const char *, const char *);
        int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t), memcmp(const void *, const void *, size_t);
        void *memchr(const void *, int, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
        KERNEL {
            char text[32], padded[6], *state;
            strncat(strcat(strcpy(text, "one, "), "two"), ",, three!", 8);
            *out++ = strlen(text), *out++ = strnlen(text, 4);
            *out++ = strchr(text, 'e') - text, *out++ = strrchr(text, 'e') - text, *out++ = strchr(text, 0) - text;
            *out++ = !strchr(text, 'z') + !strstr(text, "threes") + !memchr(text, 't', 5) + !strpbrk(text, "xy");
            *out++ = strstr(text, "th") - text, *out++ = strspn(text, "eno"), *out++ = strcspn(text, "wt");
            *out++ = strcmp("\xff", "a") > 0, *out++ = strcmp("a", "ab") < 0, *out++ = strncmp("ab\0x", "ab\0y", 4);
            *out++ = memcmp("ab\0x", "ab\0y", 4) < 0;
            strncpy(memset(padded, 1, 6), "ab", 5);
            *out++ = padded[4] * 10 + padded[5];
            memmove(padded + 1, padded, 2);
            *out++ = padded[2];
            for (char *word = strtok_r(text, ", ", &state); word; word = strtok_r(0, ", ", &state)) *out = *out * 10 + strlen(word);
        }"#;
    assert_gives("c", source, &[16, 4, 2, 15, 16, 4, 11, 3, 5, 1, 1, 0, 1, 1, 98, 335]);
}

#[test]
fn complex_numbers_keep_their_infinities_and_their_range() {
    let source = "
        #define Z(x, y) __builtin_complex(V(x), V(y))
        KERNEL {
            float infinity = __builtin_inff(), nan = __builtin_nanf(\"\");
            _Complex float quotient = Z(11.0f, 2.0f) / Z(1.0f, 2.0f), product = Z(infinity, nan) * Z(0.0f, -2.0f);
            _Complex double wide = Z(0x3p1000, 0x4p1000) / Z(0x1p999, 0x1p999);
            out[0] = __real__ quotient, out[1] = __imag__ quotient, out[2] = __imag__ product == -infinity;
            out[3] = __real__ wide, out[4] = __imag__ wide;
            out[5] = __real__(Z(-1.0f, 1.0f) / Z(0.0f, 0.0f)) == -infinity;
            out[6] = __real__(Z(1.0f, 1.0f) / Z(infinity, infinity)) == 0;
            out[7] = __imag__(Z(infinity, nan) / Z(0.0f, 1.0f)) == -infinity;
        }";
    assert_gives("c", source, &[3, -4, 1, 7, 1, 1, 1, 1]);
}

#[test]
fn the_helpers_for_wide_integers() {
    let ir = "
        declare i128 @__divti3(i128, i128)
        declare i128 @__udivmodti4(i128, i128, ptr)
        declare i128 @__ashrti3(i128, i32)
        declare i128 @__muloti4(i128, i128, ptr)
        declare i32 @__clzti2(i128)
        declare i128 @__fixsfti(float)
        declare float @__floatuntisf(i128)
        define spir_kernel void @test(ptr addrspace(1) %out) {
            %variable = alloca i128
            %quotient = call i128 @__divti3(i128 -100000000000000000000000, i128 1000000000000000000000)
            %ignored = call i128 @__udivmodti4(i128 100000000000000000000007, i128 10, ptr %variable)
            %remainder = load i64, ptr %variable
            %huge = call i128 @__fixsfti(float 0xC630000000000000)
            %shifted = call i128 @__ashrti3(i128 %huge, i32 98)
            %wrapped = call i128 @__muloti4(i128 %huge, i128 %huge, ptr %variable)
            %overflows = load i32, ptr %variable
            %zeros = call i32 @__clzti2(i128 5)
            %real = call float @__floatuntisf(i128 12)
            %a = trunc i128 %quotient to i64
            %b = trunc i128 %shifted to i64
            %c = zext i32 %overflows to i64
            %d = zext i32 %zeros to i64
            %e = fptosi float %real to i64
            %1 = insertvalue [6 x i64] poison, i64 %a, 0
            %2 = insertvalue [6 x i64] %1, i64 %remainder, 1
            %3 = insertvalue [6 x i64] %2, i64 %b, 2
            %4 = insertvalue [6 x i64] %3, i64 %c, 3
            %5 = insertvalue [6 x i64] %4, i64 %d, 4
            %6 = insertvalue [6 x i64] %5, i64 %e, 5
            store [6 x i64] %6, ptr addrspace(1) %out
            ret void
        }";
    for program in crate::built(ir, &Options::new().whole_program(true)) {
        assert_eq!(results(&program, 1, 6), [-100, 7, -4, 1, 125, 12]);
    }
}

#[test]
fn atomics_on_large_objects_count_every_work_item() {
    let source = "
        typedef struct { long a, b, c; } Triple;
        unsigned add_4(void *, unsigned, int) __asm__(\"__atomic_fetch_add_4\");
        KERNEL {
            Triple *shared = (Triple *)out, old, new;
            __atomic_load(shared, &old, __ATOMIC_RELAXED);
            do new = (Triple){old.a + 1, old.b + 2, old.c + old.a};
            while (!__atomic_compare_exchange(shared, &old, &new, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
            add_4((void *)(out + 3), 3, 0);
        }";
    for program in everywhere("c", source, &Options::new()) {
        let launch = testkit::Launch { global: &[256], local: &[32] };
        let memory = program.run("test", launch, &[testkit::Argument::zeros(32)]);
        assert_eq!(testkit::from_bytes::<i64>(&memory[0]), [256, 512, 255 * 128, 768]);
    }
}

const HEAP: &str = "
    C void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *aligned_alloc(size_t, size_t);
    C void free(void *);";

#[test]
fn a_full_heap_gives_null_and_is_whole_again_once_all_is_freed() {
    let source = "KERNEL {
        void *blocks[100];
        int count = 0;
        while ((blocks[count] = malloc(112))) count++;
        out[0] = count, out[1] = !malloc(-1) + !calloc(1ul << 40, 1ul << 40) + !aligned_alloc(48, 1);
        for (int i = 0; i < count; i++) free(blocks[i * 5 % count]);
        free(0);
        char *all = malloc(4080);
        out[2] = all && !malloc(1);
        for (int i = 0; i < 4080; i++) all[i] = 9;
        free(all);
        long *zeros = calloc(3, 8), *grown;
        out[3] = zeros[0] | zeros[2];
        zeros[2] = 77;
        grown = realloc(zeros, 800);
        out[4] = grown[2], out[5] = !realloc(grown, 5000), out[6] = (size_t)aligned_alloc(256, 1) % 256;
    }";
    for program in everywhere("c", &format!("{HEAP}{source}"), &Options::new().heap_size(4096).unwrap()) {
        assert_eq!(results(&program, 1, 7), [32, 3, 1, 0, 77, 1, 0]);
    }
}

#[test]
fn work_items_never_get_the_same_memory() {
    let source = "
        struct alignas(64) Aligned { long value; };
        KERNEL {
            long item = get_global_id(0);
            for (int round = 0; round < 20; round++) {
                int length = 1 + (item * 7 + round * 13) % 150;
                volatile long *own = new long[length];
                Aligned *other = new Aligned{item};
                for (int i = 0; i < length; i++) own[i] = item;
                barrier(2);
                for (int i = 0; i < length; i++) out[item] += own[i] != item;
                out[item] += 1000 + (other->value != item) + (size_t)other % 64;
                delete[] own;
                delete other;
            }
        }";
    for program in everywhere("c++", source, &Options::new().heap_size(1 << 20).unwrap()) {
        let launch = testkit::Launch { global: &[512], local: &[32] };
        let memory = program.run("test", launch, &[testkit::Argument::zeros(8 * 512)]);
        assert_eq!(testkit::from_bytes::<i64>(&memory[0]), [20_000; 512]);
    }
}

#[test]
fn a_static_object_is_made_once() {
    let source = "
        struct Counted {
            long value;
            Counted(GLOBAL long *count) : value(++*(volatile GLOBAL long *)count + 41) {}
            ~Counted() {}
        };
        KERNEL {
            static Counted only(out);
            out[1 + get_global_id(0)] = only.value;
        }";
    for program in super::from_host("c++", source, &Options::new()) {
        assert_eq!(results(&program, 64, 65), [&[1][..], &[42; 64]].concat());
    }
}

#[test]
fn the_program_s_own_definition_wins_and_the_library_can_be_left_out() {
    let source = "NOINLINE int ilogbf(float x) { return 99 + x; } float sinf(float); KERNEL { *out = ilogbf(*out) + sinf(*out); }";
    assert_gives("c", source, &[99]);
    let compiled = compile(&bitcode("c", "spirv64", &[], source), &Options::new().runtime(false)).unwrap();
    assert!(testkit::Assembly::of(&compiled.binary()).imports().contains("sinf"));
}

#[test]
fn containers_and_algorithms_of_the_host_s_standard_library() {
    let source = r#"
        #include <algorithm>
        #include <functional>
        #include <memory>
        #include <vector>
        struct Base { virtual ~Base() = default; virtual long value() = 0; };
        struct Three : Base { long value() override { return 3; } };
        extern "C" void test(long *out) {
            std::vector<long> numbers;
            for (long i = 0; i < 40; i++) numbers.push_back(i * 37 % 41 + *out);
            std::sort(numbers.begin(), numbers.end(), std::greater<>());
            std::function<long(long)> fibonacci = [&](long n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); };
            std::shared_ptr<Base> shared = std::make_shared<Three>();
            out[0] = numbers[1], out[1] = fibonacci(10), out[2] = shared->value();
            *(volatile long *)&out[3] = 1;
            CHECKED(out[3] = numbers.at(out[1]));
        }"#;
    let options = Options::new().triple("spirv64").kernel("test");
    let ir = |level, checked: &str| {
        let flags = ["-xc++", "-std=c++17", level, checked, "-c", "-emit-llvm", "-o", "-", "-"];
        testkit::succeed("clang", &flags, source.as_bytes())
    };
    for level in ["-O0", "-O2"] {
        let spirv = crate::valid(ir(level, "-DCHECKED(code)=code"), &options);
        let program = testkit::Driver::Default.build(&spirv, "").unwrap();
        program.inspect(|program| assert_eq!(results(program, 1, 4), [39, 55, 3, 1]));
    }
    // A trap would skip the handler.
    let catching = ir("-O2", "-DCHECKED(code)=try { code; } catch (...) { out[3] = 2; }");
    assert!(spirvpasses::compile(&catching, &options).is_err());
}
