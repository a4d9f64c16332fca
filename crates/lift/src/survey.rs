//! One walk over the module, for what is said about an id somewhere other than at its definition.

use std::borrow::Cow;

use module::spirv::{Decoration, ExecutionModel, FunctionParameterAttribute, LinkageType, Op};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::{self, Budget};
use crate::report::fault;
use crate::{Result, split_text, text};

/// In words. A longer debug name is dropped, since it would be repeated wherever its type is mangled.
const LONGEST_NAME: usize = 1024;

/// A decoration on some id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Applied<'a> {
    pub(crate) kind: u32,
    pub(crate) parameters: &'a [u32],
}

impl<'a> Applied<'a> {
    fn new(words: &'a [u32]) -> Self {
        Self { kind: words[0], parameters: &words[1..] }
    }

    pub(crate) fn is(self, decoration: Decoration) -> bool {
        self.kind == decoration as u32
    }
}

pub(crate) struct Outline<'a> {
    pub(crate) header: Instruction<'a>,
    pub(crate) parameters: Vec<Instruction<'a>>,
    /// Empty for a declaration.
    pub(crate) labels: Vec<Id>,
}

pub(crate) struct EntryPoint<'a> {
    pub(crate) declaration: Instruction<'a>,
    pub(crate) name: String,
    /// The function that the declaration and the execution modes name.
    pub(crate) id: Id,
    /// The function that has the code: another one if `id` only forwards to a namesake.
    pub(crate) function: Id,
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
    /// By struct and member.
    pub(crate) member_decorations: FxHashMap<(Id, u32), Vec<Applied<'a>>>,
    function_positions: FxHashMap<Id, usize>,
    /// By function, the positions in `entry_points` of its kernels.
    kernels: FxHashMap<Id, Vec<usize>>,
    kernel_names: FxHashSet<String>,
    /// By function, how often it is called.
    calls: FxHashMap<Id, u32>,
    modes: FxHashMap<Id, Vec<Instruction<'a>>>,
    /// All members of the structs that are continued, which each access chain may ask for.
    long_structs: FxHashMap<Id, Vec<Id>>,
    names: FxHashMap<Id, &'a [u32]>,
    decorations: FxHashMap<Id, Vec<Applied<'a>>>,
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
            member_decorations: FxHashMap::default(),
            function_positions: FxHashMap::default(),
            kernels: FxHashMap::default(),
            kernel_names: FxHashSet::default(),
            calls: FxHashMap::default(),
            modes: FxHashMap::default(),
            long_structs: FxHashMap::default(),
            names: FxHashMap::default(),
            decorations: FxHashMap::default(),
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
        survey.find_kernels()?;
        Ok(survey)
    }

    fn note(&mut self, instruction: Instruction<'a>) -> Result<()> {
        use Op::*;
        let operands = instruction.operands;
        match instruction.op() {
            Some(Nop | Line | NoLine | SourceContinued | ModuleProcessed | MemberName) => {}
            Some(ExtInstImport | DecorationGroup) => {}
            Some(Capability) => self.capabilities.push(operands[0]),
            Some(Extension) => self.extensions.push(instruction),
            Some(MemoryModel) if self.memory_model.is_none() => self.memory_model = Some(instruction),
            Some(Source | SourceExtension | String) => self.source.push(instruction),
            Some(Name) if operands.len() > LONGEST_NAME => {}
            Some(Name) => _ = self.names.insert(operands[0], &operands[1..]),
            Some(ExecutionMode | ExecutionModeId) => {
                self.modes.entry(operands[0]).or_default().push(instruction)
            }
            Some(EntryPoint) if operands[0] != ExecutionModel::Kernel as u32 => {
                return Err(Diagnostic::unsupported(
                    "the entry point is a shader, and only kernels are supported",
                ));
            }
            Some(EntryPoint) => self.entry_points.push(self::EntryPoint {
                declaration: instruction,
                name: text(&operands[2..]),
                id: operands[1],
                function: operands[1],
            }),
            Some(Decorate | DecorateId | DecorateString) => {
                self.decorate(operands[0], &[Applied::new(&operands[1..])])?
            }
            Some(MemberDecorate | MemberDecorateString) => {
                let member = (operands[0], operands[1]);
                self.member_decorations.entry(member).or_default().push(Applied::new(&operands[2..]))
            }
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

    fn decorate(&mut self, target: Id, applied: &[Applied<'a>]) -> Result<()> {
        let all = self.decorations.entry(target).or_default();
        all.extend(applied);
        limits::DECORATIONS.check(all.len() as u64)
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

    fn apply_group(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (group, targets) = (instruction.operands[0], &instruction.operands[1..]);
        if self.definition(group).opcode() != Op::DecorationGroup {
            return Err(Diagnostic::invalid(format!("%{group} is no decoration group")));
        }
        let applied = self.decorations(group).to_vec();
        self.budget.spend(applied.len() as u64 * (targets.len() as u64 + 1))?;
        if instruction.opcode() == Op::GroupDecorate {
            targets.iter().try_for_each(|&target| self.decorate(target, &applied))?;
        } else {
            for &[structure, member] in targets.as_chunks().0 {
                self.member_decorations.entry((structure, member)).or_default().extend(&applied);
            }
        }
        Ok(())
    }

    fn find_kernels(&mut self) -> Result<()> {
        if self.memory_model.is_none() {
            return Err(fault(self.input.words().len(), "the module has no OpMemoryModel"));
        }
        for position in 0..self.entry_points.len() {
            let entry = &self.entry_points[position];
            if self.outline(entry.id).is_none_or(|outline| outline.labels.is_empty()) {
                let cause = format!("%{} is no function with a body", entry.id);
                return Err(Diagnostic::invalid(cause).at(self.input.place(entry.declaration)));
            }
            self.kernels.entry(entry.id).or_default().push(position);
            self.kernel_names.insert(entry.name.clone());
        }
        for position in 0..self.entry_points.len() {
            let id = self.entry_points[position].id;
            let Some(namesake) = self.forwarded_namesake(&self.entry_points[position]) else { continue };
            self.entry_points[position].function = namesake;
            self.kernels.remove(&id);
            self.kernels.insert(namesake, vec![position]);
            self.calls.entry(namesake).and_modify(|calls| *calls -= 1);
            self.function_positions.insert(id, self.function_positions[&namesake]);
        }
        Ok(())
    }

    /// An entry point may not be called, so producers wrap a kernel in one that does nothing but call it.
    fn forwarded_namesake(&self, entry: &EntryPoint<'a>) -> Option<Id> {
        let outline = self.outline(entry.id).filter(|outline| outline.labels.len() == 1)?;
        let is_alone = self.kernels.get(&entry.id)?.len() == 1 && !self.is_called(entry.id);
        let mut code = self
            .input
            .instructions_from(self.definition(outline.labels[0]).end())
            .filter(|next| !matches!(next.op(), Some(Op::Line | Op::NoLine)) && !self.is_non_semantic(*next));
        let call = code.next().filter(|call| is_alone && call.opcode() == Op::FunctionCall)?;
        let (&callee, arguments) = call.operands.split_first()?;
        let target = self.outline(callee).filter(|target| target.header.result == callee)?;
        let name = self.symbol(callee)?;
        let forwards = code.next()?.opcode() == Op::Return
            && arguments.iter().eq(outline.parameters.iter().map(|parameter| &parameter.result))
            && target.header.operands[1] == outline.header.operands[1];
        let is_plain = !target.labels.is_empty() && !self.kernels.contains_key(&callee);
        // The merged kernel has the callee's parameters, and the host must still pass the same things by value.
        let is_by_value = |parameter: &Instruction<'_>| {
            self.has_attribute(parameter.result, FunctionParameterAttribute::ByVal)
        };
        let mut parameters = outline.parameters.iter().zip(&target.parameters);
        let keeps_passing = parameters.all(|(outer, inner)| !is_by_value(outer) || is_by_value(inner));
        let is_namesake = name == entry.name && self.linkage(entry.id).is_none();
        (forwards && is_plain && keeps_passing && is_namesake).then_some(callee)
    }

    /// The decoder has checked that every id among the operands has a definition.
    pub(crate) fn definition(&self, id: Id) -> Instruction<'a> {
        self.input.definition(id).expect("an id that the decoder has seen")
    }

    /// For an entry point that only forwards, this is the function that it calls.
    pub(crate) fn outline(&self, function: Id) -> Option<&Outline<'a>> {
        self.function_positions.get(&function).map(|&position| &self.functions[position])
    }

    pub(crate) fn is_merged_away(&self, outline: &Outline<'a>) -> bool {
        let id = outline.header.result;
        self.outline(id).is_some_and(|stand_in| stand_in.header.result != id)
    }

    pub(crate) fn kernels_of(&self, function: Id) -> impl Iterator<Item = &EntryPoint<'a>> {
        self.kernels.get(&function).into_iter().flatten().map(|&position| &self.entry_points[position])
    }

    pub(crate) fn is_kernel_name(&self, name: &str) -> bool {
        self.kernel_names.contains(name)
    }

    pub(crate) fn is_called(&self, function: Id) -> bool {
        self.calls.get(&function).is_some_and(|&calls| calls > 0)
    }

    pub(crate) fn modes(&self, entry: &EntryPoint<'a>) -> &[Instruction<'a>] {
        self.modes.get(&entry.id).map_or(&[], Vec::as_slice)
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

    #[inline]
    pub(crate) fn decorations(&self, id: Id) -> &[Applied<'a>] {
        self.decorations.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The parameters of each `decoration` on `id`.
    pub(crate) fn all(&self, id: Id, decoration: Decoration) -> impl Iterator<Item = &'a [u32]> {
        self.decorations(id)
            .iter()
            .filter(move |applied| applied.is(decoration))
            .map(|applied| applied.parameters)
    }

    pub(crate) fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.all(id, decoration).next().is_some()
    }

    pub(crate) fn has_attribute(&self, id: Id, attribute: FunctionParameterAttribute) -> bool {
        self.all(id, Decoration::FuncParamAttr).any(|parameters| parameters[0] == attribute as u32)
    }

    /// The first parameter of `decoration` on `id`.
    pub(crate) fn literal(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.all(id, decoration).next()?.first().copied()
    }

    pub(crate) fn linkage(&self, id: Id) -> Option<(String, LinkageType)> {
        let (name, rest) = split_text(self.all(id, Decoration::LinkageAttributes).next()?);
        // Producers export an unnamed global under an empty name, by which nothing can link to it.
        Some((name, LinkageType::from_u32(*rest.first()?)?)).filter(|linkage| !linkage.0.is_empty())
    }

    /// The linkage name, or else the debug name.
    pub(crate) fn symbol(&self, id: Id) -> Option<String> {
        self.linkage(id).map(|linkage| linkage.0).or_else(|| self.name(id))
    }

    /// The operands of a struct or a composite, with those of the instructions that continue it.
    pub(crate) fn members(&self, first: Instruction<'a>) -> Cow<'a, [Id]> {
        let mut members = Cow::Borrowed(first.operands);
        for next in self.input.instructions_from(first.end()).take_while(|&next| is_continuation(next)) {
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

pub(crate) fn is_continuation(instruction: Instruction<'_>) -> bool {
    use Op::*;
    matches!(
        instruction.op(),
        Some(
            TypeStructContinuedINTEL | ConstantCompositeContinuedINTEL | SpecConstantCompositeContinuedINTEL
        )
    ) || instruction.opcode() == CompositeConstructContinuedINTEL
}
