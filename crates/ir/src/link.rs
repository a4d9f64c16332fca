//! Joins modules, and takes archives apart.

use std::ffi::{c_char, c_void};

use llvm_sys::prelude::LLVMModuleRef;

use crate::Module;
use crate::shim::{self, Text};

type MemberTaker = extern "C" fn(*mut c_void, Text, Text);

unsafe extern "C" {
    fn SpvLink(into: LLVMModuleRef, from: LLVMModuleRef) -> *mut c_char;
    fn SpvArchiveMembers(bytes: Text, take: MemberTaker, state: *mut c_void) -> *mut c_char;
}

fn outcome(fault: *mut c_char) -> Result<(), String> {
    if fault.is_null() { Ok(()) } else { Err(shim::take_message(fault)) }
}

impl<'c> Module<'c> {
    /// Moves `part` here, with LLVM's linker. That frees `part`, and each global of this module that `part` has a
    /// stronger definition of, so no handle to those may be used again.
    pub fn link(self, part: Self) -> Result<(), String> {
        assert!(self.raw != part.raw && self.context.raw == part.context.raw);
        outcome(llvm!(SpvLink(self.raw, part.raw)))
    }
}

/// The name and the bitcode of each member of an archive that has some.
pub fn archive_members(archive: &[u8]) -> Result<Vec<(String, Vec<u8>)>, String> {
    type Members = Vec<(String, Vec<u8>)>;
    extern "C" fn take(state: *mut c_void, name: Text, bitcode: Text) {
        // SAFETY: this is `members` below, which outlives the call.
        let members = unsafe { &mut *state.cast::<Members>() };
        members.push((name.string().into(), bitcode.bytes().unwrap_or_default().into()));
    }
    let mut members = Members::new();
    outcome(llvm!(SpvArchiveMembers(Text::new(archive), take, (&raw mut members).cast()))).map(|()| members)
}
