//! The decoder, on binaries written word by word.

use spirvpasses_module::grammar::OperandKind;
use spirvpasses_module::spirv::{MAGIC_NUMBER, Op};
use spirvpasses_module::{ErrorKind, MAX_ID, Module, Severity, Version, literal_string};

const HEADER: [u32; 5] = [MAGIC_NUMBER, 0x1_0400, 0x2a_0001, 100, 0];

fn op(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

fn string(text: &str) -> Vec<u32> {
    let padded: Vec<u8> = text.bytes().chain(std::iter::repeat_n(0, 4 - text.len() % 4)).collect();
    padded.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// %1 is OpenCL.std, %2 and %3 are `uint` and `ulong`, and %4 and %5 constants of those.
fn with(instructions: &[Vec<u32>]) -> Vec<u32> {
    let start = [
        HEADER.to_vec(),
        op(Op::ExtInstImport, &[&[1], &string("OpenCL.std")[..]].concat()),
        op(Op::TypeInt, &[2, 32, 0]),
        op(Op::TypeInt, &[3, 64, 0]),
        op(Op::Constant, &[2, 4, 7]),
        op(Op::Constant, &[3, 5, 1, 2]),
    ];
    [&start, instructions].concat().concat()
}

fn last_operands(words: &[u32]) -> Vec<(OperandKind, Vec<u32>)> {
    let (module, mut operands) = (Module::decode(&bytes(words)).expect("a module"), Vec::new());
    let last = module.instructions().last().expect("an instruction");
    module.visit_operands(last, |kind, words| operands.push((kind, words.to_vec()))).expect("operands");
    operands
}

#[track_caller]
fn assert_refused(input: &[u8], kind: ErrorKind, cause: &str, offset: usize) {
    let fault = Module::decode(input).expect_err("a refusal");
    assert_eq!((fault.severity, fault.place.word_offset), (Severity::Error(kind), Some(offset)), "{fault}");
    assert!(fault.message.contains(cause), "{cause}: {fault}");
}

#[test]
fn either_byte_order_gives_the_same_index() {
    let words = with(&[op(Op::Name, &[&[6], &string("größe")[..]].concat()), op(Op::Undef, &[3, 6])]);
    for input in [bytes(&words), words.iter().flat_map(|word| word.to_be_bytes()).collect()] {
        let module = Module::decode(&input).expect("a module");
        assert_eq!((module.version(), module.generator(), module.id_bound()), (Version::V1_4, 0x2a_0001, 7));
        assert_eq!((module.words(), module.instructions().count()), (&words[..], 7));
        assert_eq!((module.extended_set(1), module.extended_set(2)), (Some("OpenCL.std"), None));
        let wide = module.definition(5).expect("a constant");
        assert_eq!((wide.op(), wide.result_type, wide.operands), (Some(Op::Constant), 3, &[1, 2][..]));
        assert_eq!(module.type_of(6).map(|ty| ty.operands), Some(&[64, 0][..]));
        assert!([0, 7, u32::MAX].into_iter().all(|id| module.definition(id).is_none()));
        let name = module.instructions_from(wide.end()).next().expect("the name");
        assert_eq!(literal_string(&name.operands[1..]), Some(("größe".into(), &[][..])));
    }
}

#[test]
fn operands_follow_their_context() {
    use OperandKind::*;
    let kinds = |last| last_operands(&with(&[last])).into_iter().map(|(kind, _)| kind).collect::<Vec<_>>();
    // Cases are as wide as the selector.
    assert_eq!(last_operands(&with(&[op(Op::Switch, &[5, 4, 8, 9, 4])]))[2], (LiteralInteger, vec![8, 9]));
    assert_eq!(kinds(op(Op::Switch, &[4, 4, 8, 4, 9, 4])).len(), 6);
    // The 99 of `vloadn` and of the alignment is no id.
    assert_eq!(kinds(op(Op::ExtInst, &[2, 6, 1, 171, 4, 4, 99]))[4], LiteralInteger);
    assert_eq!(kinds(op(Op::Load, &[2, 6, 4, 3, 99])), [IdRef, MemoryAccess, LiteralInteger]);
    for indices in 0..3 {
        let operands = [&[2, 6, Op::PtrAccessChain as u32, 4, 4], &[4, 4][..indices]].concat();
        assert_eq!(kinds(op(Op::SpecConstantOp, &operands)).len(), 3 + indices);
    }
}

#[test]
fn a_bad_header_is_refused_at_its_word() {
    let changed = |position: usize, word| {
        let mut header = HEADER;
        header[position] = word;
        bytes(&header)
    };
    assert_refused(&changed(0, 0xdec0_4342), ErrorKind::InvalidInput, "magic number", 0);
    assert_refused(&changed(1, 0x2_0000), ErrorKind::InvalidInput, "unknown version", 1);
    assert_refused(&changed(3, u32::MAX), ErrorKind::Limit, "id bound", 3);
    assert_refused(&bytes(&HEADER[..3]), ErrorKind::InvalidInput, "inside its header", 3);
    assert_refused(&bytes(&HEADER)[..18], ErrorKind::InvalidInput, "middle of a word", 4);
    assert!(Module::decode(&[]).expect_err("a refusal").message.contains("empty"));
    // What the header claims allocates nothing.
    assert_eq!(Module::decode(&changed(3, MAX_ID + 1)).expect("a module").id_bound(), 0);
}

#[test]
fn a_bad_instruction_is_refused_at_its_offset() {
    for (instruction, cause) in [
        (vec![0x1_fff0], "unknown opcode 65520"),
        (vec![Op::Nop as u32], "too short"),
        (op(Op::IAdd, &[2]), "too short"),
        (op(Op::IAdd, &[2, 6, 4, 4])[..4].to_vec(), "ends inside an instruction"),
        (op(Op::IAdd, &[2, 6, 4]), "is missing"),
        (op(Op::IAdd, &[2, 6, 4, 4, 4]), "more words than operands"),
        (op(Op::IAdd, &[2, 6, 4, 50]), "%50 is never defined"),
        (op(Op::IAdd, &[50, 6, 4, 4]), "%50 is never defined"),
        (op(Op::IAdd, &[2, 4, 4, 4]), "defined twice"),
        (op(Op::IAdd, &[2, 100, 4, 4]), "outside the id bound"),
        (op(Op::IAdd, &[2, 0, 4, 4]), "outside the id bound"),
        (op(Op::Name, &[4, 0x6161_6161]), "no end"),
        (op(Op::Capability, &[0xffff_fff0]), "no known Capability"),
        (op(Op::Load, &[2, 6, 4, 2]), "is missing"),
        (op(Op::Switch, &[5, 4, 8, 4]), "is missing"),
        (op(Op::ExtInst, &[2, 6, 1, 999]), "no instruction 999"),
        (op(Op::ExtInst, &[2, 6, 2, 0, 4]), "not imported"),
        (op(Op::SpecConstantOp, &[2, 6, Op::SpecConstantOp as u32, 4]), "cannot be a constant operation"),
        (op(Op::SpecConstantOp, &[2, 6, Op::Store as u32, 4, 4]), "cannot be a constant operation"),
    ] {
        assert_refused(&bytes(&with(&[instruction])), ErrorKind::InvalidInput, cause, with(&[]).len());
    }
}

#[test]
fn whatever_decodes_after_any_bit_flip_can_be_printed() {
    let original = with(&[
        op(Op::TypeFloat, &[6, 16]),
        op(Op::Constant, &[6, 7, 0x7e01]),
        op(Op::SpecConstantOp, &[2, 8, Op::VectorShuffle as u32, 4, 4, 0, 1]),
        op(Op::ExtInst, &[2, 9, 1, 171, 4, 4, 2]),
        op(Op::Decorate, &[&[4, 41], &string("f")[..], &[0]].concat()),
        op(Op::Switch, &[5, 4, 8, 9, 4]),
    ]);
    let mut decoded = 0;
    for bit in 0..original.len() * 32 {
        let mut words = original.clone();
        words[bit / 32] ^= 1 << (bit % 32);
        match Module::decode(&bytes(&words)) {
            Ok(module) => {
                assert!(module.print().lines().count() >= module.instructions().count());
                decoded += 1;
            }
            Err(fault) => {
                assert!(fault.place.word_offset.is_some_and(|offset| offset < words.len()), "{fault}")
            }
        }
    }
    assert!(decoded > 0);
}
