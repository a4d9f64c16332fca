//! Virtual, indirect, variadic and mistyped calls, and computed gotos.

use spirvpasses::{Options, compile};

use super::{assert_gives, bitcode, refusal};

const VIRTUAL: &str = "
    struct Shape {
        virtual ~Shape() {}
        virtual long area() const = 0;
        virtual long twice() const { return 2 * area(); }
    };
    struct Named { virtual long name() const { return 5; } };
    struct Square : Shape { long side = 3; long area() const override { return side * side; } };
    struct Label : Named, Shape { long area() const override { return 7; } };
    NOINLINE long measure(const Shape &shape) { return shape.twice(); }
    KERNEL {
        Square square;
        Label label;
        out[0] = measure(square), out[1] = measure(label);
    }";

#[test]
fn virtual_calls_beside_destructors_and_type_info() {
    assert_gives("c++", VIRTUAL, &[18, 14]);
}

fn legal_text(ir: &[u8]) -> String {
    let legal = spirvpasses::legalize(ir, &Options::new(), spirvpasses::lift::Format::Text).unwrap();
    String::from_utf8(legal.bytes).unwrap()
}

#[test]
fn calls_that_only_seem_to_recurse_cost_no_stack_and_delete_no_heap() {
    let through_variables = "
        static long next(long n) { return n + 1; }
        static long (*volatile inner)(long) = next;
        static long twice(long n) { return inner(inner(n)); }
        static long (*volatile outer)(long) = twice;
        KERNEL { *out = outer(*out); }";
    for level in ["-O0", "-O2"] {
        for (language, source) in [("c", through_variables), ("c++", VIRTUAL)] {
            let text = legal_text(&bitcode(language, "spirv64-intel", &[level], source));
            assert!(text.contains("dispatch") && !text.contains(".step") && !text.contains("heap"), "{text}");
        }
    }
}

#[test]
fn virtual_calls_that_do_recurse() {
    let source = "
        struct Term { virtual long value() const = 0; };
        struct Number : Term { long n; Number(long n) : n(n) {} long value() const override { return n; } };
        struct Minus : Term {
            const Term &left, &right;
            Minus(const Term &left, const Term &right) : left(left), right(right) {}
            long value() const override { return left.value() - right.value(); }
        };
        NOINLINE long by_member(const Term &term, long (Term::*member)() const) { return (term.*member)(); }
        KERNEL {
            Number a(100), b(30), c(4);
            Minus inner(b, c), outer(a, inner);
            *out = by_member(outer, &Term::value);
        }";
    assert_gives("c++", source, &[74]);
}

#[test]
fn an_import_stands_in_the_way_only_if_an_address_can_reach_it() {
    let with = |call: &str| {
        let source = format!(
            "float scale(float); void note(const char *, GLOBAL long *, int *); void run(long (*)(long)); void keep(void *);
             static long up(long n) {{ return n + 1; }}
             static long down(long n) {{ return n - 1; }}
             KERNEL {{
                 long (*volatile step)(long) = *out ? up : down;
                 int count;
                 {call};
                 out[0] = step(out[0]), out[1] = step(out[1]);
             }}"
        );
        bitcode("c", "spirv64-intel", &["-O0"], &source)
    };
    let compiled = compile(&with("scale(1); note(\"text\", out, &count)"), &Options::new()).unwrap();
    assert!(matches!(compiled.warnings(), [only] if only.message.ends_with("imports scale, note")));
    for (call, name) in [("run(up)", "run"), ("keep(&step)", "keep")] {
        let said = refusal(with(call), &Options::new().extensions("-SPV_INTEL_function_pointers").unwrap());
        assert!(
            said.contains(&format!("through the import {name}")) && said.matches("help:").count() == 1,
            "{said}"
        );
    }
}

#[test]
fn variadic_functions() {
    let source = "
        #include <stdarg.h>
        typedef struct { char tag; long values[3]; } Big;
        NOINLINE long drain(int count, va_list list) {
            long sum = 0;
            while (count--) sum = sum * 10 + va_arg(list, int);
            return sum;
        }
        NOINLINE long digits(int count, ...) {
            va_list list, again;
            va_start(list, count);
            va_copy(again, list);
            long first = drain(count, list);
            return first + drain(1, again);
        }
        NOINLINE long mixed(int first, ...) {
            va_list list;
            va_start(list, first);
            long sum = va_arg(list, int);
            sum += va_arg(list, double) * 2;
            sum += va_arg(list, Big).values[2];
            return sum + *va_arg(list, long *);
        }
        KERNEL {
            long (*volatile pointer)(int, ...) = digits, last = 4000;
            Big big = {1, {0, 0, 300}};
            out[0] = digits(3, 1, 2, 3), out[1] = pointer(2, 8, 9), out[2] = mixed(0, (char)1, 10.0f, big, &last);
        }";
    assert_gives("c", source, &[124, 97, 4321]);
}

#[test]
fn a_va_list_of_the_host_is_refused() {
    let source = "#include <stdarg.h>\nint f(int n, ...) { va_list list; va_start(list, n); return va_arg(list, int); }";
    let ir = bitcode("c", super::HOST, &["-O2"], source);
    assert!(refusal(ir, &Options::new().triple("spirv64")).contains("conventions of x86_64"));
}

#[test]
fn gotos_empty_assembly_weak_imports_and_calls_without_a_prototype() {
    let source = r#"
        __attribute__((weak)) void hook(void);
        NOINLINE long one(long n) { return n + 1; }
        KERNEL {
            static void *const labels[] = {&&add, &&twice, &&stop};
            static const char code[] = {0, 1, 1, 0, 2};
            long value = 0, at = V(0);
            goto *labels[code[at++]];
        add: value += 3; goto *labels[code[at++]];
        twice: value *= 2; goto *labels[code[at++]];
        stop:
            __asm__ volatile("" : "+r"(value) : : "memory");
            out[0] = value;
            if (hook) hook(); else out[1] = 1;
            out[2] = ((int (*)(long, int))one)(V(41), 0);
        }"#;
    assert_gives("c", source, &[15, 1, 42]);
}
