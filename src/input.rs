//! Reads and verifies LLVM IR, and says what a file is when it is something else.

use std::cell::RefCell;

use backend::Request;
use ir::{Context, Module};
use module::limits::INPUT_BYTES;
use module::{Diagnostic, Error, FileKind};
use passes::data_layout;

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// What the input will become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Spirv,
    /// IR for another tool, which may want the metadata that SPIR-V has no place for.
    Ir,
}

/// The only input. Of a whole program in bitcode, only what the kernels reach is parsed and verified.
pub(crate) fn read_ir<'c>(
    context: &'c Context,
    bytes: &[u8],
    request: &Request,
    purpose: Purpose,
) -> Result<Module<'c>, Error> {
    let program = &request.options.program;
    read(
        context,
        bytes,
        request,
        purpose,
        (program.is_whole() || request.is_for_vulkan()).then_some(&program.kernels),
    )
}

/// One of several inputs, of which any function may be needed.
pub(crate) fn read_part<'c>(
    context: &'c Context,
    bytes: &[u8],
    request: &Request,
) -> Result<Module<'c>, Error> {
    read(context, bytes, request, Purpose::Spirv, None)
}

fn read<'c>(
    context: &'c Context,
    bytes: &[u8],
    request: &Request,
    purpose: Purpose,
    kernels: Option<&[String]>,
) -> Result<Module<'c>, Error> {
    INPUT_BYTES.check(bytes.len() as u64)?;
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    if bytes.trim_ascii().is_empty() {
        return Err(Diagnostic::invalid("the input is empty")
            .with_help("pass LLVM IR, as text or bitcode")
            .into());
    }
    match FileKind::by_start(bytes) {
        None => crate::text_limits::check(bytes)?,
        Some(FileKind::LlvmBitcode) => {}
        Some(other) => return Err(other.instead_of("LLVM IR").into()),
    }
    let stated_layout = RefCell::new(String::new());
    let choose_layout = |triple: &str, layout: &str| {
        stated_layout.replace(layout.into());
        data_layout::fitted(layout, request.pointer_bits(triple))
    };
    let parsed = tracing::info_span!("parse").in_scope(|| {
        // Trimming goes over every function, so it does not pay where most are never parsed.
        let is_trimmed = purpose == Purpose::Spirv && kernels.is_none();
        let source = if is_trimmed { ir::trim_bitcode(bytes) } else { bytes.into() };
        context.parse_reached(&source, "input", kernels, &choose_layout)
    });
    let parsed = parsed.map_err(|cause| unparsable(bytes, &cause))?;
    tracing::info_span!("verify")
        .in_scope(|| parsed.verify())
        .map_err(|log| unverified(parsed.module, &log))?;
    data_layout::settle(parsed.module, &stated_layout.take(), request.pointer_bits(&parsed.module.triple()))?;
    Ok(parsed.module)
}

fn unparsable(bytes: &[u8], cause: &str) -> Diagnostic {
    let cannot_parse = |cause| Diagnostic::invalid(format!("cannot parse the input: {cause}"));
    match FileKind::guess(bytes) {
        Some(FileKind::LlvmBitcode) => match (release(cause, "Producer: '"), release(cause, "Reader: '")) {
            (Some(writer), Some(reader)) if writer > reader => Diagnostic::invalid(format!(
                "the bitcode is from LLVM {writer}, which is newer than the LLVM {reader} that reads it: {cause}"
            ))
            .with_help(format!("use a spirvpasses built for LLVM {writer}, or a front end built on LLVM {reader}")),
            _ => cannot_parse(cause).with_help("the bitcode is damaged or cut short; make it again"),
        },
        Some(FileKind::LlvmText) | None => {
            let mut fault = cannot_parse(cause.lines().next().unwrap_or_default()).with_help(
                "if another LLVM wrote this text, pass bitcode, which LLVM reads from all older releases",
            );
            fault.place.input_position = position(cause);
            let line = position(cause).and_then(|(line, _)| {
                bytes.split(|&byte| byte == b'\n').nth((line as usize).checked_sub(1)?)
            });
            fault.place.source_text = line.map(|line| String::from_utf8_lossy(line).trim_end().into());
            fault
        }
        Some(other) => other.instead_of("LLVM IR"),
    }
}

/// In the verifier's `log`, the faults of each function are followed by a line `in function NAME`.
fn unverified(module: Module<'_>, log: &str) -> Error {
    const MOST_LINES: usize = 12;
    let (mut faults, mut lines) = (Vec::new(), log.lines().peekable());
    while lines.peek().is_some() && faults.len() < passes::MOST_FAULTS {
        let said: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("in function "))).collect();
        let quoted: Vec<_> = said.iter().take(MOST_LINES).map(|line| format!("{line:.300}")).collect();
        let mut fault = Diagnostic::invalid(format!("the IR is not valid: {}", quoted.join("\n  ")))
            .with_help("LLVM's verifier rejects it, so the tool that wrote it is at fault");
        fault.place.function =
            lines.next().and_then(|line| line.strip_prefix("in function ")).map(String::from);
        faults.push(fault);
    }
    passes::name_kernels(module, faults.iter_mut().map(|fault| &mut *fault.place));
    Error::from_all(faults).err().unwrap_or_else(|| Diagnostic::invalid("the IR is not valid").into())
}

/// Reads the start of `line 2, column 3: expected type`.
fn position(cause: &str) -> Option<(u32, u32)> {
    let (line, rest) = cause.strip_prefix("line ")?.split_once(", column ")?;
    Some((line.parse().ok()?, rest.split_once(':')?.0.parse().ok()?))
}

/// The major version after `label` in `(Producer: 'LLVM23.1.0' Reader: 'LLVM 22.1.0')`.
fn release(cause: &str, label: &str) -> Option<u32> {
    let version = cause.rsplit_once(label)?.1.strip_prefix("LLVM")?.trim_start();
    version.split_once('.')?.0.parse().ok()
}
