//! What a Vulkan host must do to launch the kernels of a module.
//!
//! The emitter settles an [`Interface`] and writes code that follows it. `reflection` says the same inside the
//! module, and `needs` finds what the device must have. The JSON is a stored format, which the guide to Vulkan specifies.

mod needs;
mod reflection;

use serde::Serialize;

/// Rises when a field of the JSON changes its meaning.
const FORMAT: u32 = 1;

/// The most bytes of a [`DataBuffer`] that reflection can describe, since it spells them in a single OpString. It lists
/// a larger one as a further argument of each kernel.
pub const MOST_REFLECTED_BYTES: u32 = 131_064;

/// How to launch the kernels of a module for Vulkan. An offset is in bytes, and in the push constants unless it
/// says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Interface {
    /// The device features that the host must enable, such as `shaderInt64`.
    pub features: Vec<String>,
    /// The device extensions that the host must enable.
    pub extensions: Vec<String>,
    /// What the device must report, such as `shaderRoundingModeRTEFloat32` or a bit of its sub-group operations.
    pub properties: Vec<String>,
    /// The specialization constants for the size of a work-group. There are none if every kernel requires its size.
    pub work_group_size_ids: Option<[u32; 3]>,
    /// The specialization constant for the number of dimensions, if a kernel asks for it.
    pub dimensions_id: Option<u32>,
    /// The offset of three 32-bit words that hold the global offset, if a kernel depends on it.
    pub global_offset: Option<u32>,
    /// The module's constants and variables, which the host allocates once for all kernels.
    pub buffers: Vec<DataBuffer>,
    /// Where `printf` writes, if it is called.
    pub printing: Option<Printing>,
    /// The samplers that the code spells out.
    pub samplers: Vec<LiteralSampler>,
    /// In the module's order.
    pub kernels: Vec<Kernel>,
}

/// A buffer that the host fills, and whose address it passes to every kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct DataBuffer {
    /// The offset of its 64-bit address.
    pub offset: u32,
    /// Whether it holds variables or addresses, and not only plain constants.
    pub is_writable: bool,
    /// What its address must be a multiple of.
    pub alignment: u32,
    /// Its size.
    pub bytes: u32,
    /// Its first contents. The bytes after these are zero.
    #[serde(serialize_with = "as_hexadecimal")]
    pub data: Vec<u8>,
    /// The addresses that the host writes into it.
    pub relocations: Vec<Relocation>,
}

/// A 64-bit address in a [`DataBuffer`], which points into the same buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Relocation {
    /// Where in the buffer the address goes.
    pub at: u32,
    /// Where in the buffer it points.
    pub target: u32,
}

/// The buffer of `printf`. Its first word counts the words after it that were asked for, and starts as zero. Each
/// call appends the id of its format, and then its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Printing {
    /// The offset of its 64-bit address.
    pub offset: u32,
    /// Its size.
    pub bytes: u32,
    /// The formats, and the strings that `%s` is given by their ids.
    pub texts: Vec<PrintedText>,
}

/// A format of `printf`, or a string that one prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct PrintedText {
    /// What stands for it in the buffer.
    pub id: u32,
    /// The text.
    pub text: String,
    /// For a format, the bytes that each argument takes in the buffer.
    pub argument_sizes: Vec<u32>,
}

/// The place of a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Descriptor {
    /// The number of its descriptor set.
    pub set: u32,
    /// Its binding in that set.
    pub binding: u32,
}

/// A sampler that the host creates and binds for every kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LiteralSampler {
    /// Where it is bound.
    #[serde(flatten)]
    pub descriptor: Descriptor,
    /// OpenCL C's `CLK_` flags for its coordinates, addressing and filter.
    pub flags: u32,
}

/// One entry point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Kernel {
    /// The name of the entry point.
    pub name: String,
    /// The only size of work-group with which it may run, if it states one.
    pub required_work_group_size: Option<[u32; 3]>,
    /// The size of sub-group that the host must require when it creates the pipeline, if the kernel states one.
    pub required_sub_group_size: Option<u32>,
    /// The size of its range of push constants, which starts at 0.
    pub push_constant_bytes: u32,
    /// A uniform buffer that takes its addresses and values, if they do not fit the push constants.
    pub argument_buffer: Option<ArgumentBuffer>,
    /// Whether it may call `printf`.
    pub prints: bool,
    /// In the order of its parameters.
    pub arguments: Vec<Argument>,
}

/// The uniform buffer for a kernel's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ArgumentBuffer {
    /// Where it is bound.
    #[serde(flatten)]
    pub descriptor: Descriptor,
    /// Its size.
    pub bytes: u32,
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Argument {
    /// Empty if the IR gives it none.
    pub name: String,
    /// How the host passes it.
    #[serde(flatten)]
    pub passing: Passing,
}

/// How an argument is passed. The offsets of addresses and values are in the kernel's argument buffer, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Passing {
    /// The 64-bit device address of global or constant memory.
    Address { offset: u32 },
    /// A number, a vector or a struct, as its bytes.
    Value { offset: u32, bytes: u32 },
    /// Local memory, whose size in bytes is this specialization constant.
    Local { size_id: u32 },
    /// If the kernel asks for them, the host pushes OpenCL's numbers for the image's channel order and type.
    Image {
        #[serde(flatten)]
        descriptor: Descriptor,
        /// Whether it is a storage image or texel buffer, and not a sampled image or a uniform texel buffer.
        is_storage: bool,
        is_texel_buffer: bool,
        channel_order_offset: Option<u32>,
        channel_type_offset: Option<u32>,
    },
    /// With `flags_offset`, the host binds a sampler that takes normalized coordinates, whatever the user asked for,
    /// and pushes the `CLK_` flags that the user did ask for.
    Sampler {
        #[serde(flatten)]
        descriptor: Descriptor,
        flags_offset: Option<u32>,
    },
}

impl Interface {
    /// The same as JSON, which ends in a line break.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Stored<'a> {
            format: u32,
            #[serde(flatten)]
            interface: &'a Interface,
        }
        // Writing fails only for a key that is no string.
        serde_json::to_string_pretty(&Stored { format: FORMAT, interface: self }).unwrap_or_default() + "\n"
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

fn as_hexadecimal<S: serde::Serializer>(bytes: &[u8], output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(&hexadecimal(bytes))
}
