//! What a kernel is given, as bytes.

/// A number that can be copied to and from a buffer.
pub trait Scalar: Copy {
    fn bytes(self) -> Vec<u8>;
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Scalar for $ty {
            fn bytes(self) -> Vec<u8> {
                self.to_le_bytes().into()
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("one whole number"))
            }
        }
    )*};
}
scalars!(u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, f32, f64);

pub fn to_bytes<T: Scalar>(values: &[T]) -> Vec<u8> {
    values.iter().flat_map(|value| value.bytes()).collect()
}

pub fn from_bytes<T: Scalar>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(T::read).collect()
}

/// A kernel's argument, with its contents before the run.
#[derive(Clone, Debug)]
pub enum Argument {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
    /// This many bytes of local memory.
    Local(usize),
    /// A 2D image of four 32-bit channels of this `cl_channel_type`.
    Image {
        width: usize,
        height: usize,
        channel_type: u32,
        texels: Vec<u8>,
    },
    /// Only for Vulkan: a 3D image of four floats, by its width, height and depth.
    Volume([usize; 3], Vec<u8>),
    /// Only for Vulkan: a sampler, by its `CLK_` flags.
    Sampler(u32),
}

impl Argument {
    pub fn buffer<T: Scalar>(values: &[T]) -> Self {
        Self::Buffer(to_bytes(values))
    }

    pub fn zeros(bytes: usize) -> Self {
        Self::Buffer(vec![0; bytes])
    }

    pub fn value<T: Scalar>(value: T) -> Self {
        Self::Value(value.bytes())
    }
}
