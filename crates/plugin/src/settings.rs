//! What the user asked for: in a pass's name, in its parameters, and on the host's command line.

use module::{Diagnostic, Error, ErrorKind};
use options::{SETTINGS, Setting, Settings, Value};
use passes::Pass;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Legalize,
    Check,
    Emit,
    Run(&'static Pass),
    /// A name that is close to this one of ours.
    Misspelt(&'static str),
}

impl Action {
    /// Splits `name<parameters>`. `None` if the name is not one of ours.
    pub(crate) fn parse(text: &str) -> Option<(Self, &str)> {
        let (name, parameters) =
            text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
        let action = match name {
            "spirv-legalize" => Self::Legalize,
            "spirv-check" => Self::Check,
            "spirv-emit" => Self::Emit,
            _ if let Some(pass) = Pass::named(name) => Self::Run(pass),
            // A name without our prefix may be another plugin's.
            _ if name.to_lowercase().starts_with("spir") => {
                let known = Pass::names().chain(["spirv-legalize", "spirv-check", "spirv-emit"]);
                Self::Misspelt(module::closest(name, known)?)
            }
            _ => return None,
        };
        Some((action, parameters))
    }
}

/// Before a parameter's name, it makes an option of the host.
pub(crate) const OPTION_PREFIX: &str = "spirvpasses-";
/// LLVM's own flags that mean to the plugin what they mean to the tools.
const HOST_FLAGS: [&str; 5] = [
    "spirv-ext",
    "avoid-spirv-capabilities",
    "fp-contract",
    "spv-allow-unknown-intrinsics",
    "spv-emit-nonsemantic-debug-info",
];

fn of_parameter(name: &str) -> Option<&'static Setting> {
    SETTINGS.iter().find(|setting| setting.parameter == Some(name))
}

/// `next` gives a value that must be there and is not attached.
fn apply(
    settings: &mut Settings,
    setting: &Setting,
    attached: Option<&str>,
    next: impl FnOnce() -> Option<String>,
) -> Result<(), Error> {
    let value = match setting.row.value {
        Value::Switch => (!matches!(attached, Some("0" | "false" | "False" | "FALSE"))).to_string(),
        Value::OptionalText(_) => attached.unwrap_or_default().into(),
        _ => attached.map(String::from).or_else(next).unwrap_or_default(),
    };
    settings.set(setting.row.name, value)
}

fn split_value(item: &str) -> (&str, Option<&str>) {
    item.split_once('=').map_or((item, None), |(name, value)| (name, Some(value)))
}

/// Applies parameters such as `version=1.2;ext=+SPV_KHR_fma;+SPV_KHR_bit_instructions;portable`.
pub(crate) fn with_parameters(mut settings: Settings, parameters: &str) -> Result<Settings, Error> {
    // They are one list, in which `-NAME` wins over `all` wherever it stands.
    let mut extensions = Vec::new();
    for parameter in parameters.split(';').filter(|parameter| !parameter.is_empty()) {
        match split_value(parameter) {
            ("ext" | "spirv-ext", Some(list)) => extensions.push(list),
            (item, None) if item.starts_with(['+', '-']) || item.starts_with("SPV_") => extensions.push(item),
            (name, attached) => {
                let setting = of_parameter(name).ok_or_else(|| unknown_parameter(parameter))?;
                apply(&mut settings, setting, attached, || None)?;
            }
        }
    }
    settings.writing.extensions.apply(&extensions.join(";"))?;
    Ok(settings)
}

fn unknown_parameter(parameter: &str) -> Diagnostic {
    let names: Vec<_> = SETTINGS.iter().filter_map(|setting| setting.parameter).collect();
    Diagnostic::error(ErrorKind::InvalidOption, format!("unknown pass parameter '{parameter}'"))
        .with_help(format!("the parameters are {}, with ; between", names.join(", ")))
        .suggesting(split_value(parameter).0, names)
}

/// LLVM keeps `--spirv-ext` as numbers that are private to its own back end, so the options are read from where
/// the user wrote them.
pub(crate) fn from_command_line() -> Result<Settings, Error> {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = given.flat_map(expand_response_file).filter(|word| word != "-mllvm" && word != "-Xclang");
    let mut settings = Settings::default();
    while let Some(word) = words.next() {
        let (name, attached) = split_value(word.strip_prefix("-mllvm=").unwrap_or(&word));
        let Some(name) = name.strip_prefix("--").or(name.strip_prefix('-')) else { continue };
        let hosts = HOST_FLAGS.contains(&name).then(|| Setting::named(name)).flatten();
        if let Some(setting) = hosts.or_else(|| of_parameter(name.strip_prefix(OPTION_PREFIX)?)) {
            apply(&mut settings, setting, attached, || words.next())?;
        }
    }
    Ok(settings)
}

/// `@file` stands for the words in that file. The ones that matter here hold no spaces.
fn expand_response_file(word: String) -> Vec<String> {
    match word.strip_prefix('@').and_then(|path| std::fs::read_to_string(path).ok()) {
        Some(text) => text.split_whitespace().map(|word| word.replace(['"', '\''], "")).collect(),
        None => vec![word],
    }
}
