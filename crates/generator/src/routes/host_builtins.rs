//! Defines, for the host, the built-ins that programs and legalization call.

use crate::types::list;

/// Built-ins that one of LLVM's intrinsics computes, where the names differ.
const INTRINSICS: [(&str, &str); 12] = [
    ("BitCount", "ctpop"),
    ("s_min", "smin"),
    ("s_max", "smax"),
    ("u_min", "umin"),
    ("u_max", "umax"),
    ("s_add_sat", "sadd.sat"),
    ("u_add_sat", "uadd.sat"),
    ("s_sub_sat", "ssub.sat"),
    ("u_sub_sat", "usub.sat"),
    ("mad", "fmuladd"),
    ("fmin", "minnum"),
    ("fmax", "maxnum"),
];
const SAME_NAME: &str = "sqrt fabs copysign floor ceil trunc rint round fma ldexp";

const ATOMICS: [(&str, &str); 10] = [
    ("Exchange", "xchg"),
    ("IAdd", "add"),
    ("ISub", "sub"),
    ("And", "and"),
    ("Or", "or"),
    ("Xor", "xor"),
    ("SMax", "max"),
    ("SMin", "min"),
    ("UMax", "umax"),
    ("UMin", "umin"),
];

/// Replaces the declarations of built-ins in a module's text.
pub(super) fn define_all(module: &str) -> Result<String, String> {
    let define = |line: &str| match line.strip_prefix("declare ").filter(|rest| rest.contains("@_")) {
        Some(declaration) => {
            definition(declaration).ok_or_else(|| format!("the host lacks a built-in: {line}"))
        }
        None => Ok(line.into()),
    };
    Ok(module.lines().map(define).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn definition(declaration: &str) -> Option<String> {
    let (result, rest) = declaration.split_once(" @")?;
    let (symbol, rest) = rest.split_once('(')?;
    let types: Vec<_> = rest.rsplit_once(')')?.0.split(", ").collect();
    let parameters: Vec<_> = types.iter().enumerate().map(|(index, ty)| format!("{ty} %p{index}")).collect();
    let name = builtins::demangle(symbol)?.name;
    let body = body(name.trim_start_matches("__spirv_").trim_start_matches("ocl_"), result, &parameters)?;
    let returned = if result == "void" { "" } else { "%r" };
    Some(format!("define {result} @{symbol}({}) {{\n{body}\nret {result} {returned}\n}}", list(&parameters)))
}

/// Instructions that leave the result in `%r`.
fn body(name: &str, ty: &str, parameters: &[String]) -> Option<String> {
    let find = |table: &[(&str, &'static str)], name| table.iter().find(|row| row.0 == name).map(|row| row.1);
    let call = |intrinsic: &str, arguments: String| format!("%r = call {ty} @llvm.{intrinsic}({arguments})");
    let first = &parameters[0];
    let with_lane = |lane: &str| match ty.split_once(" x ") {
        Some((length, _)) => format!("{length} x {lane}>"),
        None => lane.into(),
    };
    Some(match name {
        _ if SAME_NAME.split(' ').any(|same| same == name) => call(name, list(parameters)),
        "fmod" => format!("%r = frem {first}, %p1"),
        "s_abs" => call("abs", format!("{first}, i1 false")),
        "clz" => call("ctlz", format!("{first}, i1 false")),
        "ctz" => call("cttz", format!("{first}, i1 false")),
        "rotate" => call("fshl", format!("{first}, {}", list(parameters))),
        "s_mul_hi" | "u_mul_hi" => {
            let bits: u32 = ty.rsplit_once('i')?.1.trim_end_matches('>').parse().ok()?;
            let (lane, extend) = (format!("i{}", 2 * bits), if name == "s_mul_hi" { "sext" } else { "zext" });
            let wide = with_lane(&lane);
            let shift = if wide == lane { bits.to_string() } else { format!("splat ({lane} {bits})") };
            format!(
                "%a = {extend} {ty} %p0 to {wide}\n%b = {extend} {ty} %p1 to {wide}\n%m = mul {wide} %a, %b
                 %h = lshr {wide} %m, {shift}\n%r = trunc {wide} %h to {ty}"
            )
        }
        "frexp" => frexp(ty, parameters[1].strip_suffix(" %p1")?),
        "get_local_id" | "BuiltInLocalInvocationId" => {
            format!(
                "%item = call i64 @host_item()\n%is.x = icmp eq {first}, 0\n%r = select i1 %is.x, i64 %item, i64 0"
            )
        }
        "barrier" | "ControlBarrier" => {
            "%place = call ptr @llvm.returnaddress(i32 0)\ncall void @host_barrier(ptr %place)".into()
        }
        // The host has one flat memory.
        _ if name.starts_with("GenericCastToPtrExplicit") => format!("%r = addrspacecast {first} to {ty}"),
        "MemoryBarrier" => "fence seq_cst".into(),
        "AtomicLoad" => format!("%r = load {ty}, {first}"),
        "AtomicStore" => format!("store {}, {first}", parameters[3]),
        "AtomicCompareExchange" => format!(
            "%b = cmpxchg {first}, {}, {} seq_cst seq_cst\n%r = extractvalue {{ {ty}, i1 }} %b, 0",
            parameters[5], parameters[4]
        ),
        _ => match name.strip_prefix("Atomic") {
            Some(operation) => {
                format!("%r = atomicrmw {} {first}, {} seq_cst", find(&ATOMICS, operation)?, parameters[3])
            }
            None => call(find(&INTRINSICS, name)?, list(parameters)),
        },
    })
}

/// Lane by lane in double, since LLVM's x86 back end gets other types wrong.
fn frexp(ty: &str, pointer: &str) -> String {
    let vector = ty.trim_matches(['<', '>']).split_once(" x ");
    let (length, lane) = vector.map_or((1, ty), |(length, lane)| (length.parse().unwrap_or(1), lane));
    let (widen, narrow) = if lane == "double" { ("bitcast", "bitcast") } else { ("fpext", "fptrunc") };
    let split = |index: u32| {
        format!(
            "%at{index} = getelementptr {lane}, ptr %lanes, i32 {index}
             %lane{index} = load {lane}, ptr %at{index}
             %wide{index} = {widen} {lane} %lane{index} to double
             %both{index} = call {{ double, i32 }} @llvm.frexp(double %wide{index})
             %fraction{index} = extractvalue {{ double, i32 }} %both{index}, 0
             %narrow{index} = {narrow} double %fraction{index} to {lane}
             store {lane} %narrow{index}, ptr %at{index}
             %exponent{index} = extractvalue {{ double, i32 }} %both{index}, 1
             %to{index} = getelementptr i32, {pointer} %p1, i32 {index}
             store i32 %exponent{index}, {pointer} %to{index}\n"
        )
    };
    let splits: String = (0..length).map(split).collect();
    format!("%lanes = alloca {ty}\nstore {ty} %p0, ptr %lanes\n{splits}%r = load {ty}, ptr %lanes")
}
