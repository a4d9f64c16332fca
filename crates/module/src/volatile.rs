//! Which pointers may reach memory that is decorated Volatile.
//!
//! SPIR-V says so of a variable, a parameter or a struct's member, but LLVM IR and C say so of each access. So the
//! decoration follows a pointer through all that computes another from it, though not through memory.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::spirv::{Decoration, Op};
use crate::{Id, Instruction, Module};

const VOLATILE: u32 = Decoration::Volatile as u32;

/// The pointers through which every load, store and copy is volatile.
pub fn volatile_pointers(module: &Module) -> FxHashSet<Id> {
    let mut search = Search { module, facts: Facts::default() };
    module.instructions().take_while(|next| next.opcode() != Op::Function).for_each(|next| search.note(next));
    if search.facts.decorated.is_empty() && search.facts.members.is_empty() {
        return FxHashSet::default();
    }
    search.follow_instructions();
    let Facts { decorated: mut reached, mut derived, whole_accesses, .. } = search.facts;
    let mut pending: Vec<Id> = reached.iter().copied().collect();
    while let Some(id) = pending.pop() {
        pending.extend(derived.remove(&id).into_iter().flatten().filter(|&next| reached.insert(next)));
    }
    reached.extend(whole_accesses);
    reached
}

#[derive(Default)]
struct Facts {
    /// With the pointers into a decorated member.
    decorated: FxHashSet<Id>,
    /// By struct and position, those that are decorated.
    members: FxHashSet<(Id, u32)>,
    /// The types with such a member at any depth.
    holders: FxHashSet<Id>,
    /// The members of each struct, with those of the instructions that continue it.
    structs: FxHashMap<Id, Vec<Id>>,
    /// By id, those that are computed from it. A function stands for what it returns.
    derived: FxHashMap<Id, Vec<Id>>,
    /// The pointers through which a holder is accessed at once. That does not make its other members volatile.
    whole_accesses: Vec<Id>,
}

struct Search<'m> {
    module: &'m Module,
    facts: Facts,
}

impl Search<'_> {
    fn note(&mut self, instruction: Instruction<'_>) {
        let facts = &mut self.facts;
        match (instruction.op(), instruction.operands) {
            (Some(Op::Decorate), &[target, VOLATILE]) => _ = facts.decorated.insert(target),
            (Some(Op::MemberDecorate), &[ty, member, VOLATILE]) => _ = facts.members.insert((ty, member)),
            (Some(Op::GroupDecorate), [group, targets @ ..]) if facts.decorated.contains(group) => {
                facts.decorated.extend(targets)
            }
            (Some(Op::GroupMemberDecorate), [group, targets @ ..]) if facts.decorated.contains(group) => {
                facts.members.extend(targets.as_chunks().0.iter().map(|&[ty, member]| (ty, member)))
            }
            _ => {}
        }
    }

    fn follow_instructions(&mut self) {
        let (mut function, mut structure) = (0, 0);
        let (mut parameters, mut calls) = (FxHashMap::<Id, Vec<Id>>::default(), Vec::new());
        self.facts.holders.extend(self.facts.members.iter().map(|member| member.0));
        for instruction in self.module.instructions() {
            let result = instruction.result;
            match (instruction.op(), instruction.operands) {
                (Some(op @ (Op::TypeStruct | Op::TypeStructContinuedINTEL)), members) => {
                    structure = if op == Op::TypeStruct { result } else { structure };
                    self.facts.structs.entry(structure).or_default().extend(members);
                    self.contain(structure, members);
                }
                (Some(Op::TypeArray | Op::TypeRuntimeArray), &[element, ..]) => {
                    self.contain(result, &[element])
                }
                (Some(Op::Function), _) => function = result,
                (Some(Op::FunctionParameter), _) => parameters.entry(function).or_default().push(result),
                (Some(Op::FunctionCall), &[callee, ref arguments @ ..]) => {
                    self.derive(result, [callee]);
                    calls.push((callee, arguments));
                }
                (Some(Op::ReturnValue), &[value]) => self.derive(function, [value]),
                (Some(Op::SpecConstantOp), &[op, ref operands @ ..]) => {
                    self.follow(Op::from_u32(op), instruction, operands)
                }
                (op, operands) => self.follow(op, instruction, operands),
            }
        }
        for (callee, arguments) in calls {
            for (&parameter, &argument) in parameters.get(&callee).into_iter().flatten().zip(arguments) {
                self.derive(parameter, [argument]);
            }
        }
    }

    fn follow(&mut self, op: Option<Op>, instruction: Instruction<'_>, operands: &[Id]) {
        use Op::*;
        let (Some(op), result) = (op, instruction.result) else { return };
        match (op, operands) {
            (AccessChain | InBoundsAccessChain, &[base, ref indices @ ..])
            | (PtrAccessChain | InBoundsPtrAccessChain, &[base, _, ref indices @ ..]) => {
                self.chain(result, base, self.pointee(base), indices)
            }
            (UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR, &[ty, base, ref indices @ ..])
            | (
                UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR,
                &[ty, base, _, ref indices @ ..],
            ) => self.chain(result, base, Some(ty), indices),
            (Bitcast | ConvertPtrToU, &[from]) => {
                self.derive(result, [from]);
                // As another type, any member may be reached.
                if self.holds(self.pointee(from)) && !self.holds(self.pointee(result)) {
                    self.facts.decorated.insert(result);
                }
            }
            (CopyObject | ConvertUToPtr | PtrCastToGeneric | GenericCastToPtr, &[from])
            | (PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA, &[from])
            | (GenericCastToPtrExplicit, &[from, _]) => self.derive(result, [from]),
            (Select, &[_, yes, no]) => self.derive(result, [yes, no]),
            (Phi, entries) => self.derive(result, entries.iter().step_by(2).copied()),
            (Load, &[pointer, ..]) => self.access(pointer, Some(instruction.result_type)),
            (Store, &[pointer, value, ..]) => {
                self.access(pointer, self.module.type_of(value).map(|ty| ty.result))
            }
            (CopyMemory | CopyMemorySized, &[target, source, ..]) => {
                self.access(target, self.pointee(target).or(self.pointee(source)));
                self.access(source, self.pointee(source).or(self.pointee(target)));
            }
            _ => {}
        }
    }

    fn contain(&mut self, ty: Id, parts: &[Id]) {
        if parts.iter().any(|part| self.facts.holders.contains(part)) {
            self.facts.holders.insert(ty);
        }
    }

    fn derive(&mut self, result: Id, sources: impl IntoIterator<Item = Id>) {
        sources.into_iter().for_each(|source| self.facts.derived.entry(source).or_default().push(result));
    }

    fn access(&mut self, pointer: Id, ty: Option<Id>) {
        if self.holds(ty) {
            self.facts.whole_accesses.push(pointer);
        }
    }

    fn chain(&mut self, result: Id, base: Id, mut reached: Option<Id>, indices: &[Id]) {
        self.derive(result, [base]);
        for &index in indices {
            let Some(outer) = reached.filter(|_| self.holds(reached)) else { return };
            let Some(members) = self.facts.structs.get(&outer) else {
                reached = self.first_operand(outer);
                continue;
            };
            // OpConstantNull has no operand.
            let member = self.first_operand(index).unwrap_or(0);
            if self.facts.members.contains(&(outer, member)) {
                self.facts.decorated.insert(result);
            }
            reached = members.get(member as usize).copied();
        }
    }

    fn holds(&self, ty: Option<Id>) -> bool {
        ty.is_some_and(|ty| self.facts.holders.contains(&ty))
    }

    fn pointee(&self, pointer: Id) -> Option<Id> {
        self.module.type_of(pointer).filter(|ty| ty.opcode() == Op::TypePointer)?.operands.get(1).copied()
    }

    fn first_operand(&self, id: Id) -> Option<u32> {
        self.module.definition(id)?.operands.first().copied()
    }
}
