//! SPV_INTEL_function_variants: cuts a module for several devices down to the module for one.

use module::spirv::{Capability, Decoration, Op};
use module::{Diagnostic, Id, Instruction, Module, literal_string};
use options::VariantDevice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::survey::Survey;
use options::Reading;

const EXTENSION: &str = "SPV_INTEL_function_variants";
const HEADER_WORDS: usize = 5;

/// Only a module that has been through [`select_variants`] can be lifted.
pub(crate) fn refuse(survey: &Survey<'_>) -> Result<()> {
    let mut declarations = survey.input.instructions().take_while(|next| next.opcode() != Op::MemoryModel);
    match declarations.find(|next| next.opcode() == Op::Capability && is_own_capability(next.operands[0])) {
        Some(capability) => Err(Diagnostic::unsupported("the module has variants for several devices")
            .with_help("choose one with --fnvar-spec-enable and the other --fnvar flags")
            .at(survey.input.place(capability))),
        None => Ok(()),
    }
}

fn is_own_capability(capability: u32) -> bool {
    capability == Capability::SpecConditionalINTEL as u32
        || capability == Capability::FunctionVariantsINTEL as u32
}

/// The words of the module for `device`. A condition may also be a constant that `settings` specialize.
pub fn select_variants(input: &Module, device: &VariantDevice, settings: &Reading) -> Result<Vec<u32>> {
    let mut selection = Selection { input, truths: FxHashMap::default(), removed: FxHashSet::default() };
    selection.evaluate(device, settings)?;
    selection.find_removed()?;
    let mut words = input.words()[..HEADER_WORDS].to_vec();
    let (mut is_in_removed_function, mut entry_points) = (false, FxHashSet::default());
    for instruction in input.instructions() {
        let is_removed = selection.removed.contains(&instruction.result);
        is_in_removed_function |= is_removed && instruction.opcode() == Op::Function;
        if !is_removed && !is_in_removed_function {
            let kept = selection.rewrite(instruction, &mut entry_points);
            if let Some((opcode, rest)) = kept.map_err(|fault| fault.at(input.place(instruction)))? {
                words.push((1 + rest.len() as u32) << 16 | u32::from(opcode.0));
                words.extend(rest);
            }
        }
        is_in_removed_function &= instruction.opcode() != Op::FunctionEnd;
    }
    Ok(words)
}

struct Selection<'m> {
    input: &'m Module,
    /// The boolean constants.
    truths: FxHashMap<Id, bool>,
    removed: FxHashSet<Id>,
}

/// The target and the condition, if this is the decoration ConditionalINTEL.
fn conditional(instruction: Instruction<'_>) -> Option<(Id, Id)> {
    const CONDITIONAL: u32 = Decoration::ConditionalINTEL as u32;
    match (instruction.op()?, instruction.operands) {
        (Op::Decorate | Op::DecorateId, &[target, CONDITIONAL, condition]) => Some((target, condition)),
        _ => None,
    }
}

impl Selection<'_> {
    fn evaluate(&mut self, device: &VariantDevice, settings: &Reading) -> Result<()> {
        const SPEC_ID: u32 = Decoration::SpecId as u32;
        let is = |own: Option<u32>, asked: u32| own.is_none_or(|own| own == asked);
        let has = |own: &Option<Vec<u32>>, asked: &[u32]| {
            own.as_ref().is_none_or(|own| asked.iter().all(|one| own.contains(one)))
        };
        let mut given = FxHashMap::default();
        for instruction in self.input.instructions().take_while(|next| next.opcode() != Op::Function) {
            let truth = match (instruction.op(), instruction.operands) {
                (Some(Op::Decorate), &[target, SPEC_ID, number]) => {
                    let value = settings.specializations.get(&number);
                    given.extend(value.map(|bytes| (target, bytes.iter().any(|&byte| byte != 0))));
                    None
                }
                (Some(Op::ConstantTrue), _) => Some(true),
                (Some(Op::ConstantFalse), _) => Some(false),
                (Some(op @ (Op::SpecConstantTrue | Op::SpecConstantFalse)), _) => {
                    Some(given.get(&instruction.result).copied().unwrap_or(op == Op::SpecConstantTrue))
                }
                (Some(Op::SpecConstantOp), &[op, ref operands @ ..]) => self.logical(op, operands),
                (Some(Op::SpecConstantTargetINTEL), &[target, ref features @ ..]) => {
                    Some(is(device.target, target) && has(&device.features, features))
                }
                (Some(Op::SpecConstantCapabilitiesINTEL), asked) => Some(has(&device.capabilities, asked)),
                (Some(Op::SpecConstantArchitectureINTEL), &[category, family, op, asked]) => {
                    let holds = comparison(op).ok_or_else(|| {
                        Diagnostic::invalid(format!("opcode {op} cannot compare architectures"))
                            .at(self.input.place(instruction))
                    })?;
                    let is_in_range = device.architecture.is_none_or(|own| holds(own.cmp(&asked)));
                    Some(is(device.category, category) && is(device.family, family) && is_in_range)
                }
                _ => None,
            };
            self.truths.extend(truth.map(|truth| (instruction.result, truth)));
        }
        Ok(())
    }

    fn logical(&self, op: u32, operands: &[Id]) -> Option<bool> {
        let truths: Vec<_> = operands.iter().map(|id| self.truths.get(id).copied()).collect::<Option<_>>()?;
        Some(match (Op::from_u32(op)?, &truths[..]) {
            (Op::LogicalNot, &[only]) => !only,
            (Op::LogicalAnd, &[left, right]) => left && right,
            (Op::LogicalOr, &[left, right]) => left || right,
            (Op::LogicalEqual, &[left, right]) => left == right,
            (Op::LogicalNotEqual, &[left, right]) => left != right,
            (Op::Select, &[condition, yes, no]) => [no, yes][usize::from(condition)],
            _ => return None,
        })
    }

    fn holds(&self, condition: Id) -> Result<bool> {
        self.truths.get(&condition).copied().ok_or_else(|| {
            Diagnostic::unsupported(format!(
                "the condition %{condition} is not made of boolean constants alone"
            ))
        })
    }

    fn find_removed(&mut self) -> Result<()> {
        let mut is_in_removed_function = false;
        for instruction in self.input.instructions() {
            if let Some((target, condition)) = conditional(instruction) {
                let holds = self.holds(condition).map_err(|fault| fault.at(self.input.place(instruction)))?;
                self.removed.extend((!holds).then_some(target));
            } else if matches!(instruction.op(), Some(Op::GroupDecorate))
                && self.removed.contains(&instruction.operands[0])
            {
                self.removed.extend(&instruction.operands[1..]);
            } else if instruction.opcode() == Op::Function {
                is_in_removed_function = self.removed.contains(&instruction.result);
            } else if is_in_removed_function && instruction.form.has_result {
                self.removed.insert(instruction.result);
            }
            is_in_removed_function &= instruction.opcode() != Op::FunctionEnd;
        }
        Ok(())
    }

    /// The opcode and the later words of what stands for `instruction`, if anything does.
    fn rewrite(
        &self,
        instruction: Instruction<'_>,
        entry_points: &mut FxHashSet<Id>,
    ) -> Result<Option<(module::Opcode, Vec<u32>)>> {
        use Op::*;
        let (operands, head) = (instruction.operands, [instruction.result_type, instruction.result]);
        let is_kept = |id: &Id| !self.removed.contains(id);
        let (op, operands) = match instruction.op() {
            Some(ConditionalCapabilityINTEL | ConditionalExtensionINTEL | ConditionalEntryPointINTEL)
                if !self.holds(operands[0])? =>
            {
                return Ok(None);
            }
            Some(ConditionalCapabilityINTEL) => (Some(Capability), &operands[1..]),
            Some(ConditionalExtensionINTEL) => (Some(Extension), &operands[1..]),
            Some(ConditionalEntryPointINTEL) => (Some(EntryPoint), &operands[1..]),
            op => (op, operands),
        };
        let unchanged = || self.input.words()[instruction.offset + 1..instruction.end()].to_vec();
        let Some(op) = op else { return Ok(Some((instruction.opcode(), unchanged()))) };
        let (op, words) = match op {
            _ if conditional(instruction).is_some() => return Ok(None),
            Capability if is_own_capability(operands[0]) => return Ok(None),
            Extension if crate::words::text(operands) == EXTENSION => return Ok(None),
            Capability | Extension => (op, operands.to_vec()),
            EntryPoint if !is_kept(&operands[1]) => return Ok(None),
            EntryPoint => {
                entry_points.insert(operands[1]);
                let interface = literal_string(&operands[2..]).unwrap_or_default().1;
                let start = &operands[..operands.len() - interface.len()];
                (op, start.iter().copied().chain(interface.iter().copied().filter(is_kept)).collect())
            }
            ExecutionMode | ExecutionModeId if !entry_points.contains(&operands[0]) => return Ok(None),
            Name | MemberName | TypeForwardPointer if !is_kept(&operands[0]) => return Ok(None),
            _ if op.is_annotation() && !operands.first().is_none_or(is_kept) => return Ok(None),
            GroupDecorate => (op, operands.iter().copied().filter(is_kept).collect()),
            GroupMemberDecorate => {
                let members = operands[1..].as_chunks::<2>().0.iter().filter(|member| is_kept(&member[0]));
                (op, operands[..1].iter().chain(members.flatten()).copied().collect())
            }
            SpecConstantTargetINTEL | SpecConstantArchitectureINTEL | SpecConstantCapabilitiesINTEL => {
                (if self.holds(instruction.result)? { ConstantTrue } else { ConstantFalse }, head.to_vec())
            }
            // These keep their SpecId, with the value that chose the variants as their default.
            SpecConstantTrue | SpecConstantFalse => (
                if self.holds(instruction.result)? { SpecConstantTrue } else { SpecConstantFalse },
                head.to_vec(),
            ),
            ConditionalCopyObjectINTEL => (CopyObject, [head[0], head[1], self.chosen(operands)?].to_vec()),
            _ => (op, unchanged()),
        };
        Ok(Some((op.into(), words)))
    }

    fn chosen(&self, choices: &[Id]) -> Result<Id> {
        let mut chosen = Vec::new();
        for &[condition, value] in choices.as_chunks().0 {
            chosen.extend(self.holds(condition)?.then_some(value));
        }
        match chosen[..] {
            [only] => Ok(only),
            _ => Err(Diagnostic::invalid(format!(
                "{} of the conditions hold for this device, and one must",
                chosen.len()
            ))
            .with_help("describe the device more closely with the --fnvar flags")),
        }
    }
}

fn comparison(op: u32) -> Option<fn(std::cmp::Ordering) -> bool> {
    use std::cmp::Ordering;
    Some(match Op::from_u32(op)? {
        Op::IEqual => Ordering::is_eq,
        Op::INotEqual => Ordering::is_ne,
        Op::ULessThan => Ordering::is_lt,
        Op::ULessThanEqual => Ordering::is_le,
        Op::UGreaterThan => Ordering::is_gt,
        Op::UGreaterThanEqual => Ordering::is_ge,
        _ => return None,
    })
}
