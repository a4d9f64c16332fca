//! Calls libclc for the math functions of which GLSL.std.450 has no version that is accurate enough for OpenCL.
//!
//! ```text
//! __spirv_ocl_sin(<2 x float> %v)   →   call @runtime._Z3sinf for each lane
//! __spirv_ocl_exp(half %x)          →   fptrunc (call @runtime._Z3expf(fpext %x))
//! ```
//!
//! Only the functions that are called are loaded. Their tables become constant data of the module.

use builtins::friendly::Friendly;
use builtins::space::PRIVATE;
use builtins::{Number, Signature};
use ir::FloatPredicate::{Oeq, Ogt, Olt};
use ir::{Function, Instruction, IntPredicate, List, Opcode, Type, TypeKind, Value};
use module::spirv::OpenclStd100Op as Std;
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use super::library::is_approximated;
use crate::analysis::Callee;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::runtime::library::adopt;
use crate::session::{Session, place_of};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: `sin`, `exp`, `pow` and their kind, to the functions of libclc",
    triggers: &[Trigger::Friendly(
        |site, meaning| matches!(meaning, Friendly::Extended(it) if applies(it, site.instruction)),
    )],
    emulates: Emulates::All("a math function, by libclc"),
    ..super::pass("spirv-vulkan-math", Phase::Values, Body::All(run))
};

pub(super) fn applies(function: Std, call: Instruction<'_>) -> bool {
    let name = format!("{function:?}");
    libclc::SCALAR.split(' ').chain(libclc::GEOMETRIC.split(' ')).any(|known| known == name)
        && !is_approximated(function, call)
}

/// One call, with the types that libclc has.
struct Wanted<'c> {
    call: Instruction<'c>,
    function: Std,
    symbol: String,
    is_lanewise: bool,
    /// The pointer that takes a second result, and one lane of that as it is stored.
    second: Option<(Value<'c>, Type<'c>)>,
}

fn run<'c>(session: &Session<'c>, calls: &[Instruction<'c>]) -> Result<(), Error> {
    let wanted: Vec<_> = calls.iter().filter_map(|&call| Wanted::of(session, call)).collect();
    let mut symbols: Vec<_> = wanted.iter().map(|own| own.symbol.clone()).collect();
    symbols.sort_unstable();
    symbols.dedup();
    let routines = load(session, &symbols).map_err(|fault| fault.at(place_of(calls[0])))?;
    let routines: FxHashMap<_, _> = symbols.into_iter().zip(routines).collect();
    for own in wanted {
        session.position_before(own.call);
        session.replace(own.call, own.build(session, routines[&own.symbol]));
    }
    Ok(())
}

fn load<'c>(session: &Session<'c>, symbols: &[String]) -> Result<Vec<Function<'c>>, Diagnostic> {
    if libclc::BITCODE.is_empty() {
        let fault = Diagnostic::unsupported(
            "on Vulkan this function comes from libclc, which this spirvpasses was built without",
        );
        return Err(fault.with_help("install the libclc of its LLVM, and build it again"));
    }
    let layout = session.module.layout_string();
    let parsed =
        session.context.parse_reached(libclc::BITCODE, "libclc", Some(symbols), &|_, _| layout.clone());
    let part = parsed.map_err(|cause| Diagnostic::internal(format!("libclc does not load: {cause}")))?.module;
    if let Some(missing) = symbols.iter().find(|symbol| part.function(symbol).is_none()) {
        let fault = Diagnostic::invalid(format!("OpenCL has no {}", module::demangle(missing)));
        return Err(fault.with_help("make the declaration match the instruction"));
    }
    // The linker would keep any variable that is not internal, and take the module's own of that name for it.
    part.variables()
        .into_iter()
        .filter(|table| !table.is_declaration())
        .for_each(|table| table.set_linkage(ir::Linkage::Internal));
    let routines = adopt(session, part, &symbols.iter().map(String::as_str).collect::<Vec<_>>())?;
    // Where the module has its functions in another address space than libclc, the linker casts its intrinsics.
    for declaration in session.module.functions().into_iter().filter(|own| own.is_declaration()) {
        for cast in
            declaration.users().into_iter().filter(|user| user.operation() == Some(Opcode::AddrSpaceCast))
        {
            for (call, position) in
                cast.uses().into_iter().filter_map(|(user, at)| Some((user.as_instruction()?, at)))
            {
                if call.opcode() == Opcode::Call && position as usize == call.arguments().len() {
                    call.set_operand(position, declaration.value());
                    session.record(call);
                }
            }
        }
    }
    Ok(routines)
}

/// Half is computed as float.
fn widened<'c>(session: &Session<'c>, ty: Type<'c>) -> Type<'c> {
    if ty.scalar().kind() == TypeKind::Half { ty.with_scalar(session.context.float(32)) } else { ty }
}

fn converted<'c>(session: &Session<'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    match value.ty().bits().cmp(&to.bits()) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Less => session.cast(Opcode::FPExt, value, to),
        std::cmp::Ordering::Greater => session.cast(Opcode::FPTrunc, value, to),
    }
}

/// On double, libclc 22 overflows within if an exponent is huge. One at these bounds has the same result.
fn tame<'c>(session: &Session<'c>, function: Std, operands: &mut [Value<'c>]) {
    let [_, exponent] = operands else { return };
    let ty = exponent.ty();
    match function {
        Std::ldexp => *exponent = session.extended(Std::s_clamp, &[*exponent, ty.int(-4096), ty.int(4096)]),
        Std::pow | Std::powr => {
            let (size, bound) = (session.extended(Std::fabs, &[*exponent]), ty.real(2f64.powi(64)));
            let is_huge =
                session.and(session.fcmp(Ogt, size, bound), session.fcmp(Olt, size, ty.real(f64::INFINITY)));
            *exponent =
                session.select(is_huge, session.extended(Std::copysign, &[bound, *exponent]), *exponent);
        }
        _ => {}
    }
}

/// Gives a zero `result` the sign that OpenCL C's "Edge Case Behavior" asks for, where libclc 22 loses it.
fn with_signed_zero<'c>(session: &Session<'c>, function: Std, x: Value<'c>, result: Value<'c>) -> Value<'c> {
    use Std::*;
    let signed = match function {
        asin | asinpi | atan | atanpi | erf | expm1 | sin | sincos | sinpi | tan => x,
        cospi => x.ty().real(1.0),
        tanpi => {
            let half = session.fmul(x, x.ty().real(0.5));
            session.select(session.fcmp(Oeq, session.extended(trunc, &[half]), half), x, session.fneg(x))
        }
        _ => return result,
    };
    let is_zero = session.fcmp(Oeq, result, result.ty().zero());
    session.extended(copysign, &[result, session.select(is_zero, signed, result)])
}

impl<'c> Wanted<'c> {
    fn of(session: &Session<'c>, call: Instruction<'c>) -> Option<Self> {
        let Callee::Friendly(Friendly::Extended(function), _) = session.analyses.callees.called_by(call)?
        else {
            return None;
        };
        let (name, given) = (format!("{function:?}"), call.arguments());
        let is_lanewise = !libclc::GEOMETRIC.split(' ').any(|known| known == name);
        let stored = if function == Std::sincos { call.ty().scalar() } else { session.int(32) };
        let mangled = |ty: Type<'c>| {
            let number = if ty.is_float() {
                Number::Float(widened(session, ty).bits())
            } else {
                Number::Signed(ty.bits())
            };
            builtins::Type::numbers(number, if is_lanewise { 1 } else { ty.lanes() })
        };
        let parameter = |value: &Value<'c>| match value.ty() {
            ty if ty.is_pointer() => builtins::Type::pointer(mangled(stored), PRIVATE),
            ty => mangled(ty),
        };
        let symbol = Signature { name, parameters: given.iter().map(parameter).collect() }.mangle();
        let second = given.last().filter(|last| last.ty().is_pointer()).map(|&pointer| (pointer, stored));
        Some(Self { call, function, symbol, is_lanewise, second })
    }

    fn build(&self, session: &Session<'c>, routine: Function<'c>) -> Value<'c> {
        let values = self.call.arguments().into_iter().filter(|value| !value.ty().is_pointer());
        let mut operands: List<_> =
            values.map(|value| converted(session, value, widened(session, value.ty()))).collect();
        let (ty, mut offset) = (widened(session, self.call.ty()), 0);
        if ty.bits() == 64 {
            tame(session, self.function, &mut operands);
        }
        let one = |lanes: &[Value<'c>]| {
            let Some((pointer, stored)) = self.second else { return *session.call(routine, lanes) };
            let (temporary, alignment) = session.temporary(widened(session, stored));
            let first = *session.call(routine, &[lanes, &[temporary]].concat());
            let second =
                converted(session, *session.load(widened(session, stored), temporary, alignment), stored);
            session.store(second, session.offset_by(pointer, offset), stored.bits() / 8);
            offset += session.layout.size(stored);
            first
        };
        let mut result = if self.is_lanewise {
            session.by_lanes(ty, &operands, one)
        } else {
            *session.call(routine, &operands)
        };
        if self.function == Std::ldexp && ty.bits() == 64 {
            // libclc 22 scales a NaN like a number.
            return session.select(session.is_nan(operands[0]), operands[0], result);
        }
        if self.function == Std::rootn && ty.bits() == 32 {
            // Above 2^125 libclc's way to this passes through the subnormal range, which a device may flush.
            let is_reciprocal = session.icmp(IntPredicate::Eq, operands[1], operands[1].ty().int(-1));
            result = session.select(is_reciprocal, session.fdiv(ty.real(1.0), operands[0]), result);
        }
        converted(session, with_signed_zero(session, self.function, operands[0], result), self.call.ty())
    }
}
