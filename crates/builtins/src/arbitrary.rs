//! The names that FPGA compilers know arithmetic of arbitrary precision by, such as
//! `intel_arbitrary_float_add.i14.i13.i15`. The part from the first dot on is not dealt with here.

use module::Opcode;
use module::grammar::Form;
use module::spirv::Op;

/// The start of a function's name, that of its instruction's, and the first and last opcode.
const FAMILIES: [(&str, &str, Op, Op); 2] = [
    (
        "intel_arbitrary_float_",
        "ArbitraryFloat",
        Op::ArbitraryFloatSinCosPiALTERA,
        Op::ArbitraryFloatPowNINTEL,
    ),
    ("intel_arbitrary_fixed_", "Fixed", Op::FixedSqrtALTERA, Op::FixedExpALTERA),
];

/// `None` unless `form` is such an instruction.
pub fn function_name(form: &Form) -> Option<String> {
    let family = FAMILIES.iter().find(|row| (row.2 as u16..=row.3 as u16).contains(&form.opcode.0))?;
    let operation = form.name.strip_prefix(family.1)?.trim_end_matches("ALTERA").trim_end_matches("INTEL");
    let operation = operation.replace("FromInt", "_from_int").replace("ToInt", "_to_int").to_lowercase();
    Some(format!("{}{operation}", family.0))
}

pub fn named(name: &str) -> Option<&'static Form> {
    let family = FAMILIES.iter().find(|row| name.starts_with(row.0))?;
    let mut forms = (family.2 as u16..=family.3 as u16).filter_map(|number| Opcode(number).form());
    forms.find(|form| function_name(form).as_deref() == Some(name))
}

/// The position of the literal that says whether an integer is signed, which the function takes as `i1`.
pub fn sign_position(form: &Form) -> Option<usize> {
    match form.opcode.op()? {
        Op::ArbitraryFloatCastFromIntALTERA | Op::ArbitraryFloatCastToIntALTERA => Some(2),
        Op::ArbitraryFloatPowNINTEL => Some(3),
        op => (Op::FixedSqrtALTERA..=Op::FixedExpALTERA).contains(&op).then_some(1),
    }
}
