//! LLVM's sync scopes and orderings, as SPIR-V's scopes and memory semantics.

use builtins::opencl::memory::SHARED_MEMORY;
use ir::{Instruction, Opcode, Ordering};
use module::spirv::{MemorySemantics, Scope};

/// The sync scopes that are narrower than the whole system.
const SCOPES: [(&str, Scope); 5] = [
    ("device", Scope::Device),
    ("workgroup", Scope::Workgroup),
    ("subgroup", Scope::Subgroup),
    ("singlethread", Scope::Invocation),
    ("work_item", Scope::Invocation),
];

pub(super) fn scope(atomic: Instruction<'_>) -> Scope {
    let name = atomic.sync_scope();
    SCOPES.iter().find(|row| row.0 == name).map_or(Scope::CrossDevice, |row| row.1)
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
