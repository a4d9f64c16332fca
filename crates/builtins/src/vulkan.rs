//! The calls by which IR that is legal for Vulkan says what LLVM has no words for.

const PREFIX: &str = "spirv.vulkan.";

/// The named metadata with a node for each text of `printf`: the string, then the sizes of its arguments. The id of a
/// text is its position plus one.
pub const PRINTED_TEXTS: &str = "spirv.vulkan.texts";

/// The size of the buffer of `printf`. OpenCL promises this much.
pub const PRINTING_BYTES: u32 = 1 << 20;

/// In the place of a sampler's ordinal, marks the `CLK_` flags of a literal one.
pub const LITERAL_SAMPLER: u32 = 1 << 31;

/// The offsets by which [`Call::Argument`] reads the words that go with an image. A sampler has its flags at 0.
pub const CHANNEL_ORDER: u32 = 0;
pub const CHANNEL_TYPE: u32 = 4;

/// All operands that are named here are constants of 32 bits, except an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// `(ordinal, offset)`: 32 or 64 bits of an argument of the kernel that calls it.
    Argument,
    /// `(built-in, lane)`: 32 bits of a built-in variable, as Vulkan defines it.
    Input,
    /// `(position)`: the size in bytes of one of the kernel's local arguments, which are counted from 0.
    LocalBytes,
    /// `(index)`: the address of an element of an array in private or local memory, only for an access. Each
    /// declaration is one array, and its attribute says what that is like: see [`Array`].
    Element,
    /// `(number, operands…)`: an instruction of GLSL.std.450.
    Glsl,
    /// `(opcode, image, sampler, operands…)`: an instruction on the argument with the ordinal `image`.
    Image,
    /// `()`: the address of the buffer of `printf`.
    PrintingBuffer,
}

const NAMES: [(Call, &str); 7] = [
    (Call::Argument, "argument"),
    (Call::Input, "input"),
    (Call::LocalBytes, "local_bytes"),
    (Call::Element, "element"),
    (Call::Glsl, "glsl"),
    (Call::Image, "image"),
    (Call::PrintingBuffer, "printing_buffer"),
];

impl Call {
    /// LLVM tells declarations of one name apart by a dot and a number.
    pub fn parse(symbol: &str) -> Option<Self> {
        let name = symbol.strip_prefix(PREFIX)?.split('.').next()?;
        NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn symbol(self) -> String {
        format!("{PREFIX}{}", NAMES[self as usize].1)
    }
}

/// An array that holds some variables of private or local memory. Its size is the sum of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub element_bytes: u32,
    pub fixed_bytes: u32,
    /// Each of the other parts is rounded up to a multiple of this.
    pub granule: u32,
    /// A part with this many bytes for each work-item of the group.
    pub bytes_per_item: u32,
    /// The local arguments that follow, by their positions.
    pub arguments: Vec<u32>,
}

impl Array {
    /// The string attribute of a declaration of [`Call::Element`], which lists the fields in their order.
    pub const ATTRIBUTE: &str = "spirv.array";

    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let &[
            element_bytes @ (1 | 2 | 4 | 8),
            fixed_bytes,
            granule @ 1..=u32::MAX,
            bytes_per_item,
            ref rest @ ..,
        ] = &numbers[..]
        else {
            return None;
        };
        Some(Self { element_bytes, fixed_bytes, granule, bytes_per_item, arguments: rest.to_vec() })
    }
}

impl std::fmt::Display for Array {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {} {} {}", self.element_bytes, self.fixed_bytes, self.granule, self.bytes_per_item)?;
        self.arguments.iter().try_for_each(|position| write!(out, " {position}"))
    }
}
