//! Many programs in one module, since starting the tools and the driver costs more than one program does.

use std::ops::Range;

use crate::program::Program;

/// How many times each program runs, on other inputs.
pub const ROWS: usize = 16;
/// It takes one row of memory and calls every program.
pub const KERNEL: &str = "run";

/// That of the SPIR targets, and one that aligns `i128` and vectors as front ends for CPUs do.
const LAYOUTS: [&str; 2] = [
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1",
    "e-i64:64-i128:128-n8:16:32:64",
];

#[derive(Clone, Copy)]
pub struct Batch<'p> {
    pub programs: &'p [Program],
    /// Decides the version of SPIR-V and the data layout.
    pub variant: u64,
}

impl Batch<'_> {
    /// One that drivers take.
    pub(crate) fn version(self) -> String {
        format!("1.{}", self.variant % 5)
    }

    /// Where each program's memory lies in a row.
    pub(crate) fn regions(self) -> Vec<Range<usize>> {
        let sizes = self.programs.iter().map(|program| program.rows[0].len());
        sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end)).collect()
    }

    /// All rows before the run.
    pub(crate) fn memory(self) -> Vec<u8> {
        (0..ROWS)
            .flat_map(|row| self.programs.iter().flat_map(move |program| &program.rows[row]))
            .copied()
            .collect()
    }

    /// The module as LLVM IR.
    pub fn text(self) -> String {
        let layout = LAYOUTS[usize::from(self.variant % 3 == 2)];
        let mut text =
            format!("target datalayout = \"{layout}\"\ntarget triple = \"spirv64-unknown-unknown\"\n");
        text.extend(self.programs.iter().map(|program| program.text.as_str()));
        text += &format!("define spir_kernel void @{KERNEL}(ptr addrspace(1) %row) {{\n");
        for (program, Range { start, .. }) in self.programs.iter().zip(self.regions()) {
            text += &format!("  %at{start} = getelementptr i8, ptr addrspace(1) %row, i64 {start}\n");
            text += &format!(
                "  call spir_func void {}(ptr addrspace(1) %at{start})\n",
                program.recipe.function()
            );
        }
        text + "  ret void\n}\n"
    }
}
