//! Expands intrinsics into plain instructions and simpler intrinsics.
//!
//! ```text
//! llvm.uadd.with.overflow(%a, %b)   →   %sum = add %a, %b
//!                                       { %sum, icmp ult %sum, %a }
//! ```
//!
//! Expansions are written for any width and any vector length: the passes that legalize types come later.
//! `table` says what becomes of each intrinsic, and the other files hold one family each.

mod bits;
mod constrained;
pub(crate) mod extensions;
mod floats;
pub(crate) mod hints;
mod integers;
mod masked;
mod matrices;
pub(crate) mod native;
mod predicated;
mod shader_math;
mod small_floats;
mod spirv;
mod table;
mod vectors;

use std::ops::Deref;

use ir::{Instruction, List, Metadata, Type, Value};
use module::Diagnostic;

pub(crate) use table::lowering;

use crate::analysis::{Callee, Lowering};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Intrinsics that no one instruction computes",
    triggers: &[Trigger::Intrinsic(|site, _, lowering| match lowering {
        Lowering::Native(function) => !native::is_ready(function, site.instruction),
        _ => matches!(lowering, Lowering::Expand(_)),
    })],
    emulates: Emulates::All("intrinsics, by several instructions"),
    ..Pass::new("spirv-intrinsics", Phase::Calls, Body::Each(expand))
};

/// Builds the value that replaces a call; for one without a result, any value.
#[derive(Clone, Copy)]
struct Expander(for<'a, 'c> fn(&Call<'a, 'c>) -> Expansion<'c>);

type Expansion<'c> = Result<Value<'c>, Diagnostic>;

pub(crate) const UNKNOWN: Lowering =
    Lowering::Refused("it belongs to another target, or LLVM does not know it");

/// Whether an intrinsic can be compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Lowered,
    Refused(&'static str),
}

/// By the name without `llvm.` and types. `None` for one that nothing has been decided about.
pub fn intrinsic_support(name: &str) -> Option<Support> {
    lowering(name).map(|lowering| {
        if let Lowering::Refused(reason) = lowering { Support::Refused(reason) } else { Support::Lowered }
    })
}

/// A call that is being expanded. It builds through the session.
struct Call<'a, 'c> {
    session: &'a Session<'c>,
    instruction: Instruction<'c>,
    name: &'static str,
    arguments: List<Value<'c>>,
    /// The result's type.
    ty: Type<'c>,
}

impl<'c> Deref for Call<'_, 'c> {
    type Target = Session<'c>;

    fn deref(&self) -> &Session<'c> {
        self.session
    }
}

impl<'c> Call<'_, 'c> {
    /// The first `N` arguments.
    fn take<const N: usize>(&self) -> [Value<'c>; N] {
        std::array::from_fn(|position| self.arguments[position])
    }

    /// An argument that the verifier makes sure is a constant.
    fn immediate(&self, position: usize) -> u32 {
        self.arguments[position].as_uint().unwrap_or(0) as u32
    }

    /// An argument such as `metadata !"round.upward"`.
    fn keyword(&self, position: usize) -> String {
        Metadata::of(self.arguments[position]).string().unwrap_or_default()
    }

    /// For the families whose names start with `s` or `u`.
    fn is_signed(&self) -> bool {
        self.name.starts_with('s')
    }
}

fn expand<'c>(session: &Session<'c>, instruction: Instruction<'c>) -> Outcome<'c> {
    let (name, expander) = match session.analyses.callees.called_by(instruction) {
        Some(Callee::Intrinsic(name, Lowering::Expand(row))) => (name, table::expander(row)),
        Some(Callee::Intrinsic(name, Lowering::Native(_))) => (name, Expander(floats::extremum)),
        _ => return Ok(Rewrite::Keep),
    };
    let call = Call {
        session,
        instruction,
        name,
        arguments: instruction.intrinsic_arguments(),
        ty: instruction.ty(),
    };
    expander.0(&call).map(Rewrite::Replace)
}
