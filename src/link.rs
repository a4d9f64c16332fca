//! Several inputs to one module of SPIR-V.

use std::collections::{HashMap, HashSet};

use ir::{Context, Global, Linkage, Module};
use module::{Diagnostic, Error, FileKind};

use crate::lift::{self, Environment};
use crate::{Compiled, Options};

/// A file to [`link`]: LLVM IR as text or bitcode, an archive of bitcode, or binary SPIR-V.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    name: &'a str,
    bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// `name` is what messages call it.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes }
    }
}

/// Links the inputs, and [compiles](crate::compile) the result. A member of an archive is taken only if it defines
/// something that the program lacks, unless there are only archives.
///
/// ```
/// use spirvpasses::{Input, Options, link};
///
/// let kernel = "declare i32 @seven()
///               define spir_kernel void @k(ptr addrspace(1) %out) {
///                   %n = call i32 @seven()
///                   store i32 %n, ptr addrspace(1) %out
///                   ret void
///               }";
/// let library = "define i32 @seven() { ret i32 7 }";
/// let inputs = [Input::new("k.ll", kernel.as_bytes()), Input::new("seven.ll", library.as_bytes())];
/// assert!(!link(&inputs, &Options::new().whole_program(true))?.assembly()?.contains("Import\n"));
/// # Ok::<(), spirvpasses::Error>(())
/// ```
pub fn link(inputs: &[Input<'_>], options: &Options) -> Result<Compiled, Error> {
    let mut owners = Owners::default();
    let mut outcome =
        crate::compile::compile_with(options, |context| join(context, inputs, options, &mut owners));
    let said = match &mut outcome {
        Ok(compiled) => &mut compiled.0.warnings[..],
        Err(error) => error.diagnostics_mut(),
    };
    for place in said.iter_mut().map(|diagnostic| &mut diagnostic.place).filter(|place| place.input.is_none())
    {
        place.input = place.function.as_ref().and_then(|name| Some(owners.get(name)?.input.clone()));
    }
    outcome
}

/// By symbol, the input that defines it.
type Owners = HashMap<String, Owner>;

struct Owner {
    input: String,
    is_strong: bool,
}

struct Part<'c> {
    name: String,
    module: Module<'c>,
}

fn join<'c>(
    context: &'c Context,
    inputs: &[Input<'_>],
    options: &Options,
    owners: &mut Owners,
) -> Result<Module<'c>, Error> {
    let (mut given, mut offered) = (Vec::new(), Vec::new());
    for input in inputs {
        if FileKind::by_start(input.bytes) != Some(FileKind::Archive) {
            given.push(read(context, input.name.into(), input.bytes, options)?);
            continue;
        }
        for (member, bytes) in members(input.bytes).map_err(|fault| in_input(fault.into(), input.name))? {
            offered.push(read(context, format!("{}({member})", input.name), &bytes, options)?);
        }
    }
    let mut given = if given.is_empty() { std::mem::take(&mut offered) } else { given }.into_iter();
    let whole = given.next().ok_or_else(|| Diagnostic::invalid("there is no input"))?;
    claim(&whole, owners)?;
    given.try_for_each(|part| add(&whole, part, owners))?;

    let mut providers = HashMap::new();
    for (position, part) in offered.iter().enumerate() {
        exports(part.module).for_each(|global| _ = providers.entry(global.name()).or_insert(position));
    }
    let mut offered: Vec<_> = offered.into_iter().map(Some).collect();
    let mut missing = options.request.options.program.kernels.clone();
    missing.retain(|name| whole.module.function(name).is_none());
    missing.extend(imports(whole.module));
    let mut asked = HashSet::new();
    while let Some(name) = missing.pop() {
        let is_defined = owners.get(&name).is_some_and(|owner| owner.is_strong);
        let provider = providers.get(&name).filter(|_| !is_defined && asked.insert(name.clone()));
        if let Some(part) = provider.and_then(|&position| offered[position].take()) {
            missing.extend(imports(part.module));
            add(&whole, part, owners)?;
        }
    }
    Ok(whole.module)
}

fn members(archive: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    module::limits::INPUT_BYTES.check(archive.len() as u64)?;
    match ir::archive_members(archive) {
        Err(cause) => Err(Diagnostic::invalid(format!("cannot read the archive: {cause}"))),
        Ok(members) if members.is_empty() => {
            Err(Diagnostic::invalid("the archive holds no bitcode").with_help(FileKind::Object.advice()))
        }
        Ok(members) => Ok(members),
    }
}

fn read<'c>(context: &'c Context, name: String, bytes: &[u8], options: &Options) -> Result<Part<'c>, Error> {
    let parse = |ir: &[u8]| crate::input::read_part(context, ir, &options.request);
    let module = match FileKind::by_start(bytes) {
        Some(FileKind::SpirvBinary) => {
            lift::lift(bytes, &lift::Options::new().environment(Environment::SpirvFriendly))
                .and_then(|lifted| parse(&lifted.bytes))
        }
        _ => parse(bytes),
    };
    Ok(Part { module: module.map_err(|error| in_input(error, &name))?, name })
}

fn in_input(mut error: Error, name: &str) -> Error {
    error.diagnostics_mut().iter_mut().for_each(|fault| fault.place.input = Some(name.into()));
    error
}

fn exports(module: Module<'_>) -> impl Iterator<Item = Global<'_>> {
    let is_own =
        |linkage| matches!(linkage, Linkage::Internal | Linkage::AvailableExternally | Linkage::Appending);
    module.globals().into_iter().filter(move |global| !global.is_declaration() && !is_own(global.linkage()))
}

/// As for other linkers, a weak reference takes nothing from an archive.
fn imports(module: Module<'_>) -> impl Iterator<Item = String> {
    let is_needed = |global: &Global<'_>| match global.linkage() {
        Linkage::External => global.is_declaration() && global.is_referenced(),
        linkage => linkage == Linkage::AvailableExternally,
    };
    module.globals().into_iter().filter(is_needed).map(|global| global.name())
}

/// Notes what `part` defines, and fails on what another input has defined.
fn claim(part: &Part<'_>, owners: &mut Owners) -> Result<(), Error> {
    let mut faults = Vec::new();
    for global in part.module.globals().into_iter().filter(|global| !global.is_declaration()) {
        let (name, is_strong) = (global.name(), global.linkage() == Linkage::External);
        match owners.get(&name) {
            Some(owner) if owner.is_strong && is_strong => faults.push(
                Diagnostic::invalid(format!(
                    "{name} is defined both in {} and in {}",
                    owner.input, part.name
                ))
                .with_help("make one of them internal, or link only one"),
            ),
            Some(_) if !is_strong => {}
            _ => _ = owners.insert(name, Owner { input: part.name.clone(), is_strong }),
        }
    }
    faults.truncate(passes::MOST_FAULTS);
    Error::from_all(faults)
}

fn add<'c>(whole: &Part<'c>, part: Part<'c>, owners: &mut Owners) -> Result<(), Error> {
    let cannot =
        |cause| Diagnostic::invalid(format!("cannot link {} with {}: {cause}", part.name, whole.name));
    claim(&part, owners)?;
    if let Some(ty) = passes::data_layout::laid_out_otherwise(part.module, whole.module) {
        let help = format!("give both the data layout {}", whole.module.layout_string());
        return Err(cannot(format!("their data layouts differ on {ty:.300}", ty = ty.to_string()))
            .with_help(help)
            .into());
    }
    Ok(whole.module.link(part.module).map_err(cannot)?)
}
