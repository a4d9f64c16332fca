//! `printf` with strings that are not literals, and what the run-time library prints.

use spirvpasses::Options;

use super::{bitcode, everywhere, refusal, results};

const DECLARATIONS: &str = "
    int printf(const char *, ...), puts(const char *), putchar(int);
    _Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);";

#[track_caller]
fn assert_prints(source: &str, expected: &str, result: i64) {
    for program in everywhere("c", &format!("{DECLARATIONS}{source}"), &Options::new()) {
        assert_eq!((results(&program, 1, 1)[0], program.printed().as_str()), (result, expected));
    }
}

#[test]
fn a_format_that_is_passed_chosen_or_read_from_a_table() {
    let source = r#"
        NOINLINE void note(const char *format, int n) { printf(format, n); }
        static const char *const table[] = {"left %d\n", "right %d\n"};
        KERNEL {
            note("first %d\n", 1);
            note("second %x\n", 255);
            printf(V(0) ? "no %s\n" : "yes %s\n", V(1) ? "one" : "other");
            printf(table[V(1)], 7);
        }"#;
    assert_prints(source, "first 1\nsecond ff\nyes one\nright 7\n", 0);
}

#[test]
fn a_string_that_the_kernel_writes() {
    let source = r#"KERNEL {
        char text[] = "abc";
        text[1] += V(1);
        printf("%d%% [%s] [%5s] [%-5.2s] [%*s] %s\n", 9, text, text, text, -4, text, "end");
        puts(text);
        putchar('!');
        puts("");
    }"#;
    assert_prints(source, "9% [acc] [  acc] [ac   ] [acc ] end\nacc\n!\n", 0);
}

#[test]
fn a_failed_assertion_prints_one_line_and_stops() {
    let source = r#"KERNEL {
        if (V(0)) __assert_fail("never", "a.c", 1, "f");
        *out = 1;
        if (V(1)) __assert_fail("n > 0", "b.c", 2, "g");
        *out = 2;
    }"#;
    assert_prints(source, "b.c:2: g: Assertion `n > 0' failed.\n", 1);
}

#[test]
fn a_format_that_the_kernel_writes_needs_the_extension() {
    let source = format!("{DECLARATIONS} KERNEL {{ char format[2] = {{*out}}; printf(format); }}");
    let said = refusal(bitcode("c", "spirv64", &["-O2"], &source), &Options::new());
    assert!(said.contains("SPV_EXT_relaxed_printf_string_address_space"), "{said}");
}
