//! Writes a module section by section, from rspirv's operands.
//!
//! rspirv's own builder searches all earlier types for each new one, keeps every instruction on the heap and
//! wraps the length of a long one. This one interns by hash, assembles as it goes and checks lengths.

use rspirv::binary::Assemble;
use rustc_hash::FxHashMap;

use crate::decode::HEADER_WORDS;
use crate::requirements::{Requirements, lowest};
use crate::spirv::{ExecutionModel, MAGIC_NUMBER, Op};
use crate::{Diagnostic, ErrorKind, Id, Module, Opcode, Operand, Target, Version, verify};

/// Khronos hands out generator numbers; zero is for tools that have none.
const GENERATOR: u32 = 0;
/// Words set aside for capabilities and extensions, so that adding them seldom copies the module.
const PREAMBLE_ROOM: usize = 256;

/// A run of encoded instructions.
#[derive(Clone, Debug, Default)]
pub struct Code {
    words: Vec<u32>,
    /// The first instruction that did not fit the 16 bits of its length.
    too_long: Option<Opcode>,
}

impl Code {
    /// Appends an instruction. `ids` are its first words: the result type and the result as far as it has them, and any more.
    #[inline]
    pub fn push(&mut self, opcode: impl Into<Opcode>, ids: &[Id], operands: &[Operand]) {
        let (opcode, start) = (opcode.into(), self.words.len());
        self.words.push(0);
        // There are at most two, for which a call of `memcpy` is slow.
        ids.iter().for_each(|&id| self.words.push(id));
        for operand in operands {
            match *operand {
                Operand::IdRef(id) => self.words.push(id),
                _ => operand.assemble_into(&mut self.words),
            }
        }
        match u16::try_from(self.words.len() - start) {
            Ok(length) => self.words[start] = u32::from(length) << 16 | u32::from(opcode.0),
            Err(_) => _ = self.too_long.get_or_insert(opcode),
        }
    }

    /// Likewise for an instruction of a few plain words, as most are.
    #[inline(always)]
    pub fn push_words<const COUNT: usize>(&mut self, op: Op, words: [u32; COUNT]) {
        self.words.push(const { COUNT as u32 + 1 } << 16 | op as u32);
        self.words.extend_from_slice(&words);
    }

    pub fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
    }

    pub fn append(&mut self, other: &Self) {
        self.words.extend_from_slice(&other.words);
        self.too_long = self.too_long.or(other.too_long);
    }

    /// The number of words so far.
    pub fn position(&self) -> usize {
        self.words.len()
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Fills in an id that was not known when its instruction was written.
    pub fn patch(&mut self, position: usize, id: Id) {
        self.words[position] = id;
    }
}

/// The parts of a module that its writer fills, in the order of the specification's logical layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Imports,
    MemoryModel,
    /// Written by [`Builder::entry_point`].
    EntryPoints,
    ExecutionModes,
    Source,
    Names,
    /// The first annotations, since Khronos's reader gives a group every decoration that stands before it.
    DecorationGroups,
    /// Scopes of SPV_INTEL_memory_access_aliasing, which spirv-val wants before the types.
    AliasDeclarations,
    Annotations,
    /// Types, constants and global variables.
    Globals,
    FunctionDeclarations,
    FunctionDefinitions,
}

struct EntryPoint {
    model: ExecutionModel,
    function: Id,
    name: String,
    inputs: Vec<Id>,
    other_variables: Vec<Id>,
}

/// A module under construction. Capabilities, extensions and the version follow from what was written.
#[derive(Default)]
pub struct Builder {
    last_id: Id,
    sections: [Code; Section::FunctionDefinitions as usize + 1],
    interned: FxHashMap<Box<[u32]>, Id>,
    /// The key under construction, kept for its allocation.
    key: Code,
    entry_points: Vec<EntryPoint>,
}

impl Builder {
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn last_id(&self) -> Id {
        self.last_id
    }

    pub fn section(&mut self, section: Section) -> &mut Code {
        &mut self.sections[section as usize]
    }

    /// Appends an instruction that has no result.
    pub fn push(&mut self, section: Section, opcode: impl Into<Opcode>, operands: &[Operand]) {
        self.section(section).push(opcode, &[], operands);
    }

    /// Appends a type, constant or variable, even if an equal one exists.
    pub fn define(&mut self, opcode: impl Into<Opcode>, result_type: Option<Id>, operands: &[Operand]) -> Id {
        self.define_in(Section::Globals, opcode.into(), result_type, operands)
    }

    /// The id of a type or constant, which is written on its first use.
    pub fn intern(&mut self, opcode: impl Into<Opcode>, result_type: Option<Id>, operands: &[Operand]) -> Id {
        self.intern_in(Section::Globals, opcode.into(), result_type, operands)
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, set: &str) -> Id {
        self.intern_in(Section::Imports, Op::ExtInstImport.into(), None, &[set.into()])
    }

    fn define_in(
        &mut self,
        section: Section,
        opcode: Opcode,
        result_type: Option<Id>,
        operands: &[Operand],
    ) -> Id {
        let id = self.id();
        match result_type {
            Some(ty) => self.section(section).push(opcode, &[ty, id], operands),
            None => self.section(section).push(opcode, &[id], operands),
        }
        id
    }

    fn intern_in(
        &mut self,
        section: Section,
        opcode: Opcode,
        result_type: Option<Id>,
        operands: &[Operand],
    ) -> Id {
        self.key.words.clear();
        self.key.push(opcode, result_type.as_slice(), operands);
        if let Some(&id) = self.interned.get(self.key.words.as_slice()) {
            return id;
        }
        let id = self.define_in(section, opcode, result_type, operands);
        self.interned.insert(self.key.words.as_slice().into(), id);
        id
    }

    /// Declares a kernel and the variables that it reaches. Before SPIR-V 1.4 only the inputs are listed.
    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Id,
        name: String,
        inputs: Vec<Id>,
        other_variables: Vec<Id>,
    ) {
        self.entry_points.push(EntryPoint { model, function, name, inputs, other_variables });
    }

    /// What has been written, to ask about its requirements. `None` if [`Self::finish`] would not get that far.
    pub fn draft(&self) -> Option<Module> {
        let header = [MAGIC_NUMBER, Version::LATEST.word(), GENERATOR, self.last_id + 1, 0];
        let mut sections = self.sections.clone();
        sections[Section::EntryPoints as usize] = self.entry_point_code(Version::LATEST);
        let is_whole = sections.iter().all(|code| code.too_long.is_none());
        let words = header.into_iter().chain(sections.into_iter().flat_map(|code| code.words));
        is_whole.then(|| Module::index(words.collect()).ok())?
    }

    /// Verifies the sections, and puts them together behind the capabilities and extensions that they need.
    pub fn finish(mut self, target: &Target) -> Result<Vec<u32>, Diagnostic> {
        let entry_points = self.entry_point_code(target.version);
        let entry_point_words = entry_points.position();
        *self.section(Section::EntryPoints) = entry_points;
        if let Some(opcode) = self.sections.iter().find_map(|code| code.too_long) {
            let name = opcode.form().map_or("", |form| form.name);
            let cause = format!("an Op{name} would be longer than SPIR-V's limit of 65,535 words");
            return Err(Diagnostic::error(ErrorKind::Limit, cause));
        }
        let before_entry_points = &self.sections[..Section::EntryPoints as usize];
        let entry_point_start = HEADER_WORDS + before_entry_points.iter().map(Code::position).sum::<usize>();

        let mut words = vec![MAGIC_NUMBER, target.version.word(), GENERATOR, self.last_id + 1, 0];
        words.reserve(self.sections.iter().map(Code::position).sum::<usize>() + PREAMBLE_ROOM);
        for code in std::mem::take(&mut self.sections) {
            words.extend(code.words);
        }
        let module = Module::index(words)?;
        let requirements = Requirements::of(&module, target)?;
        if let Some(fault) = verify::faults(&module, target).first() {
            return Err(fault.as_internal(&module));
        }
        let edits = if requirements.version < target.version {
            lowest::edits(&module, &requirements)
        } else {
            Vec::new()
        };
        let mut words = edited(module.into_words(), edits);

        if requirements.version != target.version {
            words[1] = requirements.version.word();
            let entry_points = self.entry_point_code(requirements.version);
            words.splice(entry_point_start..entry_point_start + entry_point_words, entry_points.words);
        }
        let mut preamble = Code::default();
        for &capability in &requirements.capabilities {
            preamble.push(Op::Capability, &[], &[Operand::LiteralBit32(capability)]);
        }
        for &extension in &requirements.extensions {
            preamble.push(Op::Extension, &[], &[extension.into()]);
        }
        words.splice(HEADER_WORDS..HEADER_WORDS, preamble.words);
        Ok(words)
    }

    fn entry_point_code(&self, version: Version) -> Code {
        let mut code = Code::default();
        for entry in &self.entry_points {
            let others = if version >= Version::V1_4 { entry.other_variables.as_slice() } else { &[] };
            let mut operands =
                vec![entry.model.into(), Operand::IdRef(entry.function), entry.name.as_str().into()];
            operands.extend(entry.inputs.iter().chain(others).map(|&id| Operand::IdRef(id)));
            code.push(Op::EntryPoint, &[], &operands);
        }
        code
    }
}

/// `edits` are in order, and none makes its stretch longer.
fn edited(mut words: Vec<u32>, edits: Vec<lowest::Edit>) -> Vec<u32> {
    let Some(first) = edits.first().map(|edit| edit.0.start) else { return words };
    let (mut read, mut written, end) = (first, first, words.len());
    for (stretch, new) in edits.into_iter().chain([(end..end, Vec::new())]) {
        words.copy_within(read..stretch.start, written);
        written += stretch.start - read;
        words[written..written + new.len()].copy_from_slice(&new);
        (read, written) = (stretch.end, written + new.len());
    }
    words.truncate(written);
    words
}
