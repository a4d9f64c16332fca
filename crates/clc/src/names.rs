//! Identifiers. A name from the module is data: it reaches the output only as letters, digits and `_`.
//!
//! What is private to the output ends in its id, so it can be no keyword, built-in or duplicate. What the
//! host or a linker looks up keeps its name if C can spell it.

use std::fmt::Write;

use builtins::Number;
use builtins::opencl::Builtin;
use rustc_hash::FxHashSet;

const LONGEST_STEM: usize = 64;

/// Keywords, type names and constants, which no declaration and no `#undef` can displace.
const KEYWORDS: &str = "alignas alignof asm auto bool break case char complex const constant constexpr continue \
    default defined do double else enum extern false float for generic global goto half if imaginary inline \
    int kernel local long main nullptr pipe printf private quad read_only read_write register restrict \
    return short signed sizeof static static_assert struct switch thread_local true typedef typeof \
    typeof_unqual uniform union unsigned vec_step void volatile while write_only \
    Alignas Alignof Atomic BitInt Bool Complex Countof Decimal32 Decimal64 Decimal128 ExtInt Float16 Generic \
    Imaginary Nonnull Noreturn Nullable Pragma Static_assert Thread_local \
    attribute auto_type bf16 cdecl declspec fastcall float128 fp16 ibm128 int128 int128_t label pascal \
    private_extern real imag regcall stdcall thiscall thread uint128_t vectorcall \
    size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t clk_event_t queue_t ndrange_t reserve_id_t \
    cl_intel_required_subgroup_size cl_mem_fence_flags clk_profiling_info kernel_enqueue_flags_t \
    atomic_int atomic_uint atomic_long atomic_ulong atomic_half atomic_float atomic_double atomic_flag \
    atomic_size_t atomic_ptrdiff_t atomic_intptr_t atomic_uintptr_t \
    to_global to_local to_private enqueue_kernel read_pipe write_pipe reserve_read_pipe reserve_write_pipe \
    commit_read_pipe commit_write_pipe get_pipe_num_packets get_pipe_max_packets";

const RESERVED_PREFIXES: [&str; 10] = [
    "__builtin_",
    "__has_",
    "__opencl_atomic_",
    "__c11_atomic_",
    "__atomic_",
    "__sync_",
    "get_kernel_",
    "intel_sub_group_avc_",
    "memory_order",
    "memory_scope",
];

/// Whether a declaration can have `name`, once any macro of that name is gone.
pub fn can_spell(name: &str) -> bool {
    let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit());
    // Most keywords have spellings such as `__global` and `__inline__` too.
    let stem = name.trim_matches('_');
    let is_keyword = KEYWORDS.split(' ').any(|keyword| match keyword.as_bytes()[0].is_ascii_uppercase() {
        true => name.strip_prefix('_') == Some(keyword),
        false => keyword == name || keyword == stem && name.starts_with("__"),
    });
    let is_type = Number::parse(name)
        .is_some_and(|(_, lanes, rest)| rest.is_empty() && matches!(lanes, 1..=4 | 8 | 16))
        || ["image1d", "image2d", "image3d"]
            .iter()
            .any(|kind| name.starts_with(kind) && name.ends_with("_t"));
    let is_reserved = RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("__") && name.ends_with("__");
    is_identifier && !is_keyword && !is_type && !is_reserved
}

/// The line that frees `name` for a declaration, if OpenCL C or a driver may have a macro of that name.
pub fn undefine(name: &str) -> String {
    if is_built_in(name) || is_upper_case(name) { format!("#undef {name}\n") } else { String::new() }
}

/// Whether `name` is a function or a macro that the functions of the output may need.
pub fn is_built_in(name: &str) -> bool {
    let families = ["as_", "cl_", "CLK_", "__opencl_c_", "intel_", "ndrange_", "clock_read_", "kernel_exec"];
    let others = "enqueue_marker retain_event release_event create_user_event is_valid_event is_valid_reserve_id \
        set_user_event_status capture_event_profiling_info get_default_queue INFINITY";
    Builtin::named(name).is_some()
        || families.iter().any(|prefix| name.starts_with(prefix))
        || others.split(' ').any(|other| other == name)
}

fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub struct Names {
    external: FxHashSet<String>,
}

impl Names {
    pub fn new(external: impl IntoIterator<Item = String>) -> Self {
        Self { external: external.into_iter().collect() }
    }

    /// `hint_number`, or `fallback` and the number if the hint has no letters. `hint` is a literal string.
    pub fn numbered(&self, hint: &[u32], fallback: &str, number: u32) -> String {
        self.numbered_text(hint.iter().flat_map(|word| word.to_le_bytes()), fallback, number)
    }

    pub fn numbered_text(&self, hint: impl Iterator<Item = u8>, fallback: &str, number: u32) -> String {
        let mut name = String::new();
        for byte in hint.take_while(|&byte| byte != 0).take(LONGEST_STEM) {
            if byte.is_ascii_alphabetic() || byte.is_ascii_digit() && !name.is_empty() {
                name.push(byte.into());
            } else if !name.is_empty() && !name.ends_with('_') {
                name.push('_');
            }
        }
        // Some macros end in a number, such as `M_PI_2`.
        if is_upper_case(&name) || name.starts_with("cl_") {
            name.insert_str(0, "v_");
        }
        match name.as_bytes().last() {
            None => name.push_str(fallback),
            Some(b'_') => {}
            Some(_) => name.push('_'),
        }
        let _ = write!(name, "{number}");
        self.unclaimed(name)
    }

    /// `name`, or a variant of it if a kernel or a linked symbol has it.
    pub fn unclaimed(&self, mut name: String) -> String {
        while self.external.contains(&name) {
            name.push('_');
        }
        name
    }
}
