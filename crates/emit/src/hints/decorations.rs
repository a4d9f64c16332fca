//! Writes lists of decorations, among them those that a front end states in `!spirv.Decorations`.

use builtins::hints::spellings::{FOR_THE_HOST, is_about_accesses};
use builtins::hints::{Decorated, Literal};
use ir::{Global, Value};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::{Decoration as D, LinkageType, Op};
use module::{Diagnostic, Id, Operand, Section};
use passes::decorations;

use crate::{Emitter, symbols};

/// These follow from the IR itself, which an optimizer keeps true while it lets metadata go stale. The last two are
/// for shaders' buffers.
const DERIVED: [D; 10] = [
    D::BuiltIn,
    D::Constant,
    D::CPacked,
    D::FPFastMathMode,
    D::LinkageAttributes,
    D::NoSignedWrap,
    D::NoUnsignedWrap,
    D::SpecId,
    D::NonReadable,
    D::NonWritable,
];

/// These can only decorate a variable or a pointer parameter.
const OF_MEMORY_OBJECTS: [D; 4] = [D::Restrict, D::Aliased, D::Volatile, D::Coherent];

/// An id may have several of these that differ in their first operand.
const REPEATABLE: [D; 8] = [
    D::FuncParamAttr,
    D::UserSemantic,
    D::MemoryALTERA,
    D::CacheControlLoadINTEL,
    D::CacheControlStoreINTEL,
    D::FunctionDenormModeINTEL,
    D::FunctionRoundingModeINTEL,
    D::FunctionFloatingPointModeINTEL,
];

/// The decoration that takes as a literal what the other takes as an id.
const LITERAL_FORMS: [(D, D); 2] = [(D::AlignmentId, D::Alignment), (D::MaxByteOffsetId, D::MaxByteOffset)];

fn is_among(decoration: &Decorated, kinds: &[D]) -> bool {
    kinds.iter().any(|&kind| decoration.is(kind))
}

/// Those of the `stated` decorations that a value such as `holder` can have.
pub(crate) fn suitable<'c>(
    holder: Value<'c>,
    stated: impl Iterator<Item = Decorated>,
) -> impl Iterator<Item = Decorated> {
    let is_parameter = holder.kind() == ir::ValueKind::Argument;
    let is_variable =
        holder.kind() == ir::ValueKind::Variable || holder.operation() == Some(ir::Opcode::Alloca);
    let is_pointer = holder.ty().is_pointer() && holder.as_function().is_none();
    stated.filter_map(move |mut decoration| {
        if let Some(row) = LITERAL_FORMS.iter().find(|row| decoration.is(row.0)) {
            decoration.kind = row.1 as u32;
        }
        let parameters = Enumerant::find(OperandKind::Decoration, decoration.kind)?.parameters;
        let fits = match D::from_u32(decoration.kind) {
            _ if is_among(&decoration, &DERIVED) => false,
            // `!kernel_arg_runtime_aligned` says the same, and becomes the FuncParamAttr that validates.
            _ if decoration.kind == grammar::preview::decoration::RUNTIME_ALIGNED => false,
            _ if parameters.iter().any(|parameter| grammar::is_id(parameter.kind)) => false,
            _ if is_among(&decoration, &OF_MEMORY_OBJECTS) => is_variable || is_parameter && is_pointer,
            // A variable has taken its alignment as its own.
            Some(D::Alignment) => is_pointer && !is_variable && decoration.number(0)?.is_power_of_two(),
            Some(D::MaxByteOffset) => is_pointer,
            // The first four say how the argument is passed, which is for the signature to say.
            Some(D::FuncParamAttr) => is_parameter && is_pointer && decoration.number(0)? > 3,
            Some(D::FPRoundingMode | D::SaturatedConversion) => {
                holder.as_instruction().is_some() && !is_pointer
            }
            _ => true,
        };
        fits.then_some(decoration)
    })
}

impl<'c> Emitter<'c> {
    /// Writes those of `wanted` that the target has. Of two that contradict each other, the first counts.
    pub(crate) fn decorate_all(&mut self, id: Id, wanted: impl IntoIterator<Item = Decorated>) {
        let mut written = rustc_hash::FxHashSet::default();
        for decoration in wanted {
            // No memory is both Restrict and Aliased.
            let family = if decoration.is(D::Aliased) { D::Restrict as u32 } else { decoration.kind };
            let key = decoration.operands.first().filter(|_| is_among(&decoration, &REPEATABLE));
            if !decoration.is_allowed(self.target) || !written.insert((family, key.cloned())) {
                continue;
            }
            let is_repeated = key.is_some() && !written.insert((family, None));
            if is_repeated && !is_among(&decoration, &[D::FuncParamAttr, D::UserSemantic]) {
                self.decorate_by_group(id, &decoration);
            } else {
                self.out.push(Section::Annotations, Op::Decorate, &operands(id, &decoration));
            }
            if is_about_accesses(decoration.kind) {
                self.hints.of_accesses.entry(id).or_default().push(decoration);
            }
        }
    }

    /// spirv-val refuses a second OpDecorate of one kind even where its extension calls for one, as for each level of
    /// cache. It accepts the same through a group.
    fn decorate_by_group(&mut self, id: Id, decoration: &Decorated) {
        let group = self.out.id();
        let code = self.out.section(Section::DecorationGroups);
        code.push(Op::Decorate, &[], &operands(group, decoration));
        code.push(Op::DecorationGroup, &[group], &[]);
        code.push(Op::GroupDecorate, &[], &[IdRef(group), IdRef(id)]);
    }

    /// A driver looks for hints about an access at its very operand, which may be this `cast` of `pointer`.
    #[inline]
    pub(crate) fn repeat_access_hints(&mut self, pointer: Id, cast: Id) {
        if let Some(hints) = self.hints.of_accesses.get(&pointer) {
            self.decorate_all(cast, hints.clone());
        }
    }

    /// The decorations that a variable or a function states, with a warning for those that its host will miss.
    pub(super) fn stated_of_global(&mut self, global: Global<'c>) -> Vec<Decorated> {
        let stated: Vec<_> = match self.hints.has_stated_decorations {
            true => suitable(*global, decorations::of(*global)).collect(),
            false => Vec::new(),
        };
        for lost in
            stated.iter().filter(|each| FOR_THE_HOST.contains(&each.kind) && !each.is_allowed(self.target))
        {
            let Some(row) = Enumerant::find(OperandKind::Decoration, lost.kind) else { continue };
            let mut warning =
                Diagnostic::warning(format!("{} is left out, since its extension is off", row.name()));
            warning.help = module::requirements::Requirements::check(&row.gate, self.target, "")
                .err()
                .and_then(|fault| fault.help);
            self.warnings.push(warning.at(passes::place_of_global(global)));
        }
        stated
    }

    /// The name and the linkage that `global` states as a decoration, if it can have them.
    pub(crate) fn stated_linkage(&self, global: Global<'c>) -> Option<(String, LinkageType)> {
        let mut stated = self.hints.has_stated_decorations.then(|| decorations::of(*global))?;
        let linkage = stated.find(|each| each.is(D::LinkageAttributes) && each.is_allowed(self.target))?;
        let kind = LinkageType::from_u32(linkage.number(1)?)?;
        let Literal::Text(name) = &linkage.operands[0] else { return None };
        ((kind == LinkageType::Import) == global.is_declaration() && !name.is_empty())
            .then(|| (name.clone(), kind))
    }
}

fn operands(id: Id, decoration: &Decorated) -> Vec<Operand> {
    let own = decoration.operands.iter().map(|operand| match operand {
        Literal::Number(number) => LiteralBit32(*number),
        Literal::Text(text) => symbols::literal(text),
    });
    [IdRef(id), LiteralBit32(decoration.kind)].into_iter().chain(own).collect()
}
