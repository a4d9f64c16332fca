//! The attribute `"VCFloatControl"`, whose bits are execution modes on a kernel and decorations on other functions.

use module::spirv::{Decoration as D, ExecutionMode as M};

pub const ATTRIBUTE: &str = "VCFloatControl";

/// The widths of floats, each of which has its own modes.
const WIDTHS: [u32; 3] = [64, 32, 16];

/// One value of one field of the attribute.
pub struct Control {
    /// For each of `WIDTHS`, the field's bits.
    fields: [u32; 3],
    /// What the field holds, as a mask over it.
    value: u32,
    /// Takes the width.
    pub mode: M,
    /// Takes the width and `operand`.
    pub decoration: D,
    pub operand: u32,
}

const OPERATION: [u32; 3] = [1; 3];
const ROUNDING: [u32; 3] = [0b11 << 4; 3];
const DENORMALS: [u32; 3] = [1 << 6, 1 << 7, 1 << 10];

const fn row(fields: [u32; 3], value: u32, mode: M, decoration: D, operand: u32) -> Control {
    Control { fields, value, mode, decoration, operand }
}

pub const CONTROLS: [Control; 8] = [
    row(DENORMALS, !0, M::DenormPreserve, D::FunctionDenormModeINTEL, 0),
    row(DENORMALS, 0, M::DenormFlushToZero, D::FunctionDenormModeINTEL, 1),
    row(ROUNDING, 0, M::RoundingModeRTE, D::FunctionRoundingModeINTEL, 0),
    row(ROUNDING, 0b11 << 4, M::RoundingModeRTZ, D::FunctionRoundingModeINTEL, 1),
    row(ROUNDING, 0b01 << 4, M::RoundingModeRTPINTEL, D::FunctionRoundingModeINTEL, 2),
    row(ROUNDING, 0b10 << 4, M::RoundingModeRTNINTEL, D::FunctionRoundingModeINTEL, 3),
    row(OPERATION, 0, M::FloatingPointModeIEEEINTEL, D::FunctionFloatingPointModeINTEL, 0),
    row(OPERATION, 1, M::FloatingPointModeALTINTEL, D::FunctionFloatingPointModeINTEL, 1),
];

impl Control {
    /// The bits that this sets for floats of `width`.
    pub fn bits(&self, width: u32) -> u32 {
        WIDTHS.iter().position(|&known| known == width).map_or(0, |at| self.fields[at] & self.value)
    }

    /// Whether a device may do this without being told.
    pub fn is_default(&self) -> bool {
        self.value == 0
    }

    pub fn of_mode(mode: u32) -> Option<&'static Self> {
        CONTROLS.iter().find(|control| control.mode as u32 == mode)
    }

    pub fn of_decoration(kind: u32, operand: u32) -> Option<&'static Self> {
        CONTROLS.iter().find(|control| control.decoration as u32 == kind && control.operand == operand)
    }
}

/// The controls that `bits` choose, each with a width.
pub fn chosen(bits: u32) -> impl Iterator<Item = (&'static Control, u32)> {
    WIDTHS.into_iter().enumerate().flat_map(move |(at, width)| {
        let is_chosen = move |control: &&Control| bits & control.fields[at] == control.bits(width);
        CONTROLS.iter().filter(is_chosen).map(move |control| (control, width))
    })
}
