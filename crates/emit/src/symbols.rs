//! Names, decorations and linkage.

use ir::{Global, Linkage};
use module::spirv::{Capability, Decoration, LinkageType, Op};
use module::{Id, Operand, Section, extension};

use crate::Emitter;

/// Names are only for people, so a longer one is cut instead of refused.
const LONGEST_NAME: usize = 16_000;

/// A string operand. A NUL would end it early, so that is replaced.
pub(crate) fn literal(text: &str) -> Operand {
    Operand::LiteralString(text.replace('\0', "\u{FFFD}"))
}

/// The name by which the host and other modules know a global.
pub(crate) fn symbol(global: Global<'_>, id: Id) -> String {
    // A leading byte of 1 tells LLVM's own code generators not to decorate the name.
    match global.name().trim_start_matches('\u{1}') {
        "" => format!("__unnamed_{id}"),
        name => name.replace('\0', "\u{FFFD}"),
    }
}

impl<'c> Emitter<'c> {
    pub(crate) fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            let name: String = name.chars().take(LONGEST_NAME).collect();
            self.out.push(Section::Names, Op::Name, &[Operand::IdRef(id), literal(&name)]);
        }
    }

    pub(crate) fn decorate(&mut self, id: Id, decoration: Decoration, parameters: &[Operand]) {
        let operands = [&[Operand::IdRef(id), decoration.into()], parameters].concat();
        self.out.push(Section::Annotations, Op::Decorate, &operands);
    }

    pub(crate) fn link(&mut self, id: Id, global: Global<'c>) {
        if let Some((name, linkage)) = self.stated_linkage(global) {
            return self.decorate(id, Decoration::LinkageAttributes, &[literal(&name), linkage.into()]);
        }
        let linkage = match global.linkage() {
            _ if global.is_declaration() => LinkageType::Import,
            Linkage::Internal | Linkage::AvailableExternally => return,
            _ if !self.target.can(Capability::Linkage) => return,
            Linkage::LinkOnceOdr if self.target.has(extension::LINK_ONCE_ODR) => LinkageType::LinkOnceODR,
            Linkage::Weak if self.target.prefers(extension::WEAK_LINKAGE) => LinkageType::WeakAMD,
            _ => LinkageType::Export,
        };
        self.decorate(id, Decoration::LinkageAttributes, &[literal(&symbol(global, id)), linkage.into()]);
    }
}
