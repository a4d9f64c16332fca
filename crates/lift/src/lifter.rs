//! The state that all instruction families share, and the table from ids to values.

use ir::{Builder, Context, Function, Global, Type, Value};
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::{Extent, TypeFacts};
use crate::instructions::Body;
use crate::{Environment, Result, Settings, Survey};

/// What is known about one id.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot<'a> {
    pub(crate) value: Option<Value<'a>>,
    /// The function in which `value` can be used; zero for all.
    pub(crate) owner: Id,
    /// The value is built only where it is needed.
    pub(crate) is_late: bool,
}

pub(crate) struct Lifter<'a> {
    pub(crate) survey: &'a Survey<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) context: &'a Context,
    pub(crate) output: ir::Module<'a>,
    pub(crate) builder: Builder<'a>,
    /// By id.
    pub(crate) slots: Vec<Slot<'a>>,
    pub(crate) types: FxHashMap<Id, TypeFacts<'a>>,
    pub(crate) has_cooperative_matrices: bool,
    pub(crate) pipe_storage_type: Option<Type<'a>>,
    /// How large each constant with parts is.
    pub(crate) extents: FxHashMap<Id, Extent>,
    pub(crate) functions: FxHashMap<Id, Function<'a>>,
    /// The functions that have a body, or will get one.
    pub(crate) defined: FxHashSet<Function<'a>>,
    /// By function, the intrinsic that it stands for.
    pub(crate) emulations: FxHashMap<Id, String>,
    /// By the offset of their OpEntryPoint.
    pub(crate) kernels: FxHashMap<usize, Function<'a>>,
    /// The built-in functions declared so far, by mangled name and signature.
    pub(crate) library: FxHashMap<(String, Type<'a>), Function<'a>>,
    pub(crate) annotation_strings: FxHashMap<String, Global<'a>>,
    pub(crate) global_annotations: Vec<(Global<'a>, String)>,
    /// By declaration, a domain, a scope or a list of scopes.
    pub(crate) alias_nodes: FxHashMap<Id, Option<ir::Metadata<'a>>>,
    /// `None` while there has been no debug info.
    pub(crate) debug: Option<Box<crate::debug::Reader<'a>>>,
    /// The function being lifted.
    pub(crate) body: Body<'a>,
}

impl<'a> Lifter<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, settings: &'a Settings, output: ir::Module<'a>) -> Self {
        Self {
            survey,
            settings,
            context: output.context(),
            output,
            builder: Builder::new(output),
            slots: vec![Slot::default(); survey.input.id_bound()],
            types: FxHashMap::default(),
            has_cooperative_matrices: false,
            pipe_storage_type: None,
            extents: FxHashMap::default(),
            functions: FxHashMap::default(),
            defined: FxHashSet::default(),
            emulations: FxHashMap::default(),
            kernels: FxHashMap::default(),
            library: FxHashMap::default(),
            annotation_strings: FxHashMap::default(),
            global_annotations: Vec::new(),
            alias_nodes: FxHashMap::default(),
            debug: None,
            body: Body::default(),
        }
    }

    pub(crate) fn targets_opencl(&self) -> bool {
        self.settings.environment != Environment::SpirvFriendly
    }

    #[inline]
    pub(crate) fn slot(&mut self, id: Id) -> &mut Slot<'a> {
        &mut self.slots[id as usize]
    }

    #[inline]
    pub(crate) fn value(&mut self, id: Id) -> Result<Value<'a>> {
        match self.slots[id as usize] {
            Slot { value: Some(value), owner, .. } if owner == self.body.id || owner == 0 => Ok(value),
            _ => self.late_value(id),
        }
    }

    pub(crate) fn values(&mut self, ids: &[Id]) -> Result<ir::List<Value<'a>>> {
        let mut values = ir::List::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// The values of the first operands.
    #[inline]
    pub(crate) fn operands<const N: usize>(
        &mut self,
        instruction: Instruction<'a>,
    ) -> Result<[Value<'a>; N]> {
        let mut values = [self.value(instruction.operands[0])?; N];
        for (value, &id) in values.iter_mut().zip(&instruction.operands[..N]).skip(1) {
            *value = self.value(id)?;
        }
        Ok(values)
    }

    pub(crate) fn pointer(&mut self, id: Id) -> Result<Value<'a>> {
        let value = self.value(id)?;
        if value.ty().is_pointer() {
            Ok(value)
        } else {
            Err(Diagnostic::invalid(format!("%{id} is no pointer")))
        }
    }

    /// The definition of `id`, if it is an `op` of this function whose value has been put off.
    pub(crate) fn postponed(&self, id: Id, op: Op) -> Option<Instruction<'a>> {
        let slot = self.slots[id as usize];
        (slot.is_late && slot.owner == self.body.id)
            .then(|| self.survey.definition(id))
            .filter(|definition| definition.opcode() == op)
    }

    /// Leaves the result of `instruction` to be built where it is needed.
    pub(crate) fn postpone(&mut self, instruction: Instruction<'a>) {
        let owner = self.body.id;
        *self.slot(instruction.result) = Slot { owner, is_late: true, ..Slot::default() };
    }

    #[cold]
    fn late_value(&mut self, id: Id) -> Result<Value<'a>> {
        let definition = self.survey.definition(id);
        if let Some(load) = self.postponed(id, Op::Load) {
            return self.read_built_in(load.operands[0]);
        }
        if let Some(pair) = self.sampled_image_of(id) {
            return self.friendly_call(pair);
        }
        if self.slots[id as usize].is_late && self.body.id != 0 {
            match definition.op() {
                Some(Op::ConstantSampler) => return self.sampler(definition),
                Some(Op::Load | Op::SampledImage | Op::CopyObject) => {}
                _ => {
                    let value = self.in_prologue(|lifter| lifter.compute_in_function(definition))?;
                    let owner = self.body.id;
                    *self.slot(id) = Slot { value: Some(value), owner, is_late: true, ..Slot::default() };
                    return Ok(value);
                }
            }
        }
        Err(Diagnostic::invalid(match self.slots[id as usize] {
            _ if !definition.form.has_type || definition.opcode() == Op::Function => {
                format!("%{id} is an Op{}, not a value", definition.form.name)
            }
            Slot { is_late: true, .. } if self.body.id == 0 => {
                format!("%{id} cannot be computed at compile time")
            }
            Slot { value: Some(_), .. } | Slot { is_late: true, .. } => {
                format!("%{id} belongs to another function")
            }
            _ => format!("%{id} is used before it is defined, or has no value"),
        }))
    }

    /// Records the result of `instruction`, which must have the type that the instruction states.
    #[inline]
    pub(crate) fn define(&mut self, instruction: Instruction<'a>, value: Value<'a>) -> Result<()> {
        let ty = self.ty(instruction.result_type)?;
        expect_type("the result", value, ty)?;
        if !ty.is_void() {
            let owner = self.body.id;
            let slot = self.slot(instruction.result);
            (slot.value, slot.owner) = (Some(value), owner);
        }
        Ok(())
    }

    /// The value of `id`, which must be an integer constant.
    pub(crate) fn literal(&mut self, id: Id) -> Result<u64> {
        self.value(id)?.as_uint().ok_or_else(|| Diagnostic::invalid(format!("%{id} is no integer constant")))
    }

    /// [`Self::literal`], for what LLVM holds in 32 bits.
    pub(crate) fn small_literal(&mut self, id: Id) -> Result<u32> {
        u32::try_from(self.literal(id)?)
            .map_err(|_| Diagnostic::invalid(format!("%{id} does not fit 32 bits")))
    }

    /// Gives a fault the place of `instruction`.
    #[cold]
    pub(crate) fn locate(&self, fault: Diagnostic, instruction: Instruction<'_>) -> Diagnostic {
        let mut place = self.survey.input.place(instruction);
        place.function = self.body.function.map(|function| function.name()).filter(|name| !name.is_empty());
        fault.at(place)
    }

    /// Runs `work`, and gives a fault the place of `instruction`.
    #[inline]
    pub(crate) fn at<T>(
        &mut self,
        instruction: Instruction<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        work(self).map_err(|fault| self.locate(fault, instruction))
    }
}

#[inline]
pub(crate) fn expect_type(what: &str, value: Value<'_>, wanted: Type<'_>) -> Result<()> {
    if value.ty() == wanted {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("mismatched types: {what} is {}, but should be {wanted}", value.ty())))
}
