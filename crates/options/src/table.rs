//! Each option by name, and what it sets.

use std::borrow::Cow;
use std::ffi::OsStr;

use module::debug::DebugInfo;
use module::{Diagnostic, Error, ErrorKind, Extensions};

use crate::flags::Value::{Choice, Device, OptionalText, Switch, Text};
use crate::flags::{FlagRow, flag};
use crate::program::MOST_BYTES;
use crate::reading::{BuiltinFormat, Environment, Reading, VariantDevice};
use crate::writing::{Contraction, Writing};

/// All that the table can set. A translation ignores what does not concern it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub writing: Writing,
    pub reading: Reading,
    /// Whether to keep only the function variants for `variants`.
    pub selects_variants: bool,
    pub variants: VariantDevice,
}

impl Settings {
    /// Sets the option called `name`. A switch takes `true` or `false`.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> Result<(), Error> {
        let unknown = || {
            wrong(format!("unknown option '{name}'"))
                .suggesting(name, SETTINGS.iter().map(|setting| setting.row.name))
        };
        (Setting::named(name).ok_or_else(unknown)?.set)(self, Given(value.as_ref()))
    }
}

pub struct Setting {
    /// Its flag in the tools, whose name the APIs take too.
    pub row: FlagRow,
    pub section: Section,
    /// Its name as a parameter of the plugin's passes and, after `spirvpasses-`, as an option of the plugin's host.
    pub parameter: Option<&'static str>,
    set: fn(&mut Settings, Given<'_>) -> Result<(), Error>,
}

impl Setting {
    pub fn named(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.row.is_called(name))
    }
}

/// Where the help of a tool lists an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// What most people who write SPIR-V need.
    Target,
    /// What most people who compile a whole program need.
    Program,
    Writing,
    DebugInfo,
    /// What most people who read SPIR-V need.
    Library,
    Reading,
    Variants,
}

const CONTRACTIONS: &[&str; 3] = &["on", "off", "fast"];
const LIBRARIES: &[&str; 3] = &["CL1.2", "CL2.0", "SPV-IR"];
const FORMATS: &[&str; 2] = &["function", "global"];

#[rustfmt::skip]
pub static SETTINGS: &[Setting] = &[
    Setting {
        row: flag(
            "mtriple",
            Text("TRIPLE"),
            "spirv64, spirv32, spirv64v1.2 or spirv64-unknown-vulkan1.3 (default: the module's)",
        )
        .or(&["march", "triple"]),
        section: Section::Target,
        parameter: None,
        set: |it, value| {
            it.writing.triple = Some(value.text().into());
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-device",
            Device,
            "rusticl, intel-gpu, intel-cpu, pocl, opencl1.2, opencl3.0, lavapipe, or a file from spirv-device",
        ),
        section: Section::Target,
        parameter: Some("device"),
        set: |it, value| {
            it.writing.device = Some(devices::load(value.0)?);
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-max-version",
            Text("1.N"),
            "write the lowest version that suffices, up to this one; read none later",
        ),
        section: Section::Target,
        parameter: Some("max-version"),
        set: |it, value| {
            it.reading.max_version = value.text().parse()?;
            it.writing.max_version = Some(it.reading.max_version);
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-ext",
            Text("LIST"),
            "the extensions to use: +NAME, -NAME, +all, -all (default: the device's; all to read)",
        ),
        section: Section::Target,
        parameter: Some("ext"),
        set: |it, value| {
            it.writing.extensions.apply(&value.text())?;
            it.reading.extensions.get_or_insert_with(Extensions::all).apply(&value.text())?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-emulate",
            Text("LIST"),
            "expand these extensions' built-ins where they are not enabled",
        ),
        section: Section::Target,
        parameter: Some("emulate"),
        set: |it, value| {
            it.writing.emulated.apply(&value.text())?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "avoid-spirv-capabilities",
            Text("LIST"),
            "do without these capabilities: lower what needs them, or report it",
        ),
        section: Section::Target,
        parameter: Some("avoid"),
        set: |it, value| {
            it.writing.avoided.apply(&value.text())?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "explain",
            Switch,
            "say why the module needs each capability and extension, and what is emulated",
        ),
        section: Section::Target,
        parameter: None,
        set: |it, value| {
            it.writing.explains = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("whole-program", Switch, "keep only what the kernels reach, and import nothing"),
        section: Section::Program,
        parameter: Some("whole-program"),
        set: |it, value| {
            it.writing.program.stands_alone = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("kernel", Text("NAME,..."), "keep only these functions, as kernels, and what they reach"),
        section: Section::Program,
        parameter: Some("kernel"),
        set: |it, value| {
            it.writing.program.kernels.extend(value.text().split(',').map(String::from));
            it.reading.kernels.extend(value.text().split(',').map(String::from));
            Ok(())
        },
    },
    Setting {
        row: flag("stack-size", Text("BYTES"), "each work-item's stack, if it needs one (default: 16K)"),
        section: Section::Writing,
        parameter: Some("stack-size"),
        set: |it, value| {
            it.writing.program.stack_bytes = value.bytes()?;
            Ok(())
        },
    },
    Setting {
        row: flag("heap-size", Text("BYTES"), "the memory for malloc and new, if they are called (default: 8M; 120K for Vulkan)"),
        section: Section::Writing,
        parameter: Some("heap-size"),
        set: |it, value| {
            it.writing.program.heap_bytes = Some(value.bytes()?);
            Ok(())
        },
    },
    Setting {
        row: flag("no-runtime", Switch, "import sinf, malloc and their kind, instead of defining them"),
        section: Section::Writing,
        parameter: Some("no-runtime"),
        set: |it, value| {
            it.writing.program.links_runtime = !value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("spirv-version", Text("1.N"), "write this version, whatever the triple says"),
        section: Section::Writing,
        parameter: Some("version"),
        set: |it, value| {
            it.writing.version = Some(value.text().parse()?);
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-device-json",
            Text("JSON"),
            "the text of a device's description, instead of its file",
        ),
        section: Section::Writing,
        parameter: None,
        set: |it, value| {
            it.writing.device = Some(devices::from_json(value.0.as_encoded_bytes())?);
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-fp-contract",
            Choice(CONTRACTIONS),
            "ContractionOff on the kernels that need it, on all, or on none",
        )
        .or(&["fp-contract"]),
        section: Section::Writing,
        parameter: Some("fp-contract"),
        set: |it, value| {
            it.writing.hints.contraction = value
                .choose(CONTRACTIONS, [Contraction::AsStated, Contraction::Never, Contraction::Always])?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-allow-unknown-intrinsics",
            OptionalText("PREFIXES"),
            "import these intrinsics, or any, instead of refusing them",
        )
        .or(&["spv-allow-unknown-intrinsics"]),
        section: Section::Writing,
        parameter: Some("allow-unknown-intrinsics"),
        set: |it, value| {
            it.writing.foreign_intrinsics.extend(value.text().split(',').map(String::from));
            Ok(())
        },
    },
    Setting {
        row: flag(
            "preserve-ocl-kernel-arg-type-metadata-through-string",
            Switch,
            "keep the types of kernel arguments in the module's strings, in both directions",
        ),
        section: Section::Writing,
        parameter: Some("argument-types"),
        set: |it, value| {
            it.writing.hints.writes_argument_types = value.is_on()?;
            it.reading.reads_argument_type_strings = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("spirv-portable", Switch, "also avoid what llc gets wrong, for legal IR that goes to it"),
        section: Section::Writing,
        parameter: Some("portable"),
        set: |it, value| {
            it.writing.is_portable = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-debug-info-version",
            Choice(&[
                "ocl-100",
                "legacy",
                "nonsemantic-shader-100",
                "nonsemantic-shader-200",
                "lines",
                "none",
            ]),
            "the form in which debug info is written (default: ocl-100)",
        ),
        section: Section::DebugInfo,
        parameter: Some("debug-info"),
        set: |it, value| {
            it.writing.debug.form = value.text().parse()?;
            Ok(())
        },
    },
    Setting {
        row: flag("spv-emit-nonsemantic-debug-info", Switch, "the same as choosing nonsemantic-shader-100"),
        section: Section::DebugInfo,
        parameter: None,
        set: |it, value| {
            if value.is_on()? {
                it.writing.debug.form = DebugInfo::NonSemantic100;
            }
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-allow-extra-diexpressions",
            Switch,
            "write the operations of nonsemantic-shader-200 in any form",
        ),
        section: Section::DebugInfo,
        parameter: Some("extra-diexpressions"),
        set: |it, value| {
            it.writing.debug.allows_extra_operations = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("spirv-preserve-auxdata", Switch, "carry attributes and metadata as NonSemantic.AuxData"),
        section: Section::DebugInfo,
        parameter: Some("auxdata"),
        set: |it, value| {
            it.writing.debug.keeps_auxiliary_data = value.is_on()?;
            it.reading.restores_auxiliary_data = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-target-env",
            Choice(LIBRARIES),
            "with -r, the built-in functions that the IR calls (default: CL1.2)",
        ),
        section: Section::Library,
        parameter: None,
        set: |it, value| {
            it.reading.environment = value.choose(
                LIBRARIES,
                [Environment::OpenCl12, Environment::OpenCl20, Environment::SpirvFriendly],
            )?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "spirv-builtin-format",
            Choice(FORMATS),
            "how the IR reads built-in variables (default: function)",
        ),
        section: Section::Reading,
        parameter: None,
        set: |it, value| {
            it.reading.builtin_format =
                value.choose(FORMATS, [BuiltinFormat::Function, BuiltinFormat::Global])?;
            Ok(())
        },
    },
    Setting {
        row: flag("spirv-emit-function-ptr-addr-space", Switch, "put functions in address space 9"),
        section: Section::Reading,
        parameter: None,
        set: |it, value| {
            it.reading.has_code_space = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("spirv-gen-kernel-arg-name-md", Switch, "write !kernel_arg_name"),
        section: Section::Reading,
        parameter: None,
        set: |it, value| {
            it.reading.writes_argument_names = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag(
            "fnvar-spec-enable",
            Switch,
            "keep only the variants for the device that the next flags describe",
        ),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.selects_variants = value.is_on()?;
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-category", Text("N"), "the category of its architecture"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.category = Some(number(&value.text())?);
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-family", Text("N"), "the family of its architecture"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.family = Some(number(&value.text())?);
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-arch", Text("N"), "its architecture"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.architecture = Some(number(&value.text())?);
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-target", Text("N"), "its instruction set"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.target = Some(number(&value.text())?);
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-features", Text("N,..."), "the features that it has"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.features.get_or_insert_default().extend(value.numbers()?);
            Ok(())
        },
    },
    Setting {
        row: flag("fnvar-capabilities", Text("N,..."), "the SPIR-V capabilities that it has"),
        section: Section::Variants,
        parameter: None,
        set: |it, value| {
            it.variants.capabilities.get_or_insert_default().extend(value.numbers()?);
            Ok(())
        },
    },
];

/// An option's value, which may be a path.
#[derive(Clone, Copy)]
struct Given<'a>(&'a OsStr);

impl<'a> Given<'a> {
    fn text(self) -> Cow<'a, str> {
        self.0.to_string_lossy()
    }

    fn choose<T: Copy, const N: usize>(self, names: &[&str; N], meanings: [T; N]) -> Result<T, Diagnostic> {
        let position = names.iter().position(|&name| self.0 == name).ok_or_else(|| {
            wrong(format!("'{}' is unknown", self.text()))
                .with_help(format!("use one of {}", names.join(", ")))
        })?;
        Ok(meanings[position])
    }

    fn is_on(self) -> Result<bool, Diagnostic> {
        self.choose(&["true", "false"], [true, false])
    }

    /// A number, with `K` or `M` after it for KiB or MiB.
    fn bytes(self) -> Result<u32, Diagnostic> {
        let text = self.text();
        let scaled = |(unit, shift)| Some((text.strip_suffix(unit)?, shift));
        let units = [(['K', 'k'], 10), (['M', 'm'], 20)];
        let (digits, shift) = units.into_iter().find_map(scaled).unwrap_or((&text, 0));
        let bytes = digits.parse::<u32>().ok().and_then(|count| count.checked_mul(1 << shift));
        bytes.filter(|bytes| (1..=MOST_BYTES).contains(bytes)).ok_or_else(|| {
            wrong(format!("'{text}' is no size")).with_help(format!(
                "write a number of bytes such as 4096, 64K or 8M, up to {}M",
                MOST_BYTES >> 20
            ))
        })
    }

    fn numbers(self) -> Result<Vec<u32>, Diagnostic> {
        self.text().split(',').filter(|item| !item.is_empty()).map(number).collect()
    }
}

fn number(text: &str) -> Result<u32, Diagnostic> {
    text.trim().parse().map_err(|_| wrong(format!("'{text}' is no number")))
}

fn wrong(cause: String) -> Diagnostic {
    Diagnostic::error(ErrorKind::InvalidOption, cause)
}
