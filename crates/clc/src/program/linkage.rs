//! The names of what is imported and exported.

use module::spirv::LinkageType;
use module::{Diagnostic, Id};

use super::{Home, Program};
use crate::names::{can_spell, is_built_in};
use crate::types::Space;
use crate::{Result, ensure, inexpressible};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    /// LinkOnceODR is this too where no copy can differ from another, since every module that needs one has it.
    Internal,
    /// A weak definition, or a LinkOnceODR variable that can be written. All modules must share one.
    Shared,
    Export,
    Import,
}

impl Linkage {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Internal => "static ",
            Self::Shared => "__attribute__((weak)) ",
            Self::Export | Self::Import => "",
        }
    }
}

/// Whether an export is one of LLVM's tables, or clang's copy of a kernel's body. The driver's clang makes its
/// own, under the same names.
pub(super) fn is_for_the_producer(name: &str) -> bool {
    name.starts_with("__clang_ocl_kern_imp_") || name.starts_with("llvm.")
}

impl Program<'_> {
    pub(super) fn name_symbols(&mut self) -> Result<()> {
        let mut variables: Vec<Id> =
            self.order.iter().flat_map(|id| &self.functions[id].uses).copied().collect();
        // An initializer may mention any of these.
        variables.extend(
            self.variables.iter().filter(|(_, found)| found.home == Home::ProgramScope).map(|row| row.0),
        );
        variables.retain(|id| self.variables.contains_key(id));
        variables.sort_unstable();
        variables.dedup();
        for id in self.order.clone() {
            self.name_function(id).map_err(|fault| self.at_definition(id, fault))?;
        }
        for id in variables {
            self.name_variable(id).map_err(|fault| self.at_definition(id, fault))?;
        }
        Ok(())
    }

    fn name_function(&mut self, id: Id) -> Result<()> {
        let function = &self.functions[&id];
        let is_defined = function.body.is_some();
        let obstacle =
            (!function.passed.is_empty()).then_some("it uses variables that only a kernel can declare");
        let (linkage, name) = self.link(id, is_defined, obstacle)?;
        ensure(is_defined || linkage == Linkage::Import, "the function has no body and is not imported")?;
        self.functions.entry(id).and_modify(|function| {
            function.linkage = linkage;
            if let Some(name) = name {
                function.name = name;
            }
        });
        Ok(())
    }

    fn name_variable(&mut self, id: Id) -> Result<()> {
        let variable = &self.variables[&id];
        let is_imported = matches!(self.annotations.of(id).linkage, Some((_, LinkageType::Import)));
        let is_defined = variable.initializer.is_some() || !is_imported;
        if variable.home == Home::Kernel && variable.built_in.is_none() && !is_defined {
            return Err(inexpressible("an imported variable in work-group or private memory"));
        }
        if variable.home != Home::ProgramScope || variable.ty.is_handle() {
            return Ok(());
        }
        let (linkage, name) = self.link(id, is_defined, None)?;
        if linkage == Linkage::Export {
            self.mention_object(id);
        }
        self.variables.entry(id).and_modify(|variable| {
            variable.linkage = linkage;
            if let Some(name) = name {
                variable.name = name;
            }
        });
        Ok(())
    }

    fn is_writable_variable(&self, id: Id) -> bool {
        self.variables.get(&id).is_some_and(|found| found.space == Space::Global)
            && !self.annotations.of(id).is_constant
    }

    /// How `id` links, and under which name. `obstacle` is why it cannot be exported.
    fn link(
        &mut self,
        id: Id,
        is_defined: bool,
        obstacle: Option<&str>,
    ) -> Result<(Linkage, Option<String>)> {
        let Some((name, kind)) = self.annotations.of(id).linkage.clone() else {
            return Ok((Linkage::Internal, None));
        };
        let is_taken = self.claimed_names.contains(&*name);
        let is_free = can_spell(&name) && !is_built_in(&name) && !is_taken;
        let linkage = match kind {
            LinkageType::Import if !is_defined && is_free => Linkage::Import,
            LinkageType::Import if !is_defined => {
                return Err(inexpressible(format_args!("an import called {name:?}")));
            }
            // Producers export the function of a kernel under the kernel's name.
            LinkageType::Export | LinkageType::WeakAMD if is_taken || is_for_the_producer(&name) => {
                Linkage::Internal
            }
            LinkageType::Export | LinkageType::WeakAMD => {
                match obstacle.or((!is_free).then_some("OpenCL C cannot spell its name")) {
                    None if kind == LinkageType::WeakAMD => Linkage::Shared,
                    None => Linkage::Export,
                    Some(cause) => {
                        let warning = Diagnostic::warning(format!("{name:?} is not exported: {cause}"));
                        self.warnings.push(self.at_definition(id, warning));
                        Linkage::Internal
                    }
                }
            }
            LinkageType::LinkOnceODR if is_free && self.is_writable_variable(id) => Linkage::Shared,
            _ => Linkage::Internal,
        };
        if linkage == Linkage::Internal {
            return Ok((linkage, None));
        }
        self.claimed_names.insert(name.to_string());
        Ok((linkage, Some(name.to_string())))
    }
}
