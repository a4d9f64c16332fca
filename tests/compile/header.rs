//! Calls every overload of every built-in that clang's OpenCL header declares.

use std::collections::BTreeMap;

use spirvpasses::Options;
use testkit::{Assembly, succeed};

use crate::valid;

/// Functions of vendors' extensions.
const OUT_OF_SCOPE: [&str; 3] = ["intel_", "amd_", "arm_"];
const EXTENSIONS: &str = "+SPV_KHR_bit_instructions,+SPV_KHR_shader_clock,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions";
const PRAGMAS: &str = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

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
        result.into(),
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

fn check(standard: &str, at_least: usize) {
    let flags =
        ["--target=spirv64", "-xcl", standard, "-cl-no-stdinc", "-include", "opencl-c.h", "-E", "-P", "-"];
    let header = String::from_utf8(succeed("clang", &flags, b"")).unwrap();
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (result, name, parameters) in header.lines().filter_map(declaration) {
        // spirv-val rejects the Lod operand on OpImageWrite, which is how OpenCL writes to a mipmap level.
        let writes_a_level = name.starts_with("write_image") && parameters.len() == 4;
        if !writes_a_level && !OUT_OF_SCOPE.iter().any(|vendor| name.starts_with(vendor)) {
            families.entry(name).or_default().push((result, parameters));
        }
    }
    assert!(families.len() >= at_least, "only {} names were read from the header", families.len());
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
    let ir = testkit::clang(&source, &[standard, "-cl-no-stdinc", "-include", "opencl-c.h", "-O0", "-w"]);
    let assembly = Assembly::of(&valid(ir, &Options::new().extensions(EXTENSIONS).unwrap()));
    let left: Vec<_> =
        assembly.imports().into_iter().filter(|name| !name.starts_with("__spirv_BuiltIn")).collect();
    assert_eq!(left, [""; 0], "these are left as imports");
}

#[test]
fn of_opencl_c_1_2() {
    check("-cl-std=CL1.2", 800);
}

#[test]
fn of_opencl_c_3_0() {
    check("-cl-std=CL3.0", 900);
}
