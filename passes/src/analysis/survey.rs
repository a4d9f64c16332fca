//! Which passes must rewrite an instruction or a global. What needs none is legal.

use builtins::friendly::Friendly;
use ir::{Global, Instruction, Opcode, Ordering, ValueKind};

use super::accessing::Access;
use super::{Analyses, Callee, Facts};
use crate::builtin_calls::{bit_fields, emulated, friendly, operand_types, printf, small_floats, variables};
use crate::control::{irreducible, returns, selects, switches};
use crate::intrinsics;
use crate::memory::{accesses, allocas, atomics, globals, layout, local_alignment, local_initializers};
use crate::pointers::{
    address_spaces, generic_accesses, host_pointers, integer_addresses, nulls, pointer_casts,
};
use crate::registry::Passes;
use crate::values::{
    bfloat_arithmetic, bitcasts, booleans, constant_expressions, exact_division, half_accesses,
    half_arithmetic, lane_indices, long_vectors, signed_zeros, single_rounding, wide_arithmetic,
};
use crate::whole_module::{array_signatures, kernels, refuse};
use crate::{Config, Pass, portable};

/// The passes that change the type of every value that has a fact.
pub(crate) const RETYPING: [(Pass, Facts); 7] = [
    (Pass::Vectors, Facts::ODD_VECTOR),
    (Pass::TaggedPointers, Facts::TAGGED_POINTER),
    (Pass::BfloatBits, Facts::ABSENT_BFLOAT),
    (Pass::HalfBits, Facts::ABSENT_HALF),
    (Pass::OddIntegers, Facts::ODD_INT),
    (Pass::WideIntegers, Facts::WIDE_INT),
    (Pass::EmptyArrays, Facts::EMPTY_ARRAY),
];

pub(crate) fn work_for<'c>(analyses: &Analyses<'c>, config: &Config, instruction: Instruction<'c>) -> Passes {
    let (opcode, types) = (instruction.opcode(), &analyses.types);
    let mut work = Passes::default();
    let own_type = instruction.ty();
    let result = types.of(own_type);
    let held = result
        | match instruction.plain_operand_types() {
            Some((first, last)) if first == own_type && last == own_type => result,
            Some((first, last)) => types.of(first) | types.of(last),
            None => add_for_operands(analyses, instruction, &mut work),
        };
    if held.intersects(Facts::NO_VALUE | Facts::TAGGED_POINTER | Facts::REFUSED | Facts::BOOL | Facts::BFLOAT)
    {
        RETYPING.iter().for_each(|&(pass, fact)| work.add_if(pass, held.contains(fact)));
        work.add_if(Pass::Refuse, held.intersects(Facts::REFUSED));
        work.add_if(Pass::Booleans, held.contains(Facts::BOOL) && booleans::applies(instruction));
        work.add_if(
            Pass::BfloatArithmetic,
            held.contains(Facts::BFLOAT) && bfloat_arithmetic::applies(analyses, config, instruction),
        );
        work.add_if(
            Pass::HalfArithmetic,
            held.contains(Facts::ABSENT_HALF) && half_arithmetic::applies(analyses, instruction),
        );
        work.add_if(
            Pass::WideArithmetic,
            held.contains(Facts::WIDE_INT) && wide_arithmetic::applies(instruction),
        );
    }
    if held.intersects(Facts::PRIVATE_POINTER | Facts::GENERIC_POINTER | Facts::OWN_NULL) {
        add_for_pointers(analyses, instruction, (opcode, result, held), &mut work);
    }
    if config.is_portable {
        work.add_if(Pass::PortableAggregates, portable::aggregates::applies(instruction));
        work.add_if(Pass::PortableVariables, portable::variables::applies(instruction));
    }
    match opcode {
        Opcode::Load | Opcode::Store if instruction.ordering() == Ordering::NotAtomic => {
            work.add_if(
                Pass::Accesses,
                held.contains(Facts::MISLAID) && accesses::applies(types, instruction),
            );
            work.add_if(Pass::LocalAlignment, local_alignment::applies(config, instruction));
            work.add_if(
                Pass::PointerCasts,
                opcode == Opcode::Store && pointer_casts::writes_constant_memory(instruction),
            );
        }
        Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence => {
            work.add_if(Pass::Atomics, true)
        }
        Opcode::Alloca => {
            let contents = types.of(instruction.allocated_type());
            work.add_if(Pass::Allocas, allocas::applies(analyses, config, instruction));
            work.add_if(Pass::Layout, contents.contains(Facts::MISLAID));
            work.add_if(Pass::PrivateSpace, instruction.ty().space() == builtins::space::GENERIC);
            work.add_if(Pass::AddressSpaces, instruction.ty().space() != builtins::space::PRIVATE);
        }
        Opcode::GetElementPtr => {
            work.add_if(Pass::Layout, layout::applies_to_address(types, instruction, held))
        }
        Opcode::BitCast => work.add_if(Pass::Bitcasts, bitcasts::applies(instruction, held)),
        Opcode::AddrSpaceCast => {
            work.add_if(Pass::AddressSpaces, address_spaces::applies(instruction));
            work.add_if(Pass::PointerCasts, pointer_casts::applies(instruction));
        }
        Opcode::ExtractElement | Opcode::InsertElement => {
            work.add_if(Pass::Lanes, lane_indices::applies(instruction))
        }
        Opcode::Select | Opcode::Phi => {
            work.add_if(Pass::Selects, selects::applies(config, instruction, result));
            work.add_if(
                Pass::SignedZeros,
                opcode == Opcode::Select && signed_zeros::applies_to_select(config, instruction),
            );
        }
        Opcode::PtrToInt | Opcode::IntToPtr => {
            work.add_if(Pass::IntegerAddresses, integer_addresses::applies(config, instruction))
        }
        Opcode::FPTrunc => {
            work.add_if(Pass::SingleRounding, single_rounding::applies_to_truncation(config, instruction))
        }
        Opcode::Switch => work.add_if(Pass::Switches, switches::applies(instruction)),
        Opcode::FAdd | Opcode::FSub | Opcode::FDiv => {
            work.add_if(
                Pass::ExactDivision,
                opcode == Opcode::FDiv && exact_division::applies(config, instruction),
            );
            work.add_if(Pass::SignedZeros, signed_zeros::applies_to_arithmetic(config, instruction));
        }
        Opcode::FRem => work.add_if(Pass::Remainders, true),
        Opcode::Freeze => work.add_if(Pass::Freeze, true),
        Opcode::Call => {
            work.add_if(
                Pass::ArraySignatures,
                array_signatures::applies_to_call(analyses, instruction, held),
            );
            add_for_call(analyses, config, instruction, &mut work)
        }
        _ => work.add_if(Pass::Refuse, refuse::opcode_fault(opcode).is_some()),
    }
    work
}

/// `result` are the facts of the instruction's type, and `held` those of its operands too.
fn add_for_pointers<'c>(
    analyses: &Analyses<'c>,
    instruction: Instruction<'c>,
    (opcode, result, held): (Opcode, Facts, Facts),
    work: &mut Passes,
) {
    if held.contains(Facts::GENERIC_POINTER) {
        work.add_if(Pass::Inference, true);
        for (_, access) in generic_accesses::generic_operands(analyses, instruction) {
            work.add_if(Pass::GenericAccesses, analyses.types.tags_pointers);
            work.add_if(Pass::PrivateAtomics, !analyses.types.tags_pointers && access == Access::Atomic);
        }
    }
    if opcode != Opcode::GetElementPtr {
        let is_private = held.contains(Facts::PRIVATE_POINTER);
        work.add_if(Pass::HostPointers, is_private && host_pointers::applies(analyses, instruction, result));
        work.add_if(
            Pass::Nulls,
            held.contains(Facts::OWN_NULL) && !nulls::shown_by(analyses, instruction).is_empty(),
        );
    }
}

/// Returns the facts of the operands' types.
fn add_for_operands<'c>(analyses: &Analyses<'c>, instruction: Instruction<'c>, work: &mut Passes) -> Facts {
    let (opcode, types, mut held) = (instruction.opcode(), &analyses.types, Facts::empty());
    let callee_position =
        if opcode == Opcode::Call { instruction.operand_count() as usize - 1 } else { usize::MAX };
    for (position, operand) in instruction.operands().enumerate() {
        match operand.kind() {
            ValueKind::Function if position == callee_position || names_functions(analyses, instruction) => {
                continue;
            }
            ValueKind::Function | ValueKind::Other => {
                work.add_if(Pass::Refuse, refuse::operand_fault(analyses, operand).is_some())
            }
            ValueKind::Expression | ValueKind::Composite | ValueKind::Data | ValueKind::Null => {
                work.add_if(Pass::ConstantExpressions, constant_expressions::applies(types, operand))
            }
            _ => {}
        }
        held |= types.of(operand.ty());
    }
    held
}

/// Whether `instruction` is a built-in, which may have a function as an operand without taking its address.
pub(crate) fn names_functions<'c>(analyses: &Analyses<'c>, instruction: Instruction<'c>) -> bool {
    matches!(analyses.callees.called_by(instruction), Some(Callee::Friendly(Friendly::Core { form, .. }, _))
        if form.name == "EnqueueKernel" || form.name.starts_with("GetKernel") || form.name.starts_with("TaskSequenceCreate"))
}

fn add_for_call<'c>(analyses: &Analyses<'c>, config: &Config, call: Instruction<'c>, work: &mut Passes) {
    let Some(function) = call.callee().filter(|function| function.signature() == call.called_type()) else {
        return work.add_if(Pass::Refuse, !analyses.callees.can_call_indirectly(call));
    };
    match analyses.callees.of(function) {
        Callee::Ordinary => work.add_if(Pass::Refuse, function.signature().is_variadic()),
        Callee::Intrinsic(name, _)
            if intrinsics::extensions::applies(&analyses.types, config, name, call) =>
        {
            work.add_if(Pass::ExtensionIntrinsics, true)
        }
        Callee::SmallFloat(conversion) => work.add_if(
            Pass::SmallFloats,
            small_floats::applies(&analyses.types, &config.target, conversion, call),
        ),
        Callee::Intrinsic(name, lowering) => {
            work.add_if(Pass::ExactDivision, name == "sqrt" && exact_division::applies(config, call));
            if let Some(pass) = intrinsics::pass_for(&config.target, lowering, call) {
                work.add_if(pass, true);
            }
        }
        Callee::OpenCl(builtin, _) if config.is_portable && portable::keeps_its_name(builtin) => {}
        Callee::OpenCl(builtin, _) => {
            work.add_if(if printf::is(builtin) { Pass::Printf } else { Pass::OpenCl }, true)
        }
        Callee::Friendly(meaning, _) => {
            work.add_if(Pass::Friendly, friendly::applies(config, meaning, call));
            work.add_if(Pass::Refuse, operand_types::fault(meaning, call).is_some());
            work.add_if(Pass::LongVectors, long_vectors::applies(&analyses.types, meaning, call));
            work.add_if(Pass::Printf, printf::applies(config, meaning, call));
            work.add_if(Pass::SingleRounding, single_rounding::applies_to_call(config, meaning, call));
            work.add_if(Pass::SignedZeros, signed_zeros::applies_to_call(config, meaning, call));
            work.add_if(Pass::HalfAccesses, half_accesses::applies(config, meaning));
            if let Friendly::Core { form, .. } = meaning {
                work.add_if(Pass::Atomics, atomics::applies_to_call(config, form, call));
                work.add_if(Pass::Scopes, atomics::scopes::applies(&config.target, form, call));
                work.add_if(Pass::Emulated, emulated::applies(config, form, call));
                work.add_if(Pass::BitFields, bit_fields::applies(config, form));
            }
        }
        Callee::UnknownFriendly(_) | Callee::UntypedHandles(_) => work.add_if(Pass::Refuse, true),
        Callee::SamplerInitializer => {}
    }
}

/// The first pass that must rewrite a variable, an alias or a function's signature.
pub(crate) fn work_for_global<'c>(
    analyses: &Analyses<'c>,
    config: &Config,
    global: Global<'c>,
) -> Option<Pass> {
    let types = &analyses.types;
    let Some(function) = global.as_function() else {
        return match global.kind() {
            ValueKind::Alias => Some(Pass::Cleanup),
            _ if variables::named(global).is_some() => Some(Pass::BuiltinVariables),
            _ if address_spaces::applies_to_variable(global) => Some(Pass::AddressSpaces),
            _ if local_initializers::applies(global) => Some(Pass::LocalInitializers),
            _ => globals::applies(types, global).then_some(Pass::Globals),
        };
    };
    if function.is_declaration() && !function.is_used() || function.intrinsic_name().is_some() {
        return None;
    }
    let held = types.of(function.signature());
    (kernels::applies(types, function).then_some(Pass::Kernels))
        .or_else(|| layout::applies_to_function(types, function).then_some(Pass::Layout))
        .or_else(|| RETYPING.iter().find(|row| held.contains(row.1)).map(|row| row.0))
        .or_else(|| irreducible::applies(config, function).then_some(Pass::Irreducible))
        .or_else(|| returns::applies(config, function).then_some(Pass::Returns))
        .or_else(|| {
            array_signatures::applies_to_function(analyses, function).then_some(Pass::ArraySignatures)
        })
}
