//! Everything about a module that is known before its functions are written.

mod built_ins;
mod call_graph;
mod entry_points;
mod functions;
mod linkage;
mod literals;
mod objects;
mod read_only;
mod variables;

use std::cell::RefCell;
use std::rc::Rc;

use module::spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, Op};
use module::table::Class;
use module::{Diagnostic, ErrorKind, Id, Instruction, Module, grammar};
use rustc_hash::{FxHashMap, FxHashSet};

pub use entry_points::EntryPoint;
pub use functions::{Function, Parameter};
pub use linkage::Linkage;
pub use variables::{Home, Variable};

use crate::annotations::{Alignment, Annotations};
use crate::constants::Constants;
use crate::dialect::Dialect;
use crate::folding::Folder;
use crate::instructions::{continued_operands, declarations};
use crate::limits::Budget;
use crate::names::Names;
use crate::types::Types;
use crate::{Result, SpecValues, ensure, inexpressible};

pub struct Program<'m> {
    pub module: &'m Module,
    pub annotations: Annotations<'m>,
    pub dialect: Rc<Dialect>,
    pub names: Rc<Names>,
    pub budget: Budget,
    pub types: Types<'m>,
    pub constants: Constants,
    pub variables: FxHashMap<Id, Variable>,
    pub functions: FxHashMap<Id, Function>,
    /// The functions that are reached, each after those that it calls.
    pub order: Vec<Id>,
    pub entry_points: Vec<EntryPoint>,
    pub forbids_contraction: bool,
    pub warnings: Vec<Diagnostic>,
    /// Whether an atomic on 8 or 16 bits reaches the whole word around them.
    has_narrow_atomics: bool,
    mentioned_objects: RefCell<objects::Mentioned>,
    /// The names that kernels and linked symbols have taken.
    claimed_names: FxHashSet<String>,
}

impl<'m> Program<'m> {
    pub fn read(module: &'m Module, dialect: Dialect, spec_values: &SpecValues) -> Result<Self> {
        let pointer_bits = pointer_bits(module)?;
        let mut annotations = Annotations::read(module);
        let (names, dialect) = (Rc::new(Names::new(annotations.external_names.drain(..))), Rc::new(dialect));
        let mut program = Self {
            module,
            forbids_contraction: annotations.forbids_contraction,
            annotations,
            types: Types::new(module, names.clone(), dialect.clone(), pointer_bits),
            dialect,
            names,
            budget: Budget::for_module(module.words().len()),
            constants: Constants::default(),
            variables: FxHashMap::default(),
            functions: FxHashMap::default(),
            order: Vec::new(),
            entry_points: Vec::new(),
            warnings: Vec::new(),
            has_narrow_atomics: false,
            mentioned_objects: RefCell::default(),
            claimed_names: FxHashSet::default(),
        };
        program.read_declarations(spec_values)?;
        program.move_read_only_variables()?;
        program.place_built_ins();
        program.read_entry_points()?;
        program.order_functions()?;
        program.name_symbols()?;
        Ok(program)
    }

    fn read_declarations(&mut self, spec_values: &SpecValues) -> Result<()> {
        let mut taken = FxHashSet::default();
        let mut instructions = self.module.instructions();
        while let Some(instruction) = instructions.next() {
            let module = self.module;
            let at = |fault: Diagnostic| fault.at(module.place(instruction));
            if instruction.opcode() == Op::Function {
                self.read_function(instruction, &mut instructions).map_err(at)?;
                continue;
            }
            let spec_id = self.annotations.of(instruction.result).spec_id;
            taken.extend(spec_id);
            let operands = continued_operands(module, instruction);
            let whole = Instruction { operands: &operands, ..instruction };
            self.declare(whole, spec_id.and_then(|id| spec_values.get(&id).map(Vec::as_slice)))
                .map_err(at)?;
        }
        match spec_values.iter().find(|(id, _)| !taken.contains(id)) {
            Some((id, _)) => {
                Err(Diagnostic::error(ErrorKind::InvalidOption, format!("no constant has the SpecId {id}")))
            }
            None => Ok(()),
        }
    }

    fn declare(&mut self, instruction: Instruction<'_>, given: Option<&[u8]>) -> Result<()> {
        let form = instruction.form;
        if form.row.class == Class::Type && (form.has_result || form.opcode == Op::TypeForwardPointer) {
            let length = instruction.operands.get(1).filter(|_| form.opcode == Op::TypeArray);
            let length = length.map_or(Ok(0), |&id| self.constants.literal_integer(id));
            return self.types.declare(instruction, &self.annotations, length);
        }
        match instruction.op() {
            Some(Op::Variable | Op::UntypedVariableKHR) => self.declare_variable(instruction),
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => Ok(()),
            Some(Op::Label | Op::FunctionParameter | Op::FunctionEnd) => {
                Err(Diagnostic::invalid("the instruction is outside a function"))
            }
            _ if form.has_type => {
                let constant = self.folder().evaluate(instruction, given)?;
                self.constants.insert(instruction.result, constant);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn folder(&self) -> Folder<'_> {
        let Self { annotations, types, constants, budget, .. } = self;
        Folder { annotations, types, constants, budget }
    }

    /// The identifier for the result `id`.
    pub fn name(&self, id: Id, fallback: &str) -> String {
        self.names.numbered(self.annotations.name(id), fallback, id)
    }

    /// The alignment that `id` is decorated with.
    pub fn alignment(&self, id: Id) -> Result<Option<u64>> {
        let bytes = match self.annotations.of(id).alignment {
            None => return Ok(None),
            Some(Alignment::Bytes(bytes)) => bytes.into(),
            Some(Alignment::Constant(constant)) => self.constants.literal_integer(constant)?,
        };
        ensure(bytes.is_power_of_two(), "the alignment is not a power of two")?;
        Ok(Some(bytes))
    }

    /// Calls `visit` with each id among the operands.
    pub fn visit_ids(&self, instruction: Instruction<'m>, mut visit: impl FnMut(Id)) -> Result<()> {
        self.module.visit_operands(instruction, |kind, words| {
            if grammar::is_id(kind) {
                visit(words[0]);
            }
        })
    }

    /// `fault`, pointing at the instruction that defines `id` unless it has a place.
    pub fn at_definition(&self, id: Id, fault: Diagnostic) -> Diagnostic {
        fault.at(self
            .module
            .definition(id)
            .map(|instruction| self.module.place(instruction))
            .unwrap_or_default())
    }
}

/// Also refuses shaders. Some kernels declare the Shader capability too, so that alone is no reason.
fn pointer_bits(module: &Module) -> Result<u8> {
    let (mut bits, mut is_kernel, mut shader) = (None, false, None);
    for instruction in declarations(module) {
        let refusal = |culprit| Err(inexpressible("a shader module, only kernels").at(module.place(culprit)));
        match (instruction.op(), instruction.operands) {
            (Some(Op::Capability), &[capability]) if capability == Capability::Shader as u32 => {
                shader = Some(instruction)
            }
            (Some(Op::Capability), &[capability]) => is_kernel |= capability == Capability::Kernel as u32,
            (Some(Op::MemoryModel), &[addressing, memory]) => {
                if memory != MemoryModel::OpenCL as u32 {
                    return refusal(shader.filter(|_| !is_kernel).unwrap_or(instruction));
                }
                bits = Some(if addressing == AddressingModel::Physical32 as u32 { 32 } else { 64 });
            }
            (Some(Op::EntryPoint), &[model, ..]) if model != ExecutionModel::Kernel as u32 => {
                return refusal(instruction);
            }
            _ => {}
        }
    }
    let mut place = module::Place::default();
    place.word_offset = Some(module.instructions().next().map_or(module.words().len(), |first| first.offset));
    bits.ok_or_else(|| Diagnostic::invalid("the module has no OpMemoryModel").at(place))
}
