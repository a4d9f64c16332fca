//! Switches, selects and phis of any type, and traps.

use testkit::{Argument, Launch, from_bytes};

use crate::support::{assert_values, build, version};

#[rustfmt::skip]
#[test]
fn any_type_can_be_chosen() {
    assert_values("", &[
        ("%chosen = select $(i1 0), $({ i3, [2 x i70] } zeroinitializer), $({ i3, [2 x i70] } { i3 1, [2 x i70] [i70 2, i70 -3] })
          extractvalue { i3, [2 x i70] } %chosen, 1, 1", "i70 -3"),
        ("select $(i1 1), $(<3 x i8> splat (i8 1)), $(<3 x i8> zeroinitializer)", "<3 x i8> 1 1 1"),
        ("%sum = add $(i3 5), 4\n switch i3 %sum, label %join [ i3 1, label %one ]\n one:\n br label %join\n join:
          phi i32 [ 0, %entry ], [ 1, %one ]", "i32 1"),
        ("switch $(i65 u0x10000000000000001), label %join [ i65 1, label %low i65 u0x10000000000000001, label %high ]
          low:\n br label %join\n high:\n br label %join\n join:\n phi i32 [ 0, %entry ], [ 1, %low ], [ 2, %high ]", "i32 2"),
        ("%any = freeze i17 poison\n sub i17 %any, %any", "i17 0"),
        ("%whole = fptosi $(<2 x double> <double -2147483648.5, double 7.9>) to <2 x i32>\n freeze <2 x i32> %whole", "<2 x i32> -2147483648 7"),
    ]);
}

#[rustfmt::skip]
#[test]
fn promises_about_a_type_do_not_outlive_it() {
    let functions = "
        define spir_func range(i7 -4, 4) i7 @narrow(i7 range(i7 -4, 4) returned %n) noinline { ret i7 %n }
        define spir_func range(i128 0, 9) i128 @wide(i128 signext range(i128 0, 9) %n) noinline { ret i128 %n }
        define spir_func range(i8 0, 9) <5 x i8> @long(<5 x i8> range(i8 0, 9) %n) noinline { ret <5 x i8> %n }
        !0 = !{i7 -4, i7 4}";
    assert_values(functions, &[
        ("call spir_func range(i7 -4, 4) i7 @narrow($(i7 -3)), !range !0", "i7 -3"),
        ("call spir_func range(i128 0, 9) i128 @wide(i128 signext range(i128 0, 9) #(i128 8))", "i128 8"),
        ("call spir_func range(i8 0, 9) <5 x i8> @long($(<5 x i8> splat (i8 2)))", "<5 x i8> 2 2 2 2 2"),
        ("%sum = add nsw $(i7 -64), #(i7 63)\n %half = ashr exact i7 -2, 1\n mul nsw i7 %sum, %half", "i7 1"),
        ("%small = trunc nsw $(i64 -1) to i7\n icmp samesign ult i7 %small, -2", "i1 0"),
    ]);
}

#[test]
fn a_trap_ends_only_its_own_work_item() {
    let ir = "declare spir_func i64 @_Z13get_global_idj(i32)
        define internal spir_func i32 @checked(i32 %n) noinline {
            %is_odd = trunc i32 %n to i1
            br i1 %is_odd, label %bad, label %good
        bad:
            call void @llvm.trap()
            unreachable
        good:
            ret i32 %n
        }
        define spir_func i32 @outer(i32 %n) {
            %value = call spir_func i32 @checked(i32 %n)
            %more = add i32 %value, 100
            ret i32 %more
        }
        define spir_kernel void @test(ptr addrspace(1) %out) {
            %id = call spir_func i64 @_Z13get_global_idj(i32 0)
            %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
            %n = trunc i64 %id to i32
            store i32 7, ptr addrspace(1) %slot
            %value = call spir_func i32 @outer(i32 %n)
            store i32 %value, ptr addrspace(1) %slot
            ret void
        }";
    for program in build(ir, &version(4)) {
        let memory = program.run("test", Launch { global: &[4], local: &[4] }, &[Argument::zeros(16)]);
        assert_eq!(from_bytes::<u32>(&memory[0]), [100, 7, 102, 7]);
    }
}

/// A split moves the upper or the lower part of a block, whichever is shorter.
#[test]
fn a_long_loop_body_can_be_split_anywhere() {
    const STEPS: u32 = 100;
    for places in [&[0][..], &[STEPS - 1], &[0, 1, 40, 50, STEPS - 2, STEPS - 1]] {
        let mut body = String::new();
        for step in 0..STEPS {
            body += &match places.contains(&step) {
                true => {
                    format!("%v{} = atomicrmw nand ptr addrspace(1) %out, i32 %v{step} monotonic\n", step + 1)
                }
                false => format!("%v{} = add i32 %v{step}, {step}\n", step + 1),
            };
        }
        let ir = format!(
            "define spir_kernel void @test(ptr addrspace(1) %out) {{
             entry:
               br label %loop
             loop:
               %round = phi i32 [0, %entry], [%next, %loop]
               %v0 = phi i32 [7, %entry], [%v{STEPS}, %loop]
               {body}
               %next = add i32 %round, 1
               %again = icmp ult i32 %next, 3
               br i1 %again, label %loop, label %end
             end:
               %last = phi i32 [%v{STEPS}, %loop]
               %second = getelementptr i32, ptr addrspace(1) %out, i32 1
               store i32 %last, ptr addrspace(1) %second
               ret void
             }}"
        );
        let (mut memory, mut value) = (0x1234_5678_u32, 7_u32);
        let arguments = [Argument::buffer(&[memory, 0])];
        for step in (0..3).flat_map(|_| 0..STEPS) {
            (memory, value) = if places.contains(&step) {
                (!(memory & value), memory)
            } else {
                (memory, value.wrapping_add(step))
            };
        }
        crate::support::assert_leaves(&ir, &arguments, &testkit::to_bytes(&[memory, value]));
    }
}

#[test]
fn arguments_that_are_never_read_are_dropped() {
    crate::support::assert_values(
        "define linkonce_odr i32 @first(i32 %a, ...) { ret i32 %a }",
        &[
            ("call i32 (i32, ...) @first($(i32 5))", "i32 5"),
            ("call i32 (i32, ...) @first($(i32 6), double 1.0, i128 2)", "i32 6"),
        ],
    );
}

#[test]
fn a_call_through_a_pointer_that_can_reach_no_function_traps() {
    let ir = "
        @table = internal addrspace(1) global [2 x ptr] [ptr null, ptr @twice]
        define internal i32 @twice(i32 %x) {
            %sum = add i32 %x, %x
            ret i32 %sum
        }
        define spir_kernel void @test(ptr addrspace(1) %out) {
            %drop = load ptr, ptr addrspace(1) @table
            %method = load ptr, ptr addrspace(1) getelementptr (ptr, ptr addrspace(1) @table, i64 1)
            %value = call i32 %method(i32 21)
            store i32 %value, ptr addrspace(1) %out
            call void %drop()
            store i32 0, ptr addrspace(1) %out
            ret void
        }";
    crate::support::assert_leaves(ir, &[Argument::zeros(4)], &42_u32.to_le_bytes());
}

#[test]
fn an_invoke_is_a_call_where_nothing_can_throw() {
    let ir = "
        declare i32 @personality(...)
        define internal i32 @twice(i32 %x) {
            %sum = add i32 %x, %x
            ret i32 %sum
        }
        define spir_kernel void @test(ptr addrspace(1) %out) personality ptr @personality {
        entry:
            %first = invoke i32 @twice(i32 3) to label %again unwind label %caught
        again:
            %second = invoke i32 @twice(i32 %first) to label %done unwind label %caught
        caught:
            %stage = phi i32 [0, %entry], [%first, %again]
            %exception = landingpad { ptr, i32 } cleanup
            br label %done
        done:
            %value = phi i32 [%second, %again], [%stage, %caught]
            store i32 %value, ptr addrspace(1) %out
            ret void
        }";
    crate::support::assert_leaves(ir, &[Argument::zeros(4)], &12_u32.to_le_bytes());
}

/// Each state of a machine can be entered from outside, and its inner loop has two entries as well.
#[test]
fn a_loop_may_have_several_entries() {
    let machine = "
        define internal i32 @run(i32 %start) noinline {
        entry:
          switch i32 %start, label %a [ i32 1, label %b  i32 2, label %c  i32 3, label %c ]
        a:
          %in.a = phi i32 [1, %entry], [%out.c, %c]
          %out.a = mul i32 %in.a, 3
          %is_even = icmp ult i32 %out.a, 40
          br i1 %is_even, label %b, label %c
        b:
          %in.b = phi i32 [2, %entry], [%out.a, %a], [%out.c, %c]
          %out.b = add i32 %in.b, 7
          br label %c
        c:
          %in.c = phi i32 [4, %entry], [4, %entry], [%out.a, %a], [%out.b, %b]
          %out.c = add i32 %in.c, 1
          %is_done = icmp ugt i32 %out.c, 500
          %odd = and i32 %out.c, 1
          %way = select i1 %is_done, i32 2, i32 %odd
          switch i32 %way, label %end [ i32 0, label %a  i32 1, label %b ]
        end:
          ret i32 %out.c
        }";
    let expected = |start: u32| {
        let (mut state, mut value) = (start.min(2), 1_u32 << start.min(2));
        loop {
            (state, value) = match state {
                0 => (if value * 3 < 40 { 1 } else { 2 }, value * 3),
                1 => (2, value + 7),
                _ if value >= 500 => return value + 1,
                _ => ((value + 1) & 1, value + 1),
            };
        }
    };
    let case = |start| (format!("call i32 @run($(i32 {start}))"), format!("i32 {}", expected(start)));
    assert_values(machine, &[0, 1, 2, 3].map(case));
}

#[rustfmt::skip]
#[test]
fn arrays_pass_through_functions_that_stay() {
    let functions = "
        define internal { i1, [2 x i70] } @swap([2 x i70] %pair) noinline {
          %first = extractvalue [2 x i70] %pair, 0
          %whole = insertvalue { i1, [2 x i70] } { i1 1, [2 x i70] zeroinitializer }, i70 %first, 1, 1
          ret { i1, [2 x i70] } %whole
        }
        define internal [50 x i16] @mark([50 x i16] %row, i16 %mark) noinline memory(none) {
          %marked = insertvalue [50 x i16] %row, i16 %mark, 49
          ret [50 x i16] %marked
        }";
    assert_values(functions, &[
        ("%whole = call { i1, [2 x i70] } @swap($([2 x i70] [i70 -5, i70 2]))\n extractvalue { i1, [2 x i70] } %whole, 1, 1", "i70 -5"),
        ("%once = call [50 x i16] @mark([50 x i16] zeroinitializer, $(i16 3))\n %twice = call [50 x i16] @mark([50 x i16] %once, i16 4)
          %a = extractvalue [50 x i16] %once, 49\n %b = extractvalue [50 x i16] %twice, 49\n mul i16 %a, %b", "i16 12"),
    ]);
}

/// A branch on poison would let the driver drop both arms.
#[test]
fn a_frozen_value_is_some_value_wherever_it_comes_from() {
    let functions = "
        @tile = internal addrspace(3) global i32 undef
        define internal i32 @nothing() { ret i32 poison }
        define internal i32 @same(i32 %n) {\n %frozen = freeze i32 %n\n ret i32 %frozen }";
    let case = |source: &str| {
        let code = format!(
            "%own = alloca i32\n %seven = alloca i32\n {source}\n %is_five = icmp eq i32 %some, 5
             br i1 %is_five, label %yes, label %no
             yes:\n store volatile i32 7, ptr %seven\n br label %join
             no:\n store i32 7, ptr %seven\n br label %join
             join:\n load volatile i32, ptr %seven"
        );
        (code, "i32 7".to_owned())
    };
    let sources = [
        "%any = load i32, ptr %own\n %some = freeze i32 %any",
        "store i8 1, ptr %own\n %any = load i32, ptr %own\n %some = freeze i32 %any",
        "%any = load i32, ptr addrspace(3) @tile\n %some = freeze i32 %any",
        "%any = call i32 @nothing()\n %some = freeze i32 %any",
        "%some = call i32 @same(i32 poison)",
        "%some = call i32 @llvm.lround.i32.f32(float 0x4415AF1D80000000)",
        "%some = call i32 @llvm.lrint.i32.f32(float 0x7FF8000000000000)",
    ];
    assert_values(functions, &sources.map(case));
}
