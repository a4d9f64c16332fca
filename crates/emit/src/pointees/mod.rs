//! Works out what each pointer of a function points to, by unification.
//!
//! Each pointer has a node. Pointers that flow into each other share one, and a use proposes a type for it.
//! The first proposal wins; a pointer that gets none points to bytes. Proposals from declarations, indexing
//! and calls come before those from loads and stores, which may only touch a first member.
//!
//! With untyped pointers only parameters that are copied or returned through keep a type.
//!
//! It takes one walk over the function, and callees' parameters are known by then.

mod operands;

use builtins::Number;
use ir::{Attribute, Block, Function, Instruction, List, Opcode, Slot, Type, TypeKind, Value, ValueKind};
use module::Id;
use passes::analysis::Callee;

pub(crate) use self::operands::builtin_pointee;
use crate::{Emitter, Result};

/// Pointers to pointers are followed this far. That also ends a list whose pointer is loaded through itself.
const MAX_DEPTH: usize = 3;

/// What a pointer points to: through pointers in these address spaces, to `leaf`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape<'c> {
    spaces: List<u32>,
    leaf: Option<Type<'c>>,
}

impl<'c> Shape<'c> {
    /// What the pointer points to, if that is known and no pointer.
    pub(crate) fn pointee(&self) -> Option<Type<'c>> {
        self.leaf.filter(|_| self.spaces.is_empty())
    }

    pub(crate) fn is_known(&self) -> bool {
        self.leaf.is_some() || !self.spaces.is_empty()
    }
}

#[derive(Clone, Copy)]
enum Node<'c> {
    Unknown,
    SameAs(usize),
    Type(Type<'c>),
    /// A pointer in an address space, and its own node.
    Pointer(u32, usize),
}

#[derive(Default)]
pub(crate) struct Pointees<'c> {
    nodes: Vec<Node<'c>>,
    /// A function stands for the pointer that it returns.
    node_of: ir::ValueMap<'c, usize>,
    accessed: Vec<(usize, Type<'c>)>,
    /// The instructions that the walk met, by which a later walk can size its tables.
    pub(crate) visited: usize,
}

/// The type that a `getelementptr` arrives at.
pub(crate) fn indexed_type(gep: Instruction<'_>) -> Type<'_> {
    gep.operands().skip(2).fold(gep.source_type(), |outer, index| match outer.kind() {
        TypeKind::Struct => outer.member(index.as_uint().unwrap_or(0)),
        _ => outer.element(),
    })
}

/// The pointee of a pointer whose definition states it.
fn stated_pointee(pointer: Value<'_>) -> Option<Type<'_>> {
    match pointer.as_instruction() {
        Some(source) if source.opcode() == Opcode::Alloca => Some(source.allocated_type()),
        Some(source) if source.opcode() == Opcode::GetElementPtr => Some(indexed_type(source)),
        Some(_) => None,
        None => pointer
            .as_global()
            .filter(|global| global.kind() == ValueKind::Variable)
            .map(ir::Global::value_type),
    }
}

fn has_stated_pointee(pointer: Value<'_>) -> bool {
    matches!(pointer.operation(), Some(Opcode::Alloca | Opcode::GetElementPtr)) || pointer.is_constant()
}

impl<'c> Pointees<'c> {
    pub(crate) fn solve(emitter: &Emitter<'c>, function: Function<'c>, blocks: &[Block<'c>]) -> Self {
        let mut pointees = Self::default();
        pointees.propose_from_declaration(emitter, function);
        if emitter.is_untyped {
            return pointees;
        }
        for instruction in blocks.iter().flat_map(|block| block.instructions()) {
            pointees.visit(emitter, function, instruction);
            pointees.visited += 1;
        }
        for (node, ty) in std::mem::take(&mut pointees.accessed) {
            pointees.bind(node, ty);
        }
        // `shape` cannot shorten the chains that it follows.
        for node in 0..pointees.nodes.len() {
            let root = pointees.root(node);
            if root != node {
                pointees.nodes[node] = Node::SameAs(root);
            }
        }
        pointees
    }

    pub(crate) fn shape(&self, pointer: Value<'c>) -> Shape<'c> {
        let (mut shape, mut next) = (Shape::default(), self.node_of.get(&pointer).copied());
        while let Some(node) = next {
            next = match self.nodes[node] {
                Node::SameAs(other) => Some(other),
                Node::Pointer(space, inner) if shape.spaces.len() < MAX_DEPTH => {
                    shape.spaces.push(space);
                    Some(inner)
                }
                Node::Type(ty) => return Shape { leaf: Some(ty), ..shape },
                _ => None,
            };
        }
        shape
    }

    /// Only what the declaration says, for a function that is called before its body is reached.
    pub(crate) fn of_declaration(emitter: &Emitter<'c>, function: Function<'c>) -> Self {
        Self::solve(emitter, function, &[])
    }

    /// Attributes, the mangled name and a kernel's metadata tell the source's types, which other modules and
    /// the host expect.
    fn propose_from_declaration(&mut self, emitter: &Emitter<'c>, function: Function<'c>) {
        let context = emitter.module.context();
        let mangled = builtins::demangle(&function.name())
            .filter(|signature| signature.parameters.len() == function.parameters().count());
        // An enqueued kernel must take its block as bytes.
        let is_operand =
            |user: Value<'c>| user.as_instruction().is_some_and(|call| call.callee() != Some(function));
        let block =
            (function.is_kernel() && function.users().into_iter().any(is_operand)).then(|| context.int(8));
        let spelled = function.metadata("kernel_arg_base_type");
        // A linker wants the types that an importer has, and that sees only the declaration.
        let is_exported = function.linkage() != ir::Linkage::Internal && !function.is_kernel();
        let is_fixed =
            is_exported && emitter.is_linkable && !emitter.is_untyped && !function.is_declaration();
        let unstated = is_fixed.then(|| context.int(8));
        if let Some(ty) = unstated.filter(|_| function.signature().result().is_pointer()) {
            let node = self.add(Node::Type(ty));
            self.node_of.insert(function.value(), node);
        }
        for (position, parameter) in
            (0..).zip(function.parameters()).filter(|(_, parameter)| parameter.ty().is_pointer())
        {
            let attribute =
                |name| function.attribute(Slot::Parameter(position), name).and_then(Attribute::ty);
            let from_name =
                || passes::llvm_type(context, mangled.as_ref()?.parameters[position as usize].pointee()?);
            let from_metadata = || {
                let spelling = spelled?.operand(position)?.string()?;
                let (number, lanes, _) = Number::parse(&spelling).filter(|parsed| parsed.2 == "*")?;
                passes::llvm_type(context, &builtins::Type::numbers(number, lanes))
            };
            let stated = attribute("byval")
                .or(block)
                .or_else(|| attribute("sret"))
                .or_else(|| (!emitter.is_untyped).then(|| from_name().or_else(from_metadata))?);
            if let Some(ty) = stated.filter(|&ty| emitter.analyses.types.is_laid_out(ty)).or(unstated) {
                let node = self.node(parameter);
                self.nodes[node] = Node::Type(ty);
            }
        }
    }

    fn visit(&mut self, emitter: &Emitter<'c>, function: Function<'c>, instruction: Instruction<'c>) {
        match instruction.opcode() {
            Opcode::Load => self.access(instruction.operand(0), *instruction),
            Opcode::Store => self.access(instruction.operand(1), instruction.operand(0)),
            // Indexing by bytes says nothing about what is there.
            Opcode::GetElementPtr if instruction.source_type() != emitter.module.context().int(8) => {
                self.propose(instruction.operand(0), instruction.source_type());
            }
            Opcode::Phi | Opcode::Select | Opcode::AddrSpaceCast if instruction.ty().is_pointer() => {
                instruction
                    .operands()
                    .filter(|source| source.ty().is_pointer())
                    .for_each(|source| self.unify(*instruction, source));
            }
            Opcode::Ret if function.signature().result().is_pointer() => {
                self.unify(function.value(), instruction.operand(0))
            }
            Opcode::Call => self.call(emitter, instruction),
            _ => {}
        }
    }

    fn access(&mut self, address: Value<'c>, value: Value<'c>) {
        if value.ty().is_pointer() {
            let node = self.node(address);
            self.bind(node, value.ty());
            let root = self.root(node);
            if let Node::Pointer(_, inner) = self.nodes[root] {
                let held = self.node(value);
                self.merge(inner, held, MAX_DEPTH);
            }
        } else if !has_stated_pointee(address) {
            let node = self.node(address);
            self.accessed.push((node, value.ty()));
        }
    }

    fn call(&mut self, emitter: &Emitter<'c>, call: Instruction<'c>) {
        let Some(callee) = call.callee().filter(|callee| callee.signature() == call.called_type()) else {
            return;
        };
        let pointers =
            call.arguments().into_iter().enumerate().filter(|(_, argument)| argument.ty().is_pointer());
        if let Some(declared) = emitter.functions.get(&callee) {
            let result = call.ty().is_pointer().then_some((0, *call));
            for (slot, pointer) in pointers.map(|(position, argument)| (position + 1, argument)).chain(result)
            {
                if !has_stated_pointee(pointer) {
                    let (node, model) = (self.node(pointer), self.nodes_for(&declared.shapes[slot]));
                    self.merge(node, model, MAX_DEPTH);
                }
            }
        } else if let Callee::Friendly(meaning, signature) = emitter.analyses.callees.of(callee) {
            for (position, pointer) in pointers {
                builtin_pointee(emitter, meaning, &signature, call, position)
                    .inspect(|&ty| self.propose(pointer, ty));
            }
        }
    }

    fn add(&mut self, node: Node<'c>) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn nodes_for(&mut self, shape: &Shape<'c>) -> usize {
        let leaf = self.add(shape.leaf.map_or(Node::Unknown, Node::Type));
        shape.spaces.iter().rev().fold(leaf, |inner, &space| self.add(Node::Pointer(space, inner)))
    }

    fn node(&mut self, pointer: Value<'c>) -> usize {
        if let Some(&node) = self.node_of.get(&pointer) {
            return node;
        }
        // A variable of pointer type may hold any kind; a pointer in an aggregate or a global is to bytes.
        let is_open =
            |ty: &Type<'c>| ty.kind() == TypeKind::Pointer && pointer.operation() == Some(Opcode::Alloca);
        let node =
            self.add(stated_pointee(pointer).filter(|ty| !is_open(ty)).map_or(Node::Unknown, Node::Type));
        stated_pointee(pointer).filter(is_open).inspect(|&ty| self.bind(node, ty));
        // Each use of null or undef is free to have another type.
        if !matches!(pointer.kind(), ValueKind::Null | ValueKind::Undefined) {
            self.node_of.insert(pointer, node);
        }
        node
    }

    fn root(&mut self, mut node: usize) -> usize {
        while let Node::SameAs(parent) = self.nodes[node] {
            if let grandparent @ Node::SameAs(_) = self.nodes[parent] {
                self.nodes[node] = grandparent;
            }
            node = parent;
        }
        node
    }

    fn propose(&mut self, pointer: Value<'c>, ty: Type<'c>) {
        if !has_stated_pointee(pointer) {
            let node = self.node(pointer);
            self.bind(node, ty);
        }
    }

    fn bind(&mut self, node: usize, ty: Type<'c>) {
        let root = self.root(node);
        if let Node::Unknown = self.nodes[root] {
            self.nodes[root] = if ty.is_pointer() {
                Node::Pointer(ty.space(), self.add(Node::Unknown))
            } else {
                Node::Type(ty)
            };
        }
    }

    fn unify(&mut self, first: Value<'c>, second: Value<'c>) {
        let (first, second) = (self.node(first), self.node(second));
        self.merge(first, second, MAX_DEPTH);
    }

    /// Two nodes that have different types stay apart, and the use that joined them gets a cast.
    fn merge(&mut self, first: usize, second: usize, depth: usize) {
        let (first, second) = (self.root(first), self.root(second));
        match (self.nodes[first], self.nodes[second]) {
            _ if first == second => {}
            (_, Node::Unknown) => self.nodes[second] = Node::SameAs(first),
            (Node::Unknown, _) => self.nodes[first] = Node::SameAs(second),
            (Node::Pointer(_, left), Node::Pointer(_, right)) if depth > 0 => {
                self.merge(left, right, depth - 1)
            }
            _ => {}
        }
    }
}

impl<'c> Emitter<'c> {
    /// The type of a value of type `ty` that, if it is a pointer, points to `shape`.
    pub(crate) fn shaped_type(&mut self, ty: Type<'c>, shape: &Shape<'c>) -> Result<Id> {
        if !ty.is_pointer() || !shape.is_known() {
            return self.ty(ty);
        }
        let leaf = self.ty(shape.leaf.unwrap_or_else(|| self.module.context().int(8)))?;
        Ok(shape
            .spaces
            .iter()
            .rev()
            .chain([&ty.space()])
            .fold(leaf, |pointee, &space| self.typed_pointer_type(space, pointee)))
    }
}
