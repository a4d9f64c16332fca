//! One walk over the module, for what is said about an id somewhere other than at its definition.

mod decorations;
mod kernels;

use std::borrow::Cow;

use module::grammar::preview;
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

pub(crate) use decorations::Applied;
pub(crate) use kernels::EntryPoint;

use crate::Result;
use crate::limits::Budget;
use crate::report::fault;
use crate::words::text;
use decorations::Decorations;
use kernels::Kernels;

/// In words. A longer debug name is dropped, since it would be repeated wherever its type is mangled.
const LONGEST_NAME: usize = 1024;

pub(crate) struct Outline<'a> {
    pub(crate) header: Instruction<'a>,
    pub(crate) parameters: Vec<Instruction<'a>>,
    /// Empty for a declaration.
    pub(crate) labels: Vec<Id>,
}

pub(crate) struct Survey<'a> {
    pub(crate) input: &'a module::Module,
    pub(crate) budget: Budget,
    pub(crate) memory_model: Option<Instruction<'a>>,
    pub(crate) capabilities: Vec<u32>,
    pub(crate) extensions: Vec<Instruction<'a>>,
    /// OpSource, OpSourceExtension and OpString.
    pub(crate) source: Vec<Instruction<'a>>,
    pub(crate) entry_points: Vec<EntryPoint<'a>>,
    /// Types, constants, variables and whatever else stands outside functions.
    pub(crate) declarations: Vec<Instruction<'a>>,
    pub(crate) functions: Vec<Outline<'a>>,
    pub(crate) accesses: module::Accesses,
    has_arithmetic_poison: bool,
    decorated: Decorations<'a>,
    kernels: Kernels<'a>,
    function_positions: FxHashMap<Id, usize>,
    /// By function, how often it is called.
    calls: FxHashMap<Id, u32>,
    /// All members of the structs that are continued, which each access chain may ask for.
    long_structs: FxHashMap<Id, Vec<Id>>,
    names: FxHashMap<Id, &'a [u32]>,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(input: &'a module::Module) -> Result<Self> {
        let mut survey = Self {
            input,
            budget: Budget::for_words(input.words().len()),
            memory_model: None,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            source: Vec::new(),
            entry_points: Vec::new(),
            declarations: Vec::new(),
            functions: Vec::new(),
            accesses: module::Accesses::of(input),
            has_arithmetic_poison: false,
            decorated: Decorations::default(),
            kernels: Kernels::default(),
            function_positions: FxHashMap::default(),
            calls: FxHashMap::default(),
            long_structs: FxHashMap::default(),
            names: FxHashMap::default(),
        };
        let (mut rest, mut group_uses) = (input.instructions(), Vec::new());
        while let Some(instruction) = rest.next() {
            match instruction.op() {
                Some(Op::Function) => survey.outline_function(instruction, &mut rest)?,
                Some(Op::GroupDecorate | Op::GroupMemberDecorate) => group_uses.push(instruction),
                _ => survey.note(instruction).map_err(|cause| cause.at(input.place(instruction)))?,
            }
        }
        for group_use in group_uses {
            survey.apply_group(group_use).map_err(|cause| cause.at(input.place(group_use)))?;
        }
        if survey.memory_model.is_none() {
            return Err(fault(input.words().len(), "the module has no OpMemoryModel"));
        }
        survey.find_kernels()?;
        Ok(survey)
    }

    fn note(&mut self, instruction: Instruction<'a>) -> Result<()> {
        use Op::*;
        let operands = instruction.operands;
        match instruction.op() {
            Some(Nop | Line | NoLine | SourceContinued | ModuleProcessed | MemberName) => {}
            Some(ExtInstImport | DecorationGroup) => {}
            Some(Capability) => {
                self.has_arithmetic_poison |= operands[0] == preview::capability::POISON_FREEZE;
                self.capabilities.push(operands[0])
            }
            Some(Extension) => self.extensions.push(instruction),
            Some(MemoryModel) if self.memory_model.is_none() => self.memory_model = Some(instruction),
            Some(Source | SourceExtension | String) => self.source.push(instruction),
            Some(Name) if operands.len() > LONGEST_NAME => {}
            Some(Name) => _ = self.names.insert(operands[0], &operands[1..]),
            Some(ExecutionMode | ExecutionModeId) => self.note_mode(instruction),
            Some(EntryPoint) => self.note_entry_point(instruction)?,
            Some(Decorate | DecorateId | DecorateString) => self.note_decoration(instruction)?,
            Some(MemberDecorate | MemberDecorateString) => self.note_member_decoration(instruction),
            Some(TypeStruct) => {
                if let Cow::Owned(members) = self.members(instruction) {
                    self.long_structs.insert(instruction.result, members);
                }
                self.declarations.push(instruction)
            }
            _ => self.declarations.push(instruction),
        }
        Ok(())
    }

    fn outline_function(
        &mut self,
        header: Instruction<'a>,
        rest: &mut impl Iterator<Item = Instruction<'a>>,
    ) -> Result<()> {
        let mut outline = Outline { header, parameters: Vec::new(), labels: Vec::new() };
        for instruction in rest {
            let opcode = instruction.opcode();
            if opcode == Op::Label {
                outline.labels.push(instruction.result);
            } else if opcode == Op::FunctionCall {
                *self.calls.entry(instruction.operands[0]).or_default() += 1;
            } else if opcode == Op::FunctionParameter && outline.labels.is_empty() {
                outline.parameters.push(instruction);
            } else if opcode == Op::FunctionEnd {
                self.function_positions.insert(header.result, self.functions.len());
                self.functions.push(outline);
                return Ok(());
            }
        }
        Err(Diagnostic::invalid("the module ends inside a function").at(self.input.place(header)))
    }

    /// Gives a fault the place of `instruction`, unless it has one.
    pub(crate) fn at<T>(&self, instruction: Instruction<'_>, result: Result<T>) -> Result<T> {
        result.map_err(|fault| fault.at(self.input.place(instruction)))
    }

    /// The decoder has checked that every id among the operands has a definition.
    pub(crate) fn definition(&self, id: Id) -> Instruction<'a> {
        self.input.definition(id).expect("an id that the decoder has seen")
    }

    /// For an entry point that only forwards, this is the function that it calls.
    pub(crate) fn outline(&self, function: Id) -> Option<&Outline<'a>> {
        self.function_positions.get(&function).map(|&position| &self.functions[position])
    }

    /// Whether instructions give poison, as LLVM's do. SPV_KHR_poison_freeze asks for the mode on all kernels or none.
    #[inline]
    pub(crate) fn has_arithmetic_poison(&self) -> bool {
        self.has_arithmetic_poison
    }

    pub(crate) fn is_called(&self, function: Id) -> bool {
        self.calls.get(&function).is_some_and(|&calls| calls > 0)
    }

    /// Whether this is debug info, or anything else that can be left out without changing results.
    pub(crate) fn is_non_semantic(&self, instruction: Instruction<'_>) -> bool {
        let is_by_name = || {
            matches!(instruction.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))
                && self
                    .input
                    .extended_set(instruction.operands[0])
                    .is_some_and(|set| set.starts_with("NonSemantic."))
        };
        self.input.is_debug_info(instruction) || is_by_name()
    }

    #[inline]
    pub(crate) fn name(&self, id: Id) -> Option<String> {
        self.names.get(&id).map(|words| text(words)).filter(|name| !name.is_empty())
    }

    /// The linkage name, or else the debug name.
    pub(crate) fn symbol(&self, id: Id) -> Option<String> {
        self.linkage(id).map(|linkage| linkage.0).or_else(|| self.name(id))
    }

    /// The operands of a struct or a composite, with those of the instructions that continue it.
    pub(crate) fn members(&self, first: Instruction<'a>) -> Cow<'a, [Id]> {
        let mut members = Cow::Borrowed(first.operands);
        for next in self.input.instructions_from(first.end()).take_while(Instruction::is_continuation) {
            members.to_mut().extend(next.operands);
        }
        members
    }

    /// The id of the type of one member of an OpTypeStruct.
    pub(crate) fn member_type(&self, structure: Instruction<'a>, member: u32) -> Option<Id> {
        let members = self.long_structs.get(&structure.result).map_or(structure.operands, Vec::as_slice);
        members.get(member as usize).copied()
    }
}
