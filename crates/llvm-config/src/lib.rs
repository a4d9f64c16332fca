//! For build scripts: finds LLVM, compiles C++ against it and links it.
//!
//! `llvm-sys` would link LLVM into everything that uses it, but the plugin must use its host's. So it links
//! nothing, and only the crate with the tools calls [`Llvm::link`].

mod search;
mod startup;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use startup::gather_functions;

const COMPONENTS: [&str; 7] =
    ["irreader", "bitwriter", "linker", "object", "scalaropts", "target", "transformutils"];
/// Of the system libraries that llvm-config lists, those that [`COMPONENTS`] use, with their Debian packages.
const SYSTEM_LIBRARIES: [(&str, &str); 2] = [("z", "zlib1g-dev"), ("zstd", "libzstd-dev")];

/// An installation of LLVM.
pub struct Llvm {
    config: PathBuf,
}

/// Ends the build script with advice that Cargo shows as its own error.
fn stop(advice: &str) -> ! {
    advice.lines().for_each(|line| println!("cargo::error={line}"));
    std::process::exit(0)
}

fn output_folder() -> PathBuf {
    std::env::var_os("OUT_DIR").unwrap_or_default().into()
}

fn c_compiler() -> Command {
    cc::Build::new().cargo_metadata(false).get_compiler().to_command()
}

impl Llvm {
    /// The version that the cargo features pick. Ends the build with advice if it is not installed.
    pub fn find() -> Self {
        search::find().unwrap_or_else(|advice| stop(&advice))
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new(&self.config).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn answer(&self, argument: &str) -> String {
        self.ask(&[argument]).unwrap_or_else(|| stop(&format!("{} {argument} failed", self.config.display())))
    }

    /// The folder of `llvm-as` and its kind.
    pub fn tools(&self) -> PathBuf {
        self.answer("--bindir").into()
    }

    /// Compiles `sources` into the static library `name`, with the flags that LLVM was built with.
    pub fn compile(&self, name: &str, sources: &[&str]) {
        let mut build = cc::Build::new();
        build.cpp(true).debug(false).opt_level(2).flag("-isystem").flag(self.answer("--includedir"));
        for flag in self.answer("--cxxflags").split_whitespace().filter(|flag| !flag.starts_with("-I")) {
            build.flag(flag);
        }
        // The folders, so that headers count too.
        for folder in sources.iter().filter_map(|source| Path::new(source).parent()) {
            println!("cargo:rerun-if-changed={}", folder.display());
        }
        build.define("NDEBUG", None).files(sources).compile(name);
    }

    /// Links statically where LLVM has archives: the tools then start in 4 ms instead of 28.
    pub fn link(&self) {
        println!("cargo:rustc-link-search=native={}", self.answer("--libdir"));
        let (kind, names) = match self.libraries("--link-static") {
            Some(names) => ("static:-bundle", names),
            None => {
                ("dylib", self.libraries("--link-shared").unwrap_or_else(|| stop("LLVM has no libraries")))
            }
        };
        for name in names.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
            println!("cargo:rustc-link-lib={kind}={name}");
        }
        let system = self.ask(&["--link-static", "--system-libs"]).unwrap_or_default();
        // An item is a flag, or the path of a library.
        let is_used = |name: &str| {
            system
                .split(' ')
                .any(|item| item == format!("-l{name}") || item.contains(&format!("/lib{name}.")))
        };
        for (name, package) in SYSTEM_LIBRARIES.into_iter().filter(|row| kind != "dylib" && is_used(row.0)) {
            if !self.linker_finds(name) {
                stop(&format!(
                    "LLVM needs lib{name}, which was not found. On Debian or Ubuntu, install {package}."
                ));
            }
            println!("cargo:rustc-link-lib={name}");
        }
        println!("cargo:rustc-link-lib=stdc++");
        self.set_run_path();
    }

    /// Lets this package's programs find a shared LLVM, or the C++ library that came with a conda environment.
    pub fn set_run_path(&self) {
        let folder = self.answer("--libdir");
        let is_needed =
            Path::new(&folder).join("libstdc++.so.6").exists() || self.libraries("--link-static").is_none();
        if is_needed && !["/usr/lib", "/usr/lib64"].contains(&folder.as_str()) {
            println!("cargo:rustc-link-arg=-Wl,-rpath,{folder}");
        }
    }

    fn libraries(&self, mode: &str) -> Option<String> {
        self.ask(&[&[mode, "--libs"], &COMPONENTS[..]].concat())
    }

    fn linker_finds(&self, library: &str) -> bool {
        let probe = output_folder().join("probe.so");
        let mut linker = c_compiler();
        linker.args(["-shared", "-L", &self.answer("--libdir"), &format!("-l{library}"), "-o"]).arg(probe);
        // Flags that only the real link gets may name more folders.
        let has_more_folders =
            std::env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("-L"));
        has_more_folders || linker.output().is_ok_and(|output| output.status.success())
    }
}
