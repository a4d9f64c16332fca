//! Links the tools so that they start soon. Half of the time for a small kernel goes into loading the program.

use std::env::{var, var_os};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Llvm, SYSTEM_LIBRARIES, c_compiler, output_folder};

impl Llvm {
    /// Spares this package's programs most of the dynamic loader's work, a fifth of compiling a small kernel: they
    /// get a fixed address, and the archives of the compiler's and the compression libraries where the system has them.
    /// `compilers` load no driver, so if they are optimized they get the C library's archive too.
    pub fn shorten_startup(&self, compilers: &[&str]) {
        let has_own_runtime = Path::new(&self.answer("--libdir")).join("libstdc++.so.6").exists();
        let is_gnu_linux = var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu"));
        if !is_gnu_linux || has_own_runtime || self.libraries("--link-static").is_none() {
            return;
        }
        // The linker takes an archive when it comes upon no shared library first.
        let folder = output_folder().join("archives");
        _ = std::fs::remove_dir_all(&folder);
        _ = std::fs::create_dir(&folder);
        let mut has_all = true;
        for name in ["stdc++"].into_iter().chain(SYSTEM_LIBRARIES.map(|row| row.0)) {
            let file = format!("lib{name}.a");
            has_all &=
                system_file(&file).is_some_and(|found| std::fs::copy(found, folder.join(file)).is_ok());
        }
        // What -static-libgcc would do, if rustc did not name the shared library itself.
        _ = std::fs::write(folder.join("libgcc_s.a"), "GROUP(-lgcc_eh -lgcc)");
        println!("cargo:rustc-link-arg-bins=-L{}", folder.display());
        println!("cargo:rustc-link-arg-bins=-no-pie");
        if has_all && is_optimized() {
            link_c_library(&folder, compilers);
        }
    }
}

/// Saves another eighth of the time for a small kernel. `archives` has the other libraries.
fn link_c_library(archives: &Path, programs: &[&str]) {
    const OPT_OUT: &str = "SPIRVPASSES_SHARED_LIBC";
    println!("cargo:rerun-if-env-changed={OPT_OUT}");
    // Before glibc 2.34 threads had a library of their own, of which a static link loses parts.
    if var_os(OPT_OUT).is_some() || system_file("libpthread.so").is_some() {
        return;
    }
    let folder = archives.join("c");
    let is_ready = std::fs::create_dir(&folder).is_ok()
        && ["libc.a", "libm.a"].into_iter().all(|file| {
            let script =
                system_file(file).map(|found| format!("GROUP(\"{}\" -lgcc_eh -lgcc)", found.display()));
            script.is_some_and(|script| std::fs::write(folder.join(file), script).is_ok())
        });
    let [others, own] = [archives, &folder].map(|folder| format!("-L{}", folder.display()));
    if is_ready && program_works(&[&others, "-no-pie", &own, "-static"]) {
        programs.iter().for_each(|name| println!("cargo:rustc-link-arg-bin={name}={own}"));
        programs.iter().for_each(|name| println!("cargo:rustc-link-arg-bin={name}=-static"));
    }
}

/// A library that the C compiler finds.
fn system_file(name: &str) -> Option<PathBuf> {
    let found = c_compiler().arg(format!("-print-file-name={name}")).output().ok()?;
    Some(PathBuf::from(String::from_utf8_lossy(&found.stdout).trim())).filter(|path| path.is_absolute())
}

fn is_optimized() -> bool {
    var("OPT_LEVEL").is_ok_and(|level| level != "0")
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
    // GNU ld and lld take such a script; gold and mold do not.
    if is_optimized() && std::fs::write(&script, text).is_ok() && program_works(&[&flag]) {
        programs.iter().for_each(|name| println!("cargo:rustc-link-arg-bin={name}={flag}"));
    }
}

/// Whether an empty program links with `flags`, and runs. Only rustc knows which linker it calls.
fn program_works(flags: &[&str]) -> bool {
    let (source, program) = (output_folder().join("probe.rs"), output_folder().join("probe"));
    let mut rustc = Command::new(var_os("RUSTC").unwrap_or_default());
    rustc.arg(&source).arg("-o").arg(&program).args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    rustc.args(var("TARGET").map(|target| format!("--target={target}")));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    std::fs::write(&source, "fn main() {}").is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(program))
}
