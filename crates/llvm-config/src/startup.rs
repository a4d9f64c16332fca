//! Links the tools so that they start soon. Half of the time for a small kernel goes into loading the program.

use std::env::{var, var_os};
use std::path::Path;
use std::process::Command;

use crate::{Llvm, SYSTEM_LIBRARIES, c_compiler, output_folder};

impl Llvm {
    /// Spares this package's programs most of the dynamic loader's work, a fifth of compiling a small kernel: they
    /// get a fixed address, and the archives of the compiler's and the compression libraries where the system has them.
    pub fn shorten_startup(&self) {
        let has_own_runtime = Path::new(&self.answer("--libdir")).join("libstdc++.so.6").exists();
        let is_gnu_linux = var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu"));
        if !is_gnu_linux || has_own_runtime || self.libraries("--link-static").is_none() {
            return;
        }
        // The linker takes an archive when it comes upon no shared library first.
        let folder = output_folder().join("archives");
        _ = std::fs::remove_dir_all(&folder);
        _ = std::fs::create_dir(&folder);
        for name in ["stdc++"].into_iter().chain(SYSTEM_LIBRARIES.map(|row| row.0)) {
            let (file, mut compiler) = (format!("lib{name}.a"), c_compiler());
            if let Ok(found) = compiler.arg(format!("-print-file-name={file}")).output() {
                _ = std::fs::copy(String::from_utf8_lossy(&found.stdout).trim(), folder.join(file));
            }
        }
        // What -static-libgcc would do, if rustc did not name the shared library itself.
        _ = std::fs::write(folder.join("libgcc_s.a"), "GROUP(-lgcc_eh -lgcc)");
        println!("cargo:rustc-link-arg-bins=-L{}", folder.display());
        println!("cargo:rustc-link-arg-bins=-no-pie");
    }
}

/// Puts the functions that the file `list` names side by side in `programs`, if those are optimized.
///
/// The system maps code in pieces of 64 KiB, as it is touched, and the fifth of the code that a compile runs would
/// touch most of them. A name that no function has any more does no harm.
pub fn gather_functions(list: &str, programs: &[&str]) {
    println!("cargo:rerun-if-changed={list}");
    let Ok(names) = std::fs::read_to_string(list) else { return };
    // The compiler adds `unlikely` for a cold function, and C++ runs what is in `startup` before `main`.
    let names = names.lines().filter(|line| !line.starts_with('#'));
    let sections: String = names.map(|name| format!(".text.{name}* .text.unlikely.{name}*\n")).collect();
    let text =
        format!("SECTIONS {{ .text.gathered : {{ *(.text.startup* {sections}) }} }} INSERT BEFORE .text;");
    let script = output_folder().join("gather.ld");
    let flag = format!("-T{}", script.display());
    let is_optimized = var("OPT_LEVEL").is_ok_and(|level| level != "0");
    if is_optimized && std::fs::write(&script, text).is_ok() && linker_takes(&flag) {
        programs.iter().for_each(|name| println!("cargo:rustc-link-arg-bin={name}={flag}"));
    }
}

/// GNU ld and lld take such a script; gold and mold do not. Only rustc knows which of them it runs.
fn linker_takes(flag: &str) -> bool {
    let source = output_folder().join("probe.rs");
    let mut rustc = Command::new(var_os("RUSTC").unwrap_or_default());
    rustc.arg(&source).arg("--out-dir").arg(output_folder()).arg(format!("-Clink-arg={flag}"));
    rustc.args(var("TARGET").map(|target| format!("--target={target}")));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    std::fs::write(&source, "fn main() {}").is_ok()
        && rustc.output().is_ok_and(|output| output.status.success())
}
