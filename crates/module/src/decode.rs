//! A SPIR-V binary, indexed in place. Nothing here trusts the input.

use crate::grammar::{self, Form};
use crate::spirv::{MAGIC_NUMBER, Op};
use crate::{Diagnostic, ErrorKind, Id, Opcode, Place, Version, literal_string};

/// The largest id that every consumer must accept, by the specification's universal limits.
pub const MAX_ID: Id = 4_194_302;

pub(crate) const HEADER_WORDS: usize = 5;

const LONGEST_GAP: u32 = 0xffff;

/// A module whose instructions are all known and lie within it.
#[derive(Clone, Debug)]
pub struct Module {
    /// Where an [`Edit`] has left a gap, a word with a length of zero has the number of words to skip.
    words: Vec<u32>,
    version: Version,
    /// By id, the offset of its definition; zero if it has none.
    definitions: Vec<u32>,
    extended_sets: Vec<(Id, String)>,
}

/// A view of one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'m> {
    pub form: &'static Form,
    /// Zero if the instruction has none.
    pub result_type: Id,
    /// Zero if the instruction has none.
    pub result: Id,
    /// The words after the result.
    pub operands: &'m [u32],
    /// In words, from the start of the module.
    pub offset: usize,
}

impl Instruction<'_> {
    pub fn opcode(&self) -> Opcode {
        self.form.opcode
    }

    /// `None` for an instruction that rspirv does not know.
    #[inline]
    pub fn op(&self) -> Option<Op> {
        self.form.op
    }

    /// The offset of the instruction that follows.
    pub fn end(&self) -> usize {
        self.offset
            + 1
            + usize::from(self.form.has_type)
            + usize::from(self.form.has_result)
            + self.operands.len()
    }

    /// Whether this holds the operands of the instruction before it that are past the longest length.
    pub fn is_continuation(&self) -> bool {
        use Op::*;
        const CONTINUATIONS: [Op; 4] = [
            TypeStructContinuedINTEL,
            ConstantCompositeContinuedINTEL,
            SpecConstantCompositeContinuedINTEL,
            CompositeConstructContinuedINTEL,
        ];
        self.op().is_some_and(|op| CONTINUATIONS.contains(&op))
    }

    /// The place of an instruction whose operands cannot be printed.
    pub(crate) fn bare_place(&self) -> Place {
        place(self.offset, Some(self.form))
    }
}

/// Puts `words` at the start of `range`, and a gap after them.
pub(crate) struct Edit {
    pub(crate) range: std::ops::Range<usize>,
    words: Vec<u32>,
}

impl Edit {
    pub(crate) fn removing(instruction: Instruction<'_>) -> Self {
        Self { range: instruction.offset..instruction.end(), words: Vec::new() }
    }

    /// For an instruction without a result.
    pub(crate) fn shortening(instruction: Instruction<'_>, mut operands: Vec<u32>) -> Self {
        operands.insert(0, (1 + operands.len() as u32) << 16 | u32::from(instruction.opcode().0));
        Self { words: operands, ..Self::removing(instruction) }
    }
}

fn place(offset: usize, form: Option<&Form>) -> Place {
    Place {
        word_offset: Some(offset),
        instruction: form.map(|form| format!("Op{}", form.name)),
        ..Place::default()
    }
}

impl Module {
    /// Reads a binary of either byte order. Afterwards every instruction has the operands that its grammar
    /// asks for, and every id that is used is defined once; only [`Self::is_debug_info`] is not looked into.
    pub fn decode(bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::decode_kernels(bytes, &[])
    }

    /// Like [`Self::decode`] and then [`Self::cut_to`], but the operands of what is cut are never looked at.
    pub fn decode_kernels(bytes: &[u8], names: &[String]) -> Result<Self, Diagnostic> {
        crate::limits::INPUT_BYTES.check(bytes.len() as u64)?;
        let (chunks, tail) = bytes.as_chunks::<4>();
        let read = match chunks.first() {
            Some(&magic) if u32::from_le_bytes(magic) == MAGIC_NUMBER => u32::from_le_bytes,
            Some(&magic) if u32::from_be_bytes(magic) == MAGIC_NUMBER => u32::from_be_bytes,
            _ if bytes.is_empty() => return Err(Diagnostic::invalid("the input is empty")),
            _ => return Err(Diagnostic::invalid("not SPIR-V: the magic number is wrong").at(place(0, None))),
        };
        if !tail.is_empty() {
            return Err(
                Diagnostic::invalid("the module ends in the middle of a word").at(place(chunks.len(), None))
            );
        }
        let mut module = Self::index(chunks.iter().map(|&chunk| read(chunk)).collect())?;
        module.cut_to(names)?;
        module.check_operands()?;
        Ok(module)
    }

    /// Finds the instructions and their results, without looking at operands.
    pub fn index(words: Vec<u32>) -> Result<Self, Diagnostic> {
        let header = |offset, cause: String| Diagnostic::invalid(cause).at(place(offset, None));
        let Some(&[_, version, _, bound, _]) = words.first_chunk::<HEADER_WORDS>() else {
            return Err(header(words.len(), "the module ends inside its header".into()));
        };
        let version =
            Version::from_word(version).ok_or_else(|| header(1, format!("unknown version {version:#x}")))?;
        if bound > MAX_ID + 1 || u32::try_from(words.len()).is_err() {
            let cause =
                format!("the id bound {bound} or the module's size is past SPIR-V's limit of {MAX_ID} ids");
            return Err(Diagnostic::error(ErrorKind::Limit, cause).at(place(3, None)));
        }
        // The bound may be far too high, but a result takes two words at least.
        let mut definitions = Vec::with_capacity((bound as usize).min(words.len() / 2));
        let (mut extended_sets, mut offset) = (Vec::new(), HEADER_WORDS);
        while offset < words.len() {
            let instruction = read(&words, offset).ok_or_else(|| why_unreadable(&words, offset))?;
            if instruction.form.has_result {
                let id = instruction.result;
                let refuse = |cause| Err(Diagnostic::invalid(cause).at(instruction.bare_place()));
                if id == 0 || id >= bound {
                    return refuse(format!("the result %{id} is outside the id bound {bound}"));
                }
                if definitions.len() <= id as usize {
                    definitions.resize(id as usize + 1, 0);
                }
                if std::mem::replace(&mut definitions[id as usize], offset as u32) != 0 {
                    return refuse(format!("%{id} is defined twice"));
                }
                if instruction.opcode() == Op::ExtInstImport {
                    let name = literal_string(instruction.operands).unwrap_or_default().0;
                    extended_sets.push((id, String::from_utf8_lossy(&name).into_owned()));
                }
            }
            offset += (words[offset] >> 16) as usize;
        }
        extended_sets.sort_unstable();
        Ok(Self { words, version, definitions, extended_sets })
    }

    pub(crate) fn apply(&mut self, edits: Vec<Edit>) {
        for Edit { range, words } in edits {
            let (filled, gap) = self.words[range].split_at_mut(words.len());
            filled.copy_from_slice(&words);
            for part in gap.chunks_mut(LONGEST_GAP as usize) {
                part.fill(0);
                part[0] = part.len() as u32;
            }
        }
        for offset in &mut self.definitions {
            if self.words[*offset as usize] <= LONGEST_GAP {
                *offset = 0;
            }
        }
    }

    pub fn check_operands(&self) -> Result<(), Diagnostic> {
        let is_defined = |id: Id| self.definitions.get(id as usize).is_some_and(|&offset| offset != 0);
        for instruction in self.instructions().filter(|&instruction| !self.is_debug_info(instruction)) {
            let mut undefined =
                Some(instruction.result_type).filter(|&id| instruction.form.has_type && !is_defined(id));
            self.visit_operands(instruction, |kind, words| {
                if grammar::is_id(kind) && !is_defined(words[0]) {
                    undefined.get_or_insert(words[0]);
                }
            })?;
            if let Some(id) = undefined {
                return Err(
                    Diagnostic::invalid(format!("%{id} is never defined")).at(self.place(instruction))
                );
            }
        }
        Ok(())
    }

    /// Whether this is an instruction of a set for debug info. Producers stray from those sets' grammar,
    /// with zero for a missing id, all ones for a missing storage class, and literals for constants.
    pub fn is_debug_info(&self, instruction: Instruction<'_>) -> bool {
        let is_debug_set = |set| set == "DebugInfo" || crate::debug::Set::named(set).is_some();
        instruction.opcode() == Op::ExtInst
            && instruction.operands.len() >= 2
            && self.extended_set(instruction.operands[0]).is_some_and(is_debug_set)
    }

    pub fn version(&self) -> Version {
        self.version
    }

    pub fn generator(&self) -> u32 {
        self.words[2]
    }

    /// One more than the largest id that is defined, whatever the header claims.
    pub fn id_bound(&self) -> usize {
        self.definitions.len()
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> + Clone {
        self.instructions_from(HEADER_WORDS)
    }

    /// The instruction at `offset` and all after it.
    pub fn instructions_from(&self, offset: usize) -> impl Iterator<Item = Instruction<'_>> + Clone {
        Instructions { words: &self.words, offset }
    }

    #[inline]
    pub(crate) fn instruction_at(&self, offset: usize) -> Option<Instruction<'_>> {
        read(&self.words, offset)
    }

    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        let &offset = self.definitions.get(id as usize).filter(|&&offset| offset != 0)?;
        read(&self.words, offset as usize)
    }

    /// The declaration of the type of the value `id`.
    pub fn type_of(&self, id: Id) -> Option<Instruction<'_>> {
        self.definition(self.definition(id)?.result_type)
    }

    /// The name of the extended instruction set that was imported as `id`.
    pub fn extended_set(&self, id: Id) -> Option<&str> {
        let position = self.extended_sets.binary_search_by_key(&id, |&(set, _)| set).ok()?;
        Some(&self.extended_sets[position].1)
    }

    /// The ids and names of the extended instruction sets.
    pub fn extended_sets(&self) -> impl Iterator<Item = (Id, &str)> {
        self.extended_sets.iter().map(|(id, name)| (*id, name.as_str()))
    }

    /// The offset and the text of `instruction`, for a diagnostic.
    pub fn place(&self, instruction: Instruction<'_>) -> Place {
        const LONGEST: usize = 200;
        let text = self.print_instruction(instruction).chars().take(LONGEST).collect();
        Place { instruction: Some(text), ..instruction.bare_place() }
    }
}

#[derive(Clone)]
struct Instructions<'m> {
    words: &'m [u32],
    offset: usize,
}

impl<'m> Iterator for Instructions<'m> {
    type Item = Instruction<'m>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while let gap @ 1..=LONGEST_GAP = *self.words.get(self.offset)? {
            self.offset += gap as usize;
        }
        // From the length alone, so that the next step need not wait for this one's form.
        let offset = self.offset;
        self.offset += (self.words[offset] >> 16) as usize;
        read(self.words, offset)
    }
}

#[inline(always)]
fn read(words: &[u32], offset: usize) -> Option<Instruction<'_>> {
    let first = *words.get(offset)?;
    let form = Opcode(first as u16).form()?;
    let mut operands = words.get(offset + 1..offset + (first >> 16) as usize)?;
    let mut next = |present: bool| if present { operands.split_off_first().copied() } else { Some(0) };
    let (result_type, result) = (next(form.has_type)?, next(form.has_result)?);
    Some(Instruction { form, result_type, result, operands, offset })
}

fn why_unreadable(words: &[u32], offset: usize) -> Diagnostic {
    let (opcode, length) = (Opcode(words[offset] as u16), (words[offset] >> 16) as usize);
    let cause = match opcode.form() {
        None => format!("unknown opcode {}", opcode.0),
        Some(_) if offset + length > words.len() => "the module ends inside an instruction".into(),
        Some(_) => format!("a length of {length} words is too short for the instruction"),
    };
    Diagnostic::invalid(cause).at(place(offset, opcode.form()))
}
