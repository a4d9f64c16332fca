//! The decorations and execution modes that have metadata or an attribute of their own.

use module::grammar::preview::{decoration, mode};
use module::spirv::{Decoration as D, ExecutionMode as M, FPFastMathMode, FunctionParameterAttribute};

use Spelling::*;

/// How the IR holds the operands.
#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// `!name !{i32 1}`, for no operands. Zero turns it off.
    Switch(&'static str),
    /// `!name !{i32 a, …}`, with so many operands. Those left out are 1.
    Numbers(&'static str, usize),
    /// `!first !{i32 a} !second !{i32 b}`. The second is left out when it is zero.
    Pair(&'static str, &'static str),
    /// `!ip_interface !{!"first"}` for 0, and `!{!"first", !"second"}` for 1.
    Interface(&'static str, &'static str),
    /// The attribute `"name"`, for no operands.
    Flag(&'static str),
    /// The attribute `"name"="n"`.
    Valued(&'static str),
    /// Likewise, but the operand is left out when it is zero.
    Optional(&'static str),
}

pub const INTERFACE: &str = "ip_interface";

/// The number of a decoration or a mode, and its spelling.
pub type Row = (u32, Spelling);

pub const SUB_GROUP_SIZE: &str = "intel_reqd_sub_group_size";
/// The size, -1, that stands for the device's primary one.
pub const PRIMARY_SUB_GROUP_SIZE: u32 = u32::MAX;

/// Execution modes, on a kernel.
pub const MODES: &[Row] = &[
    (M::LocalSize as u32, Numbers("reqd_work_group_size", 3)),
    (M::LocalSizeHint as u32, Numbers("work_group_size_hint", 3)),
    (M::SubgroupSize as u32, Numbers(SUB_GROUP_SIZE, 1)),
    (M::MaxWorkgroupSizeINTEL as u32, Numbers("max_work_group_size", 3)),
    (M::MaxWorkDimINTEL as u32, Numbers("max_global_work_dim", 1)),
    (M::NoGlobalOffsetINTEL as u32, Numbers("no_global_work_offset", 0)),
    (M::NumSIMDWorkitemsINTEL as u32, Numbers("num_simd_work_items", 1)),
    (M::SchedulerTargetFmaxMhzINTEL as u32, Numbers("scheduler_target_fmax_mhz", 1)),
    (M::RegisterMapInterfaceINTEL as u32, Interface("csr", "wait_for_done_write")),
    (M::StreamingInterfaceINTEL as u32, Interface("streaming", "stall_free_return")),
    (M::SharedLocalMemorySizeINTEL as u32, Valued("VCSLMSize")),
    (M::NamedBarrierCountINTEL as u32, Valued("VCNamedBarrierCount")),
    (mode::FAST_COMPOSITE_KERNEL, Flag("VCFCEntry")),
];

/// Each mode that takes ids, and the one that takes the same operands as literals.
pub const LITERAL_MODES: [(M, M); 4] = [
    (M::LocalSizeId, M::LocalSize),
    (M::LocalSizeHintId, M::LocalSizeHint),
    (M::SubgroupsPerWorkgroupId, M::SubgroupsPerWorkgroup),
    (M::MaximumRegistersIdINTEL, M::MaximumRegistersINTEL),
];

/// How `!spirv.ExecutionMode` spells the one operand that NamedMaximumRegistersINTEL can have.
pub const AUTOMATIC_REGISTERS: &str = "AutoINTEL";

const SINGLE_ELEMENT: Row = (D::SingleElementVectorINTEL as u32, Optional("VCSingleElementVector"));

pub const OF_FUNCTIONS: &[Row] = &[
    (D::StallEnableALTERA as u32, Switch("stall_enable")),
    (D::StallFreeALTERA as u32, Switch("stall_free")),
    (D::FuseLoopsInFunctionALTERA as u32, Numbers("loop_fuse", 2)),
    (D::MathOpDSPModeALTERA as u32, Pair("prefer_dsp", "propagate_dsp_preference")),
    (D::InitiationIntervalALTERA as u32, Numbers("initiation_interval", 1)),
    (D::MaxConcurrencyALTERA as u32, Numbers("max_concurrency", 1)),
    (D::PipelineEnableALTERA as u32, Numbers("pipeline_kernel", 1)),
    (D::VectorComputeFunctionINTEL as u32, Flag("VCFunction")),
    (D::StackCallINTEL as u32, Flag("VCStackCall")),
    (D::SIMTCallINTEL as u32, Valued("VCSIMTCall")),
    (D::VectorComputeCallableFunctionINTEL as u32, Flag("VCCallable")),
];

/// These decorate the function, and are attributes of its result.
pub const OF_RESULTS: &[Row] = &[SINGLE_ELEMENT];

pub const OF_PARAMETERS: &[Row] = &[
    (D::FuncParamIOKindINTEL as u32, Valued("VCArgumentIOKind")),
    (D::MediaBlockIOINTEL as u32, Flag("VCMediaBlockIO")),
    SINGLE_ELEMENT,
];

pub const OF_VARIABLES: &[Row] = &[
    (D::IOPipeStorageALTERA as u32, Numbers("io_pipe_id", 1)),
    (D::VectorComputeVariableINTEL as u32, Flag("VCGlobalVariable")),
    (D::GlobalVariableOffsetINTEL as u32, Valued("VCByteOffset")),
    SINGLE_ELEMENT,
];

/// Only for a variable that is also a "VCGlobalVariable".
pub const OF_VECTOR_COMPUTE_VARIABLES: &[Row] = &[(D::Volatile as u32, Flag("VCVolatile"))];

/// Kernel metadata with an entry for each parameter.
pub const BUFFER_LOCATIONS: &str = "kernel_arg_buffer_location";
pub const RUNTIME_ALIGNED: &str = "kernel_arg_runtime_aligned";
pub const ARGUMENT_NAMES: &str = "kernel_arg_name";
pub const ARGUMENT_TYPES: &str = "kernel_arg_type";
pub const ARGUMENT_QUALIFIERS: &str = "kernel_arg_type_qual";

/// The attributes of a pointer parameter that are promises about it.
pub const POINTER_ATTRIBUTES: [(&str, FunctionParameterAttribute); 4] = [
    ("noalias", FunctionParameterAttribute::NoAlias),
    ("captures", FunctionParameterAttribute::NoCapture),
    ("readonly", FunctionParameterAttribute::NoWrite),
    ("readnone", FunctionParameterAttribute::NoReadWrite),
];

/// The metadata of an access or a call, its bit among the memory operands, and its decoration.
pub const ALIASING: [(&str, u32, D); 2] = [
    ("alias.scope", module::spirv::MemoryAccess::ALIAS_SCOPE_INTEL_MASK.bits(), D::AliasScopeINTEL),
    ("noalias", module::spirv::MemoryAccess::NO_ALIAS_INTEL_MASK.bits(), D::NoAliasINTEL),
];

pub const FAST_MATH: [(&str, FPFastMathMode); 7] = [
    ("nnan", FPFastMathMode::NOT_NAN),
    ("ninf", FPFastMathMode::NOT_INF),
    ("nsz", FPFastMathMode::NSZ),
    ("arcp", FPFastMathMode::ALLOW_RECIP),
    ("contract", FPFastMathMode::ALLOW_CONTRACT),
    ("reassoc", FPFastMathMode::ALLOW_REASSOC),
    ("fast", FPFastMathMode::FAST),
];

/// Decorations that tell the host or the loader about a variable.
pub const FOR_THE_HOST: [u32; 6] = [
    D::HostAccessINTEL as u32,
    D::InitModeALTERA as u32,
    D::ImplementInRegisterMapALTERA as u32,
    decoration::OLD_HOST_ACCESS,
    decoration::OLD_INIT_MODE,
    decoration::IMPLEMENT_IN_CSR,
];

/// Whether the decoration is about the loads and stores that have the decorated pointer as their operand.
pub fn is_about_accesses(kind: u32) -> bool {
    [
        D::CacheControlLoadINTEL..=D::CacheControlStoreINTEL,
        D::BurstCoalesceALTERA..=D::PrefetchALTERA,
        D::LatencyControlLabelALTERA..=D::LatencyControlConstraintALTERA,
    ]
    .iter()
    .any(|range| (*range.start() as u32..=*range.end() as u32).contains(&kind))
}
