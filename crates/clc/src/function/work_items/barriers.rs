//! Barriers and fences, and the scopes and orders that atomics share with them.
//!
//! A scope or an order that is not a constant is taken as the strongest.

use builtins::opencl::memory::{FUNCTIONS, Function};
use module::spirv::{MemorySemantics, Scope};
use module::{Id, Instruction};

use crate::function::Body;
use crate::{Result, inexpressible};

/// Some memory, with the flag that OpenCL C has for it.
pub type Fence = (MemorySemantics, &'static str);

pub const LOCAL_FENCE: Fence = (MemorySemantics::WORKGROUP_MEMORY, "CLK_LOCAL_MEM_FENCE");
pub const GLOBAL_FENCE: Fence = (MemorySemantics::CROSS_WORKGROUP_MEMORY, "CLK_GLOBAL_MEM_FENCE");
const IMAGE_FENCE: Fence = (MemorySemantics::IMAGE_MEMORY, "CLK_IMAGE_MEM_FENCE");

const LOCAL_AND_GLOBAL: MemorySemantics = LOCAL_FENCE.0.union(GLOBAL_FENCE.0);

/// How far an operation is ordered. Anything narrower than a work-group is taken as that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    WorkGroup,
    Device,
    AllDevices,
}

impl Reach {
    pub fn name(self) -> &'static str {
        match self {
            Self::WorkGroup => "memory_scope_work_group",
            Self::Device => "memory_scope_device",
            Self::AllDevices => "memory_scope_all_svm_devices",
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Order {
    pub acquires: bool,
    pub releases: bool,
    pub is_sequential: bool,
}

impl Order {
    pub fn of(semantics: MemorySemantics) -> Self {
        let is_sequential = semantics.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT);
        let has = |half| is_sequential || semantics.intersects(half | MemorySemantics::ACQUIRE_RELEASE);
        Self {
            acquires: has(MemorySemantics::ACQUIRE),
            releases: has(MemorySemantics::RELEASE),
            is_sequential,
        }
    }

    pub fn name(self) -> &'static str {
        match (self.acquires, self.releases) {
            _ if self.is_sequential => "memory_order_seq_cst",
            (true, true) => "memory_order_acq_rel",
            (true, false) => "memory_order_acquire",
            (false, true) => "memory_order_release",
            (false, false) => "memory_order_relaxed",
        }
    }
}

fn fence_flags(semantics: MemorySemantics) -> String {
    let flags: Vec<_> = [LOCAL_FENCE, GLOBAL_FENCE, IMAGE_FENCE]
        .iter()
        .filter(|row| semantics.contains(row.0))
        .map(|row| row.1)
        .collect();
    if flags.is_empty() { "0".into() } else { flags.join(" | ") }
}

impl Body<'_, '_> {
    pub fn scope(&self, id: Id) -> Result<Option<Scope>> {
        self.integer(id)?;
        Ok(self.program.constants.known(id).and_then(|scope| Scope::from_u32(scope.try_into().ok()?)))
    }

    /// Either the work-group or the sub-group.
    pub fn execution_scope(&self, id: Id) -> Result<Scope> {
        match self.scope(id)? {
            Some(Scope::Workgroup) => Ok(Scope::Workgroup),
            Some(Scope::Subgroup) => self.program.dialect.need_sub_groups().map(|()| Scope::Subgroup),
            Some(other) => Err(inexpressible(format_args!("the execution scope {other:?}"))),
            None => Err(inexpressible("an execution scope that is not a constant")),
        }
    }

    pub fn reach(&self, id: Id) -> Result<Reach> {
        Ok(match self.scope(id)? {
            Some(Scope::Invocation | Scope::Subgroup | Scope::Workgroup) => Reach::WorkGroup,
            Some(Scope::Device | Scope::QueueFamily) => Reach::Device,
            _ => Reach::AllDevices,
        })
    }

    pub fn semantics(&self, id: Id) -> Result<MemorySemantics> {
        self.integer(id)?;
        let strongest = MemorySemantics::SEQUENTIALLY_CONSISTENT | LOCAL_AND_GLOBAL;
        Ok(self
            .program
            .constants
            .known(id)
            .map_or(strongest, |bits| MemorySemantics::from_bits_truncate(bits as u32)))
    }

    /// The memory to order, and how far. Local memory reaches no further than its work-group.
    fn fenced(&self, scope: Id, semantics: Id) -> Result<(MemorySemantics, Reach)> {
        let (mut semantics, reach) = (self.semantics(semantics)?, self.reach(scope)?);
        // A fence of LLVM names an order but no memory, and means all.
        if Order::of(semantics) != Order::default() && fence_flags(semantics) == "0" {
            semantics |= LOCAL_AND_GLOBAL;
        }
        let is_local = !semantics.intersects(GLOBAL_FENCE.0 | IMAGE_FENCE.0);
        Ok((semantics, if is_local { Reach::WorkGroup } else { reach }))
    }

    pub fn control_barrier(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (dialect, operands) = (&self.program.dialect, instruction.operands);
        let (semantics, reach) = self.fenced(operands[1], operands[2])?;
        let (flags, scope) = (fence_flags(semantics), reach.name());
        if self.execution_scope(operands[0])? == Scope::Subgroup {
            let is_narrow = self.scope(operands[1])? == Some(Scope::Subgroup);
            self.line(if is_narrow {
                format!("sub_group_barrier({flags});")
            } else {
                format!("sub_group_barrier({flags}, {scope});")
            });
        } else if reach == Reach::WorkGroup && !semantics.contains(MemorySemantics::IMAGE_MEMORY) {
            self.line(format_args!("barrier({flags});"));
        } else {
            dialect.need_2_0("a barrier that orders images or reaches past its work-group")?;
            self.line(format_args!("work_group_barrier({flags}, {scope});"));
        }
        Ok(())
    }

    pub fn memory_barrier(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (dialect, operands) = (&self.program.dialect, instruction.operands);
        let (semantics, reach) = self.fenced(operands[0], operands[1])?;
        let (flags, mut order) = (fence_flags(semantics), Order::of(semantics));
        if flags == "0" {
            return Ok(());
        }
        // Older producers give `mem_fence` no order.
        if order == Order::default() {
            order = Order::of(MemorySemantics::ACQUIRE_RELEASE);
        }
        let has_images = semantics.contains(MemorySemantics::IMAGE_MEMORY);
        if reach == Reach::WorkGroup && !has_images && dialect.choose_legacy() {
            let is_same = |function| matches!(function, Function::Fence(kind) if Order::of(kind) == order);
            let name = FUNCTIONS.iter().find(|row| is_same(row.1)).map_or("mem_fence", |row| row.0);
            self.line(format_args!("{name}({flags});"));
            return Ok(());
        }
        dialect.need_2_0("a fence that orders images or reaches past its work-group")?;
        let is_own = flags == IMAGE_FENCE.1 && self.scope(operands[0])? == Some(Scope::Invocation);
        let scope = if is_own { "memory_scope_work_item" } else { reach.name() };
        self.line(format_args!("atomic_work_item_fence({flags}, {}, {scope});", order.name()));
        Ok(())
    }
}
