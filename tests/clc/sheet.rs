//! Many small checks in one kernel. Operands come from a buffer, so the driver cannot fold them.

use spirvpasses::clc::Program;
use testkit::{Argument, Launch};

use crate::assembly::{build, kernel, shape, translate};

/// What a lane must hold.
#[derive(Clone, Copy, Debug)]
pub enum Want {
    Bits(u64),
    /// A `float` near this, or any NaN for a NaN.
    Near(f64),
}

impl From<u64> for Want {
    fn from(bits: u64) -> Self {
        Self::Bits(bits)
    }
}

impl From<bool> for Want {
    fn from(truth: bool) -> Self {
        Self::Bits(truth.into())
    }
}

impl From<f64> for Want {
    fn from(value: f64) -> Self {
        Self::Near(value)
    }
}

pub fn float_bits(value: f32) -> u64 {
    value.to_bits().into()
}

pub fn as_float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

pub fn vector(lane: &str, lanes: usize) -> String {
    if lanes == 1 { lane.into() } else { format!("{lane}{lanes}") }
}

#[derive(Default)]
pub struct Sheet {
    /// Declarations and other functions.
    pub outside: String,
    /// What starts the kernel, such as its variables.
    pub body: String,
    results: usize,
    input: Vec<u8>,
    output_size: usize,
    checks: Vec<(String, usize, usize, Want)>,
    last: String,
}

impl Sheet {
    pub fn with(outside: &str) -> Self {
        Self { outside: outside.into(), ..Self::default() }
    }

    /// Adds `%result = <opcode> %ty <operands>`, where `text` is the opcode and the operands.
    pub fn op(&mut self, ty: &str, text: &str) -> String {
        self.results += 1;
        let (opcode, operands) = text.split_once(' ').unwrap_or((text, ""));
        self.last = format!("%r{} = Op{opcode} %{ty} {operands}", self.results);
        self.body += &format!("{}\n", self.last);
        format!("%r{}", self.results)
    }

    fn pointer(&mut self, buffer: &str, offset: usize, ty: &str) -> String {
        let byte = self.op("g_uchar", &format!("InBoundsPtrAccessChain %{buffer} %uint_{offset}"));
        if ty == "uchar" { byte } else { self.op(&format!("g_{ty}"), &format!("Bitcast {byte}")) }
    }

    /// A pointer to `lanes` in the input.
    pub fn memory(&mut self, ty: &str, lanes: &[u64]) -> String {
        let (size, offset) = (shape(ty).expect("a number").1, self.input.len().next_multiple_of(128));
        self.input.resize(offset, 0);
        self.input.extend(lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size)));
        self.pointer("in", offset, ty)
    }

    pub fn input(&mut self, ty: &str, lanes: &[u64]) -> String {
        if ty.starts_with("bool") {
            let bytes = vector("uchar", lanes.len());
            let loaded = self.input(&bytes, lanes);
            return self.op(ty, &format!("INotEqual {loaded} %null_{bytes}"));
        }
        let pointer = self.memory(ty, lanes);
        self.op(ty, &format!("Load {pointer}"))
    }

    pub fn expect<W: Into<Want> + Copy>(&mut self, ty: &str, value: &str, lanes: &[W]) {
        let (label, mut ty, mut value) = (self.last.clone(), ty.to_owned(), value.to_owned());
        if ty.starts_with("bool") {
            ty = vector("uchar", lanes.len());
            let ones = self.input(&ty, &vec![1; lanes.len()]);
            value = self.op(&ty, &format!("Select {value} {ones} %null_{ty}"));
        }
        let (_, size, count) = shape(&ty).expect("a number");
        assert_eq!(count, lanes.len(), "{label}");
        let pointer = self.pointer("out", self.output_size, &ty);
        self.body += &format!("OpStore {pointer} {value}\n");
        for (index, &lane) in lanes.iter().enumerate() {
            self.checks.push((
                format!("{label}, lane {index}"),
                self.output_size + index * size,
                size,
                lane.into(),
            ));
        }
        self.output_size += 128;
    }

    /// Adds an instruction and expects its result.
    pub fn check<W: Into<Want> + Copy>(&mut self, ty: &str, text: &str, lanes: &[W]) -> String {
        let result = self.op(ty, text);
        self.expect(ty, &result, lanes);
        result
    }

    /// Checks `opcode` on each row of operands as scalars, and on all rows as one vector. `decoration` is for
    /// the result, and may be empty.
    pub fn lanewise<W: Into<Want> + Copy, const N: usize>(
        &mut self,
        (opcode, decoration): (&str, &str),
        (result, operands): (&str, [&str; N]),
        rows: &[[u64; N]],
        oracle: impl Fn([u64; N]) -> W,
    ) {
        let lanes = [2, 3, 4, 8, 16].into_iter().find(|&lanes| lanes >= rows.len()).expect("at most 16 rows");
        let all: Vec<_> = rows.iter().copied().cycle().take(lanes).collect();
        for rows in rows.chunks(1).chain([&all[..]]) {
            let column = |position: usize| rows.iter().map(|row| row[position]).collect::<Vec<_>>();
            let ids: Vec<_> = (0..N)
                .map(|position| self.input(&vector(operands[position], rows.len()), &column(position)))
                .collect();
            let wanted: Vec<W> = rows.iter().map(|&row| oracle(row)).collect();
            let id = self.check(&vector(result, rows.len()), &format!("{opcode} {}", ids.join(" ")), &wanted);
            for decoration in decoration.split(',').filter(|decoration| !decoration.is_empty()) {
                self.outside += &format!("\nOpDecorate {id} {decoration}");
            }
        }
    }

    pub fn text(&self) -> String {
        format!("{}\n{}", self.outside, kernel(&[("out", "g_uchar"), ("in", "g_uchar")], &self.body))
    }

    #[track_caller]
    pub fn run(self) -> Program {
        let program = translate(&self.text());
        self.compare(&program);
        program
    }

    #[track_caller]
    pub fn compare(&self, program: &Program) {
        let Some(built) = build(program) else { return };
        let input = [&self.input[..], &[0; 128]].concat();
        let output =
            &built.run("test", Launch::ONE, &[Argument::zeros(self.output_size), Argument::Buffer(input)])[0];
        let fault = |(label, offset, size, want): &(String, usize, usize, Want)| {
            let bits = output[*offset..offset + size]
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let value = f64::from(as_float(bits));
            let is_right = match *want {
                Want::Bits(wanted) => bits == wanted & u64::MAX >> (64 - 8 * size),
                Want::Near(wanted) => {
                    (value - wanted).abs() <= wanted.abs() / 500.0 || value.is_nan() && wanted.is_nan()
                }
            };
            (!is_right).then(|| format!("{label}: {bits:#x} ({value}), not {want:x?}"))
        };
        let faults: Vec<String> = self.checks.iter().filter_map(fault).collect();
        assert!(faults.is_empty() && !self.checks.is_empty(), "{}", faults.join("\n"));
    }
}
