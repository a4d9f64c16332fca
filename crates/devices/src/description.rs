//! A device's description as JSON. It is a stored format, which docs/reference/devices.md specifies.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, de};

use module::grammar::{Enumerant, OperandKind};
use module::vulkan::FloatControls;
use module::{
    Device, Diagnostic, Environment, Error, ErrorKind, Extension, Extensions, Limits, Quirk, Version,
};

/// Rises when a field changes its meaning or an older reader would misread a file.
const FORMAT: u64 = 1;
/// A description with every capability and extension has about 20 KB.
const MOST_BYTES: u64 = 1 << 20;
const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Read first and alone, since a later format may have any other fields.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Header {
    format: u64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "an object")]
struct Description {
    format: u64,
    name: String,
    #[serde(with = "StoredEnvironment")]
    environment: Environment,
    spirv_version: Word<Version>,
    #[serde(default)]
    address_bits: Option<u32>,
    capabilities: Vec<Word<CapabilityNumber>>,
    #[serde(default)]
    extensions: Vec<Word<Extension>>,
    #[serde(default, with = "StoredLimits")]
    limits: Limits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    float_controls: Option<StoredControls>,
    /// One that is left out is as it is without a device, so a file stays safe when a quirk is added.
    #[serde(default)]
    quirks: BTreeMap<Word<Quirk>, bool>,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Environment", rename_all = "lowercase")]
enum StoredEnvironment {
    OpenCl,
    Vulkan,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Limits", deny_unknown_fields, rename_all = "kebab-case", expecting = "an object")]
struct StoredLimits {
    local_memory_bytes: Option<u64>,
    constant_memory_bytes: Option<u64>,
    parameter_bytes: Option<u64>,
    work_group_size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    push_constant_bytes: Option<u64>,
}

/// Each list has widths in bits.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "an object")]
struct StoredControls {
    special_values: Vec<Width>,
    round_to_even: Vec<Width>,
    subnormals: Vec<Width>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "u32")]
struct Width(u32);

const WIDTHS: [u32; 3] = [16, 32, 64];

impl TryFrom<u32> for Width {
    type Error = String;

    fn try_from(bits: u32) -> Result<Self, String> {
        WIDTHS.contains(&bits).then_some(Self(bits)).ok_or(format!("no float has {bits} bits"))
    }
}

impl From<FloatControls> for StoredControls {
    fn from(controls: FloatControls) -> Self {
        let list = |widths: u32| WIDTHS.into_iter().filter(|bits| widths & bits != 0).map(Width).collect();
        let FloatControls { special_values, round_to_even, subnormals } = controls;
        Self {
            special_values: list(special_values),
            round_to_even: list(round_to_even),
            subnormals: list(subnormals),
        }
    }
}

impl From<StoredControls> for FloatControls {
    fn from(stored: StoredControls) -> Self {
        let set = |list: Vec<Width>| list.into_iter().fold(0, |widths, bits| widths | bits.0);
        let StoredControls { special_values, round_to_even, subnormals } = stored;
        Self {
            special_values: set(special_values),
            round_to_even: set(round_to_even),
            subnormals: set(subnormals),
        }
    }
}

/// What is stored as its name. An unknown name fails while it is read, which gives the error its line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Word<T>(T);

trait Named: Sized {
    const KIND: &str;
    fn find(name: &str) -> Option<Self>;
    fn names() -> Vec<&'static str>;
    fn spelling(&self) -> String;
}

impl<'de, T: Named> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        T::find(&name).map(Word).ok_or_else(|| {
            let near = module::closest(&name, T::names()).map(|near| format!(" (did you mean '{near}'?)"));
            de::Error::custom(format!("unknown {} '{name:.200}'{}", T::KIND, near.unwrap_or_default()))
        })
    }
}

impl<T: Named> Serialize for Word<T> {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.0.spelling().serialize(output)
    }
}

struct CapabilityNumber(u32);

impl Named for CapabilityNumber {
    const KIND: &str = "capability";
    fn find(name: &str) -> Option<Self> {
        Enumerant::named(OperandKind::Capability, name).map(|row| Self(row.value))
    }
    fn names() -> Vec<&'static str> {
        Enumerant::all(OperandKind::Capability).flat_map(|row| row.names).copied().collect()
    }
    fn spelling(&self) -> String {
        Enumerant::find(OperandKind::Capability, self.0).map_or("", Enumerant::name).into()
    }
}

impl Named for Extension {
    const KIND: &str = "extension";
    fn find(name: &str) -> Option<Self> {
        Extensions::known(name)
    }
    fn names() -> Vec<&'static str> {
        Extensions::all().iter().collect()
    }
    fn spelling(&self) -> String {
        self.to_string()
    }
}

impl Named for Quirk {
    const KIND: &str = "quirk";
    fn find(name: &str) -> Option<Self> {
        Self::named(name)
    }
    fn names() -> Vec<&'static str> {
        Self::all().map(Self::name).collect()
    }
    fn spelling(&self) -> String {
        self.name().into()
    }
}

impl Named for Version {
    const KIND: &str = "SPIR-V version";
    fn find(name: &str) -> Option<Self> {
        name.parse().ok()
    }
    fn names() -> Vec<&'static str> {
        Vec::new()
    }
    fn spelling(&self) -> String {
        self.to_string()
    }
}

/// What `--spirv-device` takes: one of [`Device::names`], or else the path of a description.
pub fn load(name_or_path: impl AsRef<Path>) -> Result<Device, Error> {
    let path = name_or_path.as_ref();
    let text = path.to_string_lossy();
    let looks_like_path = text.contains(std::path::is_separator) || text.ends_with(".json");
    if Device::names().any(|name| name == text) || !looks_like_path && !path.exists() {
        return Device::named(&text);
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)).map_err(
        |cause| wrong(format!("cannot read the device file {text}: {cause}")).with_help("check the path"),
    )?;
    Ok(read(&bytes, &format!("the device file {text}"))?)
}

/// Reads a description that `spirv-device` or [`to_json`] wrote.
pub fn from_json(json: &[u8]) -> Result<Device, Error> {
    Ok(read(json, "the device's description")?)
}

/// The description, which ends in a line break.
pub fn to_json(device: &Device) -> String {
    let description = Description {
        format: FORMAT,
        name: device.name.clone(),
        environment: device.environment,
        spirv_version: Word(device.version),
        address_bits: device.address_bits,
        capabilities: device.capabilities().map(|number| Word(CapabilityNumber(number))).collect(),
        extensions: device.extensions.iter().map(Word).collect(),
        limits: device.limits,
        float_controls: (device.environment == Environment::Vulkan).then(|| device.float_controls.into()),
        quirks: Quirk::all().map(|quirk| (Word(quirk), device.quirks.contains(quirk))).collect(),
    };
    // Writing fails only for a key that is no string.
    serde_json::to_string_pretty(&description).unwrap_or_default() + "\n"
}

fn wrong(cause: String) -> Diagnostic {
    Diagnostic::error(ErrorKind::InvalidOption, cause)
}

/// Messages call the bytes `source`.
fn read(bytes: &[u8], source: &str) -> Result<Device, Diagnostic> {
    const HELP: &str =
        "spirv-device writes such a description, and docs/reference/devices.md lists its fields";
    let unfit = |cause: &str| wrong(format!("{source} {cause}")).with_help(HELP);
    let unparsable = |error: serde_json::Error| {
        let (text, line, column) = (error.to_string(), error.line(), error.column().max(1));
        let cause = text.rsplit_once(" at line ").map_or(&*text, |parts| parts.0);
        wrong(format!("{source}, line {line}, column {column}: {cause:.400}")).with_help(HELP)
    };
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    match bytes.trim_ascii_start() {
        _ if bytes.len() as u64 > MOST_BYTES => return Err(unfit("is longer than 1 MiB")),
        [] => return Err(unfit("is empty")),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(unfit("is UTF-16").with_help("save it as UTF-8")),
        [b'{', ..] => {}
        _ => return Err(unfit("is not a JSON object")),
    }
    match serde_json::from_slice::<Header>(bytes).map_err(unparsable)?.format {
        0 => return Err(unfit("has the format 0, which does not exist")),
        1..=FORMAT => {}
        later => {
            let cause = format!("has the format {later}, and this spirvpasses reads formats up to {FORMAT}");
            return Err(
                unfit(&cause).with_help("upgrade spirvpasses, or write it again with this spirv-device")
            );
        }
    }
    let given: Description = serde_json::from_slice(bytes).map_err(unparsable)?;
    if let Some(bits) = given.address_bits.filter(|bits| ![32, 64].contains(bits)) {
        return Err(unfit(&format!("has {bits} for address-bits, which must be 32 or 64")));
    }
    let mut device =
        Device::new(&given.name, given.spirv_version.0, given.limits, given.environment.assumed_quirks());
    device.float_controls = given.float_controls.map(Into::into).unwrap_or_default();
    (device.environment, device.address_bits) = (given.environment, given.address_bits);
    given.capabilities.iter().for_each(|capability| device.add_capability(capability.0.0));
    given.extensions.iter().for_each(|name| device.extensions.allow(name.0));
    given.quirks.iter().for_each(|(quirk, &holds)| device.quirks.set(quirk.0, holds));
    match device.environment.essential().iter().find(|&&needed| !device.has_capability(needed as u32)) {
        Some(needed) => Err(unfit(&format!("lacks the capability {needed:?}, which every module needs"))),
        None => Ok(device),
    }
}
