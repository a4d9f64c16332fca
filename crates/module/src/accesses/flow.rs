//! Where an address can go: through casts, integers, composites, phis, calls and memory.
//!
//! A variable of a function that is only loaded and stored keeps what it holds apart, since unoptimized code has one
//! for each value. All other memory counts as one place, as does all code that the module does not show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{chain, operations};
use crate::spirv::{Op, StorageClass};
use crate::{Id, Instruction, Module, grammar};

/// A value's id, that of a function for what it returns, [`MEMORY`], or a variable's id with [`CONTENTS`].
type Node = u32;

const MEMORY: Node = 0;
const CONTENTS: Node = 1 << 31;

pub(super) struct Flow {
    /// From where to where, sorted.
    edges: Vec<(Node, Node)>,
}

impl Flow {
    pub(super) fn of(module: &Module) -> Self {
        let mut search = Search::new(module);
        operations(module).for_each(|instruction| search.follow(instruction));
        search.connect_calls();
        let Search { mut edges, .. } = search;
        let escaped: FxHashSet<Id> =
            edges.iter().map(|edge| edge.0).filter(|&source| is_local_variable(module, source)).collect();
        edges.extend(escaped.into_iter().flat_map(|id| [(id | CONTENTS, MEMORY), (MEMORY, id | CONTENTS)]));
        edges.sort_unstable();
        Self { edges }
    }

    /// `pointers`, and every value that may come from one.
    pub(super) fn reach(&self, mut pointers: Vec<Id>) -> FxHashSet<Id> {
        let mut reached: FxHashSet<Node> = FxHashSet::default();
        pointers.retain(|&pointer| reached.insert(pointer));
        while let Some(source) = pointers.pop() {
            let later = &self.edges[self.edges.partition_point(|edge| edge.0 < source)..];
            let targets = later.iter().take_while(|edge| edge.0 == source).map(|edge| edge.1);
            pointers.extend(targets.filter(|&target| reached.insert(target)));
        }
        reached
    }
}

fn is_local_variable(module: &Module, id: Id) -> bool {
    module.definition(id).is_some_and(|found| {
        matches!(found.op(), Some(Op::Variable | Op::UntypedVariableKHR))
            && found.operands[0] == StorageClass::Function as u32
    })
}

struct Search<'m> {
    module: &'m Module,
    edges: Vec<(Node, Node)>,
    function: Id,
    /// What an instruction that continues a composite adds to.
    composite: Id,
    parameters: FxHashMap<Id, Vec<Id>>,
    defined: FxHashSet<Id>,
    /// The functions that can be called through a pointer.
    referenced: FxHashSet<Id>,
    calls: Vec<Instruction<'m>>,
}

impl<'m> Search<'m> {
    fn new(module: &'m Module) -> Self {
        let (edges, parameters, defined, referenced, calls) = Default::default();
        Self { module, edges, function: 0, composite: 0, parameters, defined, referenced, calls }
    }

    fn join(&mut self, sources: impl IntoIterator<Item = Node>, target: Node) {
        self.edges.extend(sources.into_iter().map(|source| (source, target)));
    }

    /// The memory that `pointer` points to.
    fn place(&self, pointer: Id) -> Node {
        if is_local_variable(self.module, pointer) { pointer | CONTENTS } else { MEMORY }
    }

    fn follow(&mut self, instruction: Instruction<'m>) {
        use Op::*;
        let result = instruction.result;
        // An index moves a pointer, but does not say where it points.
        if let Some((_, base, _)) = chain(instruction) {
            return self.join([base], result);
        }
        let Some(op) = instruction.op() else { return self.follow_unknown(instruction) };
        match (op, instruction.operands) {
            (Function, _) => self.function = result,
            (FunctionParameter, _) => self.parameters.entry(self.function).or_default().push(result),
            (Label, _) => _ = self.defined.insert(self.function),
            (FunctionCall, [_, ..]) => self.calls.push(instruction),
            (ReturnValue, &[value]) => self.join([value], self.function),
            (ConstantFunctionPointerINTEL, &[function]) => _ = self.referenced.insert(function),
            (FunctionPointerCallINTEL | AsmCallINTEL, [_, arguments @ ..]) => self.leave(arguments, result),
            (Variable, &[_, initializer]) | (UntypedVariableKHR, &[_, _, initializer]) => {
                self.join([initializer], self.place(result))
            }
            (Load, &[pointer, ..]) => self.join([self.place(pointer)], result),
            (Store, &[pointer, value, ..]) => self.join([value], self.place(pointer)),
            (CopyMemory | CopyMemorySized, &[target, source, ..]) => {
                self.join([self.place(source)], self.place(target))
            }
            (Select, &[_, yes, no]) => self.join([yes, no], result),
            (Phi, entries) => self.join(entries.iter().step_by(2).copied(), result),
            (CompositeConstruct | ConstantComposite | SpecConstantComposite, parts) => {
                self.composite = result;
                self.join(parts.iter().copied(), result)
            }
            (
                CompositeConstructContinuedINTEL
                | ConstantCompositeContinuedINTEL
                | SpecConstantCompositeContinuedINTEL,
                parts,
            ) => self.join(parts.iter().copied(), self.composite),
            (CompositeInsert | VectorInsertDynamic, &[first, second, ..]) => {
                self.join([first, second], result)
            }
            (CopyObject | Bitcast | ConvertPtrToU | PtrCastToGeneric | GenericCastToPtr, &[from])
            | (PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA, &[from])
            | (GenericCastToPtrExplicit, &[from, _])
            | (CompositeConstructReplicateEXT | ConstantCompositeReplicateEXT, &[from])
            | (SpecConstantCompositeReplicateEXT, &[from]) => self.join([from], result),
            (PtrEqual | PtrNotEqual | PtrDiff | SizeOf | LifetimeStart | LifetimeStop, _) => {}
            (Variable | UntypedVariableKHR | Constant | SpecConstant, _) => {}
            _ => self.follow_unknown(instruction),
        }
    }

    /// Any other instruction computes its result from its operands. If one is a pointer, it may also store the
    /// others there and load from there, as an atomic or a vector access does.
    fn follow_unknown(&mut self, instruction: Instruction<'m>) {
        let (module, result) = (self.module, instruction.result);
        let is_declaration = !instruction.form.has_type && self.function == 0;
        if is_declaration || module.is_debug_info(instruction) {
            return;
        }
        let is_pointer = |id| {
            let ty = module.type_of(id).and_then(|ty| ty.op());
            matches!(ty, Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
        };
        let is_gather = matches!(instruction.op(), Some(Op::MaskedGatherINTEL | Op::MaskedScatterINTEL));
        let (mut place, mut values) = (is_gather.then_some(MEMORY), Vec::new());
        // The decoder has walked these operands already.
        let _ = module.visit_operands(instruction, |kind, words| match *words {
            [id] if grammar::is_id(kind) && place.is_none() && is_pointer(id) => {
                place = Some(self.place(id));
                // Such an instruction may also hand the pointer on, as a broadcast does.
                self.join(is_pointer(result).then_some(id), result);
            }
            [id] if grammar::is_id(kind) && module.type_of(id).is_some() => values.push(id),
            _ => {}
        });
        if let Some(place) = place {
            self.join(values.iter().copied(), place);
        }
        if instruction.form.has_type {
            self.join(values.into_iter().chain(place), result);
        }
    }

    /// A call of code that is not known.
    fn leave(&mut self, arguments: &[Id], result: Id) {
        self.join(arguments.iter().copied(), MEMORY);
        self.join([MEMORY], result);
    }

    fn connect_calls(&mut self) {
        let parameters = std::mem::take(&mut self.parameters);
        let of = |function: &Id| parameters.get(function).into_iter().flatten().copied();
        for call in std::mem::take(&mut self.calls) {
            let (callee, arguments) = (call.operands[0], &call.operands[1..]);
            if self.defined.contains(&callee) {
                self.edges.extend(arguments.iter().copied().zip(of(&callee)));
                self.join([callee], call.result);
            } else {
                self.leave(arguments, call.result);
            }
        }
        for function in std::mem::take(&mut self.referenced) {
            self.edges.extend(of(&function).map(|parameter| (MEMORY, parameter)));
            self.join([function], MEMORY);
        }
    }
}
