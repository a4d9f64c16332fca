//! The ways to run a batch. Each step is a process of its own, so a crash or a hang is only a failure.

mod host;
mod host_builtins;

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::batch::Batch;

const SECONDS_PER_STEP: &str = "120";
/// The status of `timeout` when the time is up.
const TIMED_OUT: i32 = 124;
/// Intel's driver would also compile each function for 16 work-items at once, which is slow and can crash it.
const NO_VECTORIZER: &str = "CL_CONFIG_CPU_VECTORIZER_MODE=1";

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
}

impl Route {
    pub const USUAL: [Self; 3] = [Self::Legalized, Self::Driver, Self::Newest];
    pub const OPTIONAL: [Self; 4] = [Self::Portable, Self::Source, Self::Lifted, Self::Extended];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The project's own tools and plugin. LLVM's tools and `spirv-val` come from the PATH.
pub struct Tools {
    pub directory: PathBuf,
}

type Output = Result<Vec<u8>, String>;

impl Tools {
    /// The memory after the run, or what went wrong.
    pub(crate) fn run(&self, route: Route, batch: Batch<'_>) -> Output {
        let (text, version, memory) = (batch.text(), batch.version(), batch.memory());
        let compile = |ir: &[u8]| self.compile(ir, &version, "-all");
        let after = match route {
            Route::Host => host::run(&text, &memory),
            Route::Legalized => {
                let passes = format!("spirv-legalize<version={version}>,spirv-check<version={version}>");
                let legal = String::from_utf8_lossy(&self.opt(&passes, &text)?).into_owned();
                host::run(&host_builtins::define_all(&legal)?, &memory)
            }
            Route::Driver => self.on_driver("spv", &compile(text.as_bytes())?, &memory),
            Route::Newest => {
                let (version, extensions) =
                    (5 + batch.variant % 2, ["-all", "all"][batch.variant as usize / 2 % 2]);
                return self
                    .compile(text.as_bytes(), &format!("1.{version}"), extensions)
                    .map(|_| Vec::new());
            }
            Route::Portable => {
                let legal = self.opt(&format!("spirv-legalize<portable;version={version}>"), &text)?;
                let flags = ["-O0", &format!("-mtriple=spirv64v{version}"), "-filetype=obj"];
                self.on_driver("spv", &validated(step("llc", &flags, &legal)?, &version)?, &memory)
            }
            Route::Source => {
                let source =
                    step(self.directory.join("spirv-clc"), &["-", "-o", "-"], &compile(text.as_bytes())?)?;
                self.on_driver("cl", &source, &memory)
            }
            Route::Lifted | Route::Extended => {
                let reader = self.directory.join("spirv-translate");
                let extensions = if route == Route::Extended { OTHER_FORMS } else { "-all" };
                let lifted = step(
                    reader,
                    &["-r", "-", "-o", "-"],
                    &self.compile(text.as_bytes(), &version, extensions)?,
                )?;
                self.on_driver("spv", &compile(&lifted)?, &memory)
            }
        }?;
        if after.len() == memory.len() {
            Ok(after)
        } else {
            Err("the run returned only part of its memory".into())
        }
    }

    fn opt(&self, passes: &str, text: &str) -> Output {
        let plugin = format!("-load-pass-plugin={}", self.directory.join("libspirvpasses.so").display());
        step("opt", &[&plugin, &format!("-passes={passes}"), "-S"], text.as_bytes())
    }

    fn compile(&self, ir: &[u8], version: &str, extensions: &str) -> Output {
        let flags =
            [&format!("-mtriple=spirv64v{version}"), &format!("--spirv-ext={extensions}"), "-filetype=obj"];
        validated(step(self.directory.join("spirv-llc"), &flags, ir)?, version)
    }

    fn on_driver(&self, ending: &str, program: &[u8], memory: &[u8]) -> Output {
        with_file(&format!("program.{ending}"), program, |path| {
            step(
                "env",
                &[NO_VECTORIZER, &self.directory.join("run-on-driver").to_string_lossy(), path],
                memory,
            )
        })
    }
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
