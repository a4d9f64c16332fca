//! Ends a tool with a message and status 1 where a signal would end it. LLVM's readers crash on some damaged
//! input, and nothing can go on after that, so this is for tools and not for libraries.

use std::ffi::{c_char, c_int};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use llvm_sys::error_handling::LLVMInstallFatalErrorHandler;

const SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP];
/// For the handler, since the usual stack may be what ran out.
const STACK_BYTES: usize = 64 << 10;

/// Real bitcode takes a few tens of times its size.
const PARSER_BYTES_PER_BYTE: libc::rlim_t = 256;
const PARSER_BYTES: libc::rlim_t = 1 << 30;

/// What to write to standard error. A signal handler cannot compose it.
pub struct LastWords {
    /// While LLVM parses or verifies.
    pub when_reading: String,
    pub otherwise: String,
}

static LAST_WORDS: OnceLock<LastWords> = OnceLock::new();
static READERS: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn reading<T>(work: impl FnOnce() -> T) -> T {
    READERS.fetch_add(1, Ordering::SeqCst);
    let result = work();
    READERS.fetch_sub(1, Ordering::SeqCst);
    result
}

/// Damaged bitcode can have the parser fill all memory. Where a crash is caught, its allocations fail long before.
pub(crate) fn parsing<T>(input_bytes: usize, work: impl FnOnce() -> T) -> T {
    let mut usual = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it only fills in `usual`.
    if LAST_WORDS.get().is_none() || unsafe { libc::getrlimit(libc::RLIMIT_DATA, &mut usual) } != 0 {
        return reading(work);
    }
    let allowed =
        PARSER_BYTES.saturating_add(PARSER_BYTES_PER_BYTE.saturating_mul(input_bytes as libc::rlim_t));
    // SAFETY: it only reads `limit`.
    let set = |limit| unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) };
    set(libc::rlimit { rlim_cur: usual.rlim_cur.min(allowed), ..usual });
    let result = reading(work);
    set(usual);
    result
}

/// Has `handler` end the process when LLVM gives up, instead of LLVM's abort.
pub fn on_fatal_error(handler: fn(&str) -> !) {
    static HANDLER: OnceLock<fn(&str) -> !> = OnceLock::new();
    extern "C" fn call(reason: *const c_char) {
        if let Some(handler) = HANDLER.get() {
            handler(&crate::shim::copy_string(reason));
        }
    }
    if HANDLER.set(handler).is_ok() {
        llvm!(LLVMInstallFatalErrorHandler(Some(call)));
    }
}

pub fn on_crash(words: LastWords) {
    if LAST_WORDS.set(words).is_err() {
        return;
    }
    let room = Box::leak(Box::<[u8]>::new_uninit_slice(STACK_BYTES));
    let stack = libc::stack_t { ss_sp: room.as_mut_ptr().cast(), ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: the stack is never freed, zeros are a valid `sigaction`, and `give_up` is safe in a signal.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = give_up as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigaltstack(&stack, std::ptr::null_mut());
        for signal in SIGNALS {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn give_up(_: c_int) {
    let is_reading = READERS.load(Ordering::SeqCst) > 0;
    let text =
        LAST_WORDS.get().map_or("", |words| if is_reading { &words.when_reading } else { &words.otherwise });
    // SAFETY: both calls are allowed in a signal handler, and the text is never freed.
    unsafe {
        libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
        libc::_exit(1);
    }
}
