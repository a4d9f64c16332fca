//! Cuts a module down to what some of its kernels reach, before the rest has been looked into.
//!
//! Functions, module variables and the constants that can hold their addresses go if nothing that stays uses them.
//! Types, scalars and specialization constants always stay, so a host sets the same constants as for the whole module.

use crate::decode::Edit;
use crate::spirv::{Decoration, ExecutionMode, Op};
use crate::{Diagnostic, ErrorKind, Id, Instruction, Module, grammar, literal_string};

/// LLVM's lists of functions that run before and after the kernels, which nothing refers to.
const STRUCTORS: [&[u8]; 2] = [b"llvm.global_ctors", b"llvm.global_dtors"];

impl Module {
    /// Keeps only the entry points or exported functions called `names`, and what they reach. Every instruction that
    /// stays keeps its offset. No names keep everything.
    pub fn cut_to(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        if !names.is_empty() {
            let mut reach =
                Reach { module: self, is_reached: vec![false; self.id_bound()], pending: Vec::new() };
            let named = reach.mark_named(names)?;
            reach.mark_fixed()?;
            reach.follow()?;
            let edits = reach.edits(names, &named);
            self.apply(edits);
        }
        Ok(())
    }
}

struct Reach<'m> {
    module: &'m Module,
    /// By id.
    is_reached: Vec<bool>,
    pending: Vec<Instruction<'m>>,
}

/// Whether `instruction`, if it stands outside functions, goes when nothing uses it.
fn is_optional(instruction: Instruction<'_>) -> bool {
    use Op::*;
    is_symbol(instruction)
        || matches!(
            instruction.op(),
            Some(
                ConstantComposite
                    | SpecConstantComposite
                    | ConstantCompositeReplicateEXT
                    | SpecConstantCompositeReplicateEXT
                    | SpecConstantOp
                    | ConstantFunctionPointerINTEL
            )
        )
}

fn is_symbol(instruction: Instruction<'_>) -> bool {
    matches!(instruction.op(), Some(Op::Function | Op::Variable | Op::UntypedVariableKHR))
}

/// Whether `instruction` only says something about its first operand.
fn is_annotation(instruction: Instruction<'_>) -> bool {
    use Op::*;
    matches!(instruction.op(), Some(Name | Decorate | DecorateId | DecorateString)) || is_mode(instruction)
}

fn is_mode(instruction: Instruction<'_>) -> bool {
    matches!(instruction.op(), Some(Op::ExecutionMode | Op::ExecutionModeId))
}

/// The function, the name and the variables of an entry point.
fn entry_point(instruction: Instruction<'_>) -> Option<(Id, Vec<u8>, &[Id])> {
    let (Op::EntryPoint, &[_, function, ref rest @ ..]) = (instruction.op()?, instruction.operands) else {
        return None;
    };
    literal_string(rest).map(|(name, variables)| (function, name, variables))
}

/// The target and the name of a LinkageAttributes decoration.
fn linkage(instruction: Instruction<'_>) -> Option<(Id, Vec<u8>)> {
    const LINKAGE: u32 = Decoration::LinkageAttributes as u32;
    let (Op::Decorate, &[target, LINKAGE, ref rest @ ..]) = (instruction.op()?, instruction.operands) else {
        return None;
    };
    literal_string(rest).map(|(name, _)| (target, name))
}

impl<'m> Reach<'m> {
    fn declarations(&self) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        self.module.instructions().take_while(|instruction| instruction.opcode() != Op::Function)
    }

    fn has_body(&self, id: Id) -> bool {
        let Some(header) = self.module.definition(id).filter(|header| header.opcode() == Op::Function) else {
            return false;
        };
        let code = self.module.instructions_from(header.offset);
        code.take_while(|next| next.opcode() != Op::FunctionEnd).any(|next| next.opcode() == Op::Label)
    }

    /// Returns the functions that `names` mean. An entry point comes before an exported function of its name.
    fn mark_named(&mut self, names: &[String]) -> Result<Vec<Id>, Diagnostic> {
        let entry_points = self.declarations().filter_map(entry_point).map(|(id, name, _)| (id, name));
        let exported = self.declarations().filter_map(linkage).filter(|&(id, _)| self.has_body(id));
        let mut known = std::collections::BTreeMap::new();
        for (id, name) in entry_points.chain(exported) {
            known.entry(String::from_utf8_lossy(&name).into_owned()).or_insert(id);
        }
        let mut named = Vec::new();
        for name in names {
            let &id = known.get(name).ok_or_else(|| {
                let cause = format!("the module has no kernel or exported function called '{name}'");
                Diagnostic::error(ErrorKind::InvalidOption, cause)
                    .suggesting(name, known.keys().map(String::as_str))
            })?;
            self.mark(id);
            named.push(id);
        }
        named.sort_unstable();
        Ok(named)
    }

    /// Marks what stays whichever kernels are named.
    fn mark_fixed(&mut self) -> Result<(), Diagnostic> {
        const RUN_UNASKED: [u32; 2] = [ExecutionMode::Initializer as u32, ExecutionMode::Finalizer as u32];
        let mut continues_optional = false;
        for instruction in self.declarations() {
            continues_optional =
                is_optional(instruction) || continues_optional && instruction.is_continuation();
            match (instruction.op(), instruction.operands) {
                _ if continues_optional => {}
                (Some(Op::EntryPoint | Op::GroupDecorate), _) => {}
                (Some(Op::ExtInst), _) if !self.module.is_debug_info(instruction) => {}
                (Some(Op::ExecutionMode), &[kernel, mode]) if RUN_UNASKED.contains(&mode) => {
                    self.mark(kernel)
                }
                (Some(Op::DecorateId | Op::ExecutionModeId), [_, _, ids @ ..]) => {
                    ids.iter().for_each(|&id| self.mark(id))
                }
                _ if is_annotation(instruction) => {
                    let structors = linkage(instruction).filter(|(_, name)| STRUCTORS.contains(&&name[..]));
                    structors.into_iter().for_each(|(id, _)| self.mark(id));
                }
                _ => self.mark_operands(instruction)?,
            }
        }
        Ok(())
    }

    fn mark(&mut self, id: Id) {
        if self.is_reached.get_mut(id as usize).is_some_and(|seen| !std::mem::replace(seen, true)) {
            self.pending.extend(self.module.definition(id).filter(|&definition| is_optional(definition)));
        }
    }

    fn mark_operands(&mut self, instruction: Instruction<'m>) -> Result<(), Diagnostic> {
        let module = self.module;
        if module.is_debug_info(instruction) {
            // It describes every function and variable, and may name one that is gone. Any word may be an id.
            let ids = instruction.operands[2..].iter();
            ids.filter(|&&id| !module.definition(id).is_some_and(is_symbol)).for_each(|&id| self.mark(id));
            return Ok(());
        }
        module.visit_operands(instruction, |kind, words| {
            if grammar::is_id(kind) {
                self.mark(words[0]);
            }
        })
    }

    fn follow(&mut self) -> Result<(), Diagnostic> {
        while let Some(first) = self.pending.pop() {
            self.mark_operands(first)?;
            let is_part = |next: &Instruction<'_>| match first.op() {
                Some(Op::Function) => !matches!(next.op(), Some(Op::Function | Op::FunctionEnd)),
                _ => next.is_continuation(),
            };
            for part in self.module.instructions_from(first.end()).take_while(is_part) {
                self.mark_operands(part)?;
            }
        }
        Ok(())
    }

    /// What to remove or shorten. `named` is sorted.
    fn edits(&self, names: &[String], named: &[Id]) -> Vec<Edit> {
        let (mut edits, mut gone) = (Vec::<Edit>::new(), vec![false; self.is_reached.len()]);
        let (mut others, mut is_in_function, mut is_dropping) = (Vec::new(), false, false);
        for instruction in self.module.instructions() {
            if !is_in_function && !instruction.is_continuation() {
                is_dropping = is_optional(instruction) && !self.is_reached[instruction.result as usize];
            }
            is_in_function |= instruction.opcode() == Op::Function;
            if is_dropping {
                gone[instruction.result as usize] = instruction.form.has_result;
                match edits.last_mut().filter(|last| last.range.end == instruction.offset) {
                    Some(last) => last.range.end = instruction.end(),
                    None => edits.push(Edit::removing(instruction)),
                }
            } else if !is_in_function {
                others.push(instruction);
            }
            is_in_function &= instruction.opcode() != Op::FunctionEnd;
        }

        let is_gone = |gone: &[bool], id: Id| gone.get(id as usize) == Some(&true);
        let names: std::collections::BTreeSet<_> = names.iter().map(String::as_bytes).collect();
        for instruction in others {
            let without_gone = |ids: &[Id]| {
                let fixed = &instruction.operands[..instruction.operands.len() - ids.len()];
                let kept = fixed.iter().chain(ids.iter().filter(|&&id| !is_gone(&gone, id)));
                Edit::shortening(instruction, kept.copied().collect())
            };
            if let Some((function, name, variables)) = entry_point(instruction) {
                // One that is not named may still be reached, by OpEnqueueKernel.
                let is_alias = named.binary_search(&function).is_ok() && !names.contains(&name[..]);
                let goes = is_alias || is_gone(&gone, function);
                edits.push(if goes { Edit::removing(instruction) } else { without_gone(variables) });
            } else if let (Some(Op::GroupDecorate), [_, targets @ ..]) =
                (instruction.op(), instruction.operands)
            {
                edits.push(without_gone(targets));
            } else if self.subjects(instruction).iter().any(|&id| is_gone(&gone, id)) {
                gone[instruction.result as usize] = instruction.form.has_result;
                edits.push(Edit::removing(instruction));
            }
        }
        edits
    }

    /// The ids that `instruction` says something about, and goes with.
    fn subjects(&self, instruction: Instruction<'m>) -> &'m [Id] {
        match instruction.operands {
            [target, ..] if is_annotation(instruction) => std::slice::from_ref(target),
            [_, _, ids @ ..]
                if instruction.opcode() == Op::ExtInst && !self.module.is_debug_info(instruction) =>
            {
                ids
            }
            _ => &[],
        }
    }
}
