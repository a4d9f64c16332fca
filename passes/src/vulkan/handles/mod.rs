//! Makes numbers of images, samplers and events, and has each image instruction name its descriptors.
//!
//! ```text
//! __spirv_ImageRead(%second_argument, %at)     →   spirv.vulkan.image(OpImageFetch, 1, 0, %at, …)
//! __spirv_ImageRead(select %c, %a, %b, %at)    →   a branch on the number, with such a call for %a and one for %b
//! ```
//!
//! A shader cannot choose among descriptors or keep one in memory. An argument's number is its ordinal, so the
//! functions that use images are first inlined into their kernels.

mod images;

use builtins::friendly::Friendly;
use builtins::opencl::images::Sampler;
use builtins::vulkan::LITERAL_SAMPLER;
use ir::{Function, Instruction, IntPredicate, Opcode, Type, TypeKind, Value};
use module::requirements::Requirements;
use module::spirv::Op;
use module::table::Class;
use module::{Diagnostic, Error};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::call_graph::{functions_of, functions_reaching};
use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of};
use crate::support::reach::drop_unreached;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: images, samplers and events, to numbers, and image instructions, to ones on descriptors",
    triggers: &[Trigger::Typed(&[], Facts::HANDLE, |_| true)],
    splits_values: false,
    ..super::pass("spirv-vulkan-handles", Phase::Vulkan, Body::All(run))
};

/// A sampled image has the number of its sampler this much above that of its image.
const SAMPLER_SHIFT: u32 = 32;

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let holders = functions_of(session.module, work);
    let users: Vec<_> = work.iter().copied().filter(|&user| image_op(session, user).is_some()).collect();
    let (kernels, helpers): (Vec<_>, Vec<_>) =
        functions_reaching(session.module, &users).into_iter().partition(|own| own.is_kernel());
    let (helpers, mut samplers) = (FxHashSet::from_iter(helpers), FxHashMap::default());
    for &kernel in &kernels {
        inline_all(session, kernel, &helpers)?;
        samplers.insert(kernel, images::Samplers::of(session, kernel));
    }
    drop_unreached(session, &[]);
    let literals = session
        .module
        .functions()
        .into_iter()
        .flat_map(Function::instructions)
        .filter_map(|call| literal(session, call));
    let mut literals: Vec<_> = literals.collect();
    literals.sort_unstable();
    literals.dedup();
    let bodies = holders.into_iter().chain(kernels).filter(|function| !function.is_erased());
    let work: Vec<_> = bodies.map(|function| function.entry().terminator()).collect();
    retype(session, &Numbers { session, literals, samplers }, &work)
}

fn image_op<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Op> {
    let Callee::Friendly(Friendly::Core { form, .. }, _) = session.analyses.callees.called_by(call)? else {
        return None;
    };
    form.op.filter(|_| form.row.class == Class::Image)
}

/// The number of the sampler that `call` makes of constant flags.
fn literal<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<u32> {
    let Callee::SamplerInitializer = session.analyses.callees.called_by(call)? else { return None };
    Some(LITERAL_SAMPLER | Sampler::from_flags(call.arguments().first()?.as_uint()? as u32)?.flags())
}

fn inline_all<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    helpers: &FxHashSet<Function<'c>>,
) -> Result<(), Diagnostic> {
    loop {
        let calls: Vec<_> = kernel
            .instructions()
            .filter(|call| call.callee().is_some_and(|own| helpers.contains(&own)))
            .collect();
        if calls.is_empty() {
            session.remove_unreachable_blocks(kernel);
            kernel.instructions().for_each(|copied| session.record(copied));
            return Ok(());
        }
        for call in calls {
            let place = place_of(call);
            if !session.inline(call) {
                return Err(Diagnostic::unsupported(
                    "on Vulkan a function that uses images must be inlined, and this cannot be",
                )
                .at(place));
            }
        }
    }
}

struct Numbers<'a, 'c> {
    session: &'a Session<'c>,
    literals: Vec<u32>,
    /// By kernel.
    samplers: FxHashMap<Function<'c>, images::Samplers>,
}

impl<'c> Retyping<'c> for Numbers<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (ty.kind() == TypeKind::TargetExtension).then(|| self.session.int(64))
    }

    fn leaf_constant(&self, _: Value<'c>, to: Type<'c>) -> Value<'c> {
        to.zero()
    }

    fn keeps_kernels(&self) -> bool {
        true
    }

    fn admit(&self, value: Value<'c>, _: Type<'c>) -> Value<'c> {
        match value.as_parameter().filter(|(function, _)| function.is_kernel()) {
            Some((_, ordinal)) => self.session.size(ordinal.into()),
            None => value,
        }
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.session;
        Ok(Some(match (session.analyses.callees.called_by(old), image_op(session, old)) {
            (None | Some(Callee::Ordinary), _) if old.opcode() != Opcode::Store => return Ok(None),
            (None, _) => *session.store(operands[0], operands[1], old.alignment()),
            (Some(Callee::SamplerInitializer), _) if let Some(number) = literal(session, old) => {
                to.uint(number.into())
            }
            (_, Some(Op::SampledImage)) => {
                session.or(operands[0], session.shl_by(operands[1], SAMPLER_SHIFT))
            }
            (_, Some(Op::Image)) => session.and(operands[0], to.mask(0..SAMPLER_SHIFT)),
            (_, Some(op)) => self.on_descriptors(old, op, operands)?,
            (Some(Callee::Friendly(Friendly::Core { form, .. }, _)), _) => {
                Requirements::check_form(form, &session.config.target)?;
                return Err(Diagnostic::unsupported(format!("Vulkan has no Op{} on such a type", form.name)));
            }
            _ => {
                let fault = Diagnostic::unsupported("a sampler must be made from constant CLK_ flags");
                return Err(fault.with_help("pass the sampler as a kernel argument"));
            }
        }))
    }
}

impl<'c> Numbers<'_, 'c> {
    fn on_descriptors(
        &self,
        old: Instruction<'c>,
        op: Op,
        operands: &[Value<'c>],
    ) -> Result<Value<'c>, Diagnostic> {
        let (session, kernel, ty) = (self.session, old.function(), old.operand(0).ty());
        let arguments = |fits: &dyn Fn(Type<'c>) -> bool| {
            (0..)
                .zip(kernel.parameters())
                .filter(|own| fits(own.1.ty()))
                .map(|own| own.0)
                .collect::<Vec<u32>>()
        };
        let images = arguments(&|own| {
            own.kind() == TypeKind::TargetExtension && own.integer_parameters() == ty.integer_parameters()
        });
        let samplers = match op {
            Op::ImageSampleExplicitLod => [
                arguments(&|own| own.kind() == TypeKind::TargetExtension && own.name() == "spirv.Sampler"),
                self.literals.clone(),
            ]
            .concat(),
            _ => vec![0],
        };
        if images.is_empty() || samplers.is_empty() {
            return Err(Diagnostic::unsupported(
                "on Vulkan an image or a sampler must come from the kernel's arguments",
            ));
        }
        let access = images::Access::new(session, old, op, &operands[1..], self.samplers[&kernel])?;
        let [image, sampler] = [0, SAMPLER_SHIFT]
            .map(|shift| session.zext_or_trunc(session.lshr_by(operands[0], shift), session.int(32)));
        let result = self.branch(old, image, &images, &|before, image| {
            self.branch(before, sampler, &samplers, &|_, sampler| {
                Some(access.build(image, sampler)).filter(|_| !old.ty().is_void())
            })
        });
        Ok(result.unwrap_or(*old))
    }

    /// Builds `each` for the one of `choices` that `number` is.
    fn branch(
        &self,
        before: Instruction<'c>,
        number: Value<'c>,
        choices: &[u32],
        each: &dyn Fn(Instruction<'c>, u32) -> Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let session = self.session;
        match (number.as_uint().filter(|&fixed| choices.contains(&(fixed as u32))), choices) {
            (Some(fixed), _) => each(before, fixed as u32),
            (None, &[only]) => each(before, only),
            (None, _) => {
                let (lower, upper) = choices.split_at(choices.len() / 2);
                let is_lower = session.icmp(IntPredicate::Ult, number, session.i32(upper[0]));
                session.choose(
                    before,
                    is_lower,
                    |end| self.branch(end, number, lower, each),
                    |end| self.branch(end, number, upper, each),
                )
            }
        }
    }
}
