//! The capabilities, extensions and version that a module needs, read from its instructions.
//!
//! The grammar gates opcodes and enumerants. `typed` adds the rules that depend on types, and `vendor` those
//! of extensions.

mod causes;
mod decorated;
pub(crate) mod lowest;
mod shader;
mod typed;
mod vendor;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

pub use typed::float_atomic;

use crate::grammar::{self, Enumerant, Gate, OperandKind};
use crate::spirv::{Capability, Op};
use crate::{Diagnostic, ErrorKind, Extension, Instruction, Module, Target, Version, extension};

/// Lets printf take a format outside constant memory. It has no capability that would call for it.
pub const RELAXED_PRINTF: Extension = "SPV_EXT_relaxed_printf_string_address_space";

/// What a module declares: no more than its instructions need.
#[derive(Debug, PartialEq, Eq)]
pub struct Requirements {
    /// In the order of first need, with the essential ones in front.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Extension>,
    pub version: Version,
    /// The lowest version that has all that was met so far, with the same extensions.
    lowest: Version,
}

/// One thing that an instruction needs.
#[derive(Clone, Copy)]
enum Need {
    Gate(&'static Gate),
    Capability(u32),
}

impl Requirements {
    /// Fails on the first instruction that `target` does not allow.
    pub fn of(module: &Module, target: &Target) -> Result<Self, Diagnostic> {
        let (mut found, is_lowered) = (Self::new(target), lowest::applies(module, target));
        for (need, instruction) in needs(module, target, false)? {
            found
                .meet(need, target)
                .map_err(|lack| lack.explain(&module.print_instruction(instruction), target))?;
        }
        if !module.instructions().any(|instruction| instruction.opcode() == Op::EntryPoint) {
            // A module without kernels is a library, even an empty one.
            found
                .declare(Capability::Linkage as u32, target)
                .map_err(|lack| lack.explain("a module without kernels", target))?;
        }
        if is_lowered && found.lowest < found.version {
            found.version = found.lowest;
            found
                .extensions
                .extend(lowest::keeps_wraps(module, target).then_some(extension::NO_WRAP_DECORATION));
        }
        Ok(found)
    }

    /// Whether `target` allows what `gate` guards. The error calls it `what`.
    pub fn check(gate: &Gate, target: &Target, what: &str) -> Result<(), Diagnostic> {
        Self::new(target).pass(gate, target).map_err(|lack| lack.explain(what, target))
    }

    /// Whether `target` allows the instruction, for some types at least.
    pub fn check_form(form: &'static grammar::Form, target: &Target) -> Result<(), Diagnostic> {
        Self::check(gate_of(form), target, &format!("Op{}", form.name))
    }

    fn new(target: &Target) -> Self {
        let capabilities = target.environment.essential().iter().map(|&needed| needed as u32).collect();
        Self { capabilities, extensions: Vec::new(), version: target.version, lowest: Version::V1_0 }
    }

    fn meet(&mut self, need: Need, target: &Target) -> Result<(), Lack> {
        const HALF_POINTERS: u32 = Capability::Float16Buffer as u32;
        match need {
            Need::Gate(gate) => self.pass(gate, target),
            Need::Capability(HALF_POINTERS) if !target.can(Capability::Float16Buffer) => {
                self.declare(Capability::Float16 as u32, target)
            }
            Need::Capability(capability) => self.declare(capability, target),
        }
    }

    fn pass(&mut self, gate: &Gate, target: &Target) -> Result<(), Lack> {
        let is_declared = |&wanted: &u32| self.capabilities.iter().any(|&declared| implies(declared, wanted));
        if !gate.capabilities.is_empty() && !gate.capabilities.iter().any(is_declared) {
            // OpenCL drivers refuse Shader, so it is the last resort.
            let mut choices = gate.capabilities.to_vec();
            choices.sort_by_key(|&choice| implies(choice, Capability::Shader as u32));
            // More of them know Intel's fast-math bits than the same bits of SPV_KHR_float_controls2.
            choices.sort_by_key(|&choice| choice != Capability::FPFastMathModeINTEL as u32);
            if !choices.iter().any(|&choice| self.declare(choice, target).is_ok()) {
                self.declare(choices[0], target)?;
            }
        }
        self.reach(gate, target)
    }

    fn declare(&mut self, capability: u32, target: &Target) -> Result<(), Lack> {
        if !self.capabilities.contains(&capability) {
            let avoided = target.avoided.numbers().iter().find(|&&avoided| implies(capability, avoided));
            if let Some(&denied) = avoided.or((!target.allows(capability)).then_some(&capability)) {
                return Err(Lack { extension: None, versions: None, capability: Some(denied) });
            }
            if let Some(row) = Enumerant::find(OperandKind::Capability, capability) {
                self.reach(&row.gate, target)?;
            }
            self.capabilities.push(capability);
        }
        Ok(())
    }

    /// Adds the extension or raises the version that `gate` asks for.
    fn reach(&mut self, gate: &Gate, target: &Target) -> Result<(), Lack> {
        let is_core = gate.versions.is_some_and(|(first, last)| (first..=last).contains(&self.version));
        let comes_with_capability = gate.versions.is_none() && gate.extensions.is_empty();
        if let Some((first, _)) = gate.versions.filter(|_| is_core) {
            self.lowest = self.lowest.max(first);
        }
        if is_core
            || comes_with_capability
            || gate.extensions.iter().any(|name| self.extensions.contains(name))
        {
            return Ok(());
        }
        // Kernels' drivers know none of the extensions for HLSL, but do know the versions that took them in.
        let can_rise = gate.versions.is_some_and(|(first, _)| first <= target.max_version);
        let chosen = target.extensions.choose(gate.extensions);
        match (chosen.filter(|name| !(can_rise && name.starts_with("SPV_GOOGLE_"))), gate.versions) {
            (Some(name), _) => {
                self.extensions.push(name);
                self.lowest = self.lowest.max(lowest::version_for_extension(name));
                if name == extension::FLOAT_CONTROLS_2 {
                    self.version = self.version.max(Version::V1_2.min(target.max_version));
                }
            }
            (None, Some((first, _))) if self.version < first && first <= target.max_version => {
                self.version = first
            }
            (None, versions) => {
                return Err(Lack { extension: gate.extensions.first().copied(), versions, capability: None });
            }
        }
        Ok(())
    }
}

/// What the target would need to have.
#[derive(Clone, Copy, PartialEq)]
struct Lack {
    extension: Option<Extension>,
    versions: grammar::Versions,
    capability: Option<u32>,
}

impl Lack {
    fn explain(self, what: &str, target: &Target) -> Diagnostic {
        if let Some(capability) = self.capability {
            return target.lacks(what, capability);
        }
        if let Some(extension) = self.extension.filter(|name| !target.environment.has_extension(name)) {
            return Diagnostic::unsupported(format!(
                "{what} needs {extension}, which {} lacks",
                target.environment
            ))
            .with_help("change the code, or compile it for OpenCL");
        }
        if let Some(extension) = self.extension {
            return Diagnostic::needs_extension(what, extension);
        }
        let (first, last) = self.versions.unwrap_or((Version::LATEST, Version::LATEST));
        Diagnostic::error(ErrorKind::NeedsVersion, format!("{what} exists only in SPIR-V {first} to {last}"))
            .with_help(format!(
                "choose such a version, as by -mtriple=spirv64v{first} or --spirv-max-version={first}"
            ))
    }
}

fn implies(declared: u32, wanted: u32) -> bool {
    declared == wanted
        || Enumerant::find(OperandKind::Capability, declared)
            .is_some_and(|row| row.gate.capabilities.iter().any(|&implied| implies(implied, wanted)))
}

/// Each distinct need, with the first instruction that has it or, if `repeats`, with each.
fn needs<'m>(
    module: &'m Module,
    target: &Target,
    repeats: bool,
) -> Result<Vec<(Need, Instruction<'m>)>, Diagnostic> {
    let (mut needs, mut needs_1_4) = (Vec::new(), false);
    let mut seen_opcodes = [false; grammar::OPCODES];
    let mut seen_enumerants = FxHashSet::default();
    let mut seen_capabilities = FxHashSet::default();
    let mut typed = typed::Rules::new(module, target);
    for instruction in module.instructions() {
        let is_new =
            !std::mem::replace(&mut seen_opcodes[usize::from(instruction.opcode().0)], true) || repeats;
        // A debug build, as the tests use, goes on and confirms that no rule applies.
        let (is_idle, known) = (!is_new && is_plain(instruction) && typed.has_plain_types(), needs.len());
        if is_idle && !cfg!(debug_assertions) {
            continue;
        }
        if is_new {
            needs.push((Need::Gate(gate_of(instruction.form)), instruction));
        }
        if instruction.form.has_enumerants && !is_plain(instruction) {
            module.visit_operands(instruction, |kind, words| {
                if grammar::is_enumerant(kind) && (seen_enumerants.insert((kind, words[0])) || repeats) {
                    let rows = grammar::enumerant_values(kind, words[0])
                        .filter_map(|value| Enumerant::find(kind, value));
                    let rows =
                        rows.filter(|row| !(target.seeks_lowest_version && lowest::is_dispensable(row)));
                    needs.extend(rows.map(|row| (Need::Gate(&row.gate), instruction)));
                }
            })?;
        }
        if let Some(capability) =
            decorated::capability(module, instruction).filter(|&new| seen_capabilities.insert(new))
        {
            needs.push((Need::Capability(capability), instruction));
        }
        if typed::is_relaxed_printf(module, instruction) {
            static GATE: Gate =
                Gate { capabilities: Cow::Borrowed(&[]), extensions: &[RELAXED_PRINTF], versions: None };
            needs.push((Need::Gate(&GATE), instruction));
        }
        if target.seeks_lowest_version && !needs_1_4 && lowest::needs_1_4(module, instruction) {
            static GATE: Gate = Gate {
                capabilities: Cow::Borrowed(&[]),
                extensions: &[],
                versions: Some((Version::V1_4, Version::LATEST)),
            };
            needs.push((Need::Gate(&GATE), instruction));
            needs_1_4 = true;
        }
        if let Some(gate) = crate::debug::gate(module, instruction) {
            needs.push((Need::Gate(gate), instruction));
        }
        typed.apply(instruction, &mut |capability| {
            if seen_capabilities.insert(capability) || repeats {
                needs.push((Need::Capability(capability), instruction));
            }
        });
        debug_assert!(!is_idle || needs.len() == known, "Op{} is not plain", instruction.form.name);
    }
    needs.extend(typed.finish().map(|(capability, instruction)| (Need::Capability(capability), instruction)));
    // A choice among capabilities is made last, when it is known which are there anyway.
    needs.sort_by_key(|(need, _)| matches!(need, Need::Gate(gate) if gate.capabilities.len() > 1));
    Ok(needs)
}

/// The grammar lists a float atomic's capabilities for some types only. The typed rules choose among all.
fn gate_of(form: &'static grammar::Form) -> &'static Gate {
    const fn only(extensions: &'static [Extension]) -> Gate {
        Gate { capabilities: Cow::Borrowed(&[]), extensions, versions: None }
    }
    static ADD: Gate = only(&[extension::ATOMIC_FLOAT_ADD, extension::HALF_VECTOR_ATOMICS]);
    static MIN_MAX: Gate = only(&[extension::ATOMIC_FLOAT_MIN_MAX, extension::HALF_VECTOR_ATOMICS]);
    match form.opcode.op() {
        Some(Op::AtomicFAddEXT) => &ADD,
        Some(Op::AtomicFMinEXT | Op::AtomicFMaxEXT) => &MIN_MAX,
        _ => &form.gate,
    }
}

/// Most of a typical module is these, which need nothing that their opcodes and types do not.
#[inline]
fn is_plain(instruction: Instruction<'_>) -> bool {
    use Op::*;
    const ALIGNED: u32 = crate::spirv::MemoryAccess::ALIGNED.bits();
    match instruction.op() {
        Some(Load) => matches!(instruction.operands, [_, ALIGNED, _]),
        Some(Store) => matches!(instruction.operands, [_, _, ALIGNED, _]),
        Some(PtrAccessChain | InBoundsPtrAccessChain | Bitcast | UConvert | SConvert) => true,
        Some(Label | Branch | Phi | FunctionCall | IAdd | ISub | IMul | FAdd | FSub | FMul) => true,
        Some(ShiftLeftLogical | ShiftRightLogical | BitwiseAnd | BitwiseOr | BitwiseXor) => true,
        _ => false,
    }
}
