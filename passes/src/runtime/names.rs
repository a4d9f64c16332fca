//! The imports that a routine of another name serves. It ignores the arguments that it has no parameter for.

use ir::{Function, Instruction, Slot};
use rustc_hash::FxHashSet;

use crate::session::{Session, instruction_users};

/// Each routine, and its other names.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("memcmp", "bcmp"),
    ("strcmp", "strcoll"),
    ("aligned_alloc", "memalign"),
    (
        "abort",
        "exit _exit _Exit quick_exit __stack_chk_fail __cxa_pure_virtual __cxa_deleted_virtual _ZSt9terminatev",
    ),
    ("spirv.nothing", "atexit __cxa_atexit __cxa_thread_atexit __rust_no_alloc_shim_is_unstable_v2"),
    ("spirv.new_aligned", "__rust_alloc"),
    ("spirv.new_zeroed", "__rust_alloc_zeroed"),
    ("spirv.resize", "__rust_realloc"),
    ("free", "__rust_dealloc"),
];

pub(super) fn routine_for<'c>(
    session: &Session<'c>,
    import: Function<'c>,
    name: &str,
) -> Option<&'static str> {
    // rustc mangles the names of its allocator as members of `__rustc`.
    let plain = name.find("__rust_").filter(|_| is_of_rust(name)).map_or(name, |start| &name[start..]);
    let listed = OTHER_NAMES.iter().find(|row| row.1.split(' ').any(|other| other == plain));
    // What would have thrown can only stop, unless the program could have caught it.
    let is_of_cpp = || {
        ["_ZSt", "_ZNSt", "_ZN9__gnu_cxx"].iter().any(|start| name.starts_with(start)) && !catches(session)
    };
    let stops = import.has_attribute(Slot::Function, "noreturn") && (is_of_rust(name) || is_of_cpp());
    listed.map(|row| row.0).or_else(|| allocation(name)).or(stops.then_some("abort"))
}

/// Whether a handler may end an exception. The standard library's own only clean up and throw again, or terminate.
fn catches(session: &Session<'_>) -> bool {
    let callers = |name| -> FxHashSet<_> {
        session
            .module
            .function(name)
            .into_iter()
            .flat_map(|callee| instruction_users(callee.value()))
            .map(Instruction::function)
            .collect()
    };
    let (throwing_again, functions) = (callers("__cxa_rethrow"), session.module.functions());
    functions.iter().any(|function| function.intrinsic_name() == Some("eh.typeid.for") && function.is_used())
        || !callers("__cxa_end_catch").is_subset(&throwing_again)
}

/// C++'s global `operator new` and `operator delete`, in all their forms but placement.
fn allocation(name: &str) -> Option<&'static str> {
    let name = name.split("RKSt9nothrow_t").next()?.split("RU3AS4KSt9nothrow_t").next()?;
    let (name, is_aligned) = name.strip_suffix("St11align_val_t").map_or((name, false), |rest| (rest, true));
    match name.split_at_checked(4)? {
        ("_Znw" | "_Zna", "m" | "j" | "y") => Some(if is_aligned { "spirv.new_aligned" } else { "malloc" }),
        ("_Zdl" | "_Zda", parameters) => {
            matches!(parameters.trim_end_matches(['m', 'j', 'y']), "Pv" | "PU3AS4v").then_some("free")
        }
        _ => None,
    }
}

/// Whether a symbol is in Rust's own crates, by either of its manglings.
pub(super) fn is_of_rust(symbol: &str) -> bool {
    (symbol.starts_with("_R") || symbol.starts_with("_ZN") || symbol == "rust_begin_unwind")
        && {
            let path = module::demangle(symbol);
            ["core::", "alloc::", "std::", "__rustc::", "rust_begin_unwind"].iter().any(|start| path.starts_with(start))
            // C++ has a `std::` too.
            && !symbol.starts_with("_ZNSt")
        }
}

/// The vtables of the kinds of `type_info`, the handle that `__cxa_atexit` is given, `std::nothrow`, and the flag that
/// lets libstdc++ count without atomics. All are zero.
pub(super) fn is_abi_variable(name: &str) -> bool {
    ["__dso_handle", "_ZSt7nothrow", "__libc_single_threaded"].contains(&name)
        || name.starts_with("_ZTVN10__cxxabiv1")
}
