//! Each type, as the type of a kernel's parameter.

use testkit::Listing;

use crate::support::*;

#[track_caller]
fn expect(declarations: &str, llvm: &str) -> Listing {
    let ir = lifted(&format!("{declarations}; %p = OpFunctionParameter %t"));
    ir.has(&[&format!("@k({llvm} %0)")]);
    ir
}

#[test]
fn numbers() {
    for (declaration, llvm) in [
        ("OpTypeBool", "i1"),
        ("OpTypeInt 24 0", "i24"),
        ("OpTypeInt 256 1", "i256"),
        ("OpTypeFloat 16", "half"),
        ("OpTypeFloat 16 BFloat16KHR", "bfloat"),
        ("OpTypeFloat 32", "float"),
        ("OpTypeFloat 64", "double"),
        ("OpTypeFloat 8 Float8E4M3EXT", "i8"),
        ("OpTypeFloat 4", "i4"),
    ] {
        expect(&format!("%t = {declaration}"), llvm);
    }
}

#[test]
fn sequences() {
    expect("%t = OpTypeVector %float 3", "<3 x float>");
    expect("%t = OpTypeVectorIdEXT %char %int_5", "<5 x i8>");
    expect("%t = OpTypeArray %short %long_5000000000", "[5000000000 x i16]");
    expect("%t = OpTypeMatrix %float4 2", "[2 x <4 x float>]");
}

#[test]
fn structs() {
    expect("%t = OpTypeStruct %char %int", "%structtype").has(&["%structtype = type { i8, i32 }"]);
    expect("%t = OpTypeStruct %char %int; OpName %t \"struct.S\"; OpDecorate %t CPacked", "%struct.S")
        .has(&["type <{ i8, i32 }>"]);
    expect("%n = OpTypeInt 32 0; %t = OpTypeStruct %char; OpTypeStructContinuedINTEL %n %n", "%structtype")
        .has(&["type { i8, i32, i32 }"]);
    lifted("%t = OpTypeOpaque \"hidden\"; %v = OpVariable %global_t CrossWorkgroup; OpDecorate %v LinkageAttributes \"v\" Import")
        .has(&["%hidden = type opaque", "@v = external addrspace(1) global %hidden"]);
}

#[test]
fn pointers() {
    for (class, space) in [
        ("CrossWorkgroup", 1),
        ("UniformConstant", 2),
        ("Workgroup", 3),
        ("Generic", 4),
        ("HostOnlyINTEL", 6),
    ] {
        expect(&format!("%t = OpTypePointer {class} %int"), &format!("ptr addrspace({space})"));
    }
    expect("%t = OpTypePointer Function %int", "ptr");
    expect("%t = OpTypeUntypedPointerKHR Workgroup", "ptr addrspace(3)");
    expect("%t = OpTypePipeStorage", "ptr addrspace(1)");
    expect(
        "OpTypeForwardPointer %next Generic; %t = OpTypeStruct %next; %next = OpTypePointer Generic %t",
        "%structtype",
    )
    .has(&["type { ptr addrspace(4) }"]);
}

#[test]
fn handles() {
    const IMAGE: &str = "OpTypeImage %void 2D 0 1 0 0 Unknown WriteOnly";
    expect(&format!("%t = {IMAGE}"), "target(\"spirv.Image\", void, 1, 0, 1, 0, 0, 0, 1)");
    expect(
        &format!("%i = {IMAGE}; %t = OpTypeSampledImage %i"),
        "target(\"spirv.SampledImage\", void, 1, 0, 1, 0, 0, 0, 1)",
    );
    expect("%t = OpTypePipe WriteOnly", "target(\"spirv.Pipe\", 1)");
    for name in ["Sampler", "Event", "DeviceEvent", "Queue", "ReserveId"] {
        expect(&format!("%t = OpType{name}"), &format!("target(\"spirv.{name}\")"));
    }
    expect(
        "%t = OpTypeCooperativeMatrixKHR %half %int_3 %int_8 %int_16 %int_2",
        "target(\"spirv.CooperativeMatrixKHR\", half, 3, 8, 16, 2)",
    );
}

#[test]
fn a_stated_layout_must_be_the_natural_one() {
    let record = |offset| format!("%t = OpTypeStruct %char %int; OpMemberDecorate %t 1 Offset {offset}");
    let row = |stride| format!("%t = OpTypeArray %int3 %int_2; OpDecorate %t ArrayStride {stride}");
    lifted(&record(4));
    lifted(&row(16));
    refused(&record(8), spirvpasses::ErrorKind::Unsupported, "layout", "OpTypeStruct");
    refused(&row(12), spirvpasses::ErrorKind::Unsupported, "layout", "OpTypeArray");
}
