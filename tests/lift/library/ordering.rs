//! Scopes and memory semantics, as OpenCL C's arguments and fences.

use crate::support::*;

#[test]
fn scopes_orders_and_fence_flags_are_translated() {
    let text = "OpControlBarrier %int_2 %int_1 %int_2320; OpMemoryBarrier %int_3 %int_516; %x = OpAtomicLoad %int %a_global_int %int_0 %int_2";
    lifted_with(text, for_opencl_2()).has(&[
        "work_group_barrierj12memory_scope(i32 5, i32 2)",
        "atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 3, i32 4)",
        "atomic_load_explicit…, i32 2, i32 3)",
    ]);
    lifted_with("%s = OpFunctionParameter %int; OpMemoryBarrier %s %s", for_opencl_2())
        .has(&["atomic_work_item_fence…(i32 %…, i32 %…, i32 %"]);
}

#[test]
fn opencl_c_1_2_gets_its_order_from_fences() {
    let calls = |text: &str| -> Vec<&str> {
        let names = [
            "fence seq_cst",
            "mem_fence",
            "barrier",
            "load atomic",
            "atomic_add",
            "atomic_xchg",
            "atomic_fetch_add_explicit",
        ];
        let ir = lifted(text);
        let code = ir.0.lines().filter(|line| line.starts_with("  "));
        code.filter_map(|line| names.iter().copied().find(|name| line.contains(name))).collect()
    };
    assert_eq!(calls("%x = OpAtomicIAdd %int %a_global_int %int_1 %int_512 %int_1"), ["atomic_add"]);
    assert_eq!(
        calls("%x = OpAtomicIAdd %int %a_local_int %int_2 %int_16 %int_1"),
        ["mem_fence", "atomic_add", "mem_fence"]
    );
    assert_eq!(calls("%x = OpAtomicLoad %int %a_global_int %int_1 %int_2"), ["load atomic", "fence seq_cst"]);
    assert_eq!(calls("OpAtomicStore %a_global_int %int_1 %int_4 %int_1"), ["fence seq_cst", "atomic_xchg"]);
    assert_eq!(
        calls("OpControlBarrier %int_2 %int_1 %int_528"),
        ["fence seq_cst", "barrier", "fence seq_cst"]
    );
    lifted("OpControlBarrier %int_3 %int_3 %int_272; OpControlBarrier %int_3 %int_2 %int_272")
        .has(&["sub_group_barrierj(i32 1)", "sub_group_barrierj12memory_scope(i32 1, i32 1)"]);
    assert_eq!(
        calls("%x = OpAtomicIAdd %int %a_generic_int %int_1 %int_16 %int_1"),
        ["atomic_fetch_add_explicit"]
    );
}
