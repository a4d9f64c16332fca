//! Many programs in one module, since starting the tools and the driver costs more than one program does.

use std::ops::Range;

use crate::program::Program;

/// How many times each program runs, on other inputs.
pub(crate) const ROWS: usize = 16;
/// It takes one row of memory and calls every program that is for one work-item.
pub(crate) const KERNEL: &str = "run";

const GROUP_BUILT_INS: &str =
    "declare spir_func i64 @_Z12get_local_idj(i32)\ndeclare spir_func void @_Z7barrierj(i32) convergent\n";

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

    /// Those that take all the rows, and a work-item for each.
    pub(crate) fn group_kernels(self) -> Vec<String> {
        self.programs.iter().filter(|program| program.recipe.is_group).map(group_kernel).collect()
    }

    /// The module as LLVM IR.
    pub fn text(self) -> String {
        let layout = LAYOUTS[usize::from(self.variant % 3 == 2)];
        let mut text =
            format!("target datalayout = \"{layout}\"\ntarget triple = \"spirv64-unknown-unknown\"\n");
        text.extend(self.programs.iter().map(|program| program.text.as_str()));
        let (regions, mut calls) = (self.regions(), String::new());
        let row_bytes = regions.last().map_or(0, |last| last.end);
        for (program, Range { start, .. }) in self.programs.iter().zip(regions) {
            let call = format!(
                "  %at{start} = getelementptr i8, ptr addrspace(1) %row, i64 {start}
  call spir_func void {}(ptr addrspace(1) %at{start})\n",
                program.recipe.function()
            );
            if !program.recipe.is_group {
                calls += &call;
                continue;
            }
            let (name, attributes) = (group_kernel(program), program.recipe.attributes());
            text += &format!(
                "define spir_kernel void @{name}(ptr addrspace(1) %rows){attributes} {{
{}  %item = call spir_func i64 @_Z12get_local_idj(i32 0)
  %row = getelementptr [{row_bytes} x i8], ptr addrspace(1) %rows, i64 %item
{call}  ret void\n}}\n",
                program.prologue
            );
        }
        format!(
            "{text}define spir_kernel void @{KERNEL}(ptr addrspace(1) %row) {{\n{calls}  ret void\n}}\n{GROUP_BUILT_INS}"
        )
    }
}

fn group_kernel(program: &Program) -> String {
    format!("group{}", program.recipe.seed)
}
