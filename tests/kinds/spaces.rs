//! Pointers whose type does not say which memory they point into, and variables that move to another.

use spirvpasses::{Options, compile};
use testkit::{Argument, Assembly, Launch, from_bytes, to_bytes};

use crate::support::{assert_leaves, assert_values, build, valid, version};

const ITEMS: usize = 64;

fn assert_group_leaves(ir: &str, expected: &[u32]) {
    for program in build(ir, &version(4)) {
        let launch = Launch { global: &[ITEMS], local: &[ITEMS] };
        let memory = program.run("test", launch, &[Argument::zeros(4 * expected.len())]);
        assert_eq!(from_bytes::<u32>(&memory[0]), expected);
    }
}

fn needs_generic_pointers(ir: &str) -> bool {
    Assembly::of(&valid(ir, &Options::new())).capabilities().contains("GenericPointer")
}

#[test]
fn a_kernels_pointers_are_global_and_keep_their_atomics() {
    for pointer in ["ptr", "ptr addrspace(4)"] {
        let ir = format!(
            "define internal void @count({pointer} %counter) noinline {{
              atomicrmw add {pointer} %counter, i32 1 seq_cst
              ret void
            }}
            define spir_kernel void @test({pointer} %out) {{
              call void @count({pointer} %out)
              ret void
            }}"
        );
        assert!(!needs_generic_pointers(&ir));
        assert_group_leaves(&ir, &[64]);
    }
}

#[test]
fn an_address_that_comes_as_data_is_not_private() {
    for (pointer, way) in [
        ("load ptr, ptr addrspace(1) %kept", "from a buffer"),
        ("inttoptr i64 %address to ptr", "from an integer"),
        ("load ptr, ptr %copy", "from a copy"),
    ] {
        let ir = format!(
            "define spir_kernel void @test(ptr addrspace(1) %out) {{
              %copy = alloca {{ ptr }}
              %address = ptrtoint ptr addrspace(1) %out to i64
              %kept = getelementptr i64, ptr addrspace(1) %out, i64 1
              store volatile i64 %address, ptr addrspace(1) %kept
              call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) %kept, i64 8, i1 true)
              %p = {pointer}
              store i64 7, ptr %p
              store volatile i64 0, ptr addrspace(1) %kept
              ret void
            }}"
        );
        assert!(!needs_generic_pointers(&ir), "{way}");
        assert_leaves(&ir, &[Argument::zeros(16)], &to_bytes(&[7_u64, 0]));
    }
}

#[test]
fn an_exported_function_keeps_its_atomic() {
    let ir = "define void @count(ptr %counter) {\n atomicrmw add ptr %counter, i32 1 monotonic\n ret void }";
    assert!(compile(ir.as_bytes(), &Options::new()).unwrap().assembly().unwrap().contains("OpAtomicIAdd"));
}

/// Work-item n counts in private, local or global memory, as n modulo 3 says.
#[test]
fn an_atomic_may_be_in_any_memory() {
    for count in [
        "atomicrmw add ptr addrspace(4) %p, i32 1 seq_cst",
        "atomicrmw add ptr addrspace(4) %p, i8 1 monotonic",
        "call spir_func i32 @__spirv_AtomicIIncrement(ptr addrspace(4) %p, i32 4, i32 0)",
    ] {
        let ir = format!(
            "@tile = internal addrspace(3) global i32 0
            declare spir_func i64 @_Z12get_local_idj(i32)
            declare spir_func void @_Z7barrierj(i32)
            declare spir_func i32 @__spirv_AtomicIIncrement(ptr addrspace(4), i32, i32)
            define spir_kernel void @test(ptr addrspace(1) %out) {{
              %own = alloca i32
              %choices = alloca [3 x ptr addrspace(4)]
              store i32 0, ptr %own
              %private = addrspacecast ptr %own to ptr addrspace(4)
              %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
              %two = insertvalue [3 x ptr addrspace(4)] [ptr addrspace(4) null,
                     ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), ptr addrspace(4) null],
                   ptr addrspace(4) %private, 0
              %all = insertvalue [3 x ptr addrspace(4)] %two, ptr addrspace(4) %global, 2
              store [3 x ptr addrspace(4)] %all, ptr %choices
              %id = call spir_func i64 @_Z12get_local_idj(i32 0)
              %turn = urem i64 %id, 3
              %slot = getelementptr ptr addrspace(4), ptr %choices, i64 %turn
              %p = load ptr addrspace(4), ptr %slot
              {count}
              call spir_func void @_Z7barrierj(i32 3)
              %in_tile = load i32, ptr addrspace(3) @tile
              %second = getelementptr i32, ptr addrspace(1) %out, i64 1
              atomicrmw umax ptr addrspace(1) %second, i32 %in_tile monotonic
              %in_own = load i32, ptr %own
              %third = getelementptr i32, ptr addrspace(1) %out, i64 2
              atomicrmw add ptr addrspace(1) %third, i32 %in_own monotonic
              ret void
            }}"
        );
        assert_group_leaves(&ir, &[21, 21, 22]);
    }
}

#[test]
fn every_scope_and_order_is_one_that_drivers_take() {
    let ir = r#"
        declare spir_func i32 @__spirv_AtomicIAdd(ptr addrspace(1), i32, i32, i32)
        define internal void @add(ptr addrspace(1) %p, i32 %scope, i32 %order) noinline {
          call spir_func i32 @__spirv_AtomicIAdd(ptr addrspace(1) %p, i32 %scope, i32 %order, i32 1)
          ret void
        }
        define spir_kernel void @test(ptr addrspace(1) %out) {
          atomicrmw add ptr addrspace(1) %out, i32 1 seq_cst
          atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("singlethread") acquire
          atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("wavefront-one-as") release
          atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("all_svm_devices") acq_rel
          fence syncscope("singlethread") seq_cst
          call void @add(ptr addrspace(1) %out, i32 1, i32 528)
          ret void
        }"#;
    assert_group_leaves(ir, &[5 * 64]);
}

const HELPERS: &str = "
    @tile = internal addrspace(3) global [4 x i32] undef
    @table = internal addrspace(2) constant [2 x i32] [i32 30, i32 31]
    declare spir_func ptr addrspace(3) @__to_local(ptr addrspace(4))
    declare spir_func <2 x i32> @_Z6vload2mPU3AS4Ki(i64, ptr addrspace(4))
    declare spir_func float @_Z4modffPU3AS4f(float, ptr addrspace(4))
    define ptr addrspace(4) @next(ptr addrspace(4) %p) noinline {
      %slot = alloca ptr addrspace(4)
      store ptr addrspace(4) %p, ptr %slot
      %kept = load ptr addrspace(4), ptr %slot
      %next = getelementptr i32, ptr addrspace(4) %kept, i64 1
      ret ptr addrspace(4) %next
    }
    define internal i32 @swap_next(ptr addrspace(4) %p, i32 %new) noinline {
      %next = call ptr addrspace(4) @next(ptr addrspace(4) %p)
      %old = load i32, ptr addrspace(4) %next
      store i32 %new, ptr addrspace(4) %next
      ret i32 %old
    }
    define internal i32 @spoil(ptr addrspace(4) byval(i32) %copy) noinline {
      %old = load i32, ptr addrspace(4) %copy
      store i32 0, ptr addrspace(4) %copy
      ret i32 %old
    }";

#[rustfmt::skip]
#[test]
fn a_generic_pointer_reaches_each_memory() {
    const SETUP: &str = "%own = alloca [4 x i32]
        store [4 x i32] [i32 10, i32 11, i32 12, i32 13], ptr %own
        store [4 x i32] [i32 20, i32 21, i32 22, i32 23], ptr addrspace(3) @tile
        %private = addrspacecast ptr %own to ptr addrspace(4)
        %local = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
        %constant = addrspacecast ptr addrspace(2) @table to ptr addrspace(4)
        %either = select $(i1 1), ptr addrspace(4) %local, ptr addrspace(4) %private
        %other = select $(i1 0), ptr addrspace(4) %constant, ptr addrspace(4) %private\n";
    let cases = [
        ("%a = call i32 @swap_next(ptr addrspace(4) %private, i32 1)\n %b = call i32 @swap_next(ptr addrspace(4) %local, i32 %a)
          %c = call i32 @swap_next(ptr addrspace(4) %either, i32 0)\n %d = mul i32 %b, 100\n add i32 %c, %d", "i32 2111"),
        ("%p = call ptr addrspace(4) @next(ptr addrspace(4) %constant)\n load i32, ptr addrspace(4) %p", "i32 31"),
        ("call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) %other, ptr addrspace(4) %either, i64 8, i1 false)
          load <3 x i32>, ptr %own, align 4", "<3 x i32> 20 21 12"),
        ("%to = getelementptr i32, ptr addrspace(4) %either, i64 1
          call void @llvm.memmove.p4.p4.i64(ptr addrspace(4) %to, ptr addrspace(4) %either, $(i64 12), i1 false)
          load <4 x i32>, ptr addrspace(3) @tile, align 4", "<4 x i32> 20 20 21 22"),
        ("call spir_func <2 x i32> @_Z6vload2mPU3AS4Ki(i64 1, ptr addrspace(4) %either)", "<2 x i32> 22 23"),
        ("call spir_func float @_Z4modffPU3AS4f(float 2.5, ptr addrspace(4) %other)\n load float, ptr %own", "float 2"),
        ("%before = getelementptr i32, ptr addrspace(4) %other, i64 -1\n %bits = ptrtoint ptr addrspace(4) %before to i64
          %moved = add i64 %bits, #(i64 12)\n %p = inttoptr i64 %moved to ptr addrspace(4)\n load i32, ptr addrspace(4) %p", "i32 12"),
        ("%p = addrspacecast ptr addrspace(4) %either to ptr addrspace(3)\n load i32, ptr addrspace(3) %p", "i32 20"),
        ("%p = call spir_func ptr addrspace(3) @__to_local(ptr addrspace(4) %either)\n load i32, ptr addrspace(3) %p", "i32 20"),
        ("%p = call spir_func ptr addrspace(3) @__to_local(ptr addrspace(4) %private)\n icmp eq ptr addrspace(3) %p, null", "i1 1"),
        ("icmp eq ptr addrspace(4) %either, %other", "i1 0"),
        ("icmp eq ptr addrspace(4) %other, null", "i1 0"),
        ("%a = call i32 @spoil(ptr addrspace(4) byval(i32) %either)\n %b = load i32, ptr addrspace(3) @tile\n add i32 %a, %b", "i32 40"),
        ("%one = insertelement <2 x ptr addrspace(4)> poison, ptr addrspace(4) %either, i32 0
          %both = insertelement <2 x ptr addrspace(4)> %one, ptr addrspace(4) %other, i32 1
          %p = extractelement <2 x ptr addrspace(4)> %both, $(i32 1)\n load i32, ptr addrspace(4) %p", "i32 10"),
    ];
    assert_values(HELPERS, &cases.map(|(code, value)| (format!("{SETUP}{code}"), value.to_owned())));
}

#[test]
fn helpers_are_copied_where_that_names_every_address_space() {
    let ir = format!(
        "{HELPERS}
        define spir_kernel void @test(ptr addrspace(1) %out) {{
          %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
          %old = call i32 @swap_next(ptr addrspace(4) %global, i32 1)
          call i32 @swap_next(ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), i32 %old)
          ret void
        }}"
    );
    let options = Options::new().avoid_capabilities("GenericPointer").unwrap();
    let text = compile(ir.replace("define internal i32 @spoil", "define i32 @spoil").as_bytes(), &options);
    let text = text.unwrap().assembly().unwrap();
    let copies = text.split("OpFunctionEnd").filter(|function| function.contains("Begin function swap_next"));
    assert_eq!(copies.map(|copy| copy.contains("OpBranchConditional")).collect::<Vec<_>>(), [false, false]);
}

#[rustfmt::skip]
#[test]
fn constant_tables_may_hold_addresses() {
    let tables = r#"
        @one = private addrspace(1) constant [4 x i8] c"one\00"
        @two = private addrspace(2) constant [4 x i8] c"two\00"
        @first = internal addrspace(1) constant { i8, ptr addrspace(4), ptr addrspace(1) } { i8 1,
          ptr addrspace(4) addrspacecast (ptr addrspace(1) @one to ptr addrspace(4)), ptr addrspace(1) @second }
        @second = internal addrspace(1) constant { i8, ptr addrspace(4), ptr addrspace(1) } { i8 2,
          ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @one, i64 1) to ptr addrspace(4)),
          ptr addrspace(1) null }
        @names = internal addrspace(2) constant [3 x i64] [i64 ptrtoint (ptr addrspace(2) @two to i64), i64 5,
          i64 ptrtoint (ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @two, i64 2) to i64)]
        @never_written = internal addrspace(1) global [2 x i16] [i16 7, i16 9]"#;
    assert_values(tables, &[
        ("%link = getelementptr i64, ptr addrspace(1) @first, $(i64 2)\n %node = load ptr addrspace(1), ptr addrspace(1) %link
          %whole = load { i8, ptr addrspace(4), ptr addrspace(1) }, ptr addrspace(1) %node
          %name = extractvalue { i8, ptr addrspace(4), ptr addrspace(1) } %whole, 1\n load i8, ptr addrspace(4) %name", "i8 110"),
        ("%at = getelementptr i64, ptr addrspace(2) @names, $(i64 1)\n load i64, ptr addrspace(2) %at", "i64 5"),
        ("%copy = alloca [3 x i64]\n call void @llvm.memcpy.p0.p2.i64(ptr %copy, ptr addrspace(2) @names, i64 24, i1 false)
          %at = getelementptr i64, ptr %copy, $(i64 2)\n %p = load ptr addrspace(2), ptr %at\n load i8, ptr addrspace(2) %p", "i8 111"),
        ("%at = getelementptr i32, ptr addrspace(2) @names, $(i64 1)\n %high = load i32, ptr addrspace(2) %at
          %low = load i32, ptr addrspace(2) @names\n %0 = insertelement <2 x i32> poison, i32 %low, i32 0
          %1 = insertelement <2 x i32> %0, i32 %high, i32 1\n %bits = bitcast <2 x i32> %1 to i64
          %p = inttoptr i64 %bits to ptr addrspace(2)\n load i8, ptr addrspace(2) %p", "i8 116"),
        ("%at = getelementptr i16, ptr addrspace(1) @never_written, $(i64 1)\n load i16, ptr addrspace(1) %at", "i16 9"),
    ]);
}

#[test]
fn a_device_without_global_variables_refuses_one_that_is_written() {
    let ir = "@count = internal addrspace(1) global i32 0
        define spir_kernel void @test() {\n store i32 1, ptr addrspace(1) @count\n ret void }";
    let message =
        compile(ir.as_bytes(), &Options::new().device(spirvpasses::Device::named("rusticl").unwrap()))
            .unwrap_err()
            .to_string();
    assert!(message.contains("count") && message.contains("no variables in global memory"), "{message}");
}
