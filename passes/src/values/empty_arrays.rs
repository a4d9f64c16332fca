//! Replaces values of zero-length arrays, which SPIR-V forbids, by empty structs.
//!
//! ```text
//! phi { i32, [0 x i8] }   →   phi { i32, {} }
//! ```

use ir::{Instruction, Type, TypeKind, Value};
use module::Error;

use crate::analysis::Facts;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Values of zero-length arrays, to empty structs",
    triggers: &[Trigger::Type(Facts::EMPTY_ARRAY)],
    ..Pass::new("spirv-empty-arrays", Phase::Values, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    retype(session, &Empty(session.context.structure(&[], false)), work)
}

struct Empty<'c>(Type<'c>);

impl<'c> Retyping<'c> for Empty<'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (ty.kind() == TypeKind::Array && ty.length() == 0).then_some(self.0)
    }

    fn leaf_constant(&self, _: Value<'c>, to: Type<'c>) -> Value<'c> {
        to.zero()
    }

    fn operation(&self, _: Instruction<'c>, _: &[Value<'c>], _: Type<'c>) -> Retyped<'c> {
        Ok(None)
    }
}
