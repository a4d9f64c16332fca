//! cl_khr_extended_bit_ops on the driver, against a reference that works bit by bit.

use spirvpasses::Options;
use testkit::{Argument, Launch, from_bytes};

use crate::built;

const BASE: u64 = 0xF1E2_D3C4_B5A6_9788;
const INSERTED: u64 = 0x5A3C_96E1_7B24_C8D5;

/// Insert, signed extract, unsigned extract and reverse, for an integer of `bits` bits.
fn reference(bits: u32, offset: u32, count: u32) -> [u64; 4] {
    let from_bits = |bit: &dyn Fn(u32) -> u64| (0..bits).map(|at| (bit(at) & 1) << at).sum();
    [
        from_bits(&|at| {
            if (offset..offset + count).contains(&at) { INSERTED >> (at - offset) } else { BASE >> at }
        }),
        from_bits(&|at| if count == 0 { 0 } else { BASE >> (offset + at.min(count - 1)) }),
        from_bits(&|at| if at < count { BASE >> (offset + at) } else { 0 }),
        from_bits(&|at| BASE >> (bits - 1 - at)),
    ]
}

fn check(options: &Options) {
    let types = [("char", 8), ("short", 16), ("int", 32), ("long", 64)];
    let shapes = [("", ""), ("3", ".z"), ("16", ".sb")];
    let mut source = String::new();
    for ((name, _), (lanes, pick)) in types.iter().flat_map(|ty| shapes.iter().map(move |shape| (ty, shape)))
    {
        source += &format!(
            "kernel void on_{name}{lanes}(global ulong4 *out, global const uint2 *fields, ulong base, ulong inserted) {{
                 uint2 f = fields[get_global_id(0)];
                 {name}{lanes} b = ({name})base, i = ({name})inserted;
                 out[get_global_id(0)] = (ulong4)(
                     (u{name})bitfield_insert(b, i, f.x, f.y){pick}, (u{name})bitfield_extract_signed(b, f.x, f.y){pick},
                     (u{name})bitfield_extract_unsigned(b, f.x, f.y){pick}, (u{name})bit_reverse(b){pick});
             }}\n"
        );
    }
    for program in built(testkit::clang(&source, &["-O1", "-Dcl_khr_extended_bit_ops"]), options) {
        for ((name, bits), (lanes, _)) in
            types.iter().flat_map(|ty| shapes.iter().map(move |shape| (ty, shape)))
        {
            let fields: Vec<_> = (0..=*bits)
                .flat_map(|offset| (0..=bits - offset).map(move |count| [offset, count]))
                .collect();
            let arguments = [
                Argument::zeros(32 * fields.len()),
                Argument::buffer(&fields.concat()),
                Argument::value(BASE),
                Argument::value(INSERTED),
            ];
            let results = program.run(
                &format!("on_{name}{lanes}"),
                Launch { global: &[fields.len()], local: &[1] },
                &arguments,
            );
            for ([offset, count], found) in fields.into_iter().zip(from_bytes::<u64>(&results[0]).chunks(4)) {
                assert_eq!(
                    found,
                    reference(*bits, offset, count),
                    "{name}{lanes}, offset {offset}, count {count}"
                );
            }
        }
    }
}

#[test]
fn with_the_extension() {
    check(&Options::new().extensions("+SPV_KHR_bit_instructions").unwrap());
}

#[test]
fn by_shifts_and_masks() {
    check(&Options::new().emulate("SPV_KHR_bit_instructions").unwrap());
}
