//! NonSemantic.AuxData: the attributes and metadata of functions and variables, for a reader to restore.

use ir::debug::Node;
use ir::{Global, TypeKind};
use module::debug::auxiliary::*;
use module::spirv::Op;
use module::{Code, Id, Section};
use rustc_hash::FxHashMap;

use super::operands::LONGEST_LIST;
use super::pool::{LONGEST_STRING, new_string};
use crate::Emitter;

#[derive(Default)]
struct Written {
    code: Code,
    strings: FxHashMap<String, Id>,
}

impl<'c> Emitter<'c> {
    /// The instructions end the module, since they may not mention a function that comes later.
    pub(crate) fn auxiliary_data(&mut self) {
        let mut written = Written::default();
        for variable in self.module.variables() {
            if let Some(id) = self.constants.get(&*variable).map(|typed| typed.id) {
                self.annotations(&mut written, variable, id, [VARIABLE_ATTRIBUTE, VARIABLE_METADATA]);
            }
        }
        for function in self.module.functions() {
            if let Some(id) = self.functions.get(&function).map(|declared| declared.id) {
                self.annotations(&mut written, *function, id, [FUNCTION_ATTRIBUTE, FUNCTION_METADATA]);
            }
        }
        self.out.section(Section::FunctionDefinitions).append(&written.code);
    }

    fn annotations(
        &mut self,
        written: &mut Written,
        global: Global<'c>,
        id: Id,
        [attribute, metadata]: [u32; 2],
    ) {
        let mut instructions = Vec::new();
        for (name, value) in global.spelled_attributes() {
            let texts = [name].into_iter().chain(Some(value).filter(|value| !value.is_empty()));
            instructions.push((attribute, texts.map(|text| self.auxiliary_string(written, text)).collect()));
        }
        for (kind, list) in
            global.attached_lists().into_iter().filter(|row| !EXCLUDED_KINDS.contains(&&*row.0))
        {
            let kind = self.auxiliary_string(written, kind);
            let items = list.items().map(|item| self.auxiliary_item(written, item?));
            instructions.push((metadata, [kind].into_iter().chain(items).collect::<Option<Vec<_>>>()));
        }
        // A part of a list would mean something else, so one that cannot be written whole is left out.
        for (number, operands) in instructions {
            let Some(operands) = operands.filter(|operands| operands.len() <= LONGEST_LIST) else { continue };
            let head =
                [self.out.intern(Op::TypeVoid, None, &[]), self.out.id(), self.out.import(SET), number, id];
            written.code.push(Op::ExtInst, &[&head[..], &operands].concat(), &[]);
        }
    }

    fn auxiliary_string(&mut self, written: &mut Written, text: String) -> Option<Id> {
        let fits = text.len() <= LONGEST_STRING && !text.contains('\0');
        fits.then(|| *written.strings.entry(text).or_insert_with_key(|text| new_string(&mut self.out, text)))
    }

    /// A string or a number.
    fn auxiliary_item(&mut self, written: &mut Written, item: Node<'c>) -> Option<Id> {
        if let Some(text) = item.string() {
            return self.auxiliary_string(written, text);
        }
        let number = item.constant().filter(|value| value.words().is_some())?;
        let is_legal = match number.ty().kind() {
            TypeKind::Int => matches!(number.ty().bits(), 1 | 8 | 16 | 32 | 64),
            kind => matches!(kind, TypeKind::Float | TypeKind::Double),
        };
        Some(is_legal.then(|| self.constant(number).ok())??.id)
    }
}
