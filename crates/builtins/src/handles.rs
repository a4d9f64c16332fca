//! The names of images, samplers, events and the other opaque types.

use module::spirv::{AccessQualifier, Dim, Op};

use crate::{Number, friendly, space};

/// OpenCL C's opaque types: the name in source and in a mangled name, and the address space in a `__spirv_` name.
pub const HANDLES: [(Op, &str, &str, u32); 5] = [
    (Op::TypeSampler, "sampler_t", "ocl_sampler", space::CONSTANT),
    (Op::TypeEvent, "event_t", "ocl_event", space::PRIVATE),
    (Op::TypeDeviceEvent, "clk_event_t", "ocl_clkevent", space::PRIVATE),
    (Op::TypeQueue, "queue_t", "ocl_queue", space::PRIVATE),
    (Op::TypeReserveId, "reserve_id_t", "ocl_reserveid", space::PRIVATE),
];

/// Each access qualifier as the end of a mangled name, and in a kernel's metadata.
pub const ACCESSES: [(AccessQualifier, &str, &str); 3] = [
    (AccessQualifier::ReadOnly, "ro", "read_only"),
    (AccessQualifier::WriteOnly, "wo", "write_only"),
    (AccessQualifier::ReadWrite, "rw", "read_write"),
];

const AVC_PREFIX: &str = "ocl_intel_sub_group_avc_";

/// The parts of `target("spirv.<kind>", lane, integers…)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handle {
    pub kind: String,
    /// An image without one has `void`.
    pub lane: Option<Number>,
    pub integers: Vec<u32>,
}

impl Handle {
    pub fn plain(kind: &str) -> Self {
        Self { kind: kind.into(), lane: None, integers: Vec::new() }
    }

    /// Reads a name such as `ocl_image2d_ro`, `image2d_t` or `__spirv_Image__void_1_0_0_0_0_0_0`.
    pub fn named(name: &str) -> Option<Self> {
        if let Some(row) = HANDLES.iter().find(|row| row.1 == name || row.2 == name) {
            return Some(Self::plain(&format!("{:?}", row.0)["Type".len()..]));
        }
        if let Some(words) = name.strip_prefix(AVC_PREFIX).and_then(|rest| rest.strip_suffix("_t")) {
            let capitalized = |word: &str| Some(word.get(..1)?.to_uppercase() + &word[1..]);
            return Some(Self::plain(&format!(
                "Avc{}INTEL",
                words.split('_').map(capitalized).collect::<Option<String>>()?
            )));
        }
        match name.strip_prefix(friendly::PREFIX) {
            Some(rest) => Self::friendly(rest),
            None if name == "ocl_pipe" => Some(Self::plain("Pipe")),
            None => Self::image(name.strip_prefix("ocl_").or_else(|| name.strip_suffix("_t"))?),
        }
    }

    fn friendly(name: &str) -> Option<Self> {
        let (kind, parameters) = name.split_once("__").unwrap_or((name, ""));
        let mut words = parameters.split('_').filter(|word| !word.is_empty()).peekable();
        let lane =
            words.next_if(|word| word.parse::<u32>().is_err()).and_then(Number::parse).map(|lane| lane.0);
        let integers = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        Some(Self { kind: kind.into(), lane, integers })
    }

    /// SPIR 1.2 has no underscores in these names, and no access.
    fn image(name: &str) -> Option<Self> {
        let (dimensions, rest) = name.strip_prefix("image")?.split_at_checked(2)?;
        let dim = match dimensions {
            "1d" if rest.contains("buffer") => Dim::DimBuffer,
            "1d" => Dim::Dim1D,
            "2d" => Dim::Dim2D,
            "3d" => Dim::Dim3D,
            _ => return None,
        };
        let has = |word| u32::from(rest.contains(word));
        let mut integers = vec![dim as u32, has("depth"), has("array"), has("msaa"), 0, 0];
        integers.extend(ACCESSES.iter().find(|row| rest.ends_with(row.1)).map(|row| row.0 as u32));
        Some(Self { kind: "Image".into(), lane: None, integers })
    }

    pub fn has_lane(&self) -> bool {
        self.lane.is_some() || self.kind.contains("Image")
    }

    pub fn lacks_access(&self) -> bool {
        matches!((self.kind.as_str(), self.integers.len()), ("Image", 6) | ("Pipe", 0))
    }

    /// The same with `access`, if it lacks one.
    pub fn or_access(mut self, access: AccessQualifier) -> Self {
        self.integers.extend(self.lacks_access().then_some(access as u32));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_image_is_read() {
        let written = Handle::named("ocl_image2d_array_depth_wo").unwrap();
        assert_eq!(written.integers, [1, 1, 1, 0, 0, 0, 1]);
        assert_eq!(Handle::named("__spirv_Image__void_1_1_1_0_0_0_1").as_ref(), Some(&written));
        for name in ["image2d_array_depth_t", "ocl_image2darraydepth"] {
            assert_eq!(Handle::named(name).unwrap().or_access(AccessQualifier::WriteOnly), written, "{name}");
        }
        assert_eq!(Handle::named("uint32_t"), None);
    }
}
