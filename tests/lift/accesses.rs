//! Sizes, and what each access knows of its pointer.

use crate::support::*;

/// The ways in which `%p`, a `%global_int`, can become `%q`.
const ROUTES: [&str; 12] = [
    "%q = OpSelect %global_int %a_bool %other %p",
    "OpBranch %before; %before = OpLabel; OpBranch %loop; %loop = OpLabel
     %q = OpPhi %global_int %other %before %later %loop; %later = OpCopyObject %global_int %p
     OpBranchConditional %a_bool %loop %after; %after = OpLabel",
    "%slot = OpVariable %private_global_int Function; OpStore %slot %p; %q = OpLoad %global_int %slot",
    "%slot = OpVariable %private_global_int Function; %alias = OpCopyObject %private_global_int %slot
     OpStore %alias %p; %q = OpLoad %global_int %slot",
    "%slot = OpVariable %private_global_int Function; %twin = OpVariable %private_global_int Function
     OpStore %slot %p; OpCopyMemory %twin %slot; %q = OpLoad %global_int %twin",
    "OpStore %a_local_global_int %p; %bits = OpLoad %long %a_local_long; %q = OpConvertUToPtr %global_int %bits",
    "%bits = OpConvertPtrToU %long %p; %sum = OpIAdd %long %long_4 %bits; %q = OpConvertUToPtr %global_int %sum",
    "%bits = OpConvertPtrToU %long %p; OpAtomicStore %a_local_long %int_2 %int_0 %bits
     %back = OpAtomicLoad %long %a_local_long %int_2 %int_0; %q = OpConvertUToPtr %global_int %back",
    "%box = OpTypeStruct %int %global_int; %both = OpCompositeConstruct %box %int_1 %p
     %q = OpCompositeExtract %global_int %both 1",
    "%t = OpTypeFunction %global_int %global_int; %f = OpFunction %global_int None %t
     %given = OpFunctionParameter %global_int; %start = OpLabel; OpReturnValue %given; OpFunctionEnd
     %q = OpFunctionCall %global_int %f %p",
    "%t = OpTypeFunction %global_int %global_int; %f = OpFunction %global_int None %t
     %given = OpFunctionParameter %global_int; OpFunctionEnd; OpDecorate %f LinkageAttributes \"f\" Import
     %q = OpFunctionCall %global_int %f %p",
    "%t = OpTypeFunction %global_int %global_int; %code = OpTypePointer CodeSectionINTEL %t
     %f = OpFunction %global_int None %t; %given = OpFunctionParameter %global_int; %start = OpLabel
     OpReturnValue %given; OpFunctionEnd; %address = OpConstantFunctionPointerINTEL %code %f
     %q = OpFunctionPointerCallINTEL %global_int %address %p",
];

/// Stores 1 through what comes from `%p`, and 2 through another pointer, which waits in a variable of its own.
fn along(start: &str, route: &str) -> testkit::Listing {
    lifted(&format!(
        "%other = OpFunctionParameter %global_int; %own = OpVariable %private_global_int Function; OpStore %own %other
         {start}; {route}; OpStore %q %int_1; %kept = OpLoad %global_int %own; OpStore %kept %int_2"
    ))
}

#[test]
fn volatile_follows_an_address_wherever_it_goes() {
    for route in ROUTES {
        along("%p = OpFunctionParameter %global_int; OpDecorate %p Volatile", route)
            .has(&["store volatile i32 1", "store i32 2"]);
    }
    lifted(
        "%v = OpVariable %global_int CrossWorkgroup; OpDecorate %v Volatile
         %holder = OpVariable %global_global_int CrossWorkgroup %v; %q = OpLoad %global_int %holder; OpStore %q %int_1",
    )
    .has(&["store volatile i32 1"]);
}

#[test]
fn so_does_the_alignment_of_a_packed_member() {
    let member = "%tight = OpTypeStruct %char %int; OpDecorate %tight CPacked
        %p = OpInBoundsAccessChain %global_int %a_global_tight %int_1";
    for route in ROUTES {
        along(member, route).has(&["store i32 1…align 1", "store i32 2…align 4"]);
    }
}

#[test]
fn a_packed_member_is_copied_before_it_is_passed_by_value() {
    lifted(
        "%tight = OpTypeStruct %char %int4; OpDecorate %tight CPacked; %v = OpVariable %private_tight Function
         %t = OpTypeFunction %void %private_int4; %f = OpFunction %void None %t; %p = OpFunctionParameter %private_int4
         OpFunctionEnd; OpDecorate %f LinkageAttributes \"f\" Import; OpDecorate %p FuncParamAttr ByVal
         %member = OpInBoundsAccessChain %private_int4 %v %int_1; %r = OpFunctionCall %void %f %member",
    )
    .has(&["@llvm.memcpy…(ptr align 16 …, ptr align 1 …, i64 16"]);
}

#[test]
fn three_lanes_have_the_size_of_four() {
    let types = "%row = OpTypeArray %short3 %int_3; %record = OpTypeStruct %char3 %char
        %tight = OpTypeStruct %char %float3; OpDecorate %tight CPacked";
    for (ty, size) in [("char3", 4), ("int3", 16), ("double3", 32), ("row", 24), ("record", 8), ("tight", 17)]
    {
        expect_optimized("int", &format!("{types}; %z = OpSizeOf %int %a_global_{ty}"), &[size]);
    }
}

#[test]
fn an_atomic_load_does_not_write() {
    for class in ["global CrossWorkgroup", "constant UniformConstant"] {
        let (pointer, class) = class.split_once(' ').unwrap();
        let code = format!(
            "%v = OpVariable %{pointer}_int {class} %int_5; OpDecorate %v Constant; %z = OpAtomicLoad %int %v %int_1 %int_2"
        );
        lifted(&code).lacks(&["call"]);
        expect_optimized("int", &code, &[5]);
    }
    lifted("%x = OpAtomicLoad %double %a_local_double %int_2 %int_0")
        .has(&["load atomic double…monotonic, align 8"]);
}
