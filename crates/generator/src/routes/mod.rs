//! The ways to run a batch. Each step is a process of its own, so a crash or a hang is only a failure.

mod host;
mod host_builtins;

use std::ffi::OsStr;
use std::path::PathBuf;

use testkit::{Argument, Built, Driver, Launch};

use crate::batch::{Batch, KERNEL, ROWS};
use crate::features::Feature;

const SECONDS_PER_STEP: &str = "120";
/// The status of `timeout` when the time is up.
const TIMED_OUT: i32 = 124;
/// Intel's driver would also compile each function for 16 work-items at once, which is slow and can crash it.
const DRIVER: Driver = Driver::Unvectorized;
/// SYCL and HIP turn it on at -O0.
const OPTNONE: &str = "+SPV_EXT_optnone";

/// The extensions of [`Route::Extended`].
const OTHER_FORMS: &str = "+SPV_INTEL_arbitrary_precision_integers,+SPV_EXT_long_vector,+SPV_KHR_untyped_pointers,\
                           +SPV_INTEL_masked_gather_scatter,+SPV_KHR_fma,+SPV_KHR_expect_assume";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// On the host as it is, which is the reference.
    Host,
    /// On the host after `opt -passes=spirv-legalize,spirv-check`.
    Legalized,
    /// On the driver, from `spirv-llc` and past `spirv-val`.
    Driver,
    /// Only validated, as SPIR-V 1.5 or 1.6 and with or without all extensions.
    Newest,
    /// On the driver, from `spirv-legalize<portable>` and LLVM's own back end.
    Portable,
    /// On the driver, as the OpenCL C that `spirv-clc` makes of the SPIR-V.
    Source,
    /// On the driver, after `spirv-translate -r` and `spirv-llc` again.
    Lifted,
    /// Likewise, but written the first time with the extensions that keep odd types and untyped pointers.
    Extended,
    /// On Mesa's driver, compiled for that device.
    Rusticl,
    /// Likewise, on the Mesa of Debian unstable.
    RusticlUnstable,
    /// On lavapipe, compiled for Vulkan. Batches take turns between no device and that one.
    Vulkan,
    /// Only built, by Intel's GPU compiler.
    Igc,
}

impl Route {
    pub const USUAL: [Self; 3] = [Self::Legalized, Self::Driver, Self::Newest];
    pub const OPTIONAL: [Self; 8] = [
        Self::Portable,
        Self::Source,
        Self::Lifted,
        Self::Extended,
        Self::Rusticl,
        Self::RusticlUnstable,
        Self::Vulkan,
        Self::Igc,
    ];

    pub fn name(self) -> String {
        crate::hyphenated(self)
    }

    pub(crate) fn runs(self) -> bool {
        !matches!(self, Self::Newest | Self::Igc)
    }

    /// What its device cannot do, and `spirv-llc` cannot stand in for.
    pub(crate) fn lacks(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Rusticl => &[Globals, LongAtomics, Subnormals, DoubleLibrary, ZeroSums],
            // Debian's libclc 22 has no `fma` on float that links. And Mesa 26.2 loads through a null pointer in a
            // branch that no work-item takes.
            Self::RusticlUnstable => &[Globals, LongAtomics, Subnormals, DoubleLibrary, Fma, Nulls],
            Self::Vulkan => &[Subnormals],
            _ => &[],
        }
    }
}

/// The project's own tools and plugin. LLVM's tools and `spirv-val` come from the PATH.
pub struct Tools {
    pub directory: PathBuf,
}

type Output = Result<Vec<u8>, String>;

impl Tools {
    /// The memory after the run, or what went wrong. The host gives [two outcomes](host::run).
    pub(crate) fn run(&self, route: Route, batch: Batch<'_>) -> Output {
        let (text, version) = (batch.text(), batch.version());
        let compile =
            |ir: &[u8], extensions: &str| self.compile(ir, &version, &format!("--spirv-ext={extensions}"));
        let on = |driver: Driver, spirv: Vec<u8>| match driver.build(&spirv, "")? {
            Some(built) => launch(&built, batch),
            None => Ok(Vec::new()),
        };
        let on_device = |driver: Driver| {
            let flag = format!("--spirv-device={}", driver.device().unwrap_or_default());
            on(driver, self.compile(text.as_bytes(), &version, &flag)?)
        };
        match route {
            Route::Host => host::run(&text, batch),
            Route::Legalized => {
                let passes = format!("spirv-legalize<version={version}>,spirv-check<version={version}>");
                let both = host::run(&String::from_utf8_lossy(&self.opt(&passes, &text)?), batch)?;
                Ok(both[..both.len() / 2].into())
            }
            Route::Driver => on(DRIVER, compile(text.as_bytes(), OPTNONE)?),
            Route::Igc => on(Driver::Igc, compile(text.as_bytes(), OPTNONE)?),
            Route::Rusticl => on_device(Driver::Rusticl),
            Route::RusticlUnstable => on_device(Driver::RusticlUnstable),
            Route::Vulkan => {
                let triple = format!("-mtriple=spirv64-unknown-vulkan1.{}", 2 + batch.variant % 3);
                let device = (batch.variant % 2 == 1).then_some("--spirv-device=lavapipe");
                let flags = [&[&triple, "-filetype=obj"], device.as_slice()].concat();
                // The validation layer runs spirv-val.
                on(Driver::Lavapipe, step(self.directory.join("spirv-llc"), &flags, text.as_bytes())?)
            }
            Route::Newest => {
                let (version, extensions) =
                    (5 + batch.variant % 2, ["-all", "all"][batch.variant as usize / 2 % 2]);
                self.compile(text.as_bytes(), &format!("1.{version}"), &format!("--spirv-ext={extensions}"))
            }
            Route::Portable => {
                let legal = self.opt(&format!("spirv-legalize<portable;version={version}>"), &text)?;
                let flags = ["-O0", &format!("-mtriple=spirv64v{version}"), "-filetype=obj"];
                on(DRIVER, validated(step("llc", &flags, &legal)?, &version)?)
            }
            Route::Source => {
                let spirv = compile(text.as_bytes(), "-all")?;
                let source = step(self.directory.join("spirv-clc"), &["-", "-o", "-"], &spirv)?;
                launch(&DRIVER.build_source(&source, "-cl-std=CL2.0")?, batch)
            }
            Route::Lifted | Route::Extended => {
                let spirv =
                    compile(text.as_bytes(), if route == Route::Extended { OTHER_FORMS } else { "-all" })?;
                let lifted = step(self.directory.join("spirv-translate"), &["-r", "-", "-o", "-"], &spirv)?;
                on(DRIVER, compile(&lifted, "-all")?)
            }
        }
    }

    fn opt(&self, passes: &str, text: &str) -> Output {
        let plugin = format!("-load-pass-plugin={}", self.directory.join("libspirvpasses.so").display());
        step("opt", &[&plugin, &format!("-passes={passes}"), "-S"], text.as_bytes())
    }

    fn compile(&self, ir: &[u8], version: &str, flag: &str) -> Output {
        let flags = [&format!("-mtriple=spirv64v{version}"), flag, "-filetype=obj"];
        validated(step(self.directory.join("spirv-llc"), &flags, ir)?, version)
    }
}

/// Runs the shared kernel on each row, and then each group's kernel on them all.
fn launch(built: &Built, batch: Batch<'_>) -> Output {
    let run = |kernel: &str, items: usize, memory: Vec<u8>| -> Output {
        let launch = Launch { global: &[items], local: &[items] };
        Ok(built.try_run(kernel, launch, &[Argument::Buffer(memory)])?.swap_remove(0))
    };
    let before = batch.memory();
    let rows: Result<Vec<_>, _> =
        before.chunks(before.len() / ROWS).map(|row| run(KERNEL, 1, row.into())).collect();
    batch.group_kernels().iter().try_fold(rows?.concat(), |memory, kernel| run(kernel, ROWS, memory))
}

fn validated(spirv: Vec<u8>, version: &str) -> Output {
    step("spirv-val", &["--target-env", &format!("spv{version}"), "-"], &spirv).map(|_| spirv)
}

fn with_file(name: &str, contents: &[u8], action: impl FnOnce(&str) -> Output) -> Output {
    let directory = testkit::tempdir().map_err(|cause| cause.to_string())?;
    let path = directory.path().join(name);
    std::fs::write(&path, contents).map_err(|cause| cause.to_string())?;
    action(&path.to_string_lossy())
}

/// What a command prints, if it succeeds in time.
fn step(program: impl AsRef<OsStr>, arguments: &[&str], input: &[u8]) -> Output {
    let program = program.as_ref().to_string_lossy();
    let finished = testkit::run("timeout", &[&[SECONDS_PER_STEP, &program], arguments].concat(), input);
    match finished.status {
        Some(0) => Ok(finished.stdout),
        Some(TIMED_OUT) => Err(format!("{program} took too long")),
        Some(_) => Err(format!("{program} failed: {}", finished.stderr)),
        None => Err(format!("{program} crashed: {}", finished.stderr)),
    }
}
