//! Hides from LLVM's reader two parts of bitcode that no SPIR-V depends on: the order of each value's uses, and `!tbaa`.
//!
//! Clang writes both, and the reader, which has no switch for either, spends a quarter of its time on them. It does
//! skip a block or a record whose number it does not know. So one bit of that number is set, and nothing moves.

mod stream;

use std::borrow::Cow;

use self::stream::{Abbreviation, Block, Entry, Stream};

const MAGIC: &[u8] = b"BC\xC0\xDE";

// The numbers of blocks and records, from LLVMBitCodes.h.
const BLOCKINFO_BLOCK: u64 = 0;
const MODULE_BLOCK: u64 = 8;
const FUNCTION_BLOCK: u64 = 12;
const METADATA_ATTACHMENT_BLOCK: u64 = 16;
const USELIST_BLOCK: u64 = 18;
const METADATA_KIND_BLOCK: u64 = 22;
const SET_BLOCK_ID: u64 = 1;
const METADATA_KIND: u64 = 6;
const METADATA_ATTACHMENT: u64 = 11;

/// The bits that make those two blocks 80 and 82, and that record 27.
const UNKNOWN_BLOCK_BIT: usize = 6;
const UNKNOWN_RECORD_BIT: usize = 4;

/// Bitcode that LLVM reads as the same module, less those parts. An instruction that has other metadata too keeps its
/// `!tbaa`. Anything but plain bitcode stays as it is, and so does the rest after any damage, for LLVM to report.
pub fn trim_bitcode(source: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(source);
    if source.starts_with(MAGIC) {
        let stream = Stream::new(bytes.to_mut());
        Trimmer { stream, for_functions: Vec::new(), tbaa: None }.file();
    }
    bytes
}

struct Trimmer<'a> {
    stream: Stream<'a>,
    /// The abbreviations that every function's block starts with.
    for_functions: Vec<Abbreviation>,
    /// The number that this file gives the kind.
    tbaa: Option<u64>,
}

impl Trimmer<'_> {
    fn file(&mut self) -> Option<()> {
        loop {
            match self.stream.next(Block::TOP_LEVEL, &[], drop)? {
                Entry::Block(module @ Block { id: MODULE_BLOCK, .. }) => {
                    return self.inner_blocks(module, Vec::new(), Self::in_module);
                }
                Entry::Block(other) => self.stream.leave(other),
                _ => return None,
            }
        }
    }

    fn in_module(&mut self, block: Block) -> Option<()> {
        match block.id {
            BLOCKINFO_BLOCK => self.block_info(block),
            METADATA_KIND_BLOCK => self.records(block, |trimmer, numbers, _| match numbers {
                [METADATA_KIND, kind, name @ ..] if name == b"tbaa".map(u64::from) => {
                    trimmer.tbaa = Some(*kind)
                }
                _ => {}
            }),
            FUNCTION_BLOCK => self.inner_blocks(block, self.for_functions.clone(), Self::in_function),
            _ => Some(()),
        }
    }

    fn in_function(&mut self, block: Block) -> Option<()> {
        let mut is_idle = matches!(block.id, USELIST_BLOCK | METADATA_ATTACHMENT_BLOCK);
        if block.id == METADATA_ATTACHMENT_BLOCK {
            self.records(block, |trimmer, numbers, code_position| match (numbers, code_position) {
                (&[METADATA_ATTACHMENT, _instruction, kind, _node], Some(code))
                    if Some(kind) == trimmer.tbaa =>
                {
                    trimmer.stream.set_bit(code + UNKNOWN_RECORD_BIT)
                }
                _ => is_idle = false,
            })?;
        }
        if is_idle {
            self.stream.set_bit(block.id_position + UNKNOWN_BLOCK_BIT);
        }
        Some(())
    }

    fn block_info(&mut self, block: Block) -> Option<()> {
        let (mut described, mut numbers) = (None, Vec::new());
        loop {
            numbers.clear();
            match (self.stream.next(block, &[], |number| numbers.push(number))?, &numbers[..]) {
                (Entry::End, _) => return Some(()),
                (Entry::Record(_), &[SET_BLOCK_ID, id]) => described = Some(id),
                (Entry::Abbreviation(new), _) => match described? {
                    FUNCTION_BLOCK => self.for_functions.push(new),
                    // These are read here with their own abbreviations only.
                    MODULE_BLOCK | METADATA_KIND_BLOCK | METADATA_ATTACHMENT_BLOCK => return None,
                    _ => {}
                },
                (Entry::Record(_), _) => {}
                (Entry::Block(inner), _) => self.stream.leave(inner),
            }
        }
    }

    /// Passes over the records of `block`. `visit` need not read an inner block to its end.
    fn inner_blocks(
        &mut self,
        block: Block,
        mut abbreviations: Vec<Abbreviation>,
        visit: fn(&mut Self, Block) -> Option<()>,
    ) -> Option<()> {
        loop {
            match self.stream.next_but_records(block, &abbreviations)? {
                Entry::End => return Some(()),
                Entry::Abbreviation(new) => abbreviations.push(new),
                Entry::Record(_) => {}
                Entry::Block(inner) => {
                    visit(self, inner)?;
                    self.stream.leave(inner);
                }
            }
        }
    }

    /// `visit` gets each record's code and operands, and the position of its code.
    fn records(
        &mut self,
        block: Block,
        mut visit: impl FnMut(&mut Self, &[u64], Option<usize>),
    ) -> Option<()> {
        let (mut abbreviations, mut numbers) = (Vec::new(), Vec::new());
        loop {
            numbers.clear();
            match self.stream.next(block, &abbreviations, |number| numbers.push(number))? {
                Entry::End => return Some(()),
                Entry::Abbreviation(new) => abbreviations.push(new),
                Entry::Record(code_position) => visit(self, &numbers, code_position),
                Entry::Block(inner) => self.stream.leave(inner),
            }
        }
    }
}
