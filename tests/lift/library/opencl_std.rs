//! Every instruction of OpenCL.std.

use std::collections::BTreeSet;

use spirvpasses::lift::Options;

use super::clang::{agrees_with_clang, owned};
use crate::support::*;

/// For each name and each type `T`: the result and the operands, as OpenCL C types. An instruction's name is its
/// function's unless a colon and the function follow it. `S` is the scalar of `T` and `N` its lane count, and `=`
/// starts a literal operand.
fn extended(names: &str, types: &[&str], signature: &str) -> Vec<(String, String)> {
    let spirv = |ty: &str| {
        ty.trim_start_matches('u')
            .replace("size_t", "long")
            .replace(" u", " ")
            .replace(' ', "_")
            .replace('*', "")
    };
    let row = |name: &str, ty: &str| {
        let (instruction, function) = name.split_once(':').unwrap_or((name, name));
        let (scalar, lanes) = ty.split_at(ty.find(char::is_numeric).unwrap_or(ty.len()));
        let signature = signature.replace('T', ty).replace('S', scalar).replace('N', lanes);
        let types: Vec<&str> = signature.split(", ").collect();
        let (literals, operands): (Vec<&str>, Vec<&str>) =
            types[1..].iter().partition(|ty| ty.starts_with('='));
        let ids: Vec<_> = operands
            .iter()
            .map(|ty| format!("%a_{}", spirv(ty)))
            .chain(literals.iter().map(|word| word[1..].to_uppercase()))
            .collect();
        let values: Vec<_> = operands.iter().map(|ty| format!("${ty}")).collect();
        (
            format!("ExtInst %{} %std {instruction} {}", spirv(types[0]), ids.join(" ")),
            format!("{}({})", function.replace('N', lanes), values.join(", ")),
        )
    };
    names.split_whitespace().flat_map(|name| types.iter().map(move |ty| row(name, ty))).collect()
}

#[test]
fn all_of_opencl_std() {
    const FLOATS: &[&str] = &["float", "double3", "half16"];
    const SINGLES: &[&str] = &["float", "float4"];
    const SIGNED: &[&str] = &["char", "short2", "int", "long8"];
    const UNSIGNED: &[&str] = &["uchar", "ushort2", "uint", "ulong8"];
    let prefixed = |prefix: &str, names: &str| {
        names.split(' ').map(|name| format!("{prefix}{name}:{name} ")).collect::<String>()
    };
    let fast =
        |names: &str| names.split(' ').map(|name| format!("half_{name} native_{name} ")).collect::<String>();
    let mut rows = [
        extended(
            "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10 expm1 fabs floor \
             lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign",
            FLOATS,
            "T, T",
        ),
        extended("atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step", FLOATS, "T, T, T"),
        extended("fma mad mix smoothstep fclamp:clamp bitselect", FLOATS, "T, T, T, T"),
        extended("fract modf sincos", FLOATS, "T, T, global T*"),
        extended("frexp lgamma_r", FLOATS, "T, T, private intN*"),
        extended("remquo", FLOATS, "T, T, T, local intN*"),
        extended("ilogb", FLOATS, "intN, T"),
        extended("ldexp pown rootn", FLOATS, "T, T, intN"),
        extended("nan", SINGLES, "T, uintN"),
        extended(&fast("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"), SINGLES, "T, T"),
        extended(&fast("divide powr"), SINGLES, "T, T, T"),
        extended("cross", &["float3", "double4"], "T, T, T"),
        extended("distance fast_distance", SINGLES, "S, T, T"),
        extended("length fast_length", SINGLES, "S, T"),
        extended("normalize fast_normalize", SINGLES, "T, T"),
        extended("clz popcount", SIGNED, "T, T"),
        extended("rotate", SIGNED, "T, T, T"),
        extended("select", SIGNED, "T, T, T, T"),
        extended("s_upsample:upsample", &["short", "short4"], "intN, T, uT"),
        extended("u_upsample:upsample", &["ushort", "ushort4"], "intN, T, T"),
        extended("shuffle", &["float2"], "float4, T, uint4"),
        extended("shuffle2", &["char8"], "char2, T, T, uchar2"),
        extended("vloadn:vloadN", &["char2", "int3", "double16"], "T, size_t, constant S*, =N"),
        extended("vstoren:vstoreN", &["char2", "int3", "double16"], "void, T, size_t, local S*"),
        extended("vload_half", &["float"], "T, size_t, global half*"),
        extended("vload_halfn:vload_halfN vloada_halfn:vloada_halfN", &["float3"], "T, size_t, global half*, =N"),
        extended("vstore_half", &["float", "double"], "void, T, size_t, global half*"),
        extended("vstore_half_r:vstore_half_rtz", &["float"], "void, T, size_t, global half*, =rtz"),
        extended("vstore_halfn:vstore_halfN vstorea_halfn:vstorea_halfN", &["float8"], "void, T, size_t, private half*"),
        extended("vstore_halfn_r:vstore_halfN_rtp vstorea_halfn_r:vstorea_halfN_rtp", &["double2"], "void, T, size_t, global half*, =rtp"),
        extended("prefetch", &["int", "float4"], "void, global T*, size_t"),
        owned(&[("ExtInst %int %std printf %a_constant_char %a_int %a_double", "printf(\"%d %f\", 1, 2.0)")]),
    ]
    .concat();
    for (prefix, types, narrow) in [("s_", SIGNED, "int2"), ("u_", UNSIGNED, "uint2")] {
        rows.extend(extended(&prefixed(prefix, "abs"), types, "T, T"));
        rows.extend(extended(
            &prefixed(prefix, "abs_diff add_sat sub_sat hadd rhadd mul_hi max min"),
            types,
            "T, T, T",
        ));
        rows.extend(extended(&prefixed(prefix, "clamp mad_hi mad_sat"), types, "T, T, T, T"));
        rows.extend(extended(&prefixed(prefix, "mul24"), &[narrow], "T, T, T"));
        rows.extend(extended(&prefixed(prefix, "mad24"), &[narrow], "T, T, T, T"));
    }
    agrees_with_clang(Options::default(), "CL1.2", "", &rows);
    let later = [extended("ctz", SIGNED, "T, T"), extended("fract", FLOATS, "T, T, generic T*")].concat();
    agrees_with_clang(for_opencl_2(), "CL2.0", "", &later);
    // With the two that are intrinsics, that is every instruction of the set.
    let covered: BTreeSet<_> =
        rows.iter().chain(&later).map(|row| row.0.split(' ').nth(3).unwrap()).collect();
    assert_eq!(
        covered.len() + 2,
        (0..256).filter_map(|number| module::grammar::extended("OpenCL.std", number)).count()
    );
    lifted("%x = OpExtInst %float %std fmin_common %a_float %a_float; %y = OpExtInst %half2 %std fmax_common %a_half2 %a_half2")
        .has(&["call float @llvm.minnum.f32(", "call <2 x half> @llvm.maxnum.v2f16("]);
}
