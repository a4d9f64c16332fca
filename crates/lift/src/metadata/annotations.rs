//! UserSemantic, the FPGA decorations of memory and OpFPGAReg, as LLVM's annotations.

use builtins::hints::{Decorated, annotations};
use builtins::space;
use ir::{Builder, Global, Linkage, Value};
use module::Id;
use module::spirv::Decoration;
use rustc_hash::FxHashMap;

use super::lists::{add_list, take_list};
use crate::Result;
use crate::survey::{Applied, Survey};
use crate::words::text;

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

pub(crate) struct Annotations<'a> {
    survey: &'a Survey<'a>,
    output: ir::Module<'a>,
    /// By text, the variable that holds it.
    strings: FxHashMap<String, Global<'a>>,
    /// They wait for the list at the end.
    of_globals: Vec<(Global<'a>, String)>,
}

impl<'a> Annotations<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, output: ir::Module<'a>) -> Self {
        Self { survey, output, strings: FxHashMap::default(), of_globals: Vec::new() }
    }

    pub(crate) fn note_global(&mut self, id: Id, global: Global<'a>) {
        self.of_globals.extend(semantics(self.survey.decorations(id)).map(|text| (global, text)));
    }

    pub(crate) fn on_variable(
        &mut self,
        builder: &Builder<'a>,
        variable: Value<'a>,
        decorations: &'a [Applied<'a>],
    ) {
        semantics(decorations).for_each(|text| _ = self.call(builder, "var.annotation", variable, text));
    }

    /// Returns what the uses of `pointer` take in its place.
    pub(crate) fn on_pointer(
        &mut self,
        builder: &Builder<'a>,
        pointer: Value<'a>,
        decorations: &'a [Applied<'a>],
    ) -> Result<Value<'a>> {
        self.survey
            .budget
            .spend(decorations.iter().map(|applied| 1 + applied.parameters.len() as u64).sum())?;
        Ok(semantics(decorations)
            .fold(pointer, |pointer, text| self.call(builder, "ptr.annotation", pointer, text)))
    }

    /// `value` is a pointer or an integer.
    pub(crate) fn as_fpga_register(&mut self, builder: &Builder<'a>, value: Value<'a>) -> Value<'a> {
        let text = annotations::FPGA_REGISTER.into();
        if value.ty().is_pointer() {
            return self.call(builder, "ptr.annotation", value, text);
        }
        let fields = self.fields(value, text);
        builder.intrinsic("annotation", &[value.ty(), fields[1].ty()], &fields[..4])
    }

    fn call(
        &mut self,
        builder: &Builder<'a>,
        intrinsic: &str,
        pointer: Value<'a>,
        text: String,
    ) -> Value<'a> {
        let fields = self.fields(pointer, text);
        builder.intrinsic(intrinsic, &[pointer.ty(), fields[1].ty()], &fields)
    }

    /// What is annotated and the text, then a file, a line and arguments, which SPIR-V does not have.
    fn fields(&mut self, annotated: Value<'a>, text: String) -> [Value<'a>; 5] {
        let (context, output) = (self.output.context(), self.output);
        let string = *self.strings.entry(text).or_insert_with_key(|text| {
            let bytes = context.bytes(format!("{text}\0").as_bytes());
            let string = output.add_variable(".str", bytes.ty(), space::GLOBAL);
            string.set_initializer(bytes);
            string.set_linkage(Linkage::Internal);
            string.set_read_only(true);
            string.set_unnamed_address();
            string.set_metadata_section();
            string
        });
        [annotated, *string, string.ty().zero(), context.int(32).zero(), string.ty().zero()]
    }

    pub(crate) fn list_globals(&mut self) -> Result<()> {
        if self.of_globals.is_empty() {
            return Ok(());
        }
        let context = self.output.context();
        let pointer = context.pointer(space::GLOBAL);
        let ty = context.structure(&[pointer, pointer, pointer, context.int(32), pointer], false);
        let mut entries = take_list(self.output, &self.survey.budget, GLOBAL_LIST, ty)?;
        for (global, text) in std::mem::take(&mut self.of_globals) {
            entries.push(ty.composite(&self.fields(global.constant_cast(pointer), text)));
        }
        add_list(self.output, GLOBAL_LIST, ty, &entries).set_metadata_section();
        Ok(())
    }
}
