//! Lays out the variables in global and constant memory, in buffers that the host allocates.

use interface::{DataBuffer, MOST_REFLECTED_BYTES, Relocation};
use ir::{Global, Layout, Module, Value, ValueKind};
use module::{Diagnostic, ErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dependencies::{mentioned_by, post_order};
use crate::places::place_of_global;
use crate::support::addresses::Sum;

/// A kernel may read the whole word that holds a variable's last byte.
const WORD_BYTES: u32 = 4;

/// The least `maxMemoryAllocationSize`.
const MOST_BYTES: u64 = 1 << 30;

/// The buffers do not have their offsets yet.
#[derive(Default)]
pub struct Data<'c> {
    pub buffers: Vec<DataBuffer>,
    /// The position of each variable's buffer, and its offset there.
    pub places: FxHashMap<Global<'c>, (usize, u32)>,
    pub warnings: Vec<Diagnostic>,
}

/// Hosts expect one buffer of constants and one of variables, so there are more only where those are full. A host can
/// write addresses only within the last, so that takes all variables that hold one or are pointed to.
pub fn lay_out_data(module: Module<'_>) -> Result<Data<'_>, Diagnostic> {
    let (layout, mut used) = (module.layout(), module.variables());
    used.retain(|variable| !crate::session::instruction_users(**variable).is_empty());
    let used = post_order(&used, mentioned_by);
    let with_holder = |&holder| {
        Some(mentioned_by(holder)).filter(|own| !own.is_empty()).map(|own| own.into_iter().chain([holder]))
    };
    let linked: FxHashSet<_> = used.iter().filter_map(with_holder).flatten().collect();
    let (linked, mut plain): (Vec<_>, Vec<_>) = used.iter().partition(|variable| linked.contains(variable));
    let is_writable = |variable: &Global<'_>| {
        !variable.is_read_only() && variable.ty().space() != builtins::space::CONSTANT
    };
    plain.sort_by_key(is_writable);
    let mut data = Data::default();
    for variable in plain {
        data.add(layout, &[variable], is_writable(&variable))?;
    }
    data.add(layout, &linked, true)?;
    for variable in used {
        let (buffer, offset) = data.places[&variable];
        let written =
            variable.initializer().map_or(Ok(()), |value| data.write(layout, buffer, offset.into(), value));
        written.map_err(|fault| fault.at(place_of_global(variable)))?;
    }
    Ok(data)
}

impl<'c> Data<'c> {
    /// Puts `variables` together into the last buffer, or into a new one.
    fn add(
        &mut self,
        layout: Layout<'c>,
        variables: &[Global<'c>],
        is_writable: bool,
    ) -> Result<(), Diagnostic> {
        let size = |variable: &Global<'c>| layout.size(variable.value_type()).max(1);
        let alignment =
            |own: &Global<'c>| own.alignment().unwrap_or(layout.alignment(own.value_type())).max(WORD_BYTES);
        let after = |end: u64, own: &Global<'c>| {
            end.min(u32::MAX.into()).next_multiple_of(alignment(own).into()).saturating_add(size(own))
        };
        let end_from = |start: u32| variables.iter().fold(start.into(), after);
        let Some(&largest) = variables.iter().max_by_key(|own| size(own)) else { return Ok(()) };
        let (bytes, reflected) = (end_from(0), u64::from(MOST_REFLECTED_BYTES));
        let what = if variables.len() == 1 {
            "the variable has"
        } else {
            "the variables that point to each other have"
        };
        if bytes > MOST_BYTES {
            let cause = format!("{what} {bytes} bytes, and Vulkan promises buffers of only {MOST_BYTES}");
            return Err(Diagnostic::error(ErrorKind::Limit, cause)
                .with_help("pass the memory as an argument instead")
                .at(place_of_global(largest)));
        }
        if bytes > reflected {
            let cause = format!(
                "{what} {bytes} bytes, which the module's reflection cannot hold, so it lists one more argument for each kernel"
            );
            let help = "fill that buffer as --interface describes it";
            self.warnings.push(Diagnostic::warning(cause).with_help(help).at(place_of_global(largest)));
        }
        if !self
            .buffers
            .last()
            .is_some_and(|last| last.is_writable == is_writable && end_from(last.bytes) <= reflected)
        {
            self.buffers.push(DataBuffer::default());
        }
        let position = self.buffers.len() - 1;
        let buffer = &mut self.buffers[position];
        for variable in variables {
            let end = after(buffer.bytes.into(), variable);
            self.places.insert(*variable, (position, (end - size(variable)) as u32));
            buffer.bytes = (end as u32).next_multiple_of(WORD_BYTES);
            (buffer.is_writable, buffer.alignment) = (is_writable, buffer.alignment.max(alignment(variable)));
        }
        Ok(())
    }

    fn write(
        &mut self,
        layout: Layout<'c>,
        buffer: usize,
        offset: u64,
        value: Value<'c>,
    ) -> Result<(), Diagnostic> {
        let ty = value.ty();
        if value.is_zero() || value.kind() == ValueKind::Undefined {
            return Ok(());
        }
        let unknown = || {
            Diagnostic::unsupported(format!("a Vulkan host cannot compute {value} for an initializer"))
                .with_help("compute it in a kernel")
        };
        if ty.is_aggregate() || ty.is_vector() {
            return (0..ty.length()).try_for_each(|index| {
                let at =
                    if ty.is_vector() { index * layout.size(ty.element()) } else { layout.offset(ty, index) };
                self.write(layout, buffer, offset + at, value.member(index).ok_or_else(unknown)?)
            });
        }
        let bytes = layout.store_size(ty) as usize;
        let number = match value.words() {
            Some(words) => words[0],
            None => {
                let Sum { variables, offset: mut sum } = Sum::of(layout, value).ok_or_else(unknown)?;
                for (variable, factor) in &variables {
                    sum = sum.wrapping_add(u64::from(self.places[variable].1).wrapping_mul(*factor as u64));
                }
                match variables.iter().map(|term| term.1).sum() {
                    0 => sum,
                    1 if bytes == 8 => {
                        let relocation =
                            Relocation { at: offset as u32, target: sum.try_into().map_err(|_| unknown())? };
                        self.buffers[buffer].relocations.push(relocation);
                        0
                    }
                    _ => return Err(unknown()),
                }
            }
        };
        let data = &mut self.buffers[buffer].data;
        data.resize(data.len().max(offset as usize + bytes), 0);
        data[offset as usize..][..bytes].copy_from_slice(&number.to_le_bytes()[..bytes]);
        Ok(())
    }
}
