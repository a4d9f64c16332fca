//! What a file is, so that one given by mistake can be named.

use crate::spirv::MAGIC_NUMBER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    SpirvBinary,
    SpirvAssembly,
    /// llvm-spirv's `.spt`.
    SpirvPrivateText,
    LlvmBitcode,
    LlvmText,
    OpenClC,
    /// UTF-16 or UTF-32.
    WideText,
    Object,
    OffloadBundle,
    Archive,
    Compressed,
}

use FileKind::*;

const STARTS: [(&[u8], FileKind); 18] = [
    (&MAGIC_NUMBER.to_le_bytes(), SpirvBinary),
    (&MAGIC_NUMBER.to_be_bytes(), SpirvBinary),
    (b"119734787 ", SpirvPrivateText),
    (b"BC\xC0\xDE", LlvmBitcode),
    (b"\xDE\xC0\x17\x0B", LlvmBitcode),
    (b"\xFF\xFE", WideText),
    (b"\xFE\xFF", WideText),
    (b"\0\0\xFE\xFF", WideText),
    (b"\x7FELF", Object),
    (b"\xCF\xFA\xED\xFE", Object),
    (b"__CLANG_OFFLOAD_BUNDLE__", OffloadBundle),
    (b"CCOB", OffloadBundle),
    (b"\x10\xFF\x10\xAD", OffloadBundle),
    (b"!<arch>\n", Archive),
    (b"\x1F\x8B", Compressed),
    (b"\x28\xB5\x2F\xFD", Compressed),
    (b"\xFD7zXZ", Compressed),
    (b"PK\x03\x04", Compressed),
];

/// Words that give a text away. The first row that has one wins.
const WORDS: [(&[&str], FileKind); 4] = [
    (&["\ntarget triple", "\ntarget datalayout", "\ndefine "], LlvmText),
    (&["OpMemoryModel", "OpCapability"], SpirvAssembly),
    (&["spir_kernel", "spir_func"], LlvmText),
    (&["kernel void", "__kernel", "#include", "#pragma OPENCL", "get_global_id("], OpenClC),
];

impl FileKind {
    /// By the first bytes alone, which leave no doubt.
    pub fn by_start(bytes: &[u8]) -> Option<Self> {
        let is_wide = matches!(bytes, [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]);
        let known = STARTS.iter().find(|row| bytes.trim_ascii_start().starts_with(row.0));
        known.map(|row| row.1).or(is_wide.then_some(WideText))
    }

    /// Also searches a text for words, which a comment or a string may have too.
    pub fn guess(bytes: &[u8]) -> Option<Self> {
        Self::by_start(bytes).or_else(|| {
            let text = format!("\n{}", String::from_utf8_lossy(Some(bytes).filter(|all| !all.contains(&0))?));
            WORDS.iter().find(|row| row.0.iter().any(|word| text.contains(word))).map(|row| row.1)
        })
    }

    /// Completes "the input is".
    pub fn name(self) -> &'static str {
        match self {
            SpirvBinary => "SPIR-V",
            SpirvAssembly => "SPIR-V assembly",
            SpirvPrivateText => "in llvm-spirv's private text form (.spt)",
            LlvmBitcode => "LLVM bitcode",
            LlvmText => "LLVM IR",
            OpenClC => "OpenCL C",
            WideText => "UTF-16 or UTF-32 text",
            Object => "an object file",
            OffloadBundle => "an offload bundle",
            Archive => "an archive",
            Compressed => "compressed",
        }
    }

    /// What to do with such a file where another kind is expected.
    pub fn advice(self) -> &'static str {
        match self {
            SpirvBinary | SpirvAssembly => {
                "spirv-translate -r turns it into LLVM IR, and spirv-clc into OpenCL C"
            }
            SpirvPrivateText => "convert it with 'llvm-spirv -to-binary', or give standard SPIR-V assembly",
            LlvmBitcode | LlvmText => {
                "spirv-llc -filetype=obj, or spirv-translate without -r, turns it into SPIR-V"
            }
            OpenClC => {
                "clang --target=spirv64 -c -emit-llvm turns it into LLVM IR, and spirv-llc that into SPIR-V"
            }
            WideText => "save it as UTF-8",
            Object => "have the front end write LLVM IR, as clang does with -emit-llvm",
            OffloadBundle => "compile with --offload-device-only --no-gpu-bundle-output, or unbundle it",
            Archive => "spirv-llc links an archive of bitcode, and so does the library's function link",
            Compressed => "unpack it first",
        }
    }

    /// The error for a file of this kind where `expected` is.
    pub fn instead_of(self, expected: &str) -> crate::Diagnostic {
        crate::Diagnostic::invalid(format!("the input is {}, not {expected}", self.name()))
            .with_help(self.advice())
    }
}
