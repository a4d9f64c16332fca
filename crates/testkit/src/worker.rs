//! A process that holds one driver, so that a crash or a hang there is only a failure here.
//!
//! It talks over a socket on its standard input, since kernels and drivers print.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use crate::wire::{self, Message};
use crate::{Argument, Device, Launch, Program};

pub(crate) const SECONDS_PER_STEP: u64 = 120;

pub(crate) struct Worker {
    child: Child,
    socket: UnixStream,
    printed: File,
}

impl Worker {
    /// `command` ends in the path of `driver-worker`.
    pub(crate) fn start(mut command: Command) -> io::Result<Self> {
        let ((socket, theirs), printed) = (UnixStream::pair()?, tempfile::tempfile()?);
        socket.set_read_timeout(Some(Duration::from_secs(SECONDS_PER_STEP)))?;
        command.stdin(OwnedFd::from(theirs)).stdout(printed.try_clone()?).stderr(printed.try_clone()?);
        Ok(Self { child: command.spawn()?, socket, printed })
    }

    /// The answer, or what went wrong and what the driver printed.
    pub(crate) fn ask(&mut self, request: &[Vec<u8>]) -> Result<Message, String> {
        self.printed.set_len(0).and_then(|()| self.printed.rewind()).expect("a temporary file");
        let cause = match wire::send(&self.socket, request).and_then(|()| wire::receive(&self.socket)) {
            Ok(answer) if answer[0].is_empty() => return Ok(answer[1..].into()),
            Ok(answer) => String::from_utf8_lossy(&answer[0]).into_owned(),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                let _ = self.child.kill().and_then(|()| self.child.wait());
                format!("hangs: no answer in {SECONDS_PER_STEP} seconds")
            }
            Err(_) => format!("crashes: {}", self.child.wait().map_err(|cause| cause.to_string())?),
        };
        Err(format!("{cause}\n{}", self.printed()))
    }

    pub(crate) fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// What the driver and the kernel have printed since the last request.
    pub(crate) fn printed(&mut self) -> String {
        let mut bytes = Vec::new();
        self.printed.rewind().and_then(|()| self.printed.read_to_end(&mut bytes)).expect("a temporary file");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The other side. An answer starts with the error, which is empty if there is none.
pub fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut host: Box<dyn Host> = match std::env::args().nth(1) {
        Some(_) => Box::new(crate::vulkan_host::Vulkan::default()),
        None => Box::new(OpenCl(None)),
    };
    while let Ok(request) = wire::receive(&socket) {
        let text = |index: usize| String::from_utf8_lossy(&request[index]);
        let answer = match &*text(0) {
            "greet" => host.has_device().then(Vec::new).ok_or("has no device".into()),
            form @ ("spirv" | "source") => {
                host.build(&request[1], form == "source", &text(2)).map(|()| Vec::new()).map_err(refusal)
            }
            _ => {
                let [global, local, offset] = [2, 3, 4].map(|index| wire::unpack_sizes(&request[index]));
                let arguments: Vec<_> =
                    request[5..].as_chunks().0.iter().map(wire::unpack_argument).collect();
                let after =
                    host.run(&text(1), Launch { global: &global, local: &local }, &offset, &arguments);
                after.map_err(|cause| format!("cannot run {}: {cause}", text(1)))
            }
        };
        let answer = answer.map_or_else(|cause| vec![cause.into()], |parts| [vec![vec![]], parts].concat());
        wire::send(&socket, &answer)?;
    }
    Ok(())
}

/// An API, and the last program that was built with it.
pub(crate) trait Host {
    fn has_device(&self) -> bool;
    fn build(&mut self, program: &[u8], is_source: bool, options: &str) -> Result<(), String>;
    /// Returns each argument's contents afterwards.
    fn run(
        &mut self,
        kernel: &str,
        launch: Launch<'_>,
        offset: &[usize],
        arguments: &[Argument],
    ) -> Result<Message, String>;
}

struct OpenCl(Option<Program<'static>>);

impl Host for OpenCl {
    fn has_device(&self) -> bool {
        Device::first().is_some()
    }

    fn build(&mut self, program: &[u8], is_source: bool, options: &str) -> Result<(), String> {
        let device = Device::first().ok_or("there is no device")?;
        let built = if is_source {
            device.build_source(&String::from_utf8_lossy(program), options)
        } else {
            device.build_with(program, options)
        };
        built.map(|built| self.0 = Some(built))
    }

    fn run(
        &mut self,
        kernel: &str,
        launch: Launch<'_>,
        offset: &[usize],
        arguments: &[Argument],
    ) -> Result<Message, String> {
        assert!(offset.is_empty(), "only the Vulkan host passes an offset");
        self.0
            .as_ref()
            .expect("a build before a run")
            .try_run(kernel, launch, arguments)
            .map_err(|cause| cause.to_string())
    }
}

fn refusal(log: String) -> String {
    format!("refuses it: {log}")
}
