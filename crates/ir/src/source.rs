//! Where in the source an instruction, a function or a variable came from, for messages.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;

use crate::shim::Text;
use crate::{Value, ValueKind};

pub struct Source {
    pub file: String,
    pub directory: String,
    pub line: u32,
    /// Zero where it is not known.
    pub column: u32,
}

impl Value<'_> {
    /// `None` without debug info.
    pub fn source(self) -> Option<Source> {
        let is_instruction = self.kind() == ValueKind::Instruction;
        let has_place = is_instruction || matches!(self.kind(), ValueKind::Function | ValueKind::Variable);
        let line =
            has_place.then(|| llvm!(LLVMGetDebugLocLine(self.raw()))).filter(|&line| line as i32 > 0)?;
        Some(Source {
            file: text(|size| llvm!(LLVMGetDebugLocFilename(self.raw(), size))).string().into(),
            directory: text(|size| llvm!(LLVMGetDebugLocDirectory(self.raw(), size))).string().into(),
            line,
            column: if is_instruction { llvm!(LLVMGetDebugLocColumn(self.raw())) } else { 0 },
        })
    }

    /// The text of that line, if the module holds its source, as after `clang -gembed-source`.
    pub fn embedded_source_line(self) -> Option<String> {
        let line = self.source()?.line as usize;
        let scope = match self.kind() {
            ValueKind::Instruction => llvm!(LLVMDILocationGetScope(LLVMInstructionGetDebugLoc(self.raw()))),
            ValueKind::Function => llvm!(LLVMGetSubprogram(self.raw())),
            _ => return None,
        };
        let file = Some(llvm!(LLVMDIScopeGetFile(scope))).filter(|file| !file.is_null())?;
        let source =
            text(|size| llvm!(LLVMDIFileGetSource(file, size))).bytes().filter(|all| !all.is_empty())?;
        Some(String::from_utf8_lossy(source.split(|&byte| byte == b'\n').nth(line - 1)?).trim_end().into())
    }
}

fn text(get: impl FnOnce(*mut u32) -> *const std::ffi::c_char) -> Text {
    let mut size = 0;
    Text { data: get(&mut size), size: size as usize }
}
