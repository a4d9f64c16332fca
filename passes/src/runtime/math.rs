//! The functions of C's `<math.h>`, on OpenCL.std and LLVM's intrinsics.

use builtins::friendly::{extended_name, extended_named};
use builtins::space::GENERIC;
use ir::{FastMath, Function, Linkage, Type, TypeKind, Value};

use crate::session::Session;

/// By the types of the result and the parameters, the names for `double`. A type is `r`eal, `i`nt, `l`ong, long long
/// (`w`), a `p`ointer or `v`oid. After a colon stands the instruction, where that has another name.
const FUNCTIONS: [(&str, &str); 12] = [
    (
        "rr",
        "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10",
    ),
    (
        "rr",
        "expm1 fabs floor lgamma log log2 log10 log1p logb rint nearbyint:rint roundeven:rint round rsqrt",
    ),
    ("rr", "sin sinh sinpi sqrt tan tanh tanpi tgamma trunc"),
    ("rrr", "atan2 atan2pi copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("rrrr", "fma"),
    ("rri", "ldexp scalbn:ldexp"),
    ("rrl", "scalbln:ldexp"),
    ("rrp", "frexp modf lgamma_r"),
    ("rrrp", "remquo"),
    ("ir", "ilogb"),
    ("wr", "lrint:llrint llrint lround:llround llround"),
    ("vrpp", "sincos"),
];

struct Row {
    types: &'static str,
    operation: &'static str,
    bits: u32,
}

/// A `long double` must be a `double`, as it is for SPIR-V's triples.
fn row_of(import: Function<'_>) -> Option<Row> {
    let (name, parameters) = (import.name(), import.signature().parameters());
    let (stem, ending) = name.strip_suffix("_r").map_or((&*name, ""), |stem| (stem, "_r"));
    let spellings = [(Some(stem), 64), (stem.strip_suffix('f'), 32), (stem.strip_suffix('l'), 64)];
    let row = spellings.into_iter().find_map(|(stem, bits)| {
        let wanted = format!("{}{ending}", stem?);
        let rows =
            FUNCTIONS.iter().flat_map(|&(types, names)| names.split(' ').map(move |name| (types, name)));
        rows.chain([("rp", "nan")]).find_map(|(types, entry)| {
            let (name, operation) = entry.split_once(':').unwrap_or((entry, entry));
            (name == wanted).then_some(Row { types, operation, bits })
        })
    })?;
    let fits = |(letter, ty): (char, &Type<'_>)| match letter {
        'r' => matches!(ty.kind(), TypeKind::Float | TypeKind::Double) && ty.bits() == row.bits,
        'p' => ty.is_pointer(),
        _ => ty.kind() == TypeKind::Int,
    };
    let is_as_stated =
        parameters.len() + 1 == row.types.len() && row.types[1..].chars().zip(&parameters).all(fits);
    (is_as_stated || parameters.is_empty() && import.signature().is_variadic()).then_some(row)
}

pub(super) fn knows(import: Function<'_>) -> bool {
    row_of(import).is_some()
}

/// The routine for `import`, if that is one of these.
pub(super) fn build<'c>(session: &Session<'c>, import: Function<'c>) -> Option<Function<'c>> {
    let (row, stated) = (row_of(import)?, import.signature().parts());
    let type_at = |(position, letter): (usize, char)| match letter {
        'r' => session.context.float(row.bits),
        'i' => session.int(32),
        'l' => session.layout.size_type(),
        'w' => session.int(64),
        'p' => stated.get(position).copied().unwrap_or(session.context.pointer(GENERIC)),
        _ => session.context.void(),
    };
    let types: Vec<_> = row.types.chars().enumerate().map(type_at).collect();
    let routine = session
        .module
        .add_function(&format!("runtime.{}", import.name()), types[0].function(&types[1..], false));
    routine.set_linkage(Linkage::Internal);
    session.position_at_end(routine.add_block("entry"));
    session.ret(compute(session, row.operation, types[0], &routine.parameters().collect::<Vec<_>>()));
    Some(routine)
}

fn compute<'c>(session: &Session<'c>, name: &str, ty: Type<'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let extended = |name, ty, operands: &[Value<'c>]| {
        let pointee = if name == "modf" { ty } else { session.int(32) };
        session.builtin(extended_name(extended_named(name).expect("an instruction")), pointee, ty, operands)
    };
    Some(match name {
        // C wants these exact, which the passes see to for intrinsics.
        "sqrt" | "fma" | "llrint" | "llround" => {
            session.intrinsic_with_flags(name, ty, operands, FastMath::default())
        }
        "nan" => ty.real(f64::NAN),
        "sincos" => {
            let (angle, alignment) = (operands[0], session.layout.alignment(operands[0].ty()));
            session.store(extended("sin", angle.ty(), &[angle]), operands[1], alignment);
            session.store(extended("cos", angle.ty(), &[angle]), operands[2], alignment);
            return None;
        }
        _ => extended(name, ty, operands),
    })
}
