//! What the user asked for: in a pass's name, in its parameters, and on the host's command line.

use backend::Request;
use module::debug::DebugInfo;
use module::{Diagnostic, Error, ErrorKind};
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

/// Applies parameters such as `version=1.2;ext=+SPV_KHR_fma;+SPV_KHR_bit_instructions;portable`.
pub(crate) fn with_parameters(mut request: Request, parameters: &str) -> Result<Request, Error> {
    let mut extensions = Vec::new();
    for parameter in parameters.split(';').filter(|parameter| !parameter.is_empty()) {
        match parameter.split_once('=').unwrap_or(("", parameter)) {
            ("version", version) => request.version = Some(version.parse()?),
            ("device", name) => request.device = Some(devices::load(name)?),
            ("emulate", list) => request.emulated.apply(list)?,
            ("avoid", list) => request.avoided.apply(list)?,
            ("ext" | "spirv-ext", list) => extensions.push(list),
            ("debug-info", form) => request.debug.form = form.parse()?,
            ("", "extra-diexpressions") => request.debug.allows_extra_operations = true,
            ("", "auxdata") => request.debug.keeps_auxiliary_data = true,
            ("", "portable") => request.is_portable = true,
            ("", item) if item.starts_with(['+', '-']) || item.starts_with("SPV_") => extensions.push(item),
            _ => return Err(unknown_parameter(parameter).into()),
        }
    }
    request.extensions.apply(&extensions.join(";"))?;
    Ok(request)
}

fn unknown_parameter(parameter: &str) -> Diagnostic {
    const FORMS: [&str; 9] = [
        "version=1.N",
        "device=NAME",
        "ext=+NAME",
        "emulate=NAME",
        "avoid=CAPABILITY",
        "debug-info=FORM",
        "extra-diexpressions",
        "auxdata",
        "portable",
    ];
    fn name(form: &str) -> &str {
        form.split_once('=').map_or(form, |(name, _)| name)
    }
    Diagnostic::error(ErrorKind::InvalidOption, format!("unknown pass parameter '{parameter}'"))
        .with_help(format!("the parameters are {}, with ; between", FORMS.join(", ")))
        .suggesting(name(parameter), FORMS.map(name))
}

/// LLVM keeps `--spirv-ext` as numbers that are private to its own back end, so the names are read from where
/// the user wrote them.
pub(crate) fn from_command_line() -> Result<Request, Error> {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = given.flat_map(expand_response_file).filter(|word| word != "-mllvm" && word != "-Xclang");
    let mut request = Request::default();
    while let Some(word) = words.next() {
        let flag = word.strip_prefix("-mllvm=").unwrap_or(&word);
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let Some(name) = name.strip_prefix("--").or(name.strip_prefix('-')) else { continue };
        let is_on = !matches!(attached, Some("0" | "false" | "False" | "FALSE"));
        let mut value = || attached.map(String::from).or_else(|| words.next()).unwrap_or_default();
        match name {
            "spirv-ext" | "spirvpasses-ext" => request.extensions.apply(&value())?,
            "spirvpasses-device" => request.device = Some(devices::load(value())?),
            "spirvpasses-emulate" => request.emulated.apply(&value())?,
            "avoid-spirv-capabilities" | "spirvpasses-avoid" => request.avoided.apply(&value())?,
            "spv-allow-unknown-intrinsics" => {
                request.foreign_intrinsics.extend(attached.unwrap_or_default().split(',').map(String::from))
            }
            "spirvpasses-debug-info" => request.debug.form = value().parse()?,
            "spv-emit-nonsemantic-debug-info" if is_on => request.debug.form = DebugInfo::NonSemantic100,
            "spirvpasses-extra-diexpressions" => request.debug.allows_extra_operations = is_on,
            "spirvpasses-auxdata" => request.debug.keeps_auxiliary_data = is_on,
            _ => {}
        }
    }
    Ok(request)
}

/// `@file` stands for the words in that file. The ones that matter here hold no spaces.
fn expand_response_file(word: String) -> Vec<String> {
    match word.strip_prefix('@').and_then(|path| std::fs::read_to_string(path).ok()) {
        Some(text) => text.split_whitespace().map(|word| word.replace(['"', '\''], "")).collect(),
        None => vec![word],
    }
}
