//! Images, samplers, pipes and events.

use module::spirv::{AccessQualifier, Dim};

use crate::Result;
use crate::dialect::{self, Dialect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dim: Dim,
    pub access: AccessQualifier,
    pub is_arrayed: bool,
    pub is_depth: bool,
    pub is_multisampled: bool,
}

impl Image {
    pub fn exists(self) -> bool {
        let is_plain = !self.is_depth && !self.is_multisampled;
        match self.dim {
            Dim::Dim2D => true,
            Dim::Dim1D => is_plain,
            Dim::Dim3D | Dim::DimBuffer => is_plain && !self.is_arrayed,
            _ => false,
        }
    }

    /// Without the layer of an array.
    pub fn dimensions(self) -> u8 {
        match self.dim {
            Dim::Dim2D => 2,
            Dim::Dim3D => 3,
            _ => 1,
        }
    }

    pub fn spell(self, dialect: &Dialect) -> Result<String> {
        if self.access == AccessQualifier::ReadWrite {
            dialect.need_2_0("a read-write image")?;
        }
        let mut name = format!("{} image{}d", access_keyword(self.access), self.dimensions());
        let is_written_3d = self.dim == Dim::Dim3D && self.access != AccessQualifier::ReadOnly;
        for (applies, ending, extension) in [
            (self.dim == Dim::DimBuffer, "_buffer", None),
            (self.is_arrayed, "_array", None),
            (self.is_multisampled, "_msaa", Some(dialect::MULTISAMPLED_IMAGES)),
            (self.is_depth, "_depth", Some(dialect::DEPTH_IMAGES)),
            (is_written_3d, "", Some(dialect::IMAGE_WRITES_3D)),
        ] {
            if applies {
                name += ending;
                if let Some(extension) = extension {
                    dialect.need_extension(extension);
                }
            }
        }
        Ok(name + "_t")
    }
}

pub fn access_keyword(access: AccessQualifier) -> &'static str {
    match access {
        AccessQualifier::ReadOnly => "read_only",
        AccessQualifier::WriteOnly => "write_only",
        AccessQualifier::ReadWrite => "read_write",
    }
}

/// An opaque value that OpenCL C lets a variable hold, but not a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Event,
    DeviceEvent,
    Queue,
    ReserveId,
}

impl Token {
    pub fn name(self) -> &'static str {
        match self {
            Self::Event => "event_t",
            Self::DeviceEvent => "clk_event_t",
            Self::Queue => "queue_t",
            Self::ReserveId => "reserve_id_t",
        }
    }

    pub fn null(self) -> &'static str {
        match self {
            Self::Event => "(event_t)0",
            Self::DeviceEvent => "CLK_NULL_EVENT",
            Self::Queue => "CLK_NULL_QUEUE",
            Self::ReserveId => "CLK_NULL_RESERVE_ID",
        }
    }
}
