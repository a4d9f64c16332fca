//! Which instructions are behind a module's requirements, for `--explain` and for errors.

use rustc_hash::FxHashSet;

use super::{Requirements, lowest, needs};
use crate::spirv::Op;
use crate::target::capability_name;
use crate::{Diagnostic, Id, Instruction, Module, Place, Reason, Target, Topic};

/// A reason without a place, and the first instruction that it is true of. A type is followed by its uses.
pub type Cause<'m> = (Reason, Vec<Instruction<'m>>);

impl Requirements {
    /// One for each capability and extension, and one for the version if an instruction raised it.
    pub fn causes<'m>(module: &'m Module, target: &Target) -> Result<Vec<Cause<'m>>, Diagnostic> {
        let (mut found, mut causes, mut version) = (Self::new(target), Vec::new(), None);
        let is_lowered = lowest::applies(module, target);
        let version_of = |found: &Self| if is_lowered { found.lowest } else { found.version };
        let reason = |topic, name, cause: &str| Reason::new(topic, name, cause, Place::default());
        let capability =
            |&number: &u32, cause: &str| reason(Topic::Capability, capability_name(number), cause);
        causes.extend(
            found.capabilities.iter().map(|number| (capability(number, "every kernel needs it"), Vec::new())),
        );
        for (need, instruction) in needs(module, target, false)? {
            let before = (found.capabilities.len(), found.extensions.len(), version_of(&found));
            let what = describe(module, instruction);
            found.meet(need, target).map_err(|lack| lack.explain(&what, target))?;
            let (cause, at) = (format!("for {what}"), || uses(module, vec![instruction]));
            causes.extend(
                found.capabilities[before.0..].iter().map(|number| (capability(number, &cause), at())),
            );
            let extensions = found.extensions[before.1..].iter();
            causes.extend(extensions.map(|&name| (reason(Topic::Extension, name.into(), &cause), at())));
            if version_of(&found) != before.2 {
                version = Some((reason(Topic::Version, version_of(&found).to_string(), &cause), at()));
            }
        }
        let declared = Self::of(module, target)?;
        let rest = declared.extensions[found.extensions.len()..].iter();
        causes
            .extend(rest.map(|&name| (reason(Topic::Extension, name.into(), "for nsw and nuw"), Vec::new())));
        let rest = declared.capabilities[found.capabilities.len()..].iter();
        causes.extend(
            rest.map(|number| (capability(number, "a module without kernels is a library"), Vec::new())),
        );
        causes.sort_by_key(|(reason, _)| reason.topic == Topic::Extension);
        Ok(version.into_iter().chain(causes).collect())
    }

    /// Each thing that `target` does not allow, with the instructions that have it. A type stands for its uses.
    pub fn faults<'m>(
        module: &'m Module,
        target: &Target,
    ) -> Result<Vec<(Diagnostic, Vec<Instruction<'m>>)>, Diagnostic> {
        let (mut found, mut faults) = (Self::new(target), Vec::<(_, _, Vec<_>)>::new());
        for (need, instruction) in needs(module, target, true)? {
            let Err(lack) = found.meet(need, target) else { continue };
            match faults.iter_mut().find(|fault| fault.0 == lack) {
                Some(fault) => fault.2.push(instruction),
                None => faults.push((
                    lack,
                    lack.explain(&describe(module, instruction), target),
                    vec![instruction],
                )),
            }
        }
        Ok(faults.into_iter().map(|(_, fault, needers)| (fault, uses(module, needers))).collect())
    }
}

/// The instruction without its ids, which mean nothing to someone who has not seen the module.
fn describe(module: &Module, instruction: Instruction<'_>) -> String {
    const MOST_WORDS: usize = 10;
    let text = module.print_instruction(instruction);
    let words: Vec<_> =
        text.split(' ').filter(|word| !word.starts_with(['%', '='])).take(MOST_WORDS).collect();
    format!("{:.200}", words.join(" "))
}

/// `needers` and, for the types among them, all that has such a type, holds one or points to one.
fn uses<'m>(module: &'m Module, mut needers: Vec<Instruction<'m>>) -> Vec<Instruction<'m>> {
    let is_type = |instruction: &&Instruction<'_>| instruction.form.row.class == crate::table::Class::Type;
    let mut types: FxHashSet<Id> = needers.iter().filter(is_type).map(|ty| ty.result).collect();
    if types.is_empty() {
        return needers;
    }
    for instruction in module.instructions() {
        let parts = match instruction.op() {
            Some(Op::TypeVector | Op::TypeArray) => instruction.operands.get(..1),
            Some(Op::TypePointer) => instruction.operands.get(1..),
            Some(Op::TypeStruct) => Some(instruction.operands),
            _ => None,
        };
        if parts.into_iter().flatten().any(|part| types.contains(part)) {
            types.insert(instruction.result);
        } else if types.contains(&instruction.result_type) {
            needers.push(instruction);
        }
    }
    needers
}
