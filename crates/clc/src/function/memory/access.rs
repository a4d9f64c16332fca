//! Variables, loads and stores.
//!
//! SPIR-V memory has no type, so every access through a pointer goes by a `may_alias` type that also has the
//! alignment which the module promises, and no more.

use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::{MemoryAccess, StorageClass};
use module::{Id, Instruction};

use crate::function::{Body, Value, matched};
use crate::syntax::primary;
use crate::types::{Num, Space, Ty};
use crate::{Result, ensure};

/// Variables up to this many bytes start as zero. Passing on an undefined value is harmless in SPIR-V, but
/// lets a C compiler delete the code around it.
const LARGEST_CLEARED: u64 = 256;
/// Only the copy of an aggregate gains from more than its natural alignment, and from no more than this.
const WIDEST_COPY: u64 = 16;

#[derive(Clone, Copy, Default)]
pub struct Access {
    pub alignment: Option<u64>,
    pub is_volatile: bool,
}

impl Access {
    /// Takes one set of memory operands from the start of `words`.
    pub fn take(words: &mut &[u32]) -> Result<Option<Self>> {
        let Some(&mask) = words.split_off_first() else { return Ok(None) };
        let flags = MemoryAccess::from_bits_truncate(mask);
        let alignment =
            words.first().filter(|_| flags.contains(MemoryAccess::ALIGNED)).map(|&bytes| u64::from(bytes));
        ensure(alignment.is_none_or(u64::is_power_of_two), "the alignment is not a power of two")?;
        let bits = grammar::enumerant_values(OperandKind::MemoryAccess, mask);
        let parameters =
            bits.filter_map(|bit| Some(Enumerant::find(OperandKind::MemoryAccess, bit)?.parameters.len()));
        *words = words.get(parameters.sum::<usize>()..).unwrap_or_default();
        Ok(Some(Self { alignment, is_volatile: flags.contains(MemoryAccess::VOLATILE) }))
    }

    fn of(mut words: &[u32]) -> Result<Self> {
        Ok(Self::take(&mut words)?.unwrap_or_default())
    }
}

/// Where a value is in memory.
enum Place {
    Whole(String),
    /// A pointer to the first of three lanes. C would also read and write the room of a fourth.
    Lanes(Num, String),
}

impl Body<'_, '_> {
    pub fn variable(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (program, id) = (self.program, instruction.result);
        ensure(
            instruction.operands[0] == StorageClass::Function as u32,
            "the storage class must be Function",
        )?;
        let (mut ty, initializer) = program.variable_contents(instruction)?;
        if self.handles.has_selector(id) {
            ty = Num::UINT.into();
        }
        let name = program.name(id, "v");
        let declaration = program.object_declaration(id, ty, Space::Private, &name)?;
        let start = match (initializer, ty) {
            (Some(initializer), _) => format!(" = {}", self.typed(initializer, ty)?),
            (None, Ty::Token(_)) => String::new(),
            (None, _) if program.types.layout(ty)?.size > LARGEST_CLEARED => String::new(),
            (None, Ty::Aggregate(_)) => " = {}".into(),
            (None, _) => " = 0".into(),
        };
        self.line(format_args!("{declaration}{start};"));
        self.bind(id, Value::new(program.types.pointer_to(Space::Private, ty), format!("&{name}")));
        Ok(())
    }

    pub fn load(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let (ty, pointer) = (self.result_type(instruction)?, instruction.operands[0]);
        self.check_pointee(pointer, ty)?;
        self.read(pointer, ty, Access::of(&instruction.operands[1..])?)
    }

    pub fn store(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (pointer, value) = (instruction.operands[0], self.value(instruction.operands[1])?);
        self.check_pointee(pointer, value.ty)?;
        self.write(pointer, value.ty, &value.text, Access::of(&instruction.operands[2..])?)
    }

    fn check_pointee(&self, pointer: Id, ty: Ty) -> Result<()> {
        let pointee = self.program.types.pointee(self.pointer(pointer)?.0);
        let are_pointers = pointee.pointer().is_some() && ty.pointer().is_some();
        matched(pointee == ty || pointee == Ty::Void || are_pointers, "the pointer points to another type")
    }

    pub fn check_writable(&self, pointer: Id) -> Result<()> {
        ensure(self.pointer(pointer)?.0.space != Space::Constant, "constant memory cannot be written")
    }

    pub fn read(&self, pointer: Id, ty: Ty, access: Access) -> Result<String> {
        Ok(match self.place(pointer, ty, access)? {
            Place::Whole(place) => place,
            Place::Lanes(vector, first) => vector.gather((0..3).map(|lane| format!("{first}[{lane}]"))),
        })
    }

    pub fn write(&mut self, pointer: Id, ty: Ty, value: &str, access: Access) -> Result<()> {
        self.check_writable(pointer)?;
        match self.place(pointer, ty, access)? {
            Place::Whole(place) => self.line(format_args!("{place} = {value};")),
            Place::Lanes(vector, first) => (0..3).for_each(|lane| {
                self.line(format_args!("{first}[{lane}] = {};", vector.component(value, lane)))
            }),
        }
        Ok(())
    }

    pub fn is_volatile(&self, pointer: Id, access: Access) -> bool {
        access.is_volatile || self.program.annotations.accesses.is_volatile(pointer)
    }

    fn place(&self, pointer: Id, ty: Ty, access: Access) -> Result<Place> {
        let is_volatile = self.is_volatile(pointer, access);
        let may_be_unaligned = self.program.annotations.accesses.may_be_unaligned(pointer);
        let (types, (pointer, value)) = (&self.program.types, self.pointer(pointer)?);
        if let Some(variable) =
            value.text.strip_prefix('&').filter(|_| types.pointee(pointer) == ty && !is_volatile)
        {
            return Ok(Place::Whole(variable.into()));
        }
        self.rely_on_width_if_punned(types.pointee(pointer), ty);
        let three_lanes = ty.number().filter(|ty| ty.lanes == 3);
        let unit = three_lanes.map_or(ty, |vector| vector.stored_lane().into());
        let natural = types.layout(unit)?.alignment;
        let alignment = match (access.alignment, unit) {
            (Some(promised), Ty::Aggregate(_)) => promised.min(natural.max(WIDEST_COPY)),
            (Some(promised), _) => promised.min(natural),
            (None, _) if may_be_unaligned => 1,
            (None, _) => natural,
        };
        let volatile = if is_volatile { "volatile " } else { "" };
        let cast = format!(
            "({volatile}{} {} *){}",
            pointer.space.keyword(),
            types.alias(unit, alignment)?,
            value.text
        );
        Ok(three_lanes
            .map_or_else(|| Place::Whole(format!("*{cast}")), |vector| Place::Lanes(vector, primary(&cast))))
    }
}
