//! For build scripts: finds LLVM, compiles C++ against it and links it.
//!
//! `llvm-sys` would link LLVM into everything that uses it, but the plugin must use its host's. So it links
//! nothing, and only the crate with the tools calls [`Llvm::link`].

use std::path::{Path, PathBuf};
use std::process::Command;

const MAJOR: &str = "22";
/// The variable that users of `llvm-sys` know.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const COMPONENTS: [&str; 4] = ["irreader", "bitwriter", "target", "transformutils"];

/// An installation of LLVM.
pub struct Llvm {
    config: PathBuf,
}

impl Llvm {
    /// Ends the build with advice if there is none.
    pub fn find() -> Self {
        println!("cargo:rerun-if-env-changed={PREFIX_VARIABLE}");
        let candidates: Vec<PathBuf> = match std::env::var_os(PREFIX_VARIABLE) {
            Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
            None => vec![format!("llvm-config-{MAJOR}").into(), "llvm-config".into()],
        };
        let is_right = |llvm: &Self| {
            llvm.ask(&["--version"]).is_some_and(|version| version.split('.').next() == Some(MAJOR))
        };
        candidates.into_iter().map(|config| Self { config }).find(is_right).unwrap_or_else(|| {
            panic!(
                "LLVM {MAJOR} was not found. Install llvm-{MAJOR}-dev and libzstd-dev (scripts/setup does), \
                 or set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
            )
        })
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new(&self.config).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn answer(&self, argument: &str) -> String {
        self.ask(&[argument]).unwrap_or_else(|| panic!("{} {argument} failed", self.config.display()))
    }

    /// Compiles `sources` into the static library `name`, with the flags that LLVM was built with.
    pub fn compile(&self, name: &str, sources: &[&str]) {
        let mut build = cc::Build::new();
        build.cpp(true).debug(false).opt_level(2).flag("-isystem").flag(self.answer("--includedir"));
        for flag in self.answer("--cxxflags").split_whitespace().filter(|flag| !flag.starts_with("-I")) {
            build.flag(flag);
        }
        for source in sources {
            println!("cargo:rerun-if-changed={source}");
        }
        build.define("NDEBUG", None).files(sources).compile(name);
    }

    /// Links statically where LLVM has archives: the tools then start in 4 ms instead of 28.
    pub fn link(&self) {
        println!("cargo:rustc-link-search=native={}", self.answer("--libdir"));
        let libraries = |mode| self.ask(&[&[mode, "--libs"], &COMPONENTS[..]].concat());
        let (kind, names) = match libraries("--link-static") {
            Some(names) => ("static:-bundle", names),
            None => {
                ("dylib", libraries("--link-shared").expect("LLVM has neither static nor shared libraries"))
            }
        };
        for name in names.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
            println!("cargo:rustc-link-lib={kind}={name}");
        }
        // The components above use only these of the system libraries that llvm-config lists.
        let system = self.ask(&["--link-static", "--system-libs"]).unwrap_or_default();
        for name in
            ["z", "zstd"].into_iter().filter(|name| system.contains(&format!("-l{name}"))).chain(["stdc++"])
        {
            println!("cargo:rustc-link-lib={name}");
        }
    }
}
