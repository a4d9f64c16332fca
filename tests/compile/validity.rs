//! Input for which there is no valid module is refused, with the call or the kernel at fault.

use spirvpasses::{ErrorKind, Options};
use testkit::Assembly;

use crate::valid;

const IMAGE: &str = r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)"#;
const SAMPLED: &str = r#"target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)"#;

/// A function that passes its parameters, or the constants among `arguments`, to an import.
pub(crate) fn calling(result: &str, name: &str, arguments: &[&str]) -> String {
    let constant =
        |argument: &str| argument.rsplit_once(" = ").map(|(ty, value)| (ty.to_owned(), value.to_owned()));
    let parts = arguments
        .iter()
        .enumerate()
        .map(|(at, ty)| constant(ty).unwrap_or((ty.to_string(), format!("%a{at}"))));
    let (types, given): (Vec<_>, Vec<_>) =
        parts.map(|(ty, value)| (ty.clone(), format!("{ty} {value}"))).unzip();
    let parameters: Vec<_> = given.iter().filter(|argument| argument.contains("%a")).cloned().collect();
    let (call, returned) = if result == "void" { ("call", "") } else { ("%r = call", "%r") };
    format!(
        "declare {result} @{name}({})\ndefine {result} @caller({}) {{\n{call} {result} @{name}({})\nret {result} {returned}\n}}",
        types.join(", "),
        parameters.join(", "),
        given.join(", "),
    )
}

#[test]
fn a_call_that_breaks_a_rule_is_named() {
    let (global, constant) = ("ptr addrspace(1)", "ptr addrspace(2)");
    let pipe = r#"target("spirv.Pipe", 0)"#;
    let calls: [(&str, &str, &[&str], &str); 13] = [
        ("i64", "ocl_s_mul24", &["i64", "i64"], "the result must be an integer of 32 bits"),
        ("float", "ocl_pown", &["float", "i64"], "operand 2 must be an integer of 32 bits"),
        ("<2 x float>", "ocl_cross", &["<2 x float>"; 2], "3 or 4 lanes"),
        ("<4 x i32>", "ocl_vloadn", &["i64", global, "i32 = 2"], "the number of the result's lanes"),
        ("void", "ocl_prefetch", &[constant, "i64"], "in the storage class CrossWorkgroup"),
        ("i32", "GroupNonUniformBallot", &["i32 = 3", "i1"], "in each of 4 lanes"),
        (
            "float",
            "GroupNonUniformShuffle",
            &["i32 = 3", "i32", "i32"],
            "operand 2 must be of the type of the result",
        ),
        ("i32", "GroupNonUniformIAdd", &["i32 = 3", "i32 = 3", "i32", "i32 = 3"], "a constant power of two"),
        ("void", "MemoryBarrier", &["i32 = 2", "i32 = 6"], "several orders"),
        ("i32", "ImageQuerySize", &[IMAGE], "a lane for each dimension"),
        ("i32", "WritePipe", &[pipe, "ptr addrspace(4)", "i32", "i32"], "the pipe goes the other way"),
        ("<2 x i32>", "Bitcast", &[global], "from SPIR-V 1.5 on"),
        ("i64", "Bitcast", &["i32"], "as many bits"),
    ];
    for (result, name, arguments, cause) in calls {
        let name = format!("__spirv_{name}");
        let error = spirvpasses::compile(calling(result, &name, arguments).as_bytes(), &Options::default())
            .unwrap_err();
        let fault = &error.diagnostics()[0];
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
        assert!(fault.message.starts_with(&name) && fault.message.contains(cause), "{error}");
        assert_eq!(fault.place.function.as_deref(), Some("caller"), "{error}");
        assert!(fault.place.instruction.as_ref().is_some_and(|text| text.contains(&name)), "{error}");
    }
}

#[test]
fn what_no_kernel_can_have_is_unsupported() {
    let kernel = |ty: &str| format!("define spir_kernel void @k(i32 %first, {ty} %second) {{\nret void\n}}");
    let sampler = r#"target("spirv.Sampler")"#;
    let returned_pair = calling(SAMPLED, "__spirv_SampledImage", &[IMAGE, sampler]);
    for (ir, cause) in [
        (kernel(r#"target("spirv.Event")"#), "parameter 2 of the kernel is an event"),
        (kernel(r#"target("spirv.ReserveId")"#), "parameter 2 of the kernel is a reservation"),
        (kernel(r#"target("spirv.Image", void, 1, 0, 5, 0, 0, 0, 0)"#), "out of range"),
        (calling("float", "__spirv_DPdx", &["float"]), "OpDPdx is no instruction of kernels"),
        (returned_pair, "can only be read from"),
    ] {
        let error = spirvpasses::compile(ir.as_bytes(), &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
        assert!(error.diagnostics()[0].place.function.is_some(), "{error}");
    }
}

#[test]
fn a_name_or_an_overload_that_opencl_lacks_is_the_users_own() {
    let calls: [(&str, &str, &[&str]); 7] = [
        ("i32", "_Z18work_group_shuffleij", &["i32", "i32"]),
        ("i32", "_Z33work_group_non_uniform_reduce_addi", &["i32"]),
        ("i32", "_Z20sub_group_reduce_muli", &["i32"]),
        ("i32", "_Z21intel_sub_group_electv", &[]),
        ("float", "_Z21work_group_reduce_andf", &["float"]),
        ("i32", "_Z20sub_group_reduce_addii", &["i32", "i32"]),
        ("i64", "_Z5mul24ll", &["i64", "i64"]),
    ];
    for (result, name, arguments) in calls {
        let assembly = Assembly::of(&valid(calling(result, name, arguments), &Options::default()));
        assert!(assembly.imports().contains(name), "{name}");
    }
}

#[test]
fn the_largest_alignment_is_lowered() {
    let ir = "@g = addrspace(1) global i32 0, align 4294967296
        define void @by_value(ptr byval(i32) align 4294967296 %copy) { ret void }
        define spir_kernel void @k(ptr addrspace(1) align 4294967296 %p) {
          %own = alloca i32, align 4294967296
          %odd = load i24, ptr addrspace(1) @g, align 4294967296
          store volatile i24 %odd, ptr %own, align 4294967296
          %old = atomicrmw nand ptr addrspace(1) %p, i8 1 monotonic, align 4294967296
          call void @llvm.memcpy(ptr addrspace(1) align 4294967296 %p, ptr align 4294967296 %own, i64 4, i1 false)
          store i8 %old, ptr addrspace(1) %p, align 4294967296
          ret void
        }";
    valid(ir, &Options::default());
}

#[test]
fn untyped_pointers_index_any_table_of_pointers() {
    let ir = "@table = addrspace(1) global [2 x ptr addrspace(1)] zeroinitializer
        @second = addrspace(1) global ptr addrspace(1) getelementptr (ptr addrspace(1), ptr addrspace(1) @table, i64 1)
        define spir_kernel void @k(ptr addrspace(1) %p, i64 %i, <2 x i64> %both) {
          %own = alloca ptr addrspace(1), i32 3
          %a = getelementptr inbounds ptr addrspace(1), ptr %own, i64 %i
          %b = getelementptr [2 x ptr addrspace(1)], ptr addrspace(1) @table, i64 0, i64 %i
          %c = getelementptr { i32, ptr addrspace(1) }, ptr addrspace(1) %p, i64 %i, i32 1
          %all = getelementptr ptr addrspace(1), ptr addrspace(1) %p, <2 x i64> %both
          %d = extractelement <2 x ptr addrspace(1)> %all, i64 %i
          store volatile ptr addrspace(1) %b, ptr %a
          store ptr addrspace(1) %c, ptr addrspace(1) %d
          ret void
        }";
    valid(ir, &Options::default().extensions("+SPV_KHR_untyped_pointers").unwrap());
}

#[test]
fn the_address_of_a_dead_block_is_a_number() {
    let ir = "@kept = addrspace(1) global ptr blockaddress(@k, %orphan)
        define spir_kernel void @k(ptr addrspace(1) %out) {
          store ptr blockaddress(@k, %orphan), ptr addrspace(1) %out
          ret void
        orphan:
          ret void
        }";
    valid(ir, &Options::default());
}
