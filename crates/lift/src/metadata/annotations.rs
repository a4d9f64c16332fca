//! UserSemantic, the FPGA decorations of memory and OpFPGAReg, as LLVM's annotations.

use builtins::hints::spellings::is_about_accesses;
use builtins::hints::{Decorated, annotations};
use builtins::space;
use ir::{Global, Linkage, Opcode, TypeKind, Value};
use module::spirv::{Decoration, Op};
use module::{Id, Instruction};

use crate::survey::Applied;
use crate::{Lifter, Result, text};

const GLOBAL_LIST: &str = "llvm.global.annotations";

/// One text for all decorations that have names, and one for each UserSemantic.
fn semantics<'a>(decorations: &'a [Applied<'a>]) -> impl Iterator<Item = String> {
    let named = decorations.iter().filter(|applied| annotations::is_named(applied.kind));
    let named: Vec<_> = named.map(|applied| Decorated::decode(applied.kind, applied.parameters)).collect();
    let plain = decorations.iter().filter(|applied| applied.is(Decoration::UserSemantic));
    (!named.is_empty())
        .then(|| annotations::print(&named))
        .into_iter()
        .chain(plain.map(|applied| text(applied.parameters)))
}

impl<'a> Lifter<'a> {
    pub(crate) fn annotate_global(&mut self, id: Id, global: Global<'a>) {
        self.global_annotations.extend(semantics(self.survey.decorations(id)).map(|text| (global, text)));
    }

    /// Returns what the uses of `value` take in its place.
    pub(super) fn annotate_local(&mut self, id: Id, op: Op, value: Value<'a>) -> Result<Value<'a>> {
        let decorations = self.survey.decorations(id);
        // A producer may decorate a variable where it is cast to a generic pointer.
        let is_cast_variable = op == Op::PtrCastToGeneric
            && value.operation() == Some(Opcode::AddrSpaceCast)
            && value.operand(0).operation() == Some(Opcode::Alloca)
            && !decorations.iter().any(|applied| is_about_accesses(applied.kind));
        match op {
            _ if is_cast_variable || matches!(op, Op::Variable | Op::UntypedVariableKHR) => {
                semantics(decorations).for_each(|text| _ = self.annotate("var.annotation", value, text));
                Ok(value)
            }
            // Nothing may stand between phis.
            _ if op == Op::Phi || !value.ty().is_pointer() => Ok(value),
            _ => self.annotate_pointer(value, decorations),
        }
    }

    /// For an access chain that ends at a struct's member, adds that member's annotations.
    #[inline]
    pub(crate) fn annotate_member(
        &mut self,
        instruction: Instruction<'a>,
        value: Value<'a>,
    ) -> Result<Value<'a>> {
        let survey = self.survey;
        if !survey.has_member_decorations() || !value.ty().is_pointer() {
            return Ok(value);
        }
        match self.chain_end(instruction) {
            Some((_, Some((structure, member)))) => {
                self.annotate_pointer(value, survey.member_decorations(structure, member))
            }
            _ => Ok(value),
        }
    }

    /// LLVM can annotate integers and pointers. Anything else stays a call.
    pub(crate) fn fpga_register(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (value, text) = (self.value(instruction.operands[0])?, annotations::FPGA_REGISTER.into());
        Ok(match value.ty().kind() {
            TypeKind::Pointer => self.annotate("ptr.annotation", value, text),
            TypeKind::Int => {
                let fields = self.annotation_fields(value, text);
                self.builder.intrinsic("annotation", &[value.ty(), fields[1].ty()], &fields[..4])
            }
            _ => self.friendly_call(instruction)?,
        })
    }

    fn annotate_pointer(&mut self, pointer: Value<'a>, decorations: &'a [Applied<'a>]) -> Result<Value<'a>> {
        self.survey
            .budget
            .spend(decorations.iter().map(|applied| 1 + applied.parameters.len() as u64).sum())?;
        Ok(semantics(decorations)
            .fold(pointer, |pointer, text| self.annotate("ptr.annotation", pointer, text)))
    }

    fn annotate(&mut self, intrinsic: &str, pointer: Value<'a>, text: String) -> Value<'a> {
        let fields = self.annotation_fields(pointer, text);
        self.builder.intrinsic(intrinsic, &[pointer.ty(), fields[1].ty()], &fields)
    }

    /// What is annotated and the text, then a file, a line and arguments, which SPIR-V does not have.
    fn annotation_fields(&mut self, annotated: Value<'a>, text: String) -> [Value<'a>; 5] {
        let (context, output) = (self.context, self.output);
        let string = *self.annotation_strings.entry(text).or_insert_with_key(|text| {
            let bytes = context.bytes(format!("{text}\0").as_bytes());
            let string = output.add_variable(".str", bytes.ty(), space::GLOBAL);
            string.set_initializer(bytes);
            string.set_linkage(Linkage::Internal);
            string.set_read_only(true);
            string.set_unnamed_address();
            string.set_metadata_section();
            string
        });
        [annotated, *string, string.ty().zero(), self.i32(0), string.ty().zero()]
    }

    pub(super) fn list_global_annotations(&mut self) -> Result<()> {
        if self.global_annotations.is_empty() {
            return Ok(());
        }
        let pointer = self.context.pointer(space::GLOBAL);
        let ty = self.context.structure(&[pointer, pointer, pointer, self.context.int(32), pointer], false);
        let mut entries = self.take_list(GLOBAL_LIST, ty)?;
        for (global, text) in std::mem::take(&mut self.global_annotations) {
            entries.push(ty.composite(&self.annotation_fields(global.constant_cast(pointer), text)));
        }
        self.add_list(GLOBAL_LIST, ty, &entries).set_metadata_section();
        Ok(())
    }
}
