//! Makes plain pointers of those that Julia's collector tracks, and of AMD's private ones.
//!
//! ```text
//! %derived = addrspacecast ptr %tuple to ptr addrspace(11)   →   %tuple
//! alloca i32, addrspace(5)                                   →   alloca i32
//! ```
//!
//! Julia's address spaces 10 to 13 only tell its collector about a pointer, and a device has none.

use builtins::space::PRIVATE;
use ir::{Function, Instruction, Opcode, Type, Value};
use module::Error;

use crate::analysis::Facts;
use crate::analysis::dependencies::post_order;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::addresses::constant_offset;
use crate::support::retype::{Retyped, Retyper, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Julia's address spaces 10 to 13, and AMD's private memory, to address space 0",
    triggers: &[
        Trigger::Typed(&[], Facts::FOREIGN, |site| {
            site.instruction.operands().map(Value::ty).chain([site.instruction.ty()]).any(is_of_julia)
        }),
        Trigger::Opcode(&[Opcode::Alloca], |site| site.instruction.ty().space() == AMD_PRIVATE),
    ],
    ..Pass::new("spirv-foreign-spaces", Phase::FrontEnds, Body::Module(run))
};

const JULIA: std::ops::RangeInclusive<u32> = 10..=13;
const AMD_PRIVATE: u32 = 5;

fn is_of_julia(ty: Type<'_>) -> bool {
    post_order(&[ty], |outer| outer.parts().to_vec())
        .iter()
        .any(|it| it.is_pointer() && JULIA.contains(&it.space()))
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let module = session.module;
    let is_foreign = |ty| session.analyses.types.of(ty).contains(Facts::FOREIGN) && is_of_julia(ty);
    // Elsewhere that number is a part of SYCL's global memory.
    let is_for_amd = module.triple().starts_with("amdgcn")
        || work.iter().any(|own| own.opcode() == Opcode::Alloca && own.ty().space() == AMD_PRIVATE);
    // LLVM checks allocas by AMD's triple. By NVIDIA's it tells equal names apart with no dot before the number.
    if is_for_amd || module.triple().starts_with("nvptx") {
        module.set_triple(&format!("spirv{}", session.config.target.pointer_bits));
    }
    if !is_for_amd
        && work.is_empty()
        && !module.globals().into_iter().any(|global| is_foreign(global.value_type()))
    {
        return Ok(());
    }
    if is_for_amd {
        let layout = module.layout_string();
        module
            .set_layout_string(&layout.split('-').filter(|&item| item != "A5").collect::<Vec<_>>().join("-"));
    }
    let pass = Plain { session, is_for_amd };
    let retyper = Retyper::new(session, &pass);
    retyper.variables();
    for old in module.functions().into_iter().flat_map(Function::instructions).collect::<Vec<_>>() {
        session.position_before(old);
        match old.opcode() {
            Opcode::Alloca if is_foreign(old.allocated_type()) => {
                let contents = retyper.ty(old.allocated_type());
                session.replace(old, *session.alloca(contents, Some(old.operand(0)), old.alignment()));
            }
            Opcode::GetElementPtr if is_foreign(old.source_type()) => {
                let (source, indices): (_, Vec<_>) =
                    (retyper.ty(old.source_type()), old.operands().skip(1).collect());
                session.replace(old, session.gep(source, old.operand(0), &indices, old.is_in_bounds()));
            }
            _ => {}
        }
    }
    let ends =
        module.functions().into_iter().filter_map(|function| Some(function.blocks().next()?.terminator()));
    retype(session, &pass, &ends.collect::<Vec<_>>())
}

struct Plain<'a, 'c> {
    session: &'a Session<'c>,
    is_for_amd: bool,
}

impl<'c> Retyping<'c> for Plain<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        let space = ty.scalar().is_pointer().then(|| ty.space())?;
        (JULIA.contains(&space) || self.is_for_amd && space == AMD_PRIVATE)
            .then(|| ty.with_scalar(self.session.context.pointer(PRIVATE)))
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        let session = self.session;
        match constant.operation() {
            _ if constant.ty() == to => constant,
            _ if constant.is_zero() => to.zero(),
            Some(Opcode::AddrSpaceCast) => self.leaf_constant(constant.operand(0), to),
            Some(Opcode::IntToPtr) => constant.operand(0).constant_cast(to),
            Some(Opcode::GetElementPtr) if let Some(bytes) = constant_offset(session.layout, constant) => {
                self.leaf_constant(constant.operand(0), to)
                    .constant_gep(session.int(8), &[session.size(bytes)])
            }
            _ => constant.constant_cast(to),
        }
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.session;
        Ok(match (old.opcode(), old.callee().and_then(Function::intrinsic_name)) {
            (Opcode::Alloca, _) => {
                Some(*session.alloca(old.allocated_type(), Some(operands[0]), old.alignment()))
            }
            (Opcode::AddrSpaceCast, _) => Some(session.cast(Opcode::AddrSpaceCast, operands[0], to)),
            (_, Some(name)) => session.intrinsic_like(old, name, to, operands),
            _ => None,
        })
    }
}
