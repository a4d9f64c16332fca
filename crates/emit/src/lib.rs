//! Maps legal LLVM IR to SPIR-V, nearly one instruction to one.
//!
//! The only thing to work out is what each pointer points to, which `pointees` does. Every value keeps the
//! SPIR-V type that it was made with, and a use that wants another gets a cast, so a poor guess costs an
//! instruction and never a wrong result.

mod body;
mod composites;
mod constants;
mod debug;
mod device_limits;
mod entry_points;
mod functions;
mod hints;
mod opcodes;
mod origins;
mod output;
mod pointees;
mod shaders;
mod signatures;
mod symbols;
mod types;
mod variables;
mod vulkan;

use ir::{Function, Layout, Module, Type, Value};
use module::Version;
use module::debug::{DebugInfo, NON_SEMANTIC_INFO, Set};
use module::spirv::{AddressingModel, Capability, MemoryModel, Op, StorageClass};
use module::{Builder, Diagnostic, Environment, Error, Id, Section, Target};
use options::{DebugOptions, HintChoices, Writing};
use passes::analysis::Analyses;
use rustc_hash::FxHashMap;

pub use output::Output;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A SPIR-V value and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Typed {
    id: Id,
    ty: Id,
}

/// The module that is being written, and the ids of what it has so far.
struct Emitter<'c> {
    module: Module<'c>,
    layout: Layout<'c>,
    target: &'c Target,
    analyses: &'c Analyses<'c>,
    out: Builder,
    warnings: Vec<Diagnostic>,
    /// `None` if there is no debug info to write.
    debug: Option<Box<debug::State<'c>>>,
    /// Kept only to explain the requirements.
    origins: Option<Vec<origins::Origin<'c>>>,
    hints: hints::Hints<'c>,
    /// Whether pointers are those of SPV_KHR_untyped_pointers, wherever no type is asked for.
    is_untyped: bool,
    /// Whether another module may be linked to this one.
    is_linkable: bool,
    types: FxHashMap<Type<'c>, Id>,
    pointer_types: FxHashMap<(StorageClass, Id), Id>,
    /// By pointer type, the type that it points to.
    pointee_types: FxHashMap<Id, Id>,
    /// The bits of a lane, and how many there are.
    number_types: FxHashMap<Id, (u32, u32)>,
    /// Constants and global variables.
    constants: FxHashMap<Value<'c>, Typed>,
    builtin_variables: FxHashMap<u32, Typed>,
    /// By SpecId and type.
    specialization_constants: FxHashMap<(u64, Id), Id>,
    /// Those, and the composites made of them.
    specialized: rustc_hash::FxHashSet<Id>,
    functions: FxHashMap<Function<'c>, signatures::Declared<'c>>,
}

/// Writes a legal module. Where only its debug info stands in the way, that is left out.
pub fn emit(module: Module<'_>, target: &Target, options: &Writing) -> Result<Output, Error> {
    let (mut debug, hints, explains) = (options.debug, options.hints, options.explains);
    if debug.form == DebugInfo::OpenCl100 && target.has_quirk(module::Quirk::NoDebugInfo) {
        debug.form = DebugInfo::Lines;
    }
    let mut target = target.clone();
    let is_shader = target.environment == Environment::Vulkan;
    if is_shader {
        // The sets of debug info describe variables by pointers, which a shader no longer has.
        let form = if debug.form == DebugInfo::None { debug.form } else { DebugInfo::Lines };
        debug = DebugOptions { form, ..DebugOptions::default() };
    }
    let is_non_semantic =
        is_shader || debug.keeps_auxiliary_data || debug.form.set().is_some_and(Set::is_non_semantic);
    // Whoever asks for such a set, and rules out the version that has it, wants its extension.
    if is_non_semantic && target.max_version < Version::V1_6 {
        target.extensions.apply(NON_SEMANTIC_INFO)?;
    }
    write(module, &target, hints, debug, explains).or_else(|error| {
        if debug.form == DebugInfo::None || module.compile_units().is_empty() {
            return Err(error);
        }
        let mut output =
            write(module, &target, hints, DebugOptions { form: DebugInfo::None, ..debug }, explains)?;
        let cause = format!("the debug info is left out: {}", error.diagnostics()[0].message);
        output.warnings.push(Diagnostic::warning(cause));
        Ok(output)
    })
}

/// Writes a module that `passes::check` accepts. If it `explains`, it keeps track of where each instruction came from.
fn write<'c>(
    module: Module<'c>,
    target: &'c Target,
    choices: HintChoices,
    debug: DebugOptions,
    explains: bool,
) -> Result<Output, Error> {
    let _span = tracing::info_span!("emit").entered();
    let analyses = passes::analyses(module, target);
    let mut emitter = Emitter {
        module,
        layout: module.layout(),
        target,
        analyses: &analyses,
        out: Builder::default(),
        warnings: Vec::new(),
        debug: None,
        origins: explains.then(Vec::new),
        hints: hints::Hints::new(module, target, choices),
        is_untyped: target.prefers(module::extension::UNTYPED_POINTERS),
        is_linkable: is_linkable(module, target, &analyses),
        types: FxHashMap::default(),
        pointer_types: FxHashMap::default(),
        pointee_types: FxHashMap::default(),
        number_types: FxHashMap::default(),
        constants: FxHashMap::default(),
        builtin_variables: FxHashMap::default(),
        specialization_constants: FxHashMap::default(),
        specialized: Default::default(),
        functions: FxHashMap::default(),
    };
    let mut interface = match target.environment {
        Environment::OpenCl => emitter.kernels(debug).map(|()| None),
        Environment::Vulkan => emitter.shaders(debug).map(Some),
    }?;
    let reasons = if explains { emitter.reasons()? } else { Vec::new() };
    match tracing::info_span!("requirements").in_scope(|| emitter.out.finish(target)) {
        Ok(mut words) => {
            if let Some(interface) = &mut interface {
                let finished = module::Module::index(words)?;
                interface.add_needs(&finished);
                words = finished.into_words();
            }
            Ok(Output { words, interface, warnings: emitter.warnings, explanation: reasons.into() })
        }
        // The second time finds the places, which a module that succeeds should not pay for.
        Err(fault) if !explains => {
            Err(write(module, target, choices, debug, true).err().unwrap_or(fault.into()))
        }
        Err(fault) => Err(fault.into()),
    }
}

/// A program that gets the lowest version is not meant for a linker. Without Int8, no pointer to bytes can be imported.
fn is_linkable<'c>(module: Module<'c>, target: &Target, analyses: &Analyses<'c>) -> bool {
    let stands_alone = || {
        target.seeks_lowest_version
            && module.functions().into_iter().any(Function::is_kernel)
            && passes::analysis::imports(module, analyses).is_empty()
    };
    target.can(Capability::Linkage) && target.can(Capability::Int8) && !stands_alone()
}

impl Emitter<'_> {
    /// Writes a module for OpenCL.
    fn kernels(&mut self, debug: DebugOptions) -> Result<(), Error> {
        self.preamble();
        self.variables()?;
        self.begin_debug_info(debug);
        let summaries = self.functions()?;
        self.entry_points(&summaries)?;
        if debug.keeps_auxiliary_data {
            self.auxiliary_data();
        }
        self.finish_debug_info();
        Ok(())
    }

    fn preamble(&mut self) {
        let addressing = if self.target.pointer_bits == 32 {
            AddressingModel::Physical32
        } else {
            AddressingModel::Physical64
        };
        self.out.push(
            Section::MemoryModel,
            Op::MemoryModel,
            &[addressing.into(), MemoryModel::OpenCL.into()],
        );
        self.describe_source(addressing);
    }
}
