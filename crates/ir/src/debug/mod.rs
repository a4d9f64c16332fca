//! Debug info: its metadata, the locations of instructions, and the records that say where variables are.

mod annotations;
mod node;
mod records;

pub use node::{Fields, Kind, Node};
pub use records::{Piece, Record};
pub(crate) use records::{SpvDropDebugRecords, SpvFirstInstruction, SpvNextInstruction};
