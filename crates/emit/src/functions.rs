//! Functions: their order, parameters and attributes. `body` writes their instructions.

use ir::{Attribute, Function, Slot};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{Decoration, FunctionParameterAttribute as ParameterAttribute, Op};
use module::{Code, Error, Id, Section};
use passes::analysis::Callee;
use passes::analysis::dependencies::post_order;
use passes::place_of_global;
use rustc_hash::FxHashMap;

use crate::pointees::Pointees;
use crate::signatures::Summary;
use crate::{Emitter, Result, Typed, body};

/// Attributes that change what a call means.
const BINDING_ATTRIBUTES: [(&str, ParameterAttribute); 3] = [
    ("zeroext", ParameterAttribute::Zext),
    ("signext", ParameterAttribute::Sext),
    ("byval", ParameterAttribute::ByVal),
];

impl<'c> Emitter<'c> {
    /// Works from callees to callers, so that a call knows its parameters' pointees. The output keeps the
    /// module's order.
    pub(crate) fn functions(&mut self) -> Result<FxHashMap<Function<'c>, Summary<'c>>, Error> {
        let mut functions = self.module.functions();
        // One function uses another only as its personality, which is not written. Mesa refuses an unused import.
        let is_needed =
            |import: Function<'c>| import.users().into_iter().any(|user| user.as_function().is_none());
        functions.retain(|&function| {
            matches!(self.analyses.callees.of(function), Callee::Ordinary)
                && (!function.is_declaration() || is_needed(function))
        });
        let mut callees: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &callee in &functions {
            for call in callee.users().into_iter().filter_map(ir::Value::as_instruction) {
                let list = callees.entry(call.function()).or_default();
                list.extend((list.last() != Some(&callee)).then_some(callee));
            }
        }
        let (mut codes, mut summaries, mut faults) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for function in post_order(&functions, |caller| callees.get(&caller).cloned().unwrap_or_default()) {
            match self.function(function) {
                Ok((code, summary)) => {
                    codes.insert(function, code);
                    summaries.insert(
                        function,
                        Summary { callees: callees.remove(&function).unwrap_or_default(), ..summary },
                    );
                }
                Err(_) if faults.len() >= passes::MOST_FAULTS => break,
                Err(fault) => faults.push(fault.at(place_of_global(*function))),
            }
        }
        Error::from_all(faults)?;
        self.out.section(Section::FunctionDefinitions).reserve(codes.values().map(Code::position).sum());
        for function in functions {
            let section = if function.is_declaration() {
                Section::FunctionDeclarations
            } else {
                Section::FunctionDefinitions
            };
            self.out.section(section).append(&codes.remove(&function).unwrap_or_default());
        }
        Ok(summaries)
    }

    fn function(&mut self, function: Function<'c>) -> Result<(Code, Summary<'c>)> {
        self.note_origin(function.value(), 0);
        let blocks = function.reverse_post_order();
        let pointees = Pointees::solve(self, function, &blocks);
        let declared = self.declare(function, &pointees)?;
        let signature: Vec<_> = declared.types.iter().map(|&ty| IdRef(ty)).collect();
        let signature = self.out.intern(Op::TypeFunction, None, &signature);
        let control = self.function_control(function);

        let mut code = Code::default();
        code.push(Op::Function, &[declared.types[0], declared.id], &[control.into(), IdRef(signature)]);
        self.name(declared.id, &function.name());
        if !function.is_kernel() || function.is_declaration() {
            self.link(declared.id, *function);
        }
        self.attributes(declared.id, function, Slot::Result, &BINDING_ATTRIBUTES[..2]);
        let is_looked_up = function.string_attribute(Slot::Function, "referenced-indirectly").is_some();
        if is_looked_up && self.target.has(module::extension::FUNCTION_POINTERS) {
            self.decorate(declared.id, Decoration::ReferencedIndirectlyINTEL, &[]);
        }
        self.function_hints(declared.id, function)?;
        let mut parameters = ir::ValueMap::default();
        for (position, (parameter, &ty)) in (0..).zip(function.parameters().zip(&declared.types[1..])) {
            let id = self.out.id();
            code.push(Op::FunctionParameter, &[ty, id], &[]);
            self.parameter_attributes(id, function, Slot::Parameter(position));
            let pointee = declared.shapes[position as usize + 1].pointee();
            self.parameter_hints(id, function, (position, parameter), pointee);
            parameters.insert(parameter, Typed { id, ty });
        }
        let summary = body::write(self, &mut code, &blocks, &pointees, parameters, declared.types[0])?;
        code.push(Op::FunctionEnd, &[], &[]);
        Ok((code, summary))
    }

    fn parameter_attributes(&mut self, id: Id, function: Function<'c>, slot: Slot) {
        self.attributes(id, function, slot, &BINDING_ATTRIBUTES);
        if function
            .attribute(slot, "sret")
            .and_then(Attribute::ty)
            .is_some_and(|ty| self.analyses.types.is_laid_out(ty))
        {
            self.decorate(id, Decoration::FuncParamAttr, &[ParameterAttribute::Sret.into()]);
        }
        if let Some(copied) = function.attribute(slot, "byval").and_then(Attribute::ty) {
            let stated = function.attribute(slot, "align").and_then(Attribute::number);
            self.decorate(
                id,
                Decoration::Alignment,
                &[LiteralBit32(
                    stated.map_or(self.layout.alignment(copied), |bytes| bytes.min(1 << 30) as u32),
                )],
            );
        }
    }

    fn attributes(
        &mut self,
        id: Id,
        function: Function<'c>,
        slot: Slot,
        table: &[(&str, ParameterAttribute)],
    ) {
        for &(name, attribute) in table {
            if matches!(function.attribute(slot, name), Some(Attribute::FLAG | Attribute::Type(_))) {
                self.decorate(id, Decoration::FuncParamAttr, &[attribute.into()]);
            }
        }
    }
}
