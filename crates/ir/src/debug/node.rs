//! LLVM's debug metadata. Every class of node is read into, and made from, the one struct [`Fields`].

use std::marker::PhantomData;
use std::ptr::NonNull;

use llvm_sys::LLVMOpaqueMetadata;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Context, Metadata, Module, Value, shim};

unsafe extern "C" {
    fn SpvDescribeNode(node: Node<'_>, out: *mut Fields<'_>);
    fn SpvMakeNode(context: LLVMContextRef, fields: *const Fields<'_>) -> LLVMMetadataRef;
    fn SpvCompleteNode(node: Node<'_>, fields: *const Fields<'_>);
    fn SpvExpressionWords(node: Node<'_>, count: *mut usize) -> *const u64;
    fn SpvMakeExpression(context: LLVMContextRef, words: *const u64, count: usize) -> LLVMMetadataRef;
}

/// A node of debug info, or a string, constant or list that one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Node<'c>(NonNull<LLVMOpaqueMetadata>, PhantomData<&'c Context>);

/// The class of a node, with what it keeps in the fields that have no one meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    /// It may still have a name, a size and a scope.
    #[default]
    Other,
    /// `number`: the kind of checksum. `extra`: directory, checksum, text.
    File,
    /// `name`: producer. `number`: language. `value`: command line. `offset`, `linkage`: id and path of the split
    /// DWARF. `is_marked`: has only lines. `extra`: enums, retained types, globals, imports.
    Unit,
    /// `number`: encoding.
    BasicType,
    /// `extra`: the length as a variable, and as an expression; the data's location.
    StringType,
    /// `number`: the address space, if `is_marked`. `value`: a constant, or the class of a pointer to a member.
    DerivedType,
    /// `linkage`: identifier. `extra`: data location, associated, allocated, rank.
    CompositeType,
    /// `elements`: the result, then the parameters.
    FunctionType,
    /// `offset`: the value. `is_marked`: unsigned.
    Enumerator,
    /// `extra`: count, lower bound, upper bound, stride.
    Subrange,
    TypeParameter,
    ValueParameter,
    /// `number`: the scope's line. `elements`: retained nodes. `value`: a trampoline's target. `is_marked`: main.
    Subprogram,
    Block,
    /// `number`: discriminator.
    BlockFile,
    /// `is_marked`: inline.
    Namespace,
    /// `extra`: macros, include path, API notes.
    Module,
    GlobalVariable,
    /// `declaration`: the variable. `value`: the expression.
    GlobalExpression,
    /// `number`: the argument's position from 1.
    LocalVariable,
    /// `value`: the entity.
    Import,
    /// `is_marked`: it ends in a fragment, which has `size` and `offset`.
    Expression,
    /// `value`: where it was inlined.
    Location,
}

/// The same as `Fields` in `cpp/debug_nodes.cpp`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Fields<'c> {
    pub kind: Kind,
    pub tag: u32,
    pub line: u32,
    pub column: u32,
    pub flags: u32,
    pub number: u32,
    /// In bits, like `offset`.
    pub size: u64,
    pub offset: u64,
    /// Also makes a composite type, a subprogram or a location distinct.
    pub is_definition: bool,
    pub is_local: bool,
    pub is_optimized: bool,
    pub is_marked: bool,
    pub name: Option<Node<'c>>,
    pub linkage: Option<Node<'c>>,
    pub scope: Option<Node<'c>>,
    pub file: Option<Node<'c>>,
    pub ty: Option<Node<'c>>,
    pub elements: Option<Node<'c>>,
    /// Of a template.
    pub parameters: Option<Node<'c>>,
    pub declaration: Option<Node<'c>>,
    pub unit: Option<Node<'c>>,
    pub value: Option<Node<'c>>,
    pub extra: [Option<Node<'c>>; 4],
}

impl<'c> Node<'c> {
    pub(super) fn optional(raw: LLVMMetadataRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    pub fn of(metadata: Metadata<'c>) -> Self {
        Self::optional(metadata.0).expect("metadata is never null")
    }

    pub fn metadata(self) -> Metadata<'c> {
        Metadata::optional(self.0.as_ptr()).expect("a node is never null")
    }

    #[inline]
    pub fn fields(self) -> Fields<'c> {
        let mut fields = Fields::default();
        llvm!(SpvDescribeNode(self, &mut fields));
        fields
    }

    pub fn string(self) -> Option<String> {
        self.metadata().string()
    }

    pub fn constant(self) -> Option<Value<'c>> {
        self.metadata().value()
    }

    /// The items of a list, the null ones too.
    pub fn items(self) -> impl Iterator<Item = Option<Self>> {
        (0..llvm!(shim::SpvNodeSize(self.0.as_ptr())))
            .map(move |index| self.metadata().operand(index).map(Self::of))
    }

    /// The operations of an expression, each followed by its operands.
    pub fn words(self) -> &'c [u64] {
        let mut count = 0;
        let words = llvm!(SpvExpressionWords(self, &mut count));
        if count == 0 { &[] } else { llvm!(std::slice::from_raw_parts(words, count)) }
    }

    /// Sets what may lead back to a distinct node: the lists of a unit, composite type or subprogram, and the type
    /// of a subprogram. A subprogram takes template parameters only if it was made with a list of them.
    pub fn complete(self, fields: &Fields<'c>) {
        llvm!(SpvCompleteNode(self, fields));
    }
}

impl Context {
    /// `None` if a field is missing that the class cannot do without. One of the wrong class counts as missing.
    pub fn debug_node<'c>(&'c self, fields: &Fields<'c>) -> Option<Node<'c>> {
        Node::optional(llvm!(SpvMakeNode(self.raw, fields)))
    }

    pub fn debug_list<'c>(&'c self, items: &[Option<Node<'c>>]) -> Node<'c> {
        let raw = llvm!(LLVMMDNodeInContext2(self.raw, items.as_ptr().cast_mut().cast(), items.len()));
        Node::optional(raw).expect("LLVM gave no list")
    }

    /// `None` if LLVM does not allow these operations.
    pub fn debug_expression(&self, words: &[u64]) -> Option<Node<'_>> {
        Node::optional(llvm!(SpvMakeExpression(self.raw, words.as_ptr(), words.len())))
    }
}

const UNITS: &str = "llvm.dbg.cu";
const FLAGS: &str = "llvm.module.flags";
const DWARF_VERSION: &str = "Dwarf Version";

impl<'c> Module<'c> {
    /// Empty if the module has no debug info.
    pub fn compile_units(self) -> Vec<Node<'c>> {
        self.named_metadata(UNITS).unwrap_or_default().into_iter().map(Node::of).collect()
    }

    pub fn dwarf_version(self) -> Option<u64> {
        let is_version = |flag: &Metadata<'_>| {
            flag.operand(1).and_then(Metadata::string).is_some_and(|key| key == DWARF_VERSION)
        };
        self.named_metadata(FLAGS)?.into_iter().find(is_version)?.operand(2)?.uint()
    }

    /// Lists all units of the module, and sets the flags without which LLVM ignores them.
    pub fn set_compile_units(self, units: &[Node<'c>], dwarf_version: u32) {
        const WARN_ON_MISMATCH: u32 = 2;
        const TAKE_MAXIMUM: u32 = 7;
        let context = self.context;
        let number = |number: u32| Metadata::of(context.int(32).uint(number.into()));
        let flag = |merging, key, value| {
            context.metadata_node(&[number(merging), context.metadata_string(key), number(value)])
        };
        let version = llvm!(llvm_sys::debuginfo::LLVMDebugMetadataVersion());
        self.add_named_metadata(UNITS, &units.iter().map(|unit| unit.metadata()).collect::<Vec<_>>());
        self.add_named_metadata(
            FLAGS,
            &[
                flag(TAKE_MAXIMUM, DWARF_VERSION, dwarf_version),
                flag(WARN_ON_MISMATCH, "Debug Info Version", version),
            ],
        );
    }
}
