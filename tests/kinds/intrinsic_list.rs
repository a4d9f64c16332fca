//! Walks LLVM's own list of intrinsics.

use passes::{Support, intrinsic_support};
use spirvpasses::compile;

use crate::support::version;

/// Names, in which a final `*` stands for any ending, then a result and arguments. The first match counts.
/// An argument that is only a type is a parameter of the caller. `I`, `F` and `N` vary; see [`VARIANTS`].
#[rustfmt::skip]
const SAMPLES: &[(&str, &str, &str)] = &[
    ("donothing sideeffect debugtrap trap looptrap", "void", ""),
    ("ubsantrap", "void", "i8 1"),
    ("assume cond.loop", "void", "i1"),
    ("fake.use", "void (...)", "I"),
    ("lifetime.*", "void", "ptr %own"),
    ("invariant.start", "ptr", "i64 1; ptr"),
    ("invariant.end", "void", "ptr; i64 1; ptr"),
    ("prefetch", "void", "ptr; i32 0; i32 1; i32 1"),
    ("dbg.label", "void", "metadata !{}"),
    ("dbg.assign", "void", "metadata i32 0; metadata !{}; metadata !DIExpression(); metadata !{}; metadata ptr null; metadata !DIExpression()"),
    ("dbg.*", "void", "metadata ptr null; metadata !{}; metadata !DIExpression()"),
    ("experimental.noalias.scope.decl", "void", "metadata !0"),
    ("codeview.annotation reloc.none", "void", r#"metadata !"name""#),
    ("var.annotation", "void", "ptr; ptr; ptr; i32 0; ptr"),
    ("ptr.annotation", "ptr", "ptr; ptr; ptr; i32 0; ptr"),
    ("annotation", "I", "I; ptr; ptr; i32 0"),
    ("stacksave", "ptr", ""),
    ("stackrestore", "void", "ptr"),
    ("pseudoprobe", "void", "i64 1; i64 1; i32 0; i64 1"),
    ("instrprof.callsite", "void", "ptr; i64 1; i32 1; i32 0; ptr"),
    ("instrprof.increment.step", "void", "ptr; i64 1; i32 1; i32 0; i64 1"),
    ("instrprof.mcdc.parameters", "void", "ptr; i64 1; i32 1"),
    ("instrprof.mcdc.tvbitmap.update", "void", "ptr; i64 1; i32 1; ptr"),
    ("instrprof.value.profile", "void", "ptr; i64 1; i64 1; i32 0; i32 0"),
    ("instrprof.*", "void", "ptr; i64 1; i32 1; i32 0"),
    ("pcmarker", "void", "i32 1"),
    ("xray.customevent", "void", "ptr; i64"),
    ("xray.typedevent", "void", "i64; ptr; i64"),
    ("clear_cache", "void", "ptr; ptr"),
    ("expect.with.probability", "I", "I; I 1; double 0.5"),
    ("expect", "I", "I; I 1"),
    ("ssa.copy", "I", "I"),
    ("launder.invariant.group strip.invariant.group preserve.static.offset", "ptr", "ptr"),
    ("returnaddress frameaddress", "ptr", "i32 0"),
    ("readcyclecounter readsteadycounter get.dynamic.area.offset", "i64", ""),
    ("allow.sanitize.* experimental.widenable.condition", "i1", ""),
    ("allow.runtime.check", "i1", r#"metadata !"name""#),
    ("allow.ubsan.check", "i1", "i8 1"),
    ("get.rounding", "i32", ""),
    ("is.constant", "i1", "I"),
    ("objectsize", "i64", "ptr; i1 0; i1 0; i1 0"),
    ("experimental.convergence.*", "token", ""),
    ("memcpy.element.* memmove.element.*", "void", "ptr align 4 %own; ptr align 4 %own; i32; i32 4"),
    ("memset.element.*", "void", "ptr align 4 %own; i8; i32; i32 4"),
    ("memcpy* memmove", "void", "ptr; ptr addrspace(1); I; i1 0"),
    ("memset*", "void", "ptr; i8; I; i1 0"),
    ("experimental.memset.pattern", "void", "ptr; I; i64; i1 0"),
    ("masked.load masked.expandload", "<N x F>", "ptr; <N x i1>; <N x F>"),
    ("masked.gather", "<N x I>", "<N x ptr>; <N x i1>; <N x I>"),
    ("masked.store masked.compressstore", "void", "<N x F>; ptr; <N x i1>"),
    ("masked.scatter", "void", "<N x I>; <N x ptr>; <N x i1>"),
    ("experimental.vector.histogram.*", "void", "<N x ptr>; I; <N x i1>"),
    ("masked.udiv masked.sdiv masked.urem masked.srem", "<N x I>", "<N x I>; <N x I>; <N x i1>"),
    ("convert.from.arbitrary.fp", "<N x F>", r#"<N x i8>; metadata !"Float8E5M2""#),
    ("convert.to.arbitrary.fp", "<N x i8>", r#"<N x F>; metadata !"Float8E5M2"; metadata !"round.tonearest"; i1 1"#),
    ("ptrmask", "<N x ptr>", "<N x ptr>; <N x i64>"),
    ("load.relative", "ptr", "ptr; i32"),
    ("bswap", "<N x i48>", "<N x i48>"),
    ("ctpop bitreverse vector.reverse", "<N x I>", "<N x I>"),
    ("abs ctlz cttz", "<N x I>", "<N x I>; i1 0"),
    ("sadd.with.* uadd.with.* ssub.with.* usub.with.* smul.with.* umul.with.*", "{ <N x I>, <N x i1> }", "<N x I>; <N x I>"),
    ("smul.fix* umul.fix* sdiv.fix* udiv.fix* vector.splice.right", "<N x I>", "<N x I>; <N x I>; i32 1"),
    ("vector.splice.left", "<N x I>", "<N x I>; <N x I>; i32 0"),
    ("fshl fshr", "<N x I>", "<N x I>; <N x I>; <N x I>"),
    ("smin smax umin umax scmp ucmp clmul pdep pext sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", "<N x I>", "<N x I>; <N x I>"),
    ("add sub mul and or xor shl lshr ashr udiv sdiv urem srem vector.partial.reduce.add", "<N x I>", "<N x I>; <N x I>"),
    ("sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs fneg canonicalize", "<N x F>", "<N x F>"),
    ("floor ceil rint nearbyint round roundeven roundtozero arithmetic.fence trunc", "<N x F>", "<N x F>"),
    ("atan2 pow copysign min* max* fadd fsub fmul fdiv frem vector.partial.reduce.fadd", "<N x F>", "<N x F>; <N x F>"),
    ("fma fmuladd", "<N x F>", "<N x F>; <N x F>; <N x F>"),
    ("ldexp", "<N x F>", "<N x F>; <N x i32>"),
    ("powi", "<N x F>", "<N x F>; i32"),
    ("lround llround", "i64", "F"),
    ("lrint llrint fptosi* fptoui*", "<N x I>", "<N x F>"),
    ("sitofp uitofp", "<N x F>", "<N x I>"),
    ("fptrunc.round", "<N x bfloat>", r#"<N x double>; metadata !"round.upward""#),
    ("fptrunc", "<N x half>", "<N x double>"),
    ("fpext", "<N x double>", "<N x half>"),
    ("sext zext", "<N x I>", "<N x i3>"),
    ("inttoptr", "<N x ptr>", "<N x I>"),
    ("ptrtoint", "<N x I>", "<N x ptr>"),
    ("fcmp*", "<N x i1>", r#"<N x F>; <N x F>; metadata !"olt""#),
    ("icmp", "<N x i1>", r#"<N x I>; <N x I>; metadata !"slt""#),
    ("convert.from.fp16", "float", "i16"),
    ("convert.to.fp16", "i16", "float"),
    ("frexp", "{ <N x F>, <N x i32> }", "<N x F>"),
    ("modf sincos*", "{ <N x F>, <N x F> }", "<N x F>"),
    ("is.fpclass", "<N x i1>", "<N x F>; i32 519"),
    ("vector.reduce.fadd vector.reduce.fmul reduce.f*", "F", "F; <N x F>"),
    ("vector.reduce.f*", "F", "<N x F>"),
    ("vector.reduce.*", "I", "<N x I>"),
    ("reduce.*", "I", "I; <N x I>"),
    ("vector.extract", "<1 x I>", "<N x I>; i64 0"),
    ("vector.insert", "<N x I>", "<N x I>; <1 x I>; i64 0"),
    ("stepvector", "<N x I>", ""),
    ("get.active.lane.mask", "<N x i1>", "I; I"),
    ("loop.dependence.*", "<N x i1>", if cfg!(feature = "llvm23") { "i64; i64; i64 4" } else { "ptr; ptr; i64 4" }),
    ("experimental.get.vector.length", "i32", "I; i32 4; i1 0"),
    ("experimental.cttz.elts cttz.elts", "i32", "<N x i1>; i1 0"),
    ("experimental.vector.extract.last.active", "F", "<N x F>; <N x i1>; F"),
    ("experimental.vector.compress", "<N x F>", "<N x F>; <N x i1>; <N x F>"),
    ("experimental.vector.match", "<N x i1>", "<N x I>; <2 x I>; <N x i1>"),
    ("matrix.transpose", "<6 x F>", "<6 x F>; i32 2; i32 3"),
    ("matrix.multiply", "<4 x F>", "<6 x F>; <6 x F>; i32 2; i32 3; i32 2"),
    ("matrix.column.major.load", "<6 x F>", "ptr; i64; i1 0; i32 2; i32 3"),
    ("matrix.column.major.store", "void", "<6 x F>; ptr; i64; i1 0; i32 2; i32 3"),
    ("vp.select vp.merge", "<N x I>", "<N x i1>; <N x I>; <N x I>; i32"),
    ("vp.trunc", "<N x i3>", "<N x I>; <N x i1>; i32"),
    ("experimental.vp.splice", "<N x I>", "<N x I>; <N x I>; i32 0; <N x i1>; i32; i32"),
    ("reverse", "<N x I>", "<N x I>"),
    ("load", "<N x F>", "ptr"),
    ("load.ff", "{ <N x F>, i32 }", "ptr"),
    ("store", "void", "<N x F>; ptr"),
    ("gather", "<N x F>", "<N x ptr>"),
    ("scatter", "void", "<N x F>; <N x ptr>"),
    ("strided.load", "<N x F>", "ptr; I"),
    ("strided.store", "void", "<N x F>; ptr; I"),
];

/// What `I`, `F` and `N` stand for.
const VARIANTS: [[&str; 3]; 4] =
    [["i32", "float", "4"], ["i17", "bfloat", "5"], ["i128", "double", "1"], ["i8", "half", "3"]];

/// The constrained intrinsics that take no rounding mode.
const EXACT: &str = "fcmp* fpext fptosi fptoui ceil floor round roundeven trunc lround llround min* max*";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|item| item.strip_suffix('*').map_or(item == name, |stem| name.starts_with(stem)))
}

/// The result and the arguments of some valid call.
fn sample(name: &str) -> Option<(String, String)> {
    if let Some(row) = SAMPLES.iter().find(|row| lists(row.0, name)) {
        return Some((row.1.into(), row.2.into()));
    }
    if let Some((family, factor)) = name.split_once("interleave") {
        let factor: usize = factor.parse().ok()?;
        let (parts, whole) = (vec!["<3 x I>"; factor], format!("<{} x I>", 3 * factor));
        return Some(if family.ends_with("de") {
            (format!("{{ {} }}", parts.join(", ")), whole)
        } else {
            (whole, parts.join("; "))
        });
    }
    if let Some(plain) = name.strip_prefix("experimental.constrained.") {
        let (result, arguments) = if plain.starts_with("lr") || plain.starts_with("ll") {
            ("i64".into(), "F".into())
        } else {
            sample(plain)?
        };
        let rounding = if lists(EXACT, plain) { "" } else { r#"; metadata !"round.upward""# };
        return Some((result, format!(r#"{arguments}{rounding}; metadata !"fpexcept.strict""#)));
    }
    sample(name.split_once("vp.")?.1)
        .map(|(result, arguments)| (result, format!("{arguments}; <N x i1>; i32")))
}

fn caller(name: &str, index: usize, (result, arguments): &(String, String)) -> String {
    let [int, float, lanes] = VARIANTS[index];
    let fill = |text: &str| match text.starts_with("metadata") {
        true => text.to_owned(),
        false => text.replace('I', int).replace('F', float).replace('N', lanes),
    };
    let (result, mut parameters, mut passed) = (fill(result), Vec::new(), Vec::new());
    for (position, argument) in
        arguments.split("; ").filter(|argument| !argument.is_empty()).map(fill).enumerate()
    {
        let is_type = !argument.contains(' ') || argument.starts_with('<') || argument.ends_with("(1)");
        passed.push(if is_type { format!("{argument} %p{position}") } else { argument });
        parameters.extend(passed.last().filter(|_| is_type).cloned());
    }
    let call = format!("call {result} @llvm.{name}({})", passed.join(", "));
    let (returned, body) = match result.as_str() {
        "token" if name.ends_with("loop") => {
            let anchor =
                "%anchor = call token @llvm.experimental.convergence.anchor()\n br label %next\n next:";
            ("void", format!("{anchor}\n {call} [ \"convergencectrl\"(token %anchor) ]\n ret void"))
        }
        "void" | "void (...)" | "token" => ("void", format!("{call}\n ret void")),
        _ => (&*result, format!("%result = {call}\n ret {result} %result")),
    };
    let parameters = parameters.join(", ");
    format!(
        "define spir_func {returned} @f{index}.{name}({parameters}) convergent {{\n %own = alloca i32\n {body}\n}}\n"
    )
}

/// For those that need a certain kind of function or variable.
fn special_caller(name: &str) -> Option<String> {
    let arguments = match name {
        "va_start" | "va_end" => "ptr %list",
        "va_copy" => "ptr %list, ptr %list",
        "threadlocal.address" => {
            return Some(format!(
                "@own = thread_local global i32 0
                 define spir_kernel void @f.{name}() {{
                     %address = call ptr @llvm.{name}(ptr @own)
                     store i32 1, ptr %address
                     ret void
                 }}\n"
            ));
        }
        _ => return None,
    };
    Some(format!(
        "define void @f.{name}(ptr %list, ...) {{\n call void @llvm.{name}({arguments})\n ret void\n}}\n"
    ))
}

#[test]
fn each_is_lowered_or_refused_for_a_reason() {
    assert!(ir::intrinsic_names().count() > 400);
    let is_decided = |name: &&str| !matches!(intrinsic_support(name), None | Some(Support::Refused("")));
    assert_eq!(ir::intrinsic_names().filter(|name| !is_decided(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_that_is_lowered_compiles_to_a_valid_module() {
    let metadata = "!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n";
    let (mut all, mut faults) = (metadata.to_owned(), String::new());
    for name in ir::intrinsic_names().filter(|name| intrinsic_support(name) == Some(Support::Lowered)) {
        let callers = special_caller(name).unwrap_or_else(|| {
            let sample = sample(name).unwrap_or_else(|| panic!("there is no sample call of {name}"));
            (0..VARIANTS.len()).map(|index| caller(name, index, &sample)).collect()
        });
        match compile(format!("{callers}{metadata}").as_bytes(), &version(0)) {
            Ok(_) => all += &callers,
            Err(error) => faults += &format!("{name}: {error}\n"),
        }
    }
    assert!(faults.is_empty(), "{faults}");
    crate::support::valid(&all, &version(0));
    crate::support::valid(&all, &version(6).extensions("all").unwrap());
}
