//! LLVM's sync scopes and orderings, as SPIR-V's scopes and memory semantics.

use builtins::opencl::memory::SHARED_MEMORY;
use ir::{Instruction, Opcode, Ordering};
use module::Target;
use module::spirv::{MemorySemantics, Scope};

/// The sync scopes of LLVM's targets for GPUs. A sub-group counts as its work-group, which every device has.
const SCOPES: [(&str, Scope); 4] = [
    ("all_svm_devices", Scope::CrossDevice),
    ("device agent", Scope::Device),
    ("workgroup block subgroup wavefront", Scope::Workgroup),
    ("singlethread work_item", Scope::Invocation),
];

pub(super) fn scope(target: &Target, atomic: Instruction<'_>) -> Scope {
    let name = atomic.sync_scope();
    // AMD's targets mark a scope that orders only the address space of its atomic.
    let lists = |names: &str| names.split(' ').any(|known| known == name.trim_end_matches("-one-as"));
    SCOPES.iter().find(|row| lists(row.0)).map_or(super::scopes::widest(target), |row| row.1)
}

/// An ordering covers all memory, not only that of its address.
pub(super) fn semantics(ordering: Ordering) -> MemorySemantics {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => MemorySemantics::RELAXED,
        Ordering::Acquire => MemorySemantics::ACQUIRE | SHARED_MEMORY,
        Ordering::Release => MemorySemantics::RELEASE | SHARED_MEMORY,
        Ordering::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE | SHARED_MEMORY,
        Ordering::SequentiallyConsistent => MemorySemantics::SEQUENTIALLY_CONSISTENT | SHARED_MEMORY,
    }
}

/// SPIR-V does not let the ordering on failure be the stronger one.
pub(super) fn strongest(atomic: Instruction<'_>) -> Ordering {
    let failure = (atomic.opcode() == Opcode::CmpXchg).then(|| atomic.failure_ordering());
    match (atomic.ordering(), failure) {
        (_, Some(Ordering::SequentiallyConsistent)) => Ordering::SequentiallyConsistent,
        (Ordering::Monotonic, Some(Ordering::Acquire)) => Ordering::Acquire,
        (Ordering::Release, Some(Ordering::Acquire)) => Ordering::AcquireRelease,
        (success, _) => success,
    }
}
