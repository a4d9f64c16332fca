//! What becomes of each of LLVM's target-independent intrinsics. Names are without `llvm.` and types.

use module::spirv::OpenclStd100Op as Std;

use super::{
    Expander, bits, constrained, floats, integers, masked, matrices, predicated, small_floats, vectors,
};
use crate::analysis::{Hint, Lowering};

/// Lists of names, in which a final `*` stands for any ending. The first match counts.
type Row = (&'static str, Lowering<Expander>);

macro_rules! expand {
    ($function:path) => {
        Lowering::Expand(Expander($function))
    };
}

const HINTS: &[Row] = &[
    (
        "assume lifetime.* invariant.end prefetch donothing sideeffect fake.use debugtrap dbg.*",
        Lowering::Hint(Hint::Drop),
    ),
    (
        "experimental.noalias.scope.decl var.annotation codeview.annotation stackrestore",
        Lowering::Hint(Hint::Drop),
    ),
    ("pseudoprobe instrprof.* pcmarker xray.* reloc.none clear_cache", Lowering::Hint(Hint::Drop)),
    (
        "expect expect.with.probability annotation ptr.annotation ssa.copy",
        Lowering::Hint(Hint::FirstArgument),
    ),
    (
        "launder.invariant.group strip.invariant.group preserve.static.offset threadlocal.address",
        Lowering::Hint(Hint::FirstArgument),
    ),
    // `variadics` takes these before any other pass sees them.
    ("va_*", Lowering::Hint(Hint::Drop)),
    // The language reference lets a target that cannot tell answer zero.
    ("returnaddress frameaddress readcyclecounter readsteadycounter", Lowering::Hint(Hint::Zero)),
    ("invariant.start stacksave get.dynamic.area.offset allow.sanitize.*", Lowering::Hint(Hint::Zero)),
    ("allow.runtime.check allow.ubsan.check experimental.widenable.condition", Lowering::Hint(Hint::One)),
    // Kernels always round to nearest.
    ("get.rounding", Lowering::Hint(Hint::One)),
    ("is.constant", Lowering::Hint(Hint::IsConstant)),
    ("objectsize", Lowering::Hint(Hint::ObjectSize)),
    ("experimental.convergence.*", Lowering::Hint(Hint::Convergence)),
];

const MEMORY_AND_CONTROL: &[Row] = &[
    ("trap ubsantrap looptrap spv.abort", Lowering::Trap),
    ("cond.loop", expand!(masked::trap_if)),
    ("spv.*", expand!(super::spirv::expand)),
    ("memcpy", Lowering::Copy),
    ("memcpy.* memmove* memset* experimental.memset.pattern", Lowering::Transfer),
    ("masked.load masked.gather masked.expandload", expand!(masked::load)),
    ("masked.store masked.scatter masked.compressstore", expand!(masked::store)),
    ("experimental.vector.histogram.*", expand!(masked::histogram)),
    ("ptrmask", expand!(masked::mask_pointer)),
    ("load.relative", expand!(masked::load_relative)),
];

const INTEGERS: &[Row] = &[
    ("abs", expand!(integers::abs)),
    ("smin smax umin umax", expand!(integers::extremum)),
    ("scmp ucmp", expand!(integers::compare)),
    (
        "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow",
        expand!(integers::with_overflow),
    ),
    ("smul.with.overflow umul.with.overflow", expand!(integers::with_overflow)),
    ("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", expand!(integers::saturating)),
    ("smul.fix* umul.fix* sdiv.fix* udiv.fix*", expand!(integers::fixed_point)),
    ("ctlz cttz ctpop", expand!(bits::count)),
    ("bswap", expand!(bits::swap_bytes)),
    ("bitreverse", expand!(bits::reverse)),
    ("fshl fshr", expand!(bits::funnel_shift)),
    ("clmul", expand!(bits::carryless_multiply)),
    ("pdep pext", expand!(bits::move_by_mask)),
    ("masked.udiv masked.sdiv masked.urem masked.srem", expand!(predicated::divide)),
];

/// Intrinsics that are the OpenCL.std instruction of the same name.
const SAME_NAME: &str = "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow fabs copysign floor ceil trunc rint round fma ldexp";

const FLOATS: &[Row] = &[
    ("nearbyint roundeven", Lowering::Native(Std::rint)),
    // In the full profile `mad` is fused or rounds twice, as `fmuladd` may. Without hardware for it, `fma` is slow.
    ("fmuladd", Lowering::Native(Std::mad)),
    ("powi", Lowering::Native(Std::pown)),
    ("minnum", Lowering::Native(Std::fmin)),
    ("maxnum", Lowering::Native(Std::fmax)),
    ("minimum maximum minimumnum maximumnum", expand!(floats::extremum)),
    ("lrint llrint lround llround", expand!(floats::round_to_integer)),
    ("fptosi.sat fptoui.sat", expand!(floats::saturating_conversion)),
    ("fptrunc.round", expand!(floats::rounded_truncation)),
    ("convert.from.fp16 convert.to.fp16", expand!(floats::half_bits)),
    ("convert.from.arbitrary.fp", expand!(small_floats::widen)),
    ("convert.to.arbitrary.fp", expand!(small_floats::narrow)),
    ("frexp", expand!(floats::frexp)),
    ("modf", expand!(floats::modf)),
    ("sincos sincospi", expand!(floats::sine_and_cosine)),
    ("is.fpclass", expand!(floats::class_test)),
    ("canonicalize", expand!(floats::canonicalize)),
    ("arithmetic.fence", expand!(floats::fence)),
    ("experimental.constrained.*", expand!(constrained::expand)),
];

const VECTORS: &[Row] = &[
    ("vector.reduce.*", expand!(vectors::reduce)),
    ("vector.partial.reduce.*", expand!(vectors::reduce_partly)),
    ("vector.extract vector.insert vector.reverse", expand!(vectors::rearrange)),
    ("vector.splice*", expand!(vectors::splice)),
    ("vector.interleave*", expand!(vectors::interleave)),
    ("vector.deinterleave*", expand!(vectors::deinterleave)),
    ("stepvector", expand!(vectors::steps)),
    ("get.active.lane.mask", expand!(vectors::active_lanes)),
    ("loop.dependence.*", expand!(vectors::independent_lanes)),
    ("experimental.get.vector.length", expand!(vectors::length)),
    ("experimental.cttz.elts", expand!(vectors::first_set_lane)),
    ("experimental.vector.extract.last.active", expand!(vectors::last_active)),
    ("experimental.vector.compress", expand!(vectors::compress)),
    ("experimental.vector.match", expand!(vectors::matches)),
    ("vp.* experimental.vp.*", expand!(predicated::expand)),
    ("matrix.transpose", expand!(matrices::transpose)),
    ("matrix.multiply", expand!(matrices::multiply)),
    ("matrix.column.major.*", expand!(matrices::access)),
];

const REFUSED: &[Row] = &[
    ("eh.* seh.* localescape localrecover localaddress", Lowering::Refused("kernels have no exceptions")),
    ("coro.* swift.*", Lowering::Refused("coroutines must be split before code generation")),
    (
        "gcread gcroot gcwrite experimental.gc.* objc.*",
        Lowering::Refused("it needs a host's garbage collector or runtime"),
    ),
    (
        "experimental.deoptimize experimental.guard experimental.patchpoint* experimental.stackmap",
        Lowering::Refused("it needs a runtime that patches or leaves the code"),
    ),
    (
        "asan.* hwasan.* alloc.token.id protected.field.ptr ptrauth.*",
        Lowering::Refused("it is hardening that needs a host"),
    ),
    (
        "addressofreturnaddress sponentry stackaddress stackguard stackprotector call.preallocated.*",
        Lowering::Refused("a kernel cannot see its stack"),
    ),
    (
        "read_register read_volatile_register write_register write_volatile_register thread.pointer",
        Lowering::Refused("a kernel cannot name registers"),
    ),
    ("callbr.landingpad", Lowering::Refused("it belongs to a host's inline assembly")),
    (
        "init.trampoline adjust.trampoline icall.branch.funnel type.* public.type.test",
        Lowering::Refused("it needs function pointers"),
    ),
    (
        "set.rounding get.fpenv set.fpenv reset.fpenv get.fpmode set.fpmode reset.fpmode",
        Lowering::Refused("kernels have no floating-point environment"),
    ),
    (
        "loop.decrement* set.loop.iterations start.loop.iterations test.set.loop.iterations test.start.loop.iterations",
        Lowering::Refused("hardware loops are internal to other targets' code generators"),
    ),
    ("preserve.*", Lowering::Refused("it asks for a BPF relocation")),
    ("structured.*", Lowering::Refused("it is for shaders, whose memory has no layout")),
    ("vscale", Lowering::Refused("kernels have no scalable vectors")),
];

pub(crate) fn lowering(name: &str) -> Option<Lowering> {
    let lists = |names: &str| {
        names
            .split(' ')
            .any(|item| item.strip_suffix('*').map_or(item == name, |stem| name.starts_with(stem)))
    };
    if lists(SAME_NAME) {
        return builtins::friendly::extended_named(name).map(Lowering::Native);
    }
    let (row, lowering) = rows().enumerate().find(|(_, row)| lists(row.0)).map(|(at, row)| (at, row.1))?;
    Some(match lowering {
        Lowering::Hint(hint) => Lowering::Hint(hint),
        Lowering::Trap => Lowering::Trap,
        Lowering::Copy => Lowering::Copy,
        Lowering::Transfer => Lowering::Transfer,
        Lowering::Native(function) => Lowering::Native(function),
        Lowering::Expand(_) => Lowering::Expand(row),
        Lowering::Refused(reason) => Lowering::Refused(reason),
    })
}

pub(super) fn expander(row: usize) -> Expander {
    match rows().nth(row) {
        Some(&(_, Lowering::Expand(expander))) => expander,
        _ => unreachable!("`lowering` gives only rows that expand"),
    }
}

fn rows() -> impl Iterator<Item = &'static Row> {
    [HINTS, MEMORY_AND_CONTROL, INTEGERS, FLOATS, VECTORS, REFUSED].into_iter().flatten()
}
