//! For each instruction, operands that the verifier accepts, and all that differ from those in one place.

use std::collections::HashMap;

use spirvpasses_module::Target;
use spirvpasses_module::grammar::{self, Form, OPENCL_STD, OperandKind, OperandQuantifier};
use spirvpasses_module::spirv::{Op, OpenclStd100Op as Std};
use spirvpasses_module::table::{self, Class, Role, Row, Type};
use spirvpasses_module::verify::{self, Values};

use crate::words::{CONSTANTS, Case, RARE_TYPES, TYPES, Word, Writer};

/// Their operands are too particular for a search.
fn given(op: Op) -> Option<(&'static str, Vec<Word>)> {
    use Word::*;
    let (plane, lod) = (Value("2*f32"), Literal(2));
    Some(match op {
        Op::CompositeConstruct => ("{i32", vec![Value("i32"); 2]),
        Op::CompositeExtract => ("i32", vec![Value("[i32"), Literal(1)]),
        Op::CompositeInsert => ("{i32", vec![Value("i32"), Value("{i32"), Literal(1)]),
        Op::VectorShuffle => ("2*f32", vec![Value("4*f32"), plane, Literal(0), Literal(5)]),
        Op::AccessChain | Op::InBoundsAccessChain => ("5^i32", vec![Value("5^{i32"), Constant(1)]),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            ("5^f32", vec![Value("5^4*f32"), Value("i64"), Value("i32")])
        }
        Op::Load => ("i32", vec![Value("5^i32"), Literal(2), Literal(4)]),
        Op::ImageSampleExplicitLod => ("4*f32", vec![Value("sampled"), plane, lod, Value("f32")]),
        Op::GenericCastToPtrExplicit => ("5^i8", vec![Value("8^i8"), Literal(5)]),
        Op::GroupNonUniformIMul => ("i32", vec![Constant(3), Literal(3), Value("i32"), Constant(4)]),
        Op::CooperativeMatrixMulAddKHR => {
            ("matrix_c", ["matrix_a", "matrix_b", "matrix_c"].map(Value).into())
        }
        Op::CooperativeMatrixLoadKHR => ("matrix_a", vec![Value("5^f32"), Constant(0), Value("i32")]),
        Op::CooperativeMatrixStoreKHR => {
            ("void", vec![Value("5^f32"), Value("matrix_c"), Constant(0), Value("i32")])
        }
        Op::CooperativeMatrixLengthKHR => ("i32", vec![Type("matrix_a")]),
        _ => return None,
    })
}

/// These need types that the cases do not have. The emitter's own tests have them, and `spirv-val` judges those.
fn is_left_out(form: &Form) -> bool {
    use Op::*;
    form.name.starts_with("Untyped")
        || form.opcode == grammar::preview::opcode::POISON
        || matches!(
            form.op,
            Some(CopyLogical | CompositeConstructContinuedINTEL | MaskedGatherINTEL | MaskedScatterINTEL)
        )
        || matches!(
            form.op,
            Some(FunctionPointerCallINTEL | VmeImageINTEL | CreatePipeFromPipeStorage | ImageFetch)
        )
}

pub struct Search {
    types: HashMap<&'static str, Type>,
    all: Vec<&'static str>,
    state: u64,
}

impl Search {
    pub fn new() -> Self {
        let (mut writer, all) = (Writer::default(), [&TYPES[..], &RARE_TYPES].concat());
        let ids: Vec<_> = all.iter().map(|name| (*name, writer.ty(name))).collect();
        let module = writer.out.draft().unwrap();
        let values = Values::of(&module, 64);
        Self {
            types: ids.into_iter().map(|(name, id)| (name, *values.get(id).unwrap())).collect(),
            all,
            state: 1,
        }
    }

    fn any_type(&mut self) -> &'static str {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.all[(self.state >> 33) as usize % self.all.len()]
    }

    /// A right case of each instruction that a call can stand for.
    pub fn right_cases(&mut self) -> Vec<Case> {
        let is_tested =
            |form: &&Form| form.row.is_operation() && form.row.class != Class::Foreign && !is_left_out(form);
        let core = Form::all().filter(is_tested).map(|form| (form, None));
        let library = Form::named("ExtInst").unwrap();
        let extended = (0..256).filter_map(Std::from_u32).map(|function| (library, Some(function)));
        core.chain(extended).map(|(form, extended)| self.right_case(form, extended)).collect()
    }

    fn right_case(&mut self, form: &'static Form, extended: Option<Std>) -> Case {
        let is_right = |case: &Case| verify::faults(&case.module(), &Target::default()).is_empty();
        if let Some((result, operands)) = form.op.and_then(given) {
            let case = Case { form, extended, result, operands };
            assert!(is_right(&case), "{case}");
            return case;
        }
        let row = extended.map_or(form.row, table::extended);
        let grammar = extended.map_or(form.operands, |function| {
            grammar::extended(OPENCL_STD, function as u32).unwrap().operands
        });
        let needed = grammar.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
        let blank = needed.enumerate().map(|(position, operand)| {
            match row.operands.get(position).map(|rule| rule.role) {
                _ if operand.kind == OperandKind::LiteralInteger => {
                    Word::Literal(if extended.is_some() { 4 } else { 0 })
                }
                _ if !grammar::is_id(operand.kind) => Word::Literal(0),
                Some(Role::Scope) => Word::Constant(3),
                Some(Role::Semantics | Role::Constant) => Word::Constant(0),
                Some(Role::NoValue) => Word::Function,
                _ => Word::Value("i32"),
            }
        });
        let blank = Case {
            form,
            extended,
            result: if form.has_type { "i32" } else { "void" },
            operands: blank.collect(),
        };
        let found =
            (0..5000).filter_map(|attempt| self.repaired(blank.clone(), row, attempt > 0)).find(is_right);
        found.unwrap_or_else(|| panic!("no operands suit {}", blank.name()))
    }

    /// Draws another type for the slot at fault, until the row has no objection.
    fn repaired(&mut self, mut case: Case, row: &'static Row, is_shuffled: bool) -> Option<Case> {
        let mut wrong: Vec<_> = (0..=case.operands.len()).filter(|_| is_shuffled).collect();
        for _ in 0..300 {
            for slot in wrong {
                match slot.checked_sub(1).map(|position| &mut case.operands[position]) {
                    Some(Word::Value(ty)) => *ty = self.any_type(),
                    None if case.form.has_type => case.result = self.any_type(),
                    _ => {}
                }
            }
            let operands = case.operands.iter().map(|word| match word {
                Word::Value(ty) => &self.types[ty],
                Word::Constant(_) => &self.types["i32"],
                _ => &Type::VOID,
            });
            match row.check(&[&self.types[case.result]].into_iter().chain(operands).collect::<Vec<_>>(), 64) {
                Ok(()) => return Some(case),
                Err(breach) => wrong = vec![breach.slot],
            }
        }
        None
    }
}

/// `right` with another type or number in one place, and with one type changed wherever it stands.
pub fn variants(right: &Case) -> Vec<Case> {
    let mut cases = Vec::new();
    let types = || TYPES.into_iter().chain(["pipe_to_write", "matrix_c"]);
    let values = || types().filter(|&ty| ty != "void");
    cases.extend(types().filter(|_| right.form.has_type).map(|result| Case { result, ..right.clone() }));
    let mut changed = vec![right.result];
    for (position, &word) in right.operands.iter().enumerate() {
        let others: Vec<_> = match word {
            Word::Value(_) => values().map(Word::Value).collect(),
            Word::Constant(_) => values().map(Word::Value).chain(CONSTANTS.map(Word::Constant)).collect(),
            Word::Literal(old) if old != 2 => [0, 1, 3, 4, 8].map(Word::Literal).into(),
            _ => Vec::new(),
        };
        for other in others {
            cases.push(right.clone());
            cases.last_mut().unwrap().operands[position] = other;
        }
        changed.extend(if let Word::Value(ty) = word { Some(ty) } else { None });
    }
    changed.sort_unstable();
    for old in changed.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]) {
        for new in values() {
            let operands = right
                .operands
                .iter()
                .map(|&word| if word == Word::Value(old) { Word::Value(new) } else { word });
            let result = if right.result == old { new } else { right.result };
            cases.push(Case { result, operands: operands.collect(), ..right.clone() });
        }
    }
    cases
}
