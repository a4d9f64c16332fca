//! The language version and the extensions that the output needs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use module::{Diagnostic, Error, ErrorKind};

use crate::Result;

/// A version of OpenCL C. It prints and parses as the value of `-cl-std`, such as `CL1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ClStd {
    /// OpenCL C 1.2.
    V1_2,
    /// OpenCL C 2.0.
    V2_0,
    /// OpenCL C 3.0.
    V3_0,
}

const VERSIONS: [(ClStd, &str); 3] = [(ClStd::V1_2, "1.2"), (ClStd::V2_0, "2.0"), (ClStd::V3_0, "3.0")];

impl fmt::Display for ClStd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "CL{}", VERSIONS[*self as usize].1)
    }
}

impl FromStr for ClStd {
    type Err = Error;

    fn from_str(text: &str) -> std::result::Result<Self, Error> {
        let number = text.strip_prefix("CL").or(text.strip_prefix("cl")).unwrap_or(text);
        VERSIONS.iter().find(|row| row.1 == number).map(|row| row.0).ok_or_else(|| {
            Diagnostic::error(ErrorKind::InvalidOption, format!("unknown OpenCL C version '{text}'"))
                .with_help("the versions are CL1.2, CL2.0 and CL3.0")
                .into()
        })
    }
}

pub const FP16: &str = "cl_khr_fp16";
pub const FP64: &str = "cl_khr_fp64";
pub const INT64_BASE_ATOMICS: &str = "cl_khr_int64_base_atomics";
pub const INT64_EXTENDED_ATOMICS: &str = "cl_khr_int64_extended_atomics";
pub const IMAGE_WRITES_3D: &str = "cl_khr_3d_image_writes";
pub const DEPTH_IMAGES: &str = "cl_khr_depth_images";
pub const MULTISAMPLED_IMAGES: &str = "cl_khr_gl_msaa_sharing";
pub const MIPMAPS: &str = "cl_khr_mipmap_image";
pub const MIPMAP_WRITES: &str = "cl_khr_mipmap_image_writes";
pub const SUB_GROUPS: &str = "cl_khr_subgroups";

/// The extensions that must be enabled. Later ones are there if the device has them.
const WITH_PRAGMA: [&str; 10] = [
    FP16,
    FP64,
    INT64_BASE_ATOMICS,
    INT64_EXTENDED_ATOMICS,
    IMAGE_WRITES_3D,
    DEPTH_IMAGES,
    MULTISAMPLED_IMAGES,
    MIPMAPS,
    MIPMAP_WRITES,
    SUB_GROUPS,
];

pub struct Dialect {
    ceiling: ClStd,
    version: Cell<ClStd>,
    has_legacy_forms: Cell<bool>,
    extensions: RefCell<BTreeSet<&'static str>>,
}

impl Dialect {
    pub fn new(floor: ClStd, ceiling: ClStd) -> Self {
        let (has_legacy_forms, extensions) = Default::default();
        Self { ceiling, version: Cell::new(floor), has_legacy_forms, extensions }
    }

    pub fn version(&self) -> ClStd {
        self.version.get()
    }

    pub fn need_2_0(&self, what: &str) -> Result<()> {
        if self.ceiling < ClStd::V2_0 {
            let cause = format!("OpenCL C 2.0 is needed for {what}, but the ceiling is {}", self.ceiling);
            return Err(Diagnostic::error(ErrorKind::NeedsVersion, cause)
                .with_help("pass --cl-std=CL2.0 if the driver supports it"));
        }
        self.version.set(ClStd::V2_0);
        Ok(())
    }

    pub fn need_extension(&self, extension: &'static str) {
        self.extensions.borrow_mut().insert(extension);
    }

    pub fn need_sub_groups(&self) -> Result<()> {
        self.need_extension(SUB_GROUPS);
        self.need_2_0("sub-groups")
    }

    pub fn uses(&self, extension: &str) -> bool {
        self.extensions.borrow().contains(extension)
    }

    /// Whether to write something in the form of 1.2, which is right only if the whole output is 1.2.
    pub fn choose_legacy(&self) -> bool {
        let is_legacy = self.version() == ClStd::V1_2;
        self.has_legacy_forms.set(self.has_legacy_forms.get() || is_legacy);
        is_legacy
    }

    /// Whether the version rose after a form of 1.2 was chosen.
    pub fn is_mixed(&self) -> bool {
        self.has_legacy_forms.get() && self.version() > ClStd::V1_2
    }

    /// The first comment and the pragmas.
    pub fn preamble(&self) -> String {
        let mut text = format!("// Translated from SPIR-V. Build with -cl-std={}", self.version());
        if self.version() == ClStd::V2_0 {
            text += ", or with -cl-std=CL3.0 where the driver lacks 2.0";
        }
        text += "\n";
        let extensions = self.extensions.borrow();
        if !extensions.is_empty() {
            text += &format!("// Needs {}\n", extensions.iter().copied().collect::<Vec<_>>().join(", "));
        }
        for &extension in extensions.iter().filter(|extension| WITH_PRAGMA.contains(extension)) {
            let pragma = format!("#pragma OPENCL EXTENSION {extension} : enable\n");
            // OpenCL C 3.0 and Intel's own extension offer sub-groups without this one.
            text += &if extension == SUB_GROUPS {
                format!("#ifdef {extension}\n{pragma}#endif\n")
            } else {
                pragma
            };
        }
        text
    }
}
