//! Signatures, attributes and kernels.
//!
//! LLVM forbids calling a kernel, and gives a function one name. So a function that is a kernel and more than
//! that becomes an ordinary function, with a kernel that calls it for each of its entry points.

use ir::{Attribute, Builder, Function, Linkage, List, Slot, Type, TypeKind};
use module::spirv::{Decoration, FunctionControl, FunctionParameterAttribute as Kind, LinkageType};
use module::{Diagnostic, Id};

use super::Functions;
use crate::Result;
use crate::metadata::{Annotations, Describer};
use crate::survey::{EntryPoint, Outline, Survey};
use crate::symbols::{RESERVED_PREFIX, llvm_linkage, name_external, name_internal};
use crate::types::Types;
use crate::values::Values;

impl<'a> Functions<'a> {
    /// Declares the function `id`, unless that has been done.
    pub(crate) fn declare(
        &mut self,
        id: Id,
        describer: Describer<'_, 'a>,
        annotations: &mut Annotations<'a>,
    ) -> Result<Function<'a>> {
        let (survey, output) = (self.survey, self.output);
        let outline =
            survey.outline(id).ok_or_else(|| Diagnostic::invalid(format!("%{id} is no function")))?;
        let function = match self.get(outline.header.result) {
            Some(function) => function,
            None => {
                let (types, values) = describer.tables();
                let mut declarer =
                    Declarer { survey, output, types, values, describer, annotations, functions: self };
                survey.at(outline.header, declarer.declare_function(outline))?
            }
        };
        self.by_id.extend([(id, function), (outline.header.result, function)]);
        Ok(function)
    }
}

struct Declarer<'l, 'a> {
    survey: &'a Survey<'a>,
    output: ir::Module<'a>,
    types: &'l Types<'a>,
    values: &'l Values<'a>,
    describer: Describer<'l, 'a>,
    annotations: &'l mut Annotations<'a>,
    functions: &'l mut Functions<'a>,
}

impl<'a> Declarer<'_, 'a> {
    fn declare_function(&mut self, outline: &'a Outline<'a>) -> Result<Function<'a>> {
        let (survey, id, has_body) = (self.survey, outline.header.result, !outline.labels.is_empty());
        let entries: List<_> = survey.kernels_of(id).collect();
        let linkage = survey.linkage(id).filter(|(name, _)| entries.iter().all(|entry| entry.name != *name));
        if let ([entry], None, false) = (&entries[..], &linkage, survey.is_called(id)) {
            return self.declare_kernel(entry, outline);
        }
        let signature = self.signature(outline)?;
        self.functions.note_emulation(id);
        if let Some((name, LinkageType::Import)) = linkage.as_ref().filter(|_| !has_body) {
            let is_same = |other: &Function<'a>| {
                other.linkage() == Linkage::External && other.signature() == signature && !other.is_kernel()
            };
            let intrinsic = || self.output.matching_intrinsic(name, signature);
            if let Some(known) = self.output.function(name).filter(is_same).or_else(intrinsic) {
                return Ok(known);
            }
        }
        let function = self.add_function(outline, signature)?;
        function.set_kernel(false);
        match linkage {
            Some((name, _)) if name.starts_with(RESERVED_PREFIX) && has_body => {
                return Err(Diagnostic::unsupported(format!("LLVM does not allow a definition of '{name}'")));
            }
            Some((name, kind)) if !(has_body && survey.is_kernel_name(&name)) => {
                name_external(*function, &name)?;
                function.set_linkage(llvm_linkage(kind, has_body));
            }
            _ if has_body => name_internal(*function, survey.name(id)),
            _ => return Err(Diagnostic::invalid("the function has neither a body nor a linkage name")),
        }
        for entry in entries {
            let kernel = self.declare_kernel(entry, outline)?;
            let builder = Builder::new(self.output);
            builder.position_at_end(kernel.add_block(""));
            builder.call(function, &kernel.parameters().collect::<Vec<_>>()).repeat_callee_attributes();
            builder.ret(None);
        }
        Ok(function)
    }

    fn declare_kernel(
        &mut self,
        entry: &'a EntryPoint<'a>,
        outline: &'a Outline<'a>,
    ) -> Result<Function<'a>> {
        let signature = self.signature(outline)?;
        self.survey.budget.spend(outline.parameters.len() as u64)?;
        let kernel = self.add_function(outline, signature)?;
        kernel.set_kernel(true);
        let named = match signature.result().is_void() {
            true => name_external(*kernel, &entry.name),
            false => Err(Diagnostic::invalid("a kernel cannot return a value")),
        };
        self.survey.at(entry.declaration, named)?;
        self.functions.kernels.insert(entry.declaration.offset, kernel);
        Ok(kernel)
    }

    fn signature(&self, outline: &Outline<'a>) -> Result<Type<'a>> {
        let signature = self.types.get(outline.header.operands[1])?;
        let parameters = outline.parameters.iter().map(|parameter| self.types.get(parameter.result_type));
        let parameters = parameters.collect::<Result<List<_>>>()?;
        let result = self.types.get(outline.header.result_type)?;
        if signature.kind() == TypeKind::Function
            && signature.result() == result
            && signature.parameters() == parameters
        {
            return Ok(signature);
        }
        Err(Diagnostic::invalid(format!(
            "mismatched types: the result and the parameters are not those of {signature}"
        )))
    }

    /// A function with its attributes and its parameters' names, but no name of its own.
    fn add_function(&mut self, outline: &'a Outline<'a>, signature: Type<'a>) -> Result<Function<'a>> {
        let (function, id) = (self.output.add_function("", signature), outline.header.result);
        self.functions.defined.extend(outline.labels.first().map(|_| function));
        let control = FunctionControl::from_bits_retain(outline.header.operands[0]);
        let controlled: &[&str] = match control {
            _ if control.contains(FunctionControl::OPT_NONE_EXT) => &["noinline", "optnone"],
            _ if control.contains(FunctionControl::DONT_INLINE) => &["noinline"],
            _ if control.contains(FunctionControl::INLINE) => &["alwaysinline"],
            _ => &[],
        };
        // Any function may reach a barrier. LLVM drops `convergent` where it sees that none does.
        for name in ["convergent", "nounwind"].iter().chain(controlled) {
            function.set_attribute(Slot::Function, name, Attribute::FLAG);
        }
        if self.survey.has(id, Decoration::ReferencedIndirectlyINTEL) {
            function.set_string_attribute(Slot::Function, "referenced-indirectly", "");
        }
        self.set_value_attributes(function, Slot::Result, id, outline.header.result_type)?;
        for ((position, value), &parameter) in (0..).zip(function.parameters()).zip(&outline.parameters) {
            self.survey.name(parameter.result).inspect(|name| value.set_name(name));
            let (slot, ty) = (Slot::Parameter(position), parameter.result_type);
            self.survey.at(parameter, self.set_value_attributes(function, slot, parameter.result, ty))?;
        }
        self.annotations.note_global(id, *function);
        self.describer.describe_function(outline, function);
        self.describer.keep_parameter_decorations(outline, function, false)?;
        Ok(function)
    }

    /// Attributes that LLVM does not allow on the type, or beside one that is there, are left out.
    fn set_value_attributes(&self, function: Function<'a>, slot: Slot, id: Id, type_id: Id) -> Result<()> {
        let (survey, ty) = (self.survey, self.types.get(type_id)?);
        self.survey.budget.spend(survey.decorations(id).len() as u64)?;
        let has = |kind| survey.has_attribute(id, kind);
        let flag = |name: &str| function.set_attribute(slot, name, Attribute::FLAG);
        match ty.kind() {
            TypeKind::Int if has(Kind::Zext) => flag("zeroext"),
            TypeKind::Int if has(Kind::Sext) => flag("signext"),
            TypeKind::Pointer if has(Kind::NoAlias) => flag("noalias"),
            _ => {}
        }
        let (Slot::Parameter(position), true) = (slot, ty.is_pointer()) else { return Ok(()) };
        if has(Kind::NoCapture) {
            flag("captures");
        }
        if has(Kind::NoReadWrite) {
            flag("readnone");
        } else if has(Kind::NoWrite) {
            flag("readonly");
        }
        if has(Kind::ByVal) {
            let pointee = self
                .types
                .pointee(type_id)
                .ok_or_else(|| Diagnostic::invalid("ByVal needs a typed pointer"))?;
            function.set_attribute(slot, "byval", Attribute::Type(self.types.sized(pointee)?));
        } else if has(Kind::Sret) && position < 2 && function.signature().result().is_void() {
            let pointee = self.types.pointee(type_id).and_then(|pointee| self.types.sized(pointee).ok());
            if let Some(pointee) = pointee.filter(|_| !function.has_attribute(Slot::Parameter(0), "sret")) {
                function.set_attribute(slot, "sret", Attribute::Type(pointee));
            }
        }
        if let Some(bytes) = self.values.stated_alignment(id)? {
            function.set_attribute(slot, "align", Attribute::Number(bytes.into()));
        }
        Ok(())
    }
}
