//! Seeded damage to a module of many instruction families: never a panic, a crash or IR that LLVM cannot read.

use spirvpasses::ErrorKind;
use spirvpasses::lift::{self, BuiltinFormat, Options};
use testkit::Random;

use crate::support::*;

/// Most damage keeps the module decodable, so that it reaches the lifter.
fn damage(spirv: &mut [u32], starts: &[usize], random: &mut Random) {
    let start = starts[random.below(starts.len())];
    let operand = start + random.below((spirv[start] as usize >> 16).max(1));
    let (operand, bound) = (operand.min(spirv.len() - 1), spirv[3] as usize);
    const OPCODE: u32 = 0xffff;
    const CORE_OPCODES: usize = 404;
    match random.below(16) {
        0 => spirv[operand] ^= 1 << random.below(32),
        1 => spirv[operand] = [0, u32::MAX, 1 << 31, 0xffff][random.below(4)],
        2..=4 => spirv[start] = spirv[start] & !OPCODE | spirv[starts[random.below(starts.len())]] & OPCODE,
        5 => spirv[start] = spirv[start] & !OPCODE | random.below(CORE_OPCODES) as u32,
        6 | 7 => spirv[operand] = spirv[operand].wrapping_add(random.below(5) as u32).wrapping_sub(2),
        _ if operand != start => spirv[operand] = random.below(bound) as u32,
        _ => {}
    }
}

#[test]
fn damaged_modules_are_lifted_or_refused() {
    let rounds = std::env::var("SPIRVPASSES_DAMAGE_ROUNDS").map_or(6000, |rounds| rounds.parse().unwrap());
    let whole = module(include_str!("many_families.spvasm"));
    let unusual = friendly().builtin_format(BuiltinFormat::Global).code_address_space(true);
    let all_options = [Options::default(), for_opencl_2(), friendly(), unusual];
    all_options.iter().for_each(|options| _ = lift::lift(&whole, options).unwrap());
    let spirv = words(&whole);
    let starts: Vec<_> =
        module::Module::decode(&whole).unwrap().instructions().map(|next| next.offset).collect();
    let (mut random, mut lifted) = (Random(0x9e37_79b9_7f4a_7c15), 0);
    for round in 0..rounds {
        let mut damaged = spirv.clone();
        (0..=random.below(3) / 2).for_each(|_| damage(&mut damaged, &starts, &mut random));
        if random.below(50) == 0 {
            damaged.truncate(random.below(spirv.len()).max(1));
        }
        let bytes = testkit::to_bytes(&damaged);
        match lift::lift(&bytes, &all_options[round % all_options.len()]) {
            Ok(output) => {
                lifted += 1;
                let context = ir::Context::default();
                let read = context
                    .parse(&output.bytes, "", &|_, layout| layout.into())
                    .and_then(|module| module.verify());
                assert_eq!(read, Ok(()), "round {round}");
            }
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Internal, "round {round}: {error}");
                assert!(error.diagnostics()[0].place.word_offset.is_some(), "round {round}: {error}");
            }
        }
        let others = [lift::report(&bytes).err(), lift::specialization_constants(&bytes).err()];
        assert!(others.iter().flatten().all(|error| error.kind() != ErrorKind::Internal), "round {round}");
    }
    assert!((rounds / 20..rounds / 2).contains(&lifted), "{lifted} of {rounds} were lifted");
}
