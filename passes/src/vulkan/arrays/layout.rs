//! Gives each variable of a class its place in the array.

use builtins::vulkan::{Array, Call};
use ir::{Attribute, Function, Instruction, Slot, Value};
use module::{Diagnostic, ErrorKind};
use rustc_hash::FxHashMap;

use super::classes::Class;
use crate::session::{Session, place_of, place_of_global};
use crate::vulkan::groups::PER_ITEM;

/// Offsets are computed as signed integers of 32 bits.
const MOST_BYTES: u64 = 1 << 30;

/// The alignment of a local argument that states none.
const LEAST_GRANULE: u32 = 16;

pub(super) struct Placed<'c> {
    pub(super) array: Array,
    pub(super) starts: FxHashMap<Value<'c>, Start>,
}

/// Where a variable starts: after the parts of the array that stand before it.
pub(super) struct Start(pub(super) Array);

impl Start {
    pub(super) fn is_fixed(&self) -> bool {
        self.0.bytes_per_item == 0 && self.0.arguments.is_empty()
    }

    pub(super) fn build<'c>(&self, session: &Session<'c>) -> Value<'c> {
        let Array { fixed_bytes, granule, bytes_per_item, ref arguments, .. } = self.0;
        let slots =
            (bytes_per_item != 0).then(|| session.mul(session.group_items(), session.i32(bytes_per_item)));
        let sizes = arguments
            .iter()
            .map(|&position| session.vulkan(Call::LocalBytes, session.int(32), &[position], &[]));
        slots.into_iter().chain(sizes).fold(session.i32(fixed_bytes), |sum, bytes| {
            session.add(
                sum,
                session.and(session.add(bytes, session.i32(granule - 1)), session.i32(!(granule - 1))),
            )
        })
    }
}

/// The length of the longest chain of calls to each function. Two at one depth never run at the same time.
pub(super) fn depths<'c>(callees_first: &[Function<'c>]) -> FxHashMap<Function<'c>, u32> {
    let mut depths = FxHashMap::<_, u32>::default();
    for &caller in callees_first.iter().rev() {
        let below = *depths.entry(caller).or_default() + 1;
        for callee in caller.instructions().filter_map(Instruction::callee) {
            depths.entry(callee).and_modify(|depth| *depth = below.max(*depth)).or_insert(below);
        }
    }
    depths
}

pub(super) fn place<'c>(
    session: &Session<'c>,
    class: &Class<'c>,
    element_bytes: u32,
    depths: &FxHashMap<Function<'c>, u32>,
) -> Result<Placed<'c>, Diagnostic> {
    let is_per_item = |variable: &Value<'c>| {
        variable.as_global().is_some_and(|own| own.variable_string(PER_ITEM).is_some())
    };
    let (varying, mut fixed): (Vec<Value<'c>>, Vec<_>) =
        class.variables.iter().partition(|own| own.as_parameter().is_some() || is_per_item(own));
    let stated = |argument: &Value<'c>| {
        let (kernel, position) = argument.as_parameter()?;
        kernel.attribute(Slot::Parameter(position), "align").and_then(Attribute::number)
    };
    let granule = varying
        .iter()
        .filter_map(stated)
        .fold(LEAST_GRANULE, |most, own| most.max(own.min(MOST_BYTES) as u32));
    let mut array =
        Array { element_bytes, fixed_bytes: 0, granule, bytes_per_item: 0, arguments: Vec::new() };
    let owner = |variable: &Value<'c>| variable.as_instruction().map(Instruction::function);
    let depth = |variable: &Value<'c>| owner(variable).map(|function| depths[&function]);
    fixed.sort_by_key(depth);
    let mut starts = FxHashMap::default();
    for level in fixed.chunk_by(|first, second| depth(first) == depth(second)) {
        let (bottom, mut ends) = (u64::from(array.fixed_bytes), FxHashMap::default());
        for variable in level {
            let (bytes, alignment) = extent(session, *variable)?;
            let end = ends.entry(owner(variable)).or_insert(bottom);
            let start = end.next_multiple_of(alignment.max(element_bytes).into());
            *end = start.saturating_add(bytes.max(1));
            if *end > MOST_BYTES {
                return Err(located(
                    Diagnostic::error(
                        ErrorKind::Limit,
                        "variables that share an array are past the limit of 1 GiB",
                    ),
                    *variable,
                ));
            }
            starts.insert(*variable, Start(Array { fixed_bytes: start as u32, ..array.clone() }));
            array.fixed_bytes = array.fixed_bytes.max(*end as u32);
        }
    }
    array.fixed_bytes = match varying.is_empty() {
        true => array.fixed_bytes.max(1).next_multiple_of(element_bytes),
        false => array.fixed_bytes.next_multiple_of(granule),
    };
    for variable in varying {
        starts.insert(variable, Start(array.clone()));
        match variable.as_parameter() {
            Some((kernel, _)) => array.arguments.extend(
                (0..).zip(super::local_arguments(kernel)).find(|own| own.1 == variable).map(|own| own.0),
            ),
            // Its address goes nowhere, so it is alone in its class.
            None => array.bytes_per_item = extent(session, variable)?.0 as u32,
        }
    }
    Ok(Placed { array, starts })
}

/// The size and the alignment.
fn extent<'c>(session: &Session<'c>, variable: Value<'c>) -> Result<(u64, u32), Diagnostic> {
    match (variable.as_global(), variable.as_instruction()) {
        (Some(global), _) => {
            let ty = global.value_type();
            Ok((session.layout.size(ty), global.alignment().unwrap_or(session.layout.alignment(ty))))
        }
        (_, Some(alloca)) if alloca.operand(0).is_constant() => {
            Ok((session.layout.size(alloca.allocated_type()), alloca.alignment()))
        }
        _ => {
            let fault = Diagnostic::unsupported(
                "on Vulkan the length of a private array cannot be a specialization constant",
            );
            Err(located(fault.with_help("give it the largest length that it can have"), variable))
        }
    }
}

fn located(fault: Diagnostic, variable: Value<'_>) -> Diagnostic {
    fault.at(variable
        .as_instruction()
        .map(place_of)
        .or(variable.as_global().map(place_of_global))
        .unwrap_or_default())
}
