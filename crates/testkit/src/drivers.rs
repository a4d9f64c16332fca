//! The drivers that the tests use, each in a process of its own.

use std::cell::{RefCell, RefMut};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::worker::{SECONDS_PER_STEP, Worker};
use crate::{Argument, Launch, wire};

const WITH_DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/with-driver");
/// Intel's Arc B-series. The A-series has no doubles.
const GPU: &str = "bmg";

/// Starting a driver takes longer than most tests do.
static IDLE: Mutex<Vec<(Driver, Worker)>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// The one that `OCL_ICD_VENDORS` names: Intel's CPU driver, unless `scripts/with-pocl` is at work.
    Default,
    /// The same, with the vectorizer of Intel's driver turned off.
    Unvectorized,
    Rusticl,
    RusticlUnstable,
    /// Mesa's Vulkan driver. Whatever its validation layer says is a failure.
    Lavapipe,
    /// Intel's GPU compiler, which only builds.
    Igc,
}

impl Driver {
    /// As `scripts/with-driver` knows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default | Self::Unvectorized => "default",
            Self::Rusticl => "rusticl",
            Self::RusticlUnstable => "rusticl-unstable",
            Self::Lavapipe => "lavapipe",
            Self::Igc => "igc",
        }
    }

    /// What to compile for, as `--spirv-device` names it.
    pub fn device(self) -> Option<&'static str> {
        match self {
            Self::Default | Self::Unvectorized | Self::Igc => None,
            Self::Rusticl | Self::RusticlUnstable => Some("rusticl"),
            Self::Lavapipe => Some("lavapipe"),
        }
    }

    /// Whether it is there. If not, this says that the test is left out.
    pub fn is_present(self) -> bool {
        static KNOWN: Mutex<Vec<(Driver, Result<(), String>)>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.iter().any(|entry| entry.0 == self) {
            known.push((self, self.probe()));
        }
        let cause = known.iter().find(|entry| entry.0 == self).and_then(|entry| entry.1.clone().err());
        drop(known);
        cause.inspect(|cause| crate::leave_out(cause.trim_end())).is_none()
    }

    fn probe(self) -> Result<(), String> {
        // An installation may take longer than a step may.
        let installing = self.command("true").output().map_err(|cause| self.blame(cause))?;
        match self {
            _ if !installing.status.success() => Err(self.blame(String::from_utf8_lossy(&installing.stderr))),
            Self::Igc => Ok(()),
            _ => self.start(&[b"greet".into()]).map(drop),
        }
    }

    /// The error says whether the driver refuses the module, crashes or hangs. IGC leaves nothing to run.
    pub fn build(self, spirv: &[u8], options: &str) -> Result<Option<Built>, String> {
        match self {
            Self::Igc => self.build_for_gpu(spirv).map(|()| None),
            _ => self.start(&[b"spirv".into(), spirv.into(), options.into()]).map(Some),
        }
    }

    pub fn build_source(self, source: &[u8], options: &str) -> Result<Built, String> {
        self.start(&[b"source".into(), source.into(), options.into()])
    }

    fn build_for_gpu(self, spirv: &[u8]) -> Result<(), String> {
        let folder = crate::tempdir().map_err(|cause| cause.to_string())?;
        std::fs::write(folder.path().join("module.spv"), spirv).map_err(|cause| cause.to_string())?;
        let mut command = Command::new("timeout");
        command.args([&SECONDS_PER_STEP.to_string(), WITH_DRIVER, self.name(), "ocloc", "compile", "-q"]);
        command.args(["-spirv_input", "-file", "module.spv", "-device", GPU]).current_dir(&folder);
        let output = command.output().map_err(|cause| self.blame(cause))?;
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        match output.status.success() {
            true => Ok(()),
            false => Err(self.blame(format!("fails: {}\n{printed}", output.status))),
        }
    }

    fn start(self, request: &[Vec<u8>]) -> Result<Built, String> {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle.iter().position(|entry| entry.0 == self).map(|index| idle.swap_remove(index).1);
        drop(idle);
        let worker = waiting.map_or_else(|| Worker::start(self.command(worker_path())), Ok);
        let built =
            Built { driver: self, worker: RefCell::new(Some(worker.map_err(|cause| self.blame(cause))?)) };
        built.ask(request).map(|_| built)
    }

    fn command(self, program: impl AsRef<OsStr>) -> Command {
        let (launcher, arguments): (_, &[&str]) = match self {
            Self::Default => ("env", &[]),
            Self::Unvectorized => ("env", &["CL_CONFIG_CPU_VECTORIZER_MODE=1"]),
            _ => (WITH_DRIVER, &[self.name()]),
        };
        let mut command = Command::new(launcher);
        // Mesa says why it refuses a module only if it is asked, and its backtraces have no names.
        command.args(arguments).arg(program).args((self == Self::Lavapipe).then_some("vulkan"));
        command.env("RUSTICL_DEBUG", "program").env_remove("RUST_BACKTRACE");
        command
    }

    fn blame(self, cause: impl std::fmt::Display) -> String {
        format!("the {} driver {cause}", self.name())
    }
}

/// Beside the running tool, or one folder above the running test.
fn worker_path() -> PathBuf {
    let running = std::env::current_exe().expect("the path of this program");
    let mut paths = running.ancestors().skip(1).take(2).map(|folder| folder.join("driver-worker"));
    paths.find(|path| path.exists()).expect("run `cargo build` first, for driver-worker")
}

/// A program that a driver has built.
pub struct Built {
    pub driver: Driver,
    worker: RefCell<Option<Worker>>,
}

impl Built {
    /// Runs `kernel` and returns each argument's contents afterwards.
    #[track_caller]
    #[allow(clippy::print_stdout)]
    pub fn run(&self, kernel: &str, launch: Launch<'_>, arguments: &[Argument]) -> Vec<Vec<u8>> {
        // The harness shows this if the test fails, which tells whose values were wrong.
        println!("running {kernel} on the {} driver", self.driver.name());
        self.try_run(kernel, launch, arguments).unwrap_or_else(|cause| panic!("{cause}"))
    }

    pub fn try_run(
        &self,
        kernel: &str,
        launch: Launch<'_>,
        arguments: &[Argument],
    ) -> Result<Vec<Vec<u8>>, String> {
        self.run_from(&[], kernel, launch, arguments)
    }

    /// Likewise with a global offset, which only the Vulkan host passes.
    pub fn run_from(
        &self,
        offset: &[usize],
        kernel: &str,
        launch: Launch<'_>,
        arguments: &[Argument],
    ) -> Result<Vec<Vec<u8>>, String> {
        let mut request = vec![b"run".into(), kernel.into()];
        request.extend([launch.global, launch.local, offset].map(wire::pack_sizes));
        request.extend(arguments.iter().flat_map(wire::pack_argument));
        self.ask(&request)
    }

    /// What the last run printed.
    pub fn printed(&self) -> String {
        self.worker().printed()
    }

    fn ask(&self, request: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, String> {
        self.worker().ask(request).map_err(|cause| self.driver.blame(cause))
    }

    fn worker(&self) -> RefMut<'_, Worker> {
        RefMut::map(self.worker.borrow_mut(), |worker| worker.as_mut().expect("a worker until the drop"))
    }
}

impl Drop for Built {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take().and_then(|mut worker| worker.is_alive().then_some(worker)) {
            IDLE.lock().unwrap_or_else(PoisonError::into_inner).push((self.driver, worker));
        }
    }
}
