//! The `kernel_arg_*` metadata that `clGetKernelArgInfo` answers from.

use builtins::hints::spellings::{self, ARGUMENT_QUALIFIERS as QUALIFIERS, ARGUMENT_TYPES as TYPES};
use builtins::space;
use ir::{Function, Metadata, TypeKind};
use module::grammar::preview::decoration::RUNTIME_ALIGNED;
use module::spirv::{AccessQualifier, Decoration, FunctionParameterAttribute as Kind, Op};
use module::{Id, Instruction};
use rustc_hash::FxHashMap;

use super::{Describer, Nodes};
use crate::Result;
use crate::survey::EntryPoint;
use crate::types::{Sign, handle_name};
use crate::words::text;

/// For what SPIR-V does not say: the element of a pipe or behind an untyped pointer.
const UNKNOWN_TYPE: &str = "int";

/// By `<metadata>.<kernel>`, the list that an OpString has after that.
pub(super) type Overrides = FxHashMap<String, Vec<String>>;

impl<'a> Describer<'_, 'a> {
    pub(super) fn argument_overrides(&self) -> Overrides {
        let strings = self
            .survey
            .source
            .iter()
            .filter(|note| self.settings.reads_argument_type_strings && note.opcode() == Op::String);
        let lists = strings.map(|string| text(string.operands)).filter_map(|string| {
            let (metadata, rest) =
                string.split_once('.').filter(|parts| [TYPES, QUALIFIERS].contains(&parts.0))?;
            // A kernel's name may have dots, but a type's name has none.
            let (kernel, list) =
                rest[..rest.find(',')?].rfind('.').map(|dot| (&rest[..dot], &rest[dot + 1..]))?;
            Some((format!("{metadata}.{kernel}"), split_types(list)))
        });
        lists.collect()
    }

    pub(super) fn describe_arguments(
        &self,
        entry: &EntryPoint<'a>,
        kernel: Function<'a>,
        overrides: &mut Overrides,
    ) -> Result<()> {
        let survey = self.survey;
        let Some(outline) = survey.outline(entry.function) else { return Ok(()) };
        if survey.has(entry.function, Decoration::VectorComputeFunctionINTEL) {
            return Ok(());
        }
        let parameters = &outline.parameters;
        let attach = |name: &str, node: &dyn Fn(Instruction<'a>) -> Metadata<'a>| {
            kernel.set_metadata(name, self.context.tuple(parameters.iter().copied().map(node)));
        };
        attach("kernel_arg_addr_space", &|parameter| {
            self.context.number_node(self.argument_space(parameter))
        });
        attach("kernel_arg_access_qual", &|parameter| {
            self.context.metadata_string(self.access_qualifier(parameter))
        });
        attach(TYPES, &|parameter| self.context.metadata_string(&self.argument_type(parameter)));
        attach(QUALIFIERS, &|parameter| self.context.metadata_string(&self.type_qualifiers(parameter)));
        attach("kernel_arg_base_type", &|parameter| {
            self.context.metadata_string(&self.argument_type(parameter))
        });
        if self.settings.writes_argument_names {
            attach(spellings::ARGUMENT_NAMES, &|parameter| {
                self.context.metadata_string(&survey.name(parameter.result).unwrap_or_default())
            });
        }
        let location =
            |parameter: Instruction<'_>| survey.literal(parameter.result, Decoration::BufferLocationALTERA);
        if parameters.iter().any(|&parameter| location(parameter).is_some()) {
            attach(spellings::BUFFER_LOCATIONS, &|parameter| {
                self.context.number_node(location(parameter).unwrap_or(u32::MAX))
            });
        }
        let is_aligned = |parameter: Instruction<'a>| {
            let mut decorations = survey.decorations(parameter.result).iter();
            self.survey.has_attribute(parameter.result, Kind::RuntimeAlignedALTERA)
                || decorations.any(|applied| applied.kind == RUNTIME_ALIGNED && applied.parameters != [0])
        };
        if parameters.iter().any(|&parameter| is_aligned(parameter)) {
            attach(spellings::RUNTIME_ALIGNED, &|parameter| {
                Metadata::of(self.context.int(1).uint(is_aligned(parameter).into()))
            });
        }
        for name in [TYPES, QUALIFIERS] {
            if let Some(list) = overrides
                .remove(&format!("{name}.{}", entry.name))
                .filter(|list| list.len() == parameters.len())
            {
                kernel.set_metadata(
                    name,
                    self.context.tuple(list.iter().map(|item| self.context.metadata_string(item))),
                );
            }
        }
        self.keep_parameter_decorations(outline, kernel, true)
    }

    fn argument_space(&self, parameter: Instruction<'a>) -> u32 {
        match self.survey.definition(parameter.result_type).op() {
            Some(Op::TypeImage | Op::TypePipe) => space::GLOBAL,
            _ => self
                .types
                .get(parameter.result_type)
                .ok()
                .filter(|ty| ty.is_pointer())
                .map_or(space::PRIVATE, |ty| ty.space()),
        }
    }

    fn access_qualifier(&self, parameter: Instruction<'a>) -> &'static str {
        let declaration = self.survey.definition(parameter.result_type);
        let access = match declaration.op() {
            Some(Op::TypeImage) => declaration.operands.get(7),
            Some(Op::TypePipe) => declaration.operands.first(),
            _ => return "none",
        };
        match access.and_then(|&access| AccessQualifier::from_u32(access)) {
            Some(AccessQualifier::WriteOnly) => "write_only",
            Some(AccessQualifier::ReadWrite) => "read_write",
            _ => "read_only",
        }
    }

    fn type_qualifiers(&self, parameter: Instruction<'a>) -> String {
        let has = |decoration| self.survey.has(parameter.result, decoration);
        let qualifiers = [
            (has(Decoration::Volatile), "volatile"),
            (
                has(Decoration::Restrict) || self.survey.has_attribute(parameter.result, Kind::NoAlias),
                "restrict",
            ),
            (self.survey.definition(parameter.result_type).opcode() == Op::TypePipe, "pipe"),
        ];
        qualifiers.iter().filter(|row| row.0).map(|row| row.1).collect::<Vec<_>>().join(" ")
    }

    fn argument_type(&self, parameter: Instruction<'a>) -> String {
        // Pointers can form a cycle.
        const MOST_LEVELS: usize = 8;
        let passed = self
            .types
            .pointee(parameter.result_type)
            .filter(|_| self.survey.has_attribute(parameter.result, Kind::ByVal));
        let (mut id, mut stars) = (Some(passed.unwrap_or(parameter.result_type)), 0);
        while let Some(pointer) = id.filter(|&id| self.types.get(id).is_ok_and(|ty| ty.is_pointer())) {
            stars += 1;
            id = self.types.pointee(pointer).filter(|_| stars < MOST_LEVELS);
        }
        let is_unsigned = stars == 0 && self.survey.has_attribute(parameter.result, Kind::Zext);
        let name =
            id.and_then(|id| self.source_name(id, if is_unsigned { Sign::Unsigned } else { Sign::Signed }));
        name.unwrap_or_else(|| UNKNOWN_TYPE.into()) + &"*".repeat(stars)
    }

    /// An array goes by its element's name.
    fn source_name(&self, mut id: Id, sign: Sign) -> Option<String> {
        while self.types.get(id).ok()?.kind() == TypeKind::Array {
            id = self.survey.definition(id).operands[0];
        }
        let ty = self.types.get(id).ok()?;
        match ty.kind() {
            TypeKind::Void => Some("void".into()),
            TypeKind::Struct => {
                let name = ty.name();
                let keyword = name.split_once('.').filter(|parts| ["struct", "union"].contains(&parts.0));
                Some(keyword.map_or_else(|| name.clone(), |(keyword, tag)| format!("{keyword} {tag}")))
            }
            _ => sign.type_name(ty).or_else(|| handle_name(self.survey.definition(id))),
        }
    }
}

/// Each item ends with a comma. Those inside `<>` belong to a template's arguments.
fn split_types(list: &str) -> Vec<String> {
    let mut depth = 0i64;
    let items = list.split_terminator(|letter| {
        depth += i64::from(letter == '<') - i64::from(letter == '>');
        letter == ',' && depth <= 0
    });
    items.map(String::from).collect()
}
