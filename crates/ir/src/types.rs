//! Types: making them and taking them apart.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMType, LLVMTypeKind};

use crate::{Context, List, shim, versions};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c>(NonNull<LLVMType>, PhantomData<&'c Context>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Int,
    Half,
    BFloat,
    Float,
    Double,
    Pointer,
    Vector,
    Array,
    Struct,
    Function,
    TargetExtension,
    Label,
    Metadata,
    Token,
    /// Types of particular processors: `x86_fp80`, `fp128`, scalable vectors and the like.
    Foreign,
}

impl Context {
    pub fn void(&self) -> Type<'_> {
        Type::new(llvm!(LLVMVoidTypeInContext(self.raw)))
    }

    pub fn token(&self) -> Type<'_> {
        Type::new(llvm!(LLVMTokenTypeInContext(self.raw)))
    }

    pub fn int(&self, bits: u32) -> Type<'_> {
        assert!((1..=1 << 23).contains(&bits), "there is no i{bits}");
        Type::new(llvm!(LLVMIntTypeInContext(self.raw, bits)))
    }

    /// `half`, `float` or `double`.
    pub fn float(&self, bits: u32) -> Type<'_> {
        Type::new(match bits {
            16 => llvm!(LLVMHalfTypeInContext(self.raw)),
            32 => llvm!(LLVMFloatTypeInContext(self.raw)),
            64 => llvm!(LLVMDoubleTypeInContext(self.raw)),
            _ => panic!("there is no float of {bits} bits"),
        })
    }

    pub fn bfloat(&self) -> Type<'_> {
        Type::new(llvm!(LLVMBFloatTypeInContext(self.raw)))
    }

    pub fn pointer(&self, space: u32) -> Type<'_> {
        Type::new(llvm!(LLVMPointerTypeInContext(self.raw, space)))
    }

    pub fn structure<'c>(&'c self, members: &[Type<'c>], is_packed: bool) -> Type<'c> {
        Type::new(llvm!(LLVMStructTypeInContext(
            self.raw,
            Type::raw_list(members),
            members.len() as u32,
            is_packed.into()
        )))
    }

    /// A new struct, opaque if it has no `body`: the members, and whether they are packed.
    pub fn named_structure<'c>(&'c self, name: &str, body: Option<(&[Type<'c>], bool)>) -> Type<'c> {
        let raw = llvm!(LLVMStructCreateNamed(self.raw, shim::c_string(name).as_ptr()));
        if let Some((members, is_packed)) = body {
            llvm!(LLVMStructSetBody(raw, Type::raw_list(members), members.len() as u32, is_packed.into()));
        }
        Type::new(raw)
    }

    pub fn target_extension<'c>(&'c self, name: &str, types: &[Type<'c>], integers: &[u32]) -> Type<'c> {
        let (name, count) = (shim::c_string(name), types.len() as u32);
        let (numbers, length) = (integers.as_ptr().cast_mut(), integers.len() as u32);
        Type::new(llvm!(LLVMTargetExtTypeInContext(
            self.raw,
            name.as_ptr(),
            Type::raw_list(types),
            count,
            numbers,
            length
        )))
    }
}

impl<'c> Type<'c> {
    #[inline]
    pub(crate) fn new(raw: LLVMTypeRef) -> Self {
        Self(NonNull::new(raw).expect("LLVM gave no type"), PhantomData)
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMTypeRef {
        self.0.as_ptr()
    }

    /// The C API reads such lists, although it takes them as mutable.
    pub(crate) fn raw_list(types: &[Self]) -> *mut LLVMTypeRef {
        types.as_ptr().cast_mut().cast()
    }

    #[inline]
    pub fn kind(self) -> TypeKind {
        match_number!(llvm!(versions::LLVMGetTypeKind(self.raw())), LLVMTypeKind {
            LLVMVoidTypeKind => TypeKind::Void,
            LLVMIntegerTypeKind => TypeKind::Int,
            LLVMHalfTypeKind => TypeKind::Half,
            LLVMBFloatTypeKind => TypeKind::BFloat,
            LLVMFloatTypeKind => TypeKind::Float,
            LLVMDoubleTypeKind => TypeKind::Double,
            LLVMPointerTypeKind => TypeKind::Pointer,
            LLVMVectorTypeKind => TypeKind::Vector,
            LLVMArrayTypeKind => TypeKind::Array,
            LLVMStructTypeKind => TypeKind::Struct,
            LLVMFunctionTypeKind => TypeKind::Function,
            LLVMTargetExtTypeKind => TypeKind::TargetExtension,
            LLVMLabelTypeKind => TypeKind::Label,
            LLVMMetadataTypeKind => TypeKind::Metadata,
            LLVMTokenTypeKind => TypeKind::Token,
        } else TypeKind::Foreign)
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::Pointer
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::Vector
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array | TypeKind::Struct)
    }

    /// An integer, or a vector of them.
    pub fn is_int(self) -> bool {
        self.scalar().kind() == TypeKind::Int
    }

    /// `i1`, or a vector of them.
    pub fn is_bool(self) -> bool {
        self.is_int() && self.bits() == 1
    }

    /// A float, or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.scalar().kind(), TypeKind::Half | TypeKind::BFloat | TypeKind::Float | TypeKind::Double)
    }

    pub fn is_sized(self) -> bool {
        llvm!(LLVMTypeIsSized(self.raw())) != 0
    }

    /// The width of a number, or of a vector's lane.
    pub fn bits(self) -> u32 {
        let scalar = self.scalar();
        match scalar.kind() {
            TypeKind::Int => llvm!(LLVMGetIntTypeWidth(scalar.raw())),
            TypeKind::Half | TypeKind::BFloat => 16,
            TypeKind::Float => 32,
            TypeKind::Double => 64,
            _ => panic!("{self} is no number"),
        }
    }

    /// A vector's element; any other type itself.
    pub fn scalar(self) -> Self {
        if self.is_vector() { Self::new(llvm!(LLVMGetElementType(self.raw()))) } else { self }
    }

    /// A vector's length; 1 for any other type.
    pub fn lanes(self) -> u32 {
        if self.is_vector() { llvm!(LLVMGetVectorSize(self.raw())) } else { 1 }
    }

    /// The same shape, with `scalar` in each lane.
    pub fn with_scalar(self, scalar: Self) -> Self {
        if self.is_vector() { scalar.vector(self.lanes()) } else { scalar }
    }

    /// The same shape, with integers of `bits` bits.
    pub fn with_int(self, bits: u32) -> Self {
        assert!((1..=1 << 23).contains(&bits), "there is no i{bits}");
        self.with_scalar(Self::new(llvm!(LLVMIntTypeInContext(LLVMGetTypeContext(self.raw()), bits))))
    }

    /// The same shape and width, as integers.
    pub fn as_int(self) -> Self {
        self.with_int(self.bits())
    }

    pub fn vector(self, lanes: u32) -> Self {
        assert!(lanes > 0 && !self.is_vector() && (self.is_int() || self.is_float() || self.is_pointer()));
        Self::new(llvm!(LLVMVectorType(self.raw(), lanes)))
    }

    /// A vector, or the scalar itself for one lane.
    pub fn vector_or_scalar(self, lanes: u32) -> Self {
        if lanes == 1 { self } else { self.vector(lanes) }
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(llvm!(LLVMArrayType2(self.raw(), length)))
    }

    /// The type of a function that returns `self`.
    pub fn function(self, parameters: &[Self], is_variadic: bool) -> Self {
        Self::new(llvm!(LLVMFunctionType(
            self.raw(),
            Self::raw_list(parameters),
            parameters.len() as u32,
            is_variadic.into()
        )))
    }

    /// The element of an array or a vector.
    pub fn element(self) -> Self {
        assert!(matches!(self.kind(), TypeKind::Array | TypeKind::Vector), "{self} has no element");
        Self::new(llvm!(LLVMGetElementType(self.raw())))
    }

    /// The number of members of a struct, an array or a vector.
    pub fn length(self) -> u64 {
        match self.kind() {
            TypeKind::Struct => llvm!(LLVMCountStructElementTypes(self.raw())).into(),
            TypeKind::Array => llvm!(LLVMGetArrayLength2(self.raw())),
            TypeKind::Vector => self.lanes().into(),
            _ => panic!("{self} has no members"),
        }
    }

    /// Member `index` of a struct, or the element of an array or a vector.
    pub fn member(self, index: u64) -> Self {
        if self.kind() != TypeKind::Struct {
            return self.element();
        }
        assert!(index < self.length());
        Self::new(llvm!(LLVMStructGetTypeAtIndex(self.raw(), index as u32)))
    }

    /// The types that this one is made of: members, an element, or a result and parameters.
    pub fn parts(self) -> List<Self> {
        let mut raw: List<LLVMTypeRef> =
            smallvec::smallvec![std::ptr::null_mut(); llvm!(LLVMGetNumContainedTypes(self.raw())) as usize];
        llvm!(LLVMGetSubtypes(self.raw(), raw.as_mut_ptr()));
        raw.into_iter().map(Self::new).collect()
    }

    pub fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && llvm!(LLVMIsPackedStruct(self.raw())) != 0
    }

    pub fn is_opaque(self) -> bool {
        self.kind() == TypeKind::Struct && llvm!(LLVMIsOpaqueStruct(self.raw())) != 0
    }

    /// The name of a struct or a target extension type; otherwise empty.
    pub fn name(self) -> String {
        match self.kind() {
            TypeKind::Struct if llvm!(LLVMIsLiteralStruct(self.raw())) == 0 => {
                shim::copy_string(llvm!(LLVMGetStructName(self.raw())))
            }
            TypeKind::TargetExtension => {
                shim::Text::fetch(|size| llvm!(versions::SpvTargetTypeName(self.raw(), size)))
                    .string()
                    .into_owned()
            }
            _ => String::new(),
        }
    }

    /// The integer parameters of a target extension type.
    pub fn integer_parameters(self) -> Vec<u32> {
        assert_eq!(self.kind(), TypeKind::TargetExtension);
        let mut count = 0;
        let first = llvm!(versions::SpvTargetTypeIntegers(self.raw(), &mut count));
        (0..count).map(|index| llvm!(*first.add(index))).collect()
    }

    /// The address space of a pointer, or of a vector of them.
    pub fn space(self) -> u32 {
        if self.is_pointer() {
            return llvm!(LLVMGetPointerAddressSpace(self.raw()));
        }
        assert!(self.is_vector(), "{self} is no pointer");
        self.scalar().space()
    }

    pub fn result(self) -> Self {
        assert_eq!(self.kind(), TypeKind::Function);
        Self::new(llvm!(LLVMGetReturnType(self.raw())))
    }

    pub fn parameters(self) -> List<Self> {
        assert_eq!(self.kind(), TypeKind::Function);
        self.parts()[1..].into()
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && llvm!(LLVMIsFunctionVarArg(self.raw())) != 0
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = shim::take_message(llvm!(LLVMPrintTypeToString(self.raw())));
        out.write_str(text.split(" = type ").next().unwrap_or_default())
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
