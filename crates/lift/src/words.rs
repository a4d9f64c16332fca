//! What the literal words among an instruction's operands stand for.

use ir::{Type, Value};
use module::grammar::{Enumerant, OperandKind, enumerant_values};

/// The literal string at the start of `words`.
pub(crate) fn text(words: &[u32]) -> String {
    split_text(words).0
}

/// The literal string at the start of `words`, and the words after it.
pub(crate) fn split_text(words: &[u32]) -> (String, &[u32]) {
    let (bytes, rest) = module::literal_string(words).unwrap_or_default();
    (String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()), rest)
}

/// The number of type `ty` that has the bits of these bytes or words, lowest first.
pub(crate) fn number_from<'a, Piece: Copy + Into<u64>>(ty: Type<'a>, pieces: &[Piece]) -> Value<'a> {
    let bits = 8 * size_of::<Piece>();
    let limb = |pieces: &[Piece]| pieces.iter().rev().fold(0, |high, &piece| high << bits | piece.into());
    ty.with_words(&pieces.chunks(64 / bits).map(limb).collect::<ir::List<u64>>())
}

/// The largest power of two that divides `bytes`. Zero says nothing.
///
/// Not every stated alignment is a power of two: llc 22 writes 128 with its sign extended.
pub(crate) fn alignment(bytes: u32) -> Option<u32> {
    (bytes != 0).then(|| 1 << bytes.trailing_zeros())
}

/// Each bit of the mask that starts `words`, with its parameters.
pub(crate) fn memory_operands(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let (kind, (&mask, mut rest)) = (OperandKind::MemoryAccess, words.split_first().unwrap_or((&0, words)));
    enumerant_values(kind, mask).map(move |bit| {
        let count = Enumerant::find(kind, bit).map_or(0, |enumerant| enumerant.parameters.len());
        (bit, rest.split_off(..count).unwrap_or_default())
    })
}

/// What follows a mask of memory operands and its parameters.
pub(crate) fn after_memory_operands(words: &[u32]) -> &[u32] {
    let parameters: usize = memory_operands(words).map(|(_, parameters)| parameters.len()).sum();
    words.get(1 + parameters..).unwrap_or_default()
}
