//! A driver's binary knows a renamed kernel only by its new name. So such a binary is handed out behind a header with
//! the names, and a program that is made from it again has the module's.
//!
//! The header is a mark, then the names of each kernel, each of which ends in a NUL. The bytes that end a kernel and the
//! header are two that UTF-8 never has.

use crate::names::{KernelNames, Names};

const MARK: &[u8] = b"spirvpasses layer binary 1\n";
const END_OF_KERNEL: u8 = 0xff;
const END_OF_HEADER: u8 = 0xfe;

/// Empty if the driver's binary will do.
pub(crate) fn header(names: &Names) -> Vec<u8> {
    if !names.has_renamed_kernel() {
        return Vec::new();
    }
    let mut header = MARK.to_vec();
    for kernel in &names.0 {
        for text in [&kernel.entry_point, &kernel.in_source].into_iter().chain(&kernel.parameters) {
            header.extend(text.bytes().chain([0]));
        }
        header.push(END_OF_KERNEL);
    }
    header.push(END_OF_HEADER);
    header
}

/// The names, and the driver's binary. `None` if there is no whole header.
pub(crate) fn split(binary: &[u8]) -> Option<(Names, &[u8])> {
    let rest = binary.strip_prefix(MARK)?;
    let end = rest.iter().position(|&byte| byte == END_OF_HEADER)?;
    let kernel = |line: &[u8]| {
        let mut texts = str::from_utf8(line).ok()?.split_terminator('\0').map(String::from);
        Some(KernelNames {
            entry_point: texts.next()?,
            in_source: texts.next()?,
            parameters: texts.collect(),
        })
    };
    let lines = rest[..end].strip_suffix(&[END_OF_KERNEL])?.split(|&byte| byte == END_OF_KERNEL);
    Some((Names(lines.map(kernel).collect::<Option<_>>()?), &rest[end + 1..]))
}
