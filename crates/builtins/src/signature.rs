//! The types that a mangled name can hold.

/// A scalar type of OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    BFloat,
}

/// Each scalar with its OpenCL C name and its Itanium code. The first row of a scalar is the one written.
pub(crate) const NUMBERS: [(Number, &str, &str); 20] = [
    (Number::Bool, "bool", "b"),
    (Number::Signed(8), "char", "c"),
    (Number::Unsigned(8), "uchar", "h"),
    (Number::Signed(16), "short", "s"),
    (Number::Unsigned(16), "ushort", "t"),
    (Number::Signed(32), "int", "i"),
    (Number::Unsigned(32), "uint", "j"),
    (Number::Signed(64), "long", "l"),
    (Number::Unsigned(64), "ulong", "m"),
    (Number::Float(16), "half", "Dh"),
    (Number::Float(32), "float", "f"),
    (Number::Float(64), "double", "d"),
    (Number::BFloat, "__bf16", "DF16b"),
    (Number::Signed(8), "char", "a"),
    (Number::Signed(64), "long", "x"),
    (Number::Unsigned(64), "ulong", "y"),
    (Number::Signed(128), "__int128", "n"),
    (Number::Unsigned(128), "__uint128_t", "o"),
    (Number::Float(16), "half", "DF16_"),
    (Number::BFloat, "__bf16", "u6__bf16"),
];

impl Number {
    /// The OpenCL C name, if there is a type of this width.
    pub fn name(self) -> Option<&'static str> {
        NUMBERS.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    /// Reads a type name such as `uchar` or `float4` from the start of `text`: scalar, lanes and the rest.
    pub fn parse(text: &str) -> Option<(Self, u32, &str)> {
        let (number, rest) = NUMBERS.iter().find_map(|row| Some((row.0, text.strip_prefix(row.1)?)))?;
        let (lanes, rest) = split_number(rest);
        Some((number, lanes.unwrap_or(1), rest))
    }
}

/// The decimal number at the start of `text`, if any, and what follows it.
pub(crate) fn split_number(text: &str) -> (Option<u32>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (digits.parse().ok(), rest)
}

/// A parameter's type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Number),
    Vector(Number, u32),
    Pointer(Box<Type>),
    /// What a pointer points to, unless it is private and has no qualifier.
    Qualified {
        inner: Box<Type>,
        space: u32,
        is_const: bool,
        is_volatile: bool,
    },
    Atomic(Box<Type>),
    /// A struct, an enum or an opaque type such as `ocl_image2d_ro`.
    Named(String),
    Ellipsis,
}

impl Type {
    /// A scalar for one lane, else a vector.
    pub fn numbers(number: Number, lanes: u32) -> Self {
        if lanes == 1 { Self::Scalar(number) } else { Self::Vector(number, lanes) }
    }

    pub fn pointer(pointee: Self, space: u32) -> Self {
        Self::qualified_pointer(pointee, space, false, false)
    }

    pub fn qualified_pointer(pointee: Self, space: u32, is_const: bool, is_volatile: bool) -> Self {
        let inner = Box::new(pointee);
        let is_plain = space == 0 && !is_const && !is_volatile;
        Self::Pointer(if is_plain {
            inner
        } else {
            Box::new(Self::Qualified { inner, space, is_const, is_volatile })
        })
    }

    /// What a pointer points to, without qualifiers and `_Atomic`.
    pub fn pointee(&self) -> Option<&Self> {
        let Self::Pointer(pointee) = self else { return None };
        let mut pointee = &**pointee;
        while let Self::Qualified { inner, .. } | Self::Atomic(inner) = pointee {
            pointee = inner;
        }
        Some(pointee)
    }

    /// The scalar in a scalar, a vector, or a pointer to either.
    pub fn number(&self) -> Option<Number> {
        match self.pointee().unwrap_or(self) {
            Self::Scalar(number) | Self::Vector(number, _) => Some(*number),
            _ => None,
        }
    }
}

/// A function's plain name and its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: String,
    /// After demangling, these stop before the first type that is not understood.
    pub parameters: Vec<Type>,
}
