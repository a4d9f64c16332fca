//! The fields that say how to launch a module for Vulkan.

use spirvpasses::vulkan::{Interface, Passing};

use crate::outcome::{Field, Item, Outcome};

pub(crate) fn with_interface(outcome: Outcome, interface: &Interface) -> Outcome {
    let number = |number: Option<u32>| number.map_or(Item::Absent, Item::number);
    let kernels = || interface.kernels.iter();
    let arguments = || {
        (0..).zip(kernels()).flat_map(|(index, kernel)| kernel.arguments.iter().map(move |own| (index, own)))
    };
    let outcome = outcome
        .with(Field::Interface, [Item::text(interface.to_json())])
        .with(Field::DeviceFeature, interface.features.iter().map(Item::text))
        .with(Field::DeviceExtension, interface.extensions.iter().map(Item::text))
        .with(Field::DeviceProperty, interface.properties.iter().map(Item::text))
        .with(Field::GlobalOffset, interface.global_offset.map(Item::number))
        .with(Field::WorkGroupSizeId, interface.work_group_size_ids.into_iter().flatten().map(Item::number))
        .with(Field::DimensionsId, interface.dimensions_id.map(Item::number))
        .with(Field::LaunchedKernel, kernels().map(|kernel| Item::text(&kernel.name)))
        .with(Field::PushConstantBytes, kernels().map(|kernel| Item::number(kernel.push_constant_bytes)))
        .with(
            Field::ArgumentBufferBytes,
            kernels().map(|kernel| number(kernel.argument_buffer.map(|it| it.bytes))),
        )
        .with(Field::ArgumentKernel, arguments().map(|(index, _)| number(Some(index))))
        .with(Field::ArgumentName, arguments().map(|(_, own)| Item::text(&own.name)))
        .with(Field::ArgumentKind, arguments().map(|(_, own)| Item::text(flattened(own.passing).0)));
    let fields = [
        Field::ArgumentOffset,
        Field::ArgumentBytes,
        Field::ArgumentSizeId,
        Field::ArgumentSet,
        Field::ArgumentBinding,
    ];
    fields.into_iter().enumerate().fold(outcome, |outcome, (column, field)| {
        outcome.with(field, arguments().map(|(_, own)| number(flattened(own.passing).1[column])))
    })
}

/// The kind, and the offset, the bytes, the specialization constant, the set and the binding.
fn flattened(passing: Passing) -> (&'static str, [Option<u32>; 5]) {
    match passing {
        Passing::Address { offset } => ("address", [Some(offset), Some(8), None, None, None]),
        Passing::Value { offset, bytes } => ("value", [Some(offset), Some(bytes), None, None, None]),
        Passing::Local { size_id } => ("local", [None, None, Some(size_id), None, None]),
        Passing::Image { descriptor, .. } => {
            ("image", [None, None, None, Some(descriptor.set), Some(descriptor.binding)])
        }
        Passing::Sampler { descriptor, .. } => {
            ("sampler", [None, None, None, Some(descriptor.set), Some(descriptor.binding)])
        }
        _ => ("other", [None; 5]),
    }
}
