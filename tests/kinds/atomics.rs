//! Many work-items contend for a few cells that share words.
//!
//! Whatever their order, each must find what another left: the values found, with the last one, must be the
//! values left, with the first one. A lost or torn update breaks that.

use spirvpasses::Options;
use testkit::{Argument, Built, Launch, from_bytes, to_bytes};

use crate::support::{assert_leaves, build, valid};

const CELLS: usize = 8;
/// So few for each cell that sums of ones stay exact in bfloat.
const ITEMS: usize = 256 * CELLS;

/// An operation's name, and what it leaves, from the old value and the operand as signed numbers.
type Operation = (&'static str, fn(i64, i64) -> i64);

/// Sign extension keeps the unsigned order too.
const ON_INTEGERS: [Operation; 16] = [
    ("xchg", |_, value| value),
    ("add", i64::wrapping_add),
    ("sub", i64::wrapping_sub),
    ("and", |old, value| old & value),
    ("nand", |old, value| !(old & value)),
    ("or", |old, value| old | value),
    ("xor", |old, value| old ^ value),
    ("max", i64::max),
    ("min", i64::min),
    ("umax", |old, value| (old as u64).max(value as u64) as i64),
    ("umin", |old, value| (old as u64).min(value as u64) as i64),
    ("uinc_wrap", |old, value| if old as u64 >= value as u64 { 0 } else { old.wrapping_add(1) }),
    (
        "udec_wrap",
        |old, value| if old == 0 || old as u64 > value as u64 { value } else { old.wrapping_sub(1) },
    ),
    ("usub_cond", |old, value| if old as u64 >= value as u64 { old.wrapping_sub(value) } else { old }),
    ("usub_sat", |old, value| (old as u64).saturating_sub(value as u64) as i64),
    ("cmpxchg", i64::wrapping_add),
];

const ON_FLOATS: [Operation; 7] = [
    ("xchg", |_, value| value),
    ("fadd", i64::wrapping_add),
    ("fsub", i64::wrapping_sub),
    ("fmax", i64::max),
    ("fmin", i64::min),
    ("fmaximum", i64::max),
    ("fminimum", i64::min),
];

/// A type, with the casts from and to `i64` and the bits that survive them.
struct Cell {
    ty: &'static str,
    casts: [&'static str; 2],
    bits: u32,
}

impl Cell {
    fn kernel(&self, name: &str, body: &str) -> String {
        let (ty, [narrow, widen]) = (self.ty, self.casts);
        format!(
            "define spir_kernel void @{name}(ptr addrspace(1) %cells, ptr addrspace(1) %values) {{
            entry:
                %id = call spir_func i64 @_Z13get_global_idj(i32 0)
                %index = urem i64 %id, {CELLS}
                %cell = getelementptr {ty}, ptr addrspace(1) %cells, i64 %index
                %slot = getelementptr i64, ptr addrspace(1) %values, i64 %id
                %given = load i64, ptr addrspace(1) %slot
                %value = {narrow} i64 %given to {ty}
                {body}
                %found = {widen} {ty} %old to i64
                store i64 %found, ptr addrspace(1) %slot
                ret void
            }}\n"
        )
    }

    fn module(&self, operations: &[Operation]) -> String {
        let (ty, align) = (self.ty, format!("align {}", self.bits / 8));
        let load = format!("load atomic {ty}, ptr addrspace(1) %cell acquire, {align}");
        let body = |name: &str| match name {
            "cmpxchg" => format!(
                "br label %try
                try:
                    %old = phi {ty} [ zeroinitializer, %entry ], [ %seen, %try ]
                    %old.bits = {widen} {ty} %old to i64
                    %sum = add i64 %old.bits, %given
                    %new = {narrow} i64 %sum to {ty}
                    %pair = cmpxchg ptr addrspace(1) %cell, {ty} %old, {ty} %new acq_rel monotonic
                    %seen = extractvalue {{ {ty}, i1 }} %pair, 0
                    %is_done = extractvalue {{ {ty}, i1 }} %pair, 1
                    br i1 %is_done, label %done, label %try
                done:",
                narrow = self.casts[0],
                widen = self.casts[1]
            ),
            _ => format!(
                "%old = atomicrmw {name} ptr addrspace(1) %cell, {ty} %value syncscope(\"device\") seq_cst"
            ),
        };
        let store = format!(
            "store atomic {ty} %value, ptr addrspace(1) %cell release, {align}\n fence seq_cst\n %old = {load}"
        );
        let mut module = "declare spir_func i64 @_Z13get_global_idj(i32)\n".to_owned();
        module.extend([self.kernel("write", &store), self.kernel("read", &format!("%old = {load}"))]);
        module.extend(operations.iter().map(|(name, _)| self.kernel(&format!("do_{name}"), &body(name))));
        module
    }

    fn assert_no_update_is_lost(
        &self,
        operations: &[Operation],
        options: &Options,
        operand: fn(usize) -> i64,
    ) {
        for program in build(&self.module(operations), options) {
            self.contend(&program, operations, operand);
        }
    }

    fn contend(&self, program: &Built, operations: &[Operation], operand: fn(usize) -> i64) {
        let run = |kernel: &str, cells: &[u8], values: &[i64]| {
            let launch = Launch { global: &[values.len()], local: &[4] };
            let after =
                program.run(kernel, launch, &[Argument::Buffer(cells.into()), Argument::buffer(values)]);
            (after[0].clone(), from_bytes::<i64>(&after[1]))
        };
        let wrap = |value: i64| value << (64 - self.bits) >> (64 - self.bits);
        let operands: Vec<_> = (0..ITEMS).map(|item| wrap(operand(item))).collect();
        let first = &operands[ITEMS - CELLS..];
        let (start, written) = run("write", &[0; 8 * CELLS], first);
        assert_eq!(written, first, "{}", self.ty);
        for (name, apply) in operations {
            let (end, found) = run(&format!("do_{name}"), &start, &operands);
            for (cell, last) in run("read", &end, first).1.into_iter().enumerate() {
                let items = || (cell..ITEMS).step_by(CELLS);
                let mut seen: Vec<_> = items().map(|item| found[item]).chain([last]).collect();
                let mut left: Vec<_> = items()
                    .map(|item| wrap(apply(found[item], operands[item])))
                    .chain([first[cell]])
                    .collect();
                seen.sort();
                left.sort();
                assert_eq!(seen, left, "{name} on {}", self.ty);
            }
        }
    }
}

fn scattered(item: usize) -> i64 {
    (item as i64 + 1).wrapping_mul(0x5851_F42D_4C95_7F2D).rotate_left(item as u32)
}

fn small(item: usize) -> i64 {
    scattered(item) % 2
}

fn float(ty: &'static str, bits: u32) -> Cell {
    Cell { ty, casts: ["sitofp", "fptosi"], bits }
}

#[test]
fn every_operation_on_integers() {
    for (ty, bits) in [("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64)] {
        let casts = if bits == 64 { ["bitcast"; 2] } else { ["trunc", "sext"] };
        Cell { ty, casts, bits }.assert_no_update_is_lost(&ON_INTEGERS, &Options::new(), scattered);
    }
}

#[test]
fn a_variable_smaller_than_a_word_sees_its_update() {
    let ir = r#"target triple = "spirv64"
        @cell = internal addrspace(3) global i8 undef, align 1
        define spir_kernel void @test(ptr addrspace(1) %out) {
          store i8 5, ptr addrspace(3) @cell
          atomicrmw add ptr addrspace(3) @cell, i8 2 monotonic
          %new = load i8, ptr addrspace(3) @cell
          store i8 %new, ptr addrspace(1) %out
          ret void
        }"#;
    assert_leaves(ir, &[Argument::zeros(1)], &[7]);
}

#[test]
fn pointers_are_exchanged() {
    let cell = Cell { ty: "ptr addrspace(1)", casts: ["inttoptr", "ptrtoint"], bits: 64 };
    cell.assert_no_update_is_lost(&[ON_INTEGERS[0], ON_INTEGERS[15]], &Options::new(), scattered);
}

#[test]
fn every_operation_on_floats() {
    for cell in [float("half", 16), float("bfloat", 16), float("float", 32), float("double", 64)] {
        cell.assert_no_update_is_lost(&ON_FLOATS, &Options::new(), small);
    }
}

#[test]
fn the_extensions_for_floats_replace_the_loops() {
    let extensions = "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max";
    let options = Options::new().extensions(extensions).unwrap();
    for cell in [float("float", 32), float("double", 64)] {
        let compiled = spirvpasses::compile(cell.module(&ON_FLOATS[..5]).as_bytes(), &options).unwrap();
        assert!(!compiled.assembly().unwrap().contains("OpAtomicCompareExchange"));
        cell.assert_no_update_is_lost(&ON_FLOATS, &options, small);
    }
    valid(&float("half", 16).module(&ON_FLOATS), &Options::new().extensions("all").unwrap());
}

#[test]
fn a_failed_exchange_reports_what_it_found() {
    let exchange = "i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPU3AS1ii";
    let ir = format!(
        "declare spir_func {exchange}(ptr addrspace(1), ptr addrspace(1), i32)
        define spir_kernel void @test(ptr addrspace(1) %cell) {{
            %expected = getelementptr i32, ptr addrspace(1) %cell, i32 1
            %outcome = getelementptr i32, ptr addrspace(1) %cell, i32 2
            %is_done = call spir_func {exchange}(ptr addrspace(1) %cell, ptr addrspace(1) %expected, i32 9)
            %number = zext i1 %is_done to i32
            store i32 %number, ptr addrspace(1) %outcome
            ret void
        }}"
    );
    for (before, after) in [([5u32, 5, 7], [9u32, 5, 1]), ([5, 6, 7], [5, 5, 0])] {
        assert_leaves(&ir, &[Argument::buffer(&before)], &to_bytes(&after));
    }
}

#[test]
fn generic_atomics_run_in_a_module_from_hip() {
    let ir = "
        define internal void @count(ptr addrspace(4) %cell) noinline {
            atomicrmw add ptr addrspace(4) %cell, i32 5 seq_cst
            ret void
        }
        define spir_kernel void @test(ptr addrspace(1) %out) {
            %cell = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
            call void @count(ptr addrspace(4) %cell)
            ret void
        }
        !opencl.ocl.version = !{!0}
        !0 = !{i32 0, i32 0}";
    assert_leaves(ir, &[Argument::buffer(&[2_u32])], &7_u32.to_le_bytes());
}
