//! A `spirvpasses_options`: the Rust API's options, set by the names of the tools' flags.

use spirvpasses::lift::{self, BuiltinFormat, Environment, Format, VariantDevice};
use spirvpasses::{Contraction, Device, Diagnostic, Error, ErrorKind, clc};

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) compile: spirvpasses::Options,
    pub(crate) lift: lift::Options,
    pub(crate) clc: clc::Options,
    pub(crate) is_text: bool,
    pub(crate) selects_variants: bool,
    pub(crate) device: VariantDevice,
    /// The first wrong setting. It fails every translation, so that none can go unnoticed.
    fault: Option<Error>,
}

type Setter = fn(Options, &str) -> Result<Options, Error>;

/// docs/c-api.md has a row for each.
const SETTERS: &[(&str, Setter)] = &[
    ("output", |it, value| {
        let is_text = choose(value, &[("binary", false), ("text", true)])?;
        Ok(Options {
            is_text,
            lift: it.lift.format(if is_text { Format::Text } else { Format::Bitcode }),
            ..it
        })
    }),
    ("triple", |it, value| Ok(Options { compile: it.compile.triple(value), ..it })),
    ("spirv-version", |it, value| Ok(Options { compile: it.compile.version(value.parse()?), ..it })),
    ("spirv-max-version", |it, value| {
        let version = value.parse()?;
        Ok(Options { compile: it.compile.max_version(version), lift: it.lift.max_version(version), ..it })
    }),
    ("spirv-device", |it, value| Ok(Options { compile: it.compile.device(Device::load(value)?), ..it })),
    ("spirv-device-json", |it, json| {
        Ok(Options { compile: it.compile.device(Device::from_json(json.as_bytes())?), ..it })
    }),
    ("spirv-ext", |it, list| {
        Ok(Options { compile: it.compile.extensions(list)?, lift: it.lift.extensions(list)?, ..it })
    }),
    ("spirv-emulate", |it, list| Ok(Options { compile: it.compile.emulate(list)?, ..it })),
    ("avoid-spirv-capabilities", |it, list| {
        Ok(Options { compile: it.compile.avoid_capabilities(list)?, ..it })
    }),
    ("explain", |it, value| Ok(Options { compile: it.compile.explain(is_on(value)?), ..it })),
    ("spirv-fp-contract", |it, value| {
        use Contraction::*;
        let contraction = choose(value, &[("on", AsStated), ("off", Never), ("fast", Always)])?;
        Ok(Options { compile: it.compile.contraction(contraction), ..it })
    }),
    ("spirv-allow-unknown-intrinsics", |it, prefixes| {
        Ok(Options {
            compile: prefixes.split(',').fold(it.compile, |all, one| all.allow_unknown_intrinsics(one)),
            ..it
        })
    }),
    ("spirv-debug-info-version", |it, value| {
        Ok(Options { compile: it.compile.debug_info(value.parse()?), ..it })
    }),
    ("spirv-allow-extra-diexpressions", |it, value| {
        Ok(Options { compile: it.compile.extra_debug_operations(is_on(value)?), ..it })
    }),
    ("spirv-preserve-auxdata", |it, value| {
        let is_on = is_on(value)?;
        Ok(Options { compile: it.compile.auxiliary_data(is_on), lift: it.lift.auxiliary_data(is_on), ..it })
    }),
    ("spirv-emit-function-ptr-addr-space", |it, value| {
        Ok(Options { lift: it.lift.code_address_space(is_on(value)?), ..it })
    }),
    ("spirv-target-env", |it, value| {
        use Environment::*;
        let environment =
            choose(value, &[("CL1.2", OpenCl12), ("CL2.0", OpenCl20), ("SPV-IR", SpirvFriendly)])?;
        Ok(Options { lift: it.lift.environment(environment), ..it })
    }),
    ("spirv-builtin-format", |it, value| {
        let format =
            choose(value, &[("function", BuiltinFormat::Function), ("global", BuiltinFormat::Global)])?;
        Ok(Options { lift: it.lift.builtin_format(format), ..it })
    }),
    ("spirv-gen-kernel-arg-name-md", |it, value| {
        Ok(Options { lift: it.lift.argument_names(is_on(value)?), ..it })
    }),
    ("preserve-ocl-kernel-arg-type-metadata-through-string", |it, value| {
        let is_on = is_on(value)?;
        Ok(Options {
            compile: it.compile.argument_type_strings(is_on),
            lift: it.lift.argument_type_strings(is_on),
            ..it
        })
    }),
    ("fnvar-spec-enable", |it, value| Ok(Options { selects_variants: is_on(value)?, ..it })),
    ("fnvar-category", |it, value| it.describe(|device| &mut device.category, number(value)?)),
    ("fnvar-family", |it, value| it.describe(|device| &mut device.family, number(value)?)),
    ("fnvar-arch", |it, value| it.describe(|device| &mut device.architecture, number(value)?)),
    ("fnvar-target", |it, value| it.describe(|device| &mut device.target, number(value)?)),
    ("fnvar-features", |it, list| it.describe(|device| &mut device.features, numbers(list)?)),
    ("fnvar-capabilities", |it, list| it.describe(|device| &mut device.capabilities, numbers(list)?)),
    ("cl-std", |it, value| Ok(Options { clc: it.clc.max_cl_std(value.parse()?), ..it })),
];

fn wrong(cause: String, allowed: Vec<&str>) -> Error {
    Diagnostic::error(ErrorKind::InvalidOption, cause)
        .with_help(format!("use one of {}", allowed.join(", ")))
        .into()
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let chosen = choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1);
    chosen.ok_or_else(|| {
        wrong(format!("'{value}' is unknown"), choices.iter().map(|choice| choice.0).collect())
    })
}

fn is_on(value: &str) -> Result<bool, Error> {
    choose(value, &[("true", true), ("false", false)])
}

fn number(value: &str) -> Result<u32, Error> {
    let fault = |_| Diagnostic::error(ErrorKind::InvalidOption, format!("'{value}' is no number")).into();
    value.trim().parse().map_err(fault)
}

fn numbers(list: &str) -> Result<Vec<u32>, Error> {
    list.split(',').filter(|item| !item.is_empty()).map(number).collect()
}

pub(crate) fn exists(name: &str) -> bool {
    SETTERS.iter().any(|row| row.0 == name)
}

impl Options {
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        if self.fault.is_some() {
            return;
        }
        let changed = Error::catch(|| choose(name, SETTERS)?(std::mem::take(self), value));
        *self = changed.unwrap_or_else(|error| {
            let mut fault = error.diagnostics()[0].clone();
            fault.message = format!("option {name}: {}", fault.message);
            Self { fault: Some(fault.into()), ..Self::default() }
        });
    }

    /// Sets one trait of the device that function variants are chosen for.
    fn describe<T>(
        mut self,
        field: fn(&mut VariantDevice) -> &mut Option<T>,
        value: T,
    ) -> Result<Self, Error> {
        *field(&mut self.device) = Some(value);
        Ok(self)
    }

    pub(crate) fn specialize(&mut self, id: u32, value: &[u8]) {
        self.lift = std::mem::take(&mut self.lift).specialize(id, value);
        self.clc = std::mem::take(&mut self.clc).specialize(id, value);
    }

    pub(crate) fn checked(&self) -> Result<&Self, Error> {
        self.fault.clone().map_or(Ok(self), Err)
    }
}
