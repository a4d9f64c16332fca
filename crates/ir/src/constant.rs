//! Constants: making them and reading them.

use llvm_sys::core::*;

use crate::value::ByClass;
use crate::{Context, List, Opcode, Type, TypeKind, Value, ValueKind, shim};

impl Context {
    /// An array of `i8`.
    pub fn bytes(&self, bytes: &[u8]) -> Value<'_> {
        Value::new(llvm!(crate::versions::SpvConstantBytes(self.raw, bytes.as_ptr().cast(), bytes.len())))
    }
}

/// Each of these gives a vector type its value in every lane.
impl<'c> Type<'c> {
    pub fn zero(self) -> Value<'c> {
        assert!(self.is_sized() || self.kind() == TypeKind::Token, "{self} has no zero");
        Value::new(llvm!(LLVMConstNull(self.raw())))
    }

    pub fn poison(self) -> Value<'c> {
        Value::new(llvm!(LLVMGetPoison(self.raw())))
    }

    pub fn undef(self) -> Value<'c> {
        Value::new(llvm!(LLVMGetUndef(self.raw())))
    }

    /// The integer or float with these bits, lowest word first; cut or padded with zeros to fit.
    pub fn with_words(self, words: &[u64]) -> Value<'c> {
        let (scalar, words) = (self.scalar(), if words.is_empty() { &[0] } else { words });
        let integer = llvm!(LLVMConstIntOfArbitraryPrecision(
            scalar.as_int().raw(),
            words.len() as u32,
            words.as_ptr()
        ));
        let lane = Value::new(llvm!(LLVMConstBitCast(integer, scalar.raw())));
        if self.is_vector() { self.composite(&vec![lane; self.lanes() as usize]) } else { lane }
    }

    pub fn uint(self, value: u64) -> Value<'c> {
        assert!(self.is_int(), "{self} is no integer");
        self.with_words(&[value])
    }

    pub fn int(self, value: i64) -> Value<'c> {
        assert!(self.is_int(), "{self} is no integer");
        let mut words: List<u64> =
            smallvec::smallvec![(value >> 63) as u64; self.bits().div_ceil(64) as usize];
        words[0] = value as u64;
        self.with_words(&words)
    }

    /// The integer that has just the bits in `range` set.
    pub fn mask(self, range: std::ops::Range<u32>) -> Value<'c> {
        let below = |bit: u32, word: u32| {
            u64::MAX.checked_shr(64 - bit.saturating_sub(word * 64).min(64)).unwrap_or(0)
        };
        let words: List<u64> = (0..self.bits().div_ceil(64))
            .map(|word| below(range.end, word) & !below(range.start, word))
            .collect();
        self.with_words(&words)
    }

    /// The float nearest to `value`.
    pub fn real(self, value: f64) -> Value<'c> {
        assert!(self.is_float(), "{self} is no float");
        Value::new(llvm!(LLVMConstReal(self.raw(), value)))
    }

    /// A constant struct, array or vector.
    pub fn composite(self, members: &[Value<'c>]) -> Value<'c> {
        assert_eq!(members.len() as u64, self.length());
        assert!(
            members
                .iter()
                .zip(0..)
                .all(|(member, index)| member.is_constant() && member.ty() == self.member(index))
        );
        let list = Value::raw_list(members);
        Value::new(match self.kind() {
            TypeKind::Struct => llvm!(LLVMConstNamedStruct(self.raw(), list, members.len() as u32)),
            TypeKind::Array => llvm!(LLVMConstArray2(self.element().raw(), list, members.len() as u64)),
            _ => llvm!(LLVMConstVector(list, members.len() as u32)),
        })
    }
}

impl<'c> Value<'c> {
    /// The bits of a scalar integer or float constant, lowest word first.
    pub fn words(self) -> Option<List<u64>> {
        let ty = self.ty();
        (self.kind() == ValueKind::Number && !ty.is_vector() && ty.kind() != TypeKind::Foreign).then(|| {
            let mut words: List<u64> = smallvec::smallvec![0; ty.bits().div_ceil(64) as usize];
            llvm!(shim::SpvConstantWords(self.raw(), words.as_mut_ptr(), words.len()));
            words
        })
    }

    /// A scalar integer constant, if it fits.
    pub fn as_uint(self) -> Option<u64> {
        let words = self.words().filter(|_| self.ty().is_int())?;
        words[1..].iter().all(|&word| word == 0).then_some(words[0])
    }

    /// A scalar integer constant of at most 64 bits, sign-extended.
    pub fn as_int(self) -> Option<i64> {
        let bits = self.as_uint()?;
        let spare = 64u32.checked_sub(self.ty().bits())?;
        Some((bits << spare) as i64 >> spare)
    }

    /// Whether this is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        llvm!(LLVMIsNull(self.raw())) != 0
    }

    /// Member `index` of a constant struct, array or vector. `None` for an expression, or out of range.
    pub fn member(self, index: u64) -> Option<Self> {
        let has_members = self.is_constant() && (self.ty().is_aggregate() || self.ty().is_vector());
        let index = u32::try_from(index).ok().filter(|_| has_members && index < self.ty().length())?;
        Self::optional(llvm!(LLVMGetAggregateElement(self.raw(), index)))
    }

    /// Whether a constant is an expression, or has one or an address among its members.
    pub fn is_computed(self) -> bool {
        match self.kind() {
            ValueKind::Expression => true,
            ValueKind::Composite => {
                self.operands().any(|member| member.as_global().is_some() || member.is_computed())
            }
            _ => false,
        }
    }

    /// The operation of an instruction or a constant expression.
    #[inline]
    pub fn operation(self) -> Option<Opcode> {
        static CLASSES: ByClass<(ValueKind, Option<Opcode>)> = ByClass::new();
        match CLASSES.of(self, || (self.kind(), self.as_instruction().map(crate::Instruction::opcode))) {
            (ValueKind::Expression, _) => {
                Some(Opcode::numbered(llvm!(crate::versions::LLVMGetConstOpcode(self.raw()))))
            }
            (_, opcode) => opcode,
        }
    }

    /// The type that the indices of a `getelementptr`, instruction or constant, step through.
    pub fn source_type(self) -> Type<'c> {
        assert_eq!(self.operation(), Some(Opcode::GetElementPtr));
        Type::new(llvm!(LLVMGetGEPSourceElementType(self.raw())))
    }

    pub fn is_in_bounds(self) -> bool {
        self.operation() == Some(Opcode::GetElementPtr) && llvm!(LLVMIsInBounds(self.raw())) != 0
    }

    /// A constant `getelementptr`.
    pub fn constant_gep(self, source: Type<'c>, indices: &[Self]) -> Self {
        assert!(
            self.is_constant() && self.ty().is_pointer() && indices.iter().all(|index| index.is_constant())
        );
        Self::new(llvm!(LLVMConstGEP2(
            source.raw(),
            self.raw(),
            Self::raw_list(indices),
            indices.len() as u32
        )))
    }

    /// A constant pointer or integer as another pointer or integer; between integers, only a narrower one.
    pub fn constant_cast(self, to: Type<'c>) -> Self {
        let is_castable = |ty: Type<'_>| ty.is_pointer() || ty.kind() == TypeKind::Int;
        assert!(self.is_constant() && is_castable(self.ty()) && is_castable(to));
        Self::new(match (self.ty().is_pointer(), to.is_pointer()) {
            (true, _) => llvm!(LLVMConstPointerCast(self.raw(), to.raw())),
            (false, true) => llvm!(LLVMConstIntToPtr(self.raw(), to.raw())),
            (false, false) => {
                assert!(to.bits() <= self.ty().bits());
                llvm!(LLVMConstTruncOrBitCast(self.raw(), to.raw()))
            }
        })
    }
}
