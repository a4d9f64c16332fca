//! Reads and extends lists of decorations, each of which is `!{i32 number, operands…}`.

use builtins::hints::{DECORATIONS, Decorated, Literal, PARAMETER_DECORATIONS};
use ir::{Context, Function, Metadata, Value};

/// The decorations in `list` that are known and have their operands.
pub fn read(list: Option<Metadata<'_>>) -> impl Iterator<Item = Decorated> {
    list.into_iter().flat_map(Metadata::operands).filter_map(read_one)
}

pub(crate) fn read_one(node: Metadata<'_>) -> Option<Decorated> {
    let literal = |operand: Metadata<'_>| match operand.string() {
        Some(text) => Some(Literal::Text(text)),
        None => Some(Literal::Number(operand.value()?.words()?[0] as u32)),
    };
    Decorated::fit(node.operand(0)?.uint()? as u32, node.operands().skip(1).map_while(literal))
}

/// The decorations of a global or an instruction.
pub fn of(holder: Value<'_>) -> impl Iterator<Item = Decorated> {
    read(holder.metadata(DECORATIONS))
}

pub fn of_parameter(function: Function<'_>, position: u32) -> impl Iterator<Item = Decorated> {
    read(function.metadata(PARAMETER_DECORATIONS).and_then(|lists| lists.operand(position)))
}

fn extended<'c>(context: &'c Context, list: Option<Metadata<'c>>, more: &[Decorated]) -> Metadata<'c> {
    let number = |number: u32| Metadata::of(context.int(32).uint(number.into()));
    let node = |decoration: &Decorated| {
        let operands = decoration.operands.iter().map(|operand| match operand {
            Literal::Number(value) => number(*value),
            Literal::Text(text) => context.metadata_string(text),
        });
        context.metadata_node(&[number(decoration.kind)].into_iter().chain(operands).collect::<Vec<_>>())
    };
    let mut nodes: Vec<_> = list.into_iter().flat_map(Metadata::operands).collect();
    for new in more.iter().map(node) {
        nodes.extend((!nodes.contains(&new)).then_some(new));
    }
    context.metadata_node(&nodes)
}

pub(crate) fn add<'c>(context: &'c Context, holder: Value<'c>, more: &[Decorated]) {
    if !more.is_empty() {
        holder.set_metadata(DECORATIONS, extended(context, holder.metadata(DECORATIONS), more));
    }
}

pub(crate) fn add_to_parameter<'c>(
    context: &'c Context,
    function: Function<'c>,
    parameter: Value<'c>,
    more: &[Decorated],
) {
    let old = function.metadata(PARAMETER_DECORATIONS);
    let lists = (0..).zip(function.parameters()).map(|(position, each)| {
        extended(
            context,
            old.and_then(|old| old.operand(position)),
            if each == parameter { more } else { &[] },
        )
    });
    function.set_metadata(PARAMETER_DECORATIONS, context.metadata_node(&lists.collect::<Vec<_>>()));
}
