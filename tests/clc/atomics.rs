//! Atomics of every width and kind, in the forms of 1.2 and of 2.0.

use testkit::Launch;

use crate::assembly::{expect_of, kernel, translate, writing};
use crate::sheet::{Sheet, float_bits, signed};

const CAPABILITIES: &str = "OpCapability Int64Atomics; OpCapability AtomicFloat32AddEXT
OpCapability AtomicFloat64AddEXT
    OpCapability AtomicFloat16AddEXT; OpCapability AtomicFloat32MinMaxEXT
    OpExtension \"SPV_EXT_shader_atomic_float_add\"
    OpExtension \"SPV_EXT_shader_atomic_float16_add\"; OpExtension \"SPV_EXT_shader_atomic_float_min_max\"\n";
/// The device's scope, and no order.
const RELAXED: &str = "%uint_1 %uint_0";
const SEQUENTIAL: &str = "%uint_1 %uint_16";

/// Checks the result, what is left in memory, and that its neighbour is untouched.
fn update(sheet: &mut Sheet, ty: &str, (opcode, operands): (&str, &str), old: u64, new: u64) {
    let first = sheet.memory(ty, &[0x5a, old]);
    let pointer = sheet.op(&format!("g_{ty}"), &format!("InBoundsPtrAccessChain {first} %uint_1"));
    sheet.check(ty, &format!("Atomic{opcode} {pointer} {operands}"), &[old]);
    sheet.check(ty, &format!("Load {pointer}"), &[new]);
    sheet.check(ty, &format!("Load {first}"), &[0x5a]);
}

#[test]
fn every_operation_at_every_width() {
    for (order, version) in [(RELAXED, "-cl-std=CL1.2"), (SEQUENTIAL, "-cl-std=CL2.0")] {
        let mut sheet = Sheet::with(CAPABILITIES);
        for (ty, width) in [("uchar", 8), ("uint", 32), ("ulong", 64)] {
            let (old, operand) = (u64::MAX >> (64 - width) ^ 2, 6);
            for (opcode, new) in [
                ("Exchange", operand),
                ("IAdd", old.wrapping_add(operand)),
                ("ISub", old - operand),
                ("SMin", signed(old, width).min(6) as u64),
                ("SMax", 6),
                ("UMin", 6),
                ("UMax", old),
                ("And", old & operand),
                ("Or", old | operand),
                ("Xor", old ^ operand),
            ] {
                update(&mut sheet, ty, (opcode, &format!("{order} %{ty}_6")), old, new);
            }
            update(&mut sheet, ty, ("IIncrement", order), old, old + 1);
            update(&mut sheet, ty, ("IDecrement", order), old, old - 1);
            update(&mut sheet, ty, ("Load", order), old, old);
            update(&mut sheet, ty, ("CompareExchange", &format!("{order} %uint_0 %{ty}_6 %{ty}_n3")), old, 6);
            update(
                &mut sheet,
                ty,
                ("CompareExchangeWeak", &format!("{order} %uint_0 %{ty}_6 %{ty}_3")),
                old,
                old,
            );
            let pointer = sheet.memory(ty, &[1]);
            sheet.body += &format!("OpAtomicStore {pointer} {order} %{ty}_6\n");
            sheet.check(ty, &format!("Load {pointer}"), &[6]);
        }
        for (opcode, new) in [("Exchange", 2.0), ("FAddEXT", 0.5), ("FMinEXT", -1.5), ("FMaxEXT", 2.0)] {
            update(
                &mut sheet,
                "float",
                (opcode, &format!("{order} %float_2")),
                float_bits(-1.5),
                float_bits(new),
            );
        }
        update(
            &mut sheet,
            "double",
            ("FAddEXT", &format!("{order} %double_2")),
            1f64.to_bits(),
            3f64.to_bits(),
        );
        update(&mut sheet, "half", ("FAddEXT", &format!("{order} %half_2")), 0x3c00, 0x4200);
        let flag = sheet.memory("uint", &[0]);
        for was_set in [false, true] {
            sheet.check("bool", &format!("AtomicFlagTestAndSet {flag} {order}"), &[was_set]);
        }
        sheet.body += &format!("OpAtomicFlagClear {flag} {order}\n");
        sheet.check("uint", &format!("Load {flag}"), &[0]);
        assert_eq!(sheet.run().build_options(), version);
    }
}

#[test]
fn no_update_is_lost_among_many_work_items() {
    let body = format!(
        "%a = OpAtomicIAdd %uint %out {RELAXED} %uint_3
        %floats = OpBitcast %g_float %out; %real = OpInBoundsPtrAccessChain %g_float %floats %uint_1
        %b = OpAtomicFAddEXT %float %real {RELAXED} %float_1
        %shorts = OpBitcast %g_ushort %out; %low = OpInBoundsPtrAccessChain %g_ushort %shorts %uint_4
        %high = OpInBoundsPtrAccessChain %g_ushort %shorts %uint_5
        %c = OpAtomicIDecrement %ushort %low {RELAXED}; %d = OpAtomicIIncrement %ushort %high {RELAXED}"
    );
    for body in [body.clone(), body.replace(RELAXED, SEQUENTIAL)] {
        let program = translate(&format!("{CAPABILITIES}{}", writing(&body)));
        expect_of(
            &program,
            Launch { global: &[1 << 14], local: &[16] },
            &[],
            &[3u32 << 14, 16384f32.to_bits(), 0x4000_c000],
        );
    }
}

#[test]
fn local_private_and_generic_memory() {
    let mut sheet = Sheet::with("%shared = OpVariable %l_uint Workgroup");
    sheet.body += "%own = OpVariable %p_uint Function\n";
    let buffer = sheet.memory("uint", &[0]);
    let generic = sheet.op("x_uint", &format!("PtrCastToGeneric {buffer}"));
    for pointer in ["%own", "%shared", &generic] {
        sheet.body += &format!("OpAtomicStore {pointer} {RELAXED} %uint_5\n");
        sheet.check("uint", &format!("AtomicSMin {pointer} {RELAXED} %uint_n1"), &[5]);
        sheet.check("uint", &format!("AtomicLoad {pointer} {RELAXED}"), &[u64::from(u32::MAX)]);
    }
    // One atomic needs 2.0, so none has the form of 1.2.
    assert!(!sheet.run().source.contains("atomic_xchg"));
}

#[test]
fn orders_and_scopes_are_kept() {
    let source = |body: &str| translate(&kernel(&[("out", "g_uint"), ("unknown", "uint")], body)).source;
    for (operands, expected) in [
        ("%uint_2 %uint_2", "memory_order_acquire, memory_scope_work_group"),
        ("%uint_1 %uint_516", "memory_order_release, memory_scope_device"),
        ("%uint_3 %uint_8", "memory_order_acq_rel, memory_scope_work_group"),
        ("%uint_0 %null_uint", "memory_order_relaxed, memory_scope_all_svm_devices"),
        ("%unknown %unknown", "memory_order_seq_cst, memory_scope_all_svm_devices"),
    ] {
        let source = source(&format!("%old = OpAtomicIAdd %uint %out {operands} %uint_1"));
        assert!(source.contains(expected), "{source}");
    }
    for (instruction, expected, version) in [
        (
            "OpControlBarrier %uint_2 %uint_2 %uint_784",
            " barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            "1.2",
        ),
        (
            "OpControlBarrier %uint_2 %uint_1 %uint_520",
            "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);",
            "2.0",
        ),
        ("OpControlBarrier %uint_3 %uint_3 %uint_264", "sub_group_barrier(CLK_LOCAL_MEM_FENCE);", "2.0"),
        ("OpMemoryBarrier %uint_2 %uint_258", "read_mem_fence(CLK_LOCAL_MEM_FENCE);", "1.2"),
        (
            "OpMemoryBarrier %uint_2 %uint_16",
            " mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            "1.2",
        ),
        (
            "OpMemoryBarrier %uint_1 %uint_516",
            "fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);",
            "2.0",
        ),
    ] {
        let source = source(instruction);
        assert!(
            source.contains(expected)
                && source.starts_with(&format!("// Translated from SPIR-V. Build with -cl-std=CL{version}")),
            "{source}"
        );
    }
}

#[test]
fn the_word_around_a_narrow_atomic_lies_inside_its_variable() {
    for (ty, pointer, class) in
        [("uchar", "l", "Workgroup"), ("ushort", "l", "Workgroup"), ("uchar", "g", "CrossWorkgroup")]
    {
        for order in [RELAXED, SEQUENTIAL] {
            let mut sheet = Sheet::with(&format!("%cell = OpVariable %{pointer}_{ty} {class}"));
            sheet.body += &format!("OpStore %cell %{ty}_5\n");
            let old = sheet.op(ty, &format!("AtomicIAdd %cell {order} %{ty}_2"));
            let new = sheet.op(ty, "Load %cell");
            sheet.expect(ty, &old, &[5]);
            sheet.expect(ty, &new, &[7]);
            let source = sheet.run().source;
            assert!(source.contains("__attribute__((aligned(4)))"), "{source}");
        }
    }
}

#[test]
fn a_load_does_not_write() {
    let mut sheet = Sheet::with(&format!(
        "{CAPABILITIES} %table = OpVariable %g_uint CrossWorkgroup %uint_5; OpDecorate %table Constant"
    ));
    sheet.check("uint", &format!("AtomicLoad %table {RELAXED}"), &[5]);
    for ty in ["uchar", "uint", "ulong"] {
        let pointer = sheet.memory(ty, &[9]);
        sheet.check(ty, &format!("AtomicLoad {pointer} {RELAXED}"), &[9]);
    }
    let program = sheet.run();
    assert!(
        program.build_options() == "-cl-std=CL1.2" && !program.source.contains("_add"),
        "{}",
        program.source
    );
}
