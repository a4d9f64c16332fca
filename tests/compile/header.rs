//! Calls every overload of every built-in that clang's OpenCL header declares, and lifts the module again.

use std::collections::{BTreeMap, BTreeSet};

use spirvpasses::Options;
use spirvpasses::lift::{self, Environment, Format};
use testkit::{Assembly, succeed};

use crate::valid;

/// SPIR-V has no instructions for these vendors' functions.
const OUT_OF_SCOPE: [&str; 2] = ["amd_", "arm_"];
const EXTENSIONS: &str = "+SPV_KHR_bit_instructions,+SPV_KHR_shader_clock,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions,\
+SPV_KHR_integer_dot_product,+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,+SPV_EXT_shader_atomic_float_min_max,\
+SPV_INTEL_subgroups,+SPV_INTEL_subgroup_buffer_prefetch,+SPV_INTEL_bfloat16_conversion,+SPV_INTEL_device_side_avc_motion_estimation";
const PRAGMAS: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable\n";

/// The result, name and parameters of a line such as `float __attribute__((…)) fma(float, float, float);`.
fn declaration(line: &str) -> Option<(String, String, Vec<String>)> {
    let plain = line
        .split("__attribute__((")
        .map(|part| part.split_once("))").map_or(part, |parts| parts.1))
        .collect::<String>();
    let (head, parameters) =
        plain.trim().strip_suffix(");").filter(|_| line.contains("overloadable"))?.split_once('(')?;
    let (result, name) = head.trim().rsplit_once([' ', '*'])?;
    let parameters =
        parameters.split(',').map(str::trim).filter(|parameter| !["", "void"].contains(parameter));
    Some((
        result.trim_start_matches(')').into(),
        name.into(),
        parameters
            .map(|parameter| parameter.replace("[2]", " private *").replace("[3]", " private *"))
            .collect(),
    ))
}

/// A parameter's type, without the name that some have in the header.
fn parameter_type(parameter: &str) -> &str {
    const ONLY_QUALIFY: [&str; 6] =
        ["read_only", "write_only", "read_write", "const", "unsigned", "__read_only"];
    match parameter.rfind('*') {
        Some(star) => &parameter[..=star],
        None => parameter
            .rsplit_once(' ')
            .map(|parts| parts.0)
            .filter(|ty| !ONLY_QUALIFY.contains(&ty.trim()))
            .unwrap_or(parameter),
    }
}

/// IR with a function for each overload that `is_wanted` accepts by name and number of parameters, and those names.
fn calls(target: &str, standard: &str, is_wanted: impl Fn(&str, usize) -> bool) -> (Vec<u8>, Vec<String>) {
    let flags = [target, "-xcl", standard, "-cl-no-stdinc", "-include", "opencl-c.h", "-E", "-P", "-"];
    let header = String::from_utf8(succeed("clang", &flags, b"")).unwrap();
    let without_pragmas = header.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join(" ");
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (result, name, parameters) in without_pragmas
        .split_inclusive(';')
        .filter_map(|text| declaration(&text.split_whitespace().collect::<Vec<_>>().join(" ")))
    {
        if is_wanted(&name, parameters.len()) && !OUT_OF_SCOPE.iter().any(|vendor| name.starts_with(vendor)) {
            families.entry(name).or_default().push((result, parameters));
        }
    }
    let mut source = String::from(PRAGMAS);
    for (name, overloads) in &families {
        for (number, (result, parameters)) in overloads.iter().enumerate() {
            let mut names: Vec<_> = (0..parameters.len()).map(|position| format!("a{position}")).collect();
            let list: Vec<_> = parameters
                .iter()
                .zip(&names)
                .map(|(parameter, name)| format!("{} {name}", parameter_type(parameter)))
                .collect();
            // A cluster's size must be a constant.
            if let Some(last) = names.last_mut().filter(|_| name.contains("clustered")) {
                *last = "4".into();
            }
            source += &format!(
                "{result} call_{name}_{number}({}) {{ return {name}({}); }}\n",
                list.join(", "),
                names.join(", ")
            );
        }
    }
    let ir =
        testkit::clang(&source, &[target, standard, "-cl-no-stdinc", "-include", "opencl-c.h", "-O0", "-w"]);
    (ir, families.into_keys().collect())
}

/// spirv-val rejects the Lod operand on OpImageWrite, by which OpenCL writes to a mipmap level, and the types of motion
/// estimation.
fn validates(name: &str, parameters: usize) -> bool {
    !(name.starts_with("write_image") && parameters == 4 || name.contains("_avc_") || name.contains("_ime_"))
}

fn options() -> Options {
    Options::new().extensions(EXTENSIONS).unwrap()
}

/// The names of the functions that the lifted module imports, in either version of OpenCL C.
fn lifted_names(spirv: &[u8]) -> BTreeSet<String> {
    let lifted = [Environment::OpenCl12, Environment::OpenCl20].map(|environment| {
        let options = lift::Options::default().environment(environment).format(Format::Text);
        String::from_utf8(lift::lift(spirv, &options).unwrap().bytes).unwrap()
    });
    let declarations = lifted.iter().flat_map(|text| text.lines()).filter(|line| line.starts_with("declare"));
    let symbols = declarations.filter_map(|line| line.split(['@', '(']).find(|word| word.starts_with("_Z")));
    symbols.filter_map(|symbol| Some(builtins::demangle(symbol)?.name)).collect()
}

fn check(target: &str, standard: &str, at_least: usize) {
    let (ir, names) = calls(target, standard, validates);
    assert!(names.len() >= at_least, "only {} names were read from the header", names.len());
    let spirv = valid(ir, &options());
    let assembly = Assembly::of(&spirv);
    let left: Vec<_> =
        assembly.imports().into_iter().filter(|name| !name.starts_with("__spirv_BuiltIn")).collect();
    assert_eq!(left, [""; 0], "these are left as imports");
    let lifted = lifted_names(&spirv);
    let lost: Vec<_> = names.iter().filter(|name| !comes_back(name, &lifted)).collect();
    assert!(lost.is_empty(), "these do not come back: {lost:?}");
    let nameless: Vec<_> = lifted.iter().filter(|name| name.starts_with("__spirv_")).collect();
    assert!(nameless.is_empty(), "these get no name of OpenCL C: {nameless:?}");
}

/// Functions that are LLVM instructions once they are lifted.
const INSTRUCTIONS: &str = "atomic_init bit_reverse isequal isgreater isgreaterequal isless islessequal islessgreater \
                            isnotequal isordered isunordered";

/// Where one instruction has two names, the part of a name that comes back as another.
const SAME_INSTRUCTION: [(&str, &str); 11] = [
    ("async_work_group_copy", "async_work_group_strided_copy"),
    ("compare_exchange_weak", "compare_exchange_strong"),
    ("get_image_dim", "get_image_height"),
    ("read_mem_fence", "mem_fence"),
    ("write_mem_fence", "mem_fence"),
    ("packed_us", "packed_su"),
    ("block_read_ui", "block_read"),
    ("block_write_ui", "block_write"),
    ("intel_sub_group_broadcast", "sub_group_broadcast"),
    ("intel_sub_group_reduce", "sub_group_reduce"),
    ("intel_sub_group_scan", "sub_group_scan"),
];

fn comes_back(name: &str, lifted: &BTreeSet<String>) -> bool {
    let name = SAME_INSTRUCTION.iter().fold(name.to_owned(), |name, row| name.replace(row.0, row.1));
    if let Some(conversion) = name.strip_prefix("convert_") {
        // The default rounding mode is not written, and a conversion without any mode is a cast.
        let is_to_float = ["half", "float", "double"].iter().any(|float| conversion.starts_with(float));
        let plain = conversion.trim_end_matches(if is_to_float { "_rte" } else { "_rtz" });
        return !plain.contains('_') || lifted.contains(&format!("convert_{plain}"));
    }
    // A prefetch knows only its bytes. Before SPIR-V 1.5 a broadcast from a variable place is a shuffle.
    let name =
        if name.contains("block_prefetch") { "intel_sub_group_block_prefetch_uc16".into() } else { name };
    let name = name.replace("non_uniform_broadcast", "shuffle");
    INSTRUCTIONS.split_whitespace().any(|own| own == name)
        || lifted.contains(&name)
        || lifted.contains(&format!("{name}_explicit"))
}

#[test]
fn of_opencl_c_1_2_on_32_bits() {
    check("--target=spirv32", "-cl-std=CL1.2", 800);
}

#[test]
fn of_opencl_c_3_0() {
    check("--target=spirv64", "-cl-std=CL3.0", 900);
}

#[test]
fn that_the_validator_rejects() {
    let (ir, names) =
        calls("--target=spirv64", "-cl-std=CL3.0", |name, parameters| !validates(name, parameters));
    assert!(names.len() >= 140, "only {} names were read from the header", names.len());
    let lifted = lifted_names(&spirvpasses::compile(&ir, &options()).unwrap().binary());
    let is_right = |name: &String| {
        name.starts_with("write_image")
            || name.starts_with("__spirv_SubgroupAvc")
            || name == "__spirv_VmeImageINTEL"
    };
    assert_eq!(lifted.iter().filter(|name| !is_right(name)).collect::<Vec<_>>(), [""; 0]);
    // SPV_INTEL_device_side_avc_motion_estimation has 104 instructions besides OpVmeImageINTEL and its types.
    assert_eq!(lifted.iter().filter(|name| name.starts_with("__spirv_SubgroupAvc")).count(), 104);
}
