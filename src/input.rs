//! Reads and verifies LLVM IR, and says what a file is when it is something else.

use emit::Request;
use ir::{Context, Module};
use module::{Diagnostic, Error};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How other files start, what they are, and what to do with them.
const MISTAKEN_INPUTS: [(&[u8], &str, &str); 5] = [
    (b"\x03\x02\x23\x07", "SPIR-V", "spirv-translate -r turns SPIR-V into LLVM IR"),
    (b"\x07\x23\x02\x03", "SPIR-V", "spirv-translate -r turns SPIR-V into LLVM IR"),
    (b"\xFF\xFE", "UTF-16 text", "save it as UTF-8"),
    (b"\xFE\xFF", "UTF-16 text", "save it as UTF-8"),
    (b"\x7FELF", "an object file", "make IR with clang -emit-llvm"),
];

pub(crate) fn read_ir<'c>(
    context: &'c Context,
    bytes: &[u8],
    request: &Request,
) -> Result<Module<'c>, Error> {
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    if bytes.trim_ascii().is_empty() {
        return Err(Diagnostic::invalid("the input is empty")
            .with_help("pass LLVM IR, as text or bitcode")
            .into());
    }
    if let Some((_, what, help)) = MISTAKEN_INPUTS.iter().find(|row| bytes.starts_with(row.0)) {
        return Err(Diagnostic::invalid(format!("the input is {what}, not LLVM IR")).with_help(*help).into());
    }
    let parsed = tracing::info_span!("parse")
        .in_scope(|| context.parse(bytes, "input", &|triple, layout| request.data_layout(triple, layout)));
    let module = parsed.map_err(|cause| {
        Diagnostic::invalid(format!("cannot parse the input: {cause}")).with_help(advice(bytes))
    })?;
    tracing::info_span!("verify").in_scope(|| module.verify()).map_err(|faults| {
        Diagnostic::invalid(format!("the IR is not valid: {}", faults.replace('\n', "\n  ")))
            .with_help("LLVM's verifier rejects it, so the tool that wrote it is at fault")
    })?;
    Ok(module)
}

fn advice(unparsable: &[u8]) -> &'static str {
    let text = String::from_utf8_lossy(unparsable);
    if ["kernel void", "#include", "#pragma OPENCL"].iter().any(|sign| text.contains(sign))
        && !text.contains("spir_kernel")
    {
        "this looks like OpenCL C; make IR from it with clang --target=spirv64 -c -emit-llvm"
    } else if text.contains("OpCapability") && !text.contains("define ") {
        "this looks like SPIR-V assembly; spirv-translate -r turns that into LLVM IR"
    } else {
        "pass the text or bitcode of LLVM 22, or the bitcode of an older LLVM"
    }
}
