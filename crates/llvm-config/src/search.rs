//! Looks for LLVM where `llvm-sys` does: under `LLVM_SYS_<version>_PREFIX` if that is set, else on the PATH.

use std::path::{Path, PathBuf};

use crate::Llvm;

/// The versions that we build for, oldest first, and whether the feature of each is on.
const VERSIONS: [(u32, bool); 6] = [
    (18, cfg!(feature = "llvm18")),
    (19, cfg!(feature = "llvm19")),
    (20, cfg!(feature = "llvm20")),
    (21, cfg!(feature = "llvm21")),
    (22, cfg!(feature = "llvm22")),
    (23, cfg!(feature = "llvm23")),
];
const DEFAULT: u32 = 22;

fn wanted() -> Result<u32, String> {
    let mut picked = VERSIONS.into_iter().filter(|row| row.1).map(|row| row.0);
    match (picked.next(), picked.next()) {
        (Some(one), Some(other)) => {
            Err(format!("The features llvm{one} and llvm{other} are both on. Pick one."))
        }
        (one, _) => Ok(one.unwrap_or(DEFAULT)),
    }
}

/// `llvm-sys` is numbered by LLVM's major and minor version, and has both 180 and 181 for LLVM 18.
fn prefix_variables(major: u32) -> Vec<String> {
    let minors: &[u32] = if major == 18 { &[0, 1] } else { &[1] };
    minors.iter().map(|minor| format!("LLVM_SYS_{major}{minor}_PREFIX")).collect()
}

/// The installations that answer to one of the names of llvm-config for `major`, with their real versions.
fn installations(folder: &Path, major: u32) -> impl Iterator<Item = (Llvm, u32)> {
    let names = [
        format!("llvm-config-{major}"),
        format!("llvm{major}-config"),
        format!("llvm-config{major}"),
        format!("llvm-config-{major}.1"),
        format!("llvm-config{major}1"),
        "llvm-config".into(),
    ];
    names.into_iter().filter_map(move |name| {
        let llvm = Llvm { config: folder.join(name) };
        let version = llvm.ask(&["--version"])?.split('.').next()?.parse().ok()?;
        Some((llvm, version))
    })
}

pub(crate) fn find() -> Result<Llvm, String> {
    let major = wanted()?;
    let variables = prefix_variables(major);
    variables.iter().for_each(|name| println!("cargo:rerun-if-env-changed={name}"));
    let prefix = variables.iter().find_map(|name| Some((name, PathBuf::from(std::env::var_os(name)?))));
    let folder = prefix.as_ref().map_or_else(PathBuf::new, |(_, prefix)| prefix.join("bin"));

    let has_headers = |llvm: &Llvm| Path::new(&llvm.answer("--includedir")).join("llvm/IR/Module.h").exists();
    if let Some((llvm, _)) =
        installations(&folder, major).find(|(llvm, found)| *found == major && has_headers(llvm))
    {
        return Ok(llvm);
    }
    let place = prefix
        .map_or("on the PATH".into(), |(name, _)| format!("in {}, where {name} points", folder.display()));
    let mut advice = format!(
        "LLVM {major} with its headers was not found {place}.\n\
         On Debian or Ubuntu, install llvm-{major}-dev, libzstd-dev and zlib1g-dev; from conda-forge, llvmdev={major}.\n\
         For one that is not on the PATH, set {} to the folder that holds bin/llvm-config.",
        variables[0]
    );
    for (other, _) in VERSIONS.into_iter().filter(|row| row.0 != major) {
        if installations(&folder, other).any(|(_, found)| found == other) {
            advice += &format!("\nLLVM {other} is there: build for it with --features llvm{other}.");
        }
    }
    Err(advice)
}
