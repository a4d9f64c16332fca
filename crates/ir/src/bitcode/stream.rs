//! Steps through LLVM's bitstream container, as "LLVM Bitcode File Format" describes it.
//!
//! LLVM's own cursor takes several times as long for each field, which would use up all that the caller saves.
//! Every method gives `None` for a stream that is damaged, or that has a form which modules do not use.

const END_BLOCK: u64 = 0;
const ENTER_SUBBLOCK: u64 = 1;
const DEFINE_ABBREV: u64 = 2;
const UNABBREV_RECORD: u64 = 3;
const WORD_BITS: usize = 32;

/// How an abbreviation writes one operand.
#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    /// Of the field that follows.
    Array,
    Blob,
}

#[derive(Clone)]
pub(super) struct Abbreviation(Vec<Field>);

/// A block whose header has been read. Positions count bits.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) id: u64,
    pub(super) id_position: usize,
    /// That of its abbreviation ids.
    width: u32,
    end: usize,
}

impl Block {
    pub(super) const TOP_LEVEL: Self = Self { id: u64::MAX, id_position: 0, width: 2, end: usize::MAX };
}

pub(super) enum Entry {
    End,
    Block(Block),
    Abbreviation(Abbreviation),
    /// One that is not abbreviated has the position of its code.
    Record(Option<usize>),
}

pub(super) struct Stream<'a> {
    bytes: &'a mut [u8],
    position: usize,
}

impl<'a> Stream<'a> {
    /// Starts after the magic number.
    pub(super) fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, position: WORD_BITS }
    }

    pub(super) fn set_bit(&mut self, position: usize) {
        self.bytes[position / 8] |= 1 << (position % 8);
    }

    pub(super) fn leave(&mut self, block: Block) {
        self.position = self.position.max(block.end);
    }

    /// Like [`Self::next`], but passes over records.
    pub(super) fn next_but_records(&mut self, block: Block, abbreviations: &[Abbreviation]) -> Option<Entry> {
        // A copy, so that the position can stay in a register.
        let mut ahead = Stream { bytes: &mut *self.bytes, position: self.position };
        self.position = loop {
            let start = ahead.position;
            match ahead.fixed(block.width)? {
                ..UNABBREV_RECORD => break start,
                UNABBREV_RECORD => {
                    ahead.vbr(6)?;
                    (0..ahead.vbr(6)?).try_for_each(|_| ahead.vbr(6).map(drop))?
                }
                id => ahead.abbreviated(id, abbreviations, drop)?,
            }
        };
        self.next(block, abbreviations, drop)
    }

    /// Reads the next entry of `block`. `number` gets a record's code, and then each of its operands.
    #[inline]
    pub(super) fn next(
        &mut self,
        block: Block,
        abbreviations: &[Abbreviation],
        mut number: impl FnMut(u64),
    ) -> Option<Entry> {
        Some(match self.fixed(block.width)? {
            END_BLOCK => {
                self.align();
                (self.position == block.end).then_some(Entry::End)?
            }
            ENTER_SUBBLOCK => Entry::Block(self.header()?),
            DEFINE_ABBREV => Entry::Abbreviation(self.abbreviation()?),
            UNABBREV_RECORD => {
                let code_position = self.position;
                number(self.vbr(6)?);
                for _ in 0..self.vbr(6)? {
                    number(self.vbr(6)?);
                }
                Entry::Record(Some(code_position))
            }
            id => {
                self.abbreviated(id, abbreviations, number)?;
                Entry::Record(None)
            }
        })
    }

    #[inline(always)]
    fn abbreviated(&mut self, id: u64, known: &[Abbreviation], mut number: impl FnMut(u64)) -> Option<()> {
        let mut fields = known.get((id - UNABBREV_RECORD - 1) as usize)?.0.iter();
        while let Some(&field) = fields.next() {
            match field {
                Field::Array => {
                    // An element takes at least one bit, so the stream's length bounds the loop.
                    let element = *fields.next().filter(|element| !matches!(element, Field::Literal(_)))?;
                    for _ in 0..self.vbr(6)? {
                        number(self.scalar(element)?);
                    }
                }
                _ => number(self.scalar(field)?),
            }
        }
        Some(())
    }

    fn header(&mut self) -> Option<Block> {
        let id_position = self.position;
        let (id, width) = (self.vbr(8)?, self.vbr(4).filter(|bits| (1..=32).contains(bits))? as u32);
        self.align();
        let bits = usize::try_from(self.fixed(32)? * WORD_BITS as u64).ok()?;
        Some(Block { id, id_position, width, end: self.position.checked_add(bits)? })
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        (0..self.vbr(5)?).map(|_| self.field()).collect::<Option<_>>().map(Abbreviation)
    }

    fn field(&mut self) -> Option<Field> {
        if self.fixed(1)? == 1 {
            return self.vbr(8).map(Field::Literal);
        }
        Some(match self.fixed(3)? {
            encoding @ (1 | 2) => match (encoding, self.vbr(5)?) {
                (_, 0) => Field::Literal(0),
                (1, bits @ ..=32) => Field::Fixed(bits as u32),
                (2, bits @ 2..=32) => Field::Vbr(bits as u32),
                _ => return None,
            },
            3 => Field::Array,
            // Char6. No caller reads text that is written so.
            4 => Field::Fixed(6),
            5 => Field::Blob,
            _ => return None,
        })
    }

    #[inline(always)]
    fn scalar(&mut self, field: Field) -> Option<u64> {
        match field {
            Field::Literal(value) => Some(value),
            Field::Fixed(bits) => self.fixed(bits),
            Field::Vbr(bits) => self.vbr(bits),
            Field::Array | Field::Blob => None,
        }
    }

    /// Fails in the last eight bytes too, where a module has no function.
    #[inline(always)]
    fn fixed(&mut self, bits: u32) -> Option<u64> {
        let at = self.position / 8;
        let window = u64::from_le_bytes(self.bytes.get(at..at + 8)?.try_into().ok()?);
        let value = window >> (self.position % 8) & ((1 << bits) - 1);
        self.position += bits as usize;
        Some(value)
    }

    #[inline(always)]
    fn vbr(&mut self, bits: u32) -> Option<u64> {
        let (goes_on, mut value, mut shift) = (1 << (bits - 1), 0, 0);
        loop {
            let chunk = self.fixed(bits)?;
            value |= (chunk & !goes_on).checked_shl(shift)?;
            if chunk & goes_on == 0 {
                return Some(value);
            }
            shift += bits - 1;
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(WORD_BITS);
    }
}
