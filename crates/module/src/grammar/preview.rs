//! What Khronos's grammar lacks or has wrong: preview extensions, newer ones, and corrections.
//!
//! A row here wins over the grammar's row with the same number. The numbers are from each extension's
//! specification, in Khronos's registry or among Intel's previews.

use super::rows::*;
use super::{Enumerant, OperandKind::*};
use crate::Extension;

/// Capabilities that have no name in rspirv and that a type, and not an opcode, calls for.
pub mod capability {
    pub const FLOAT6: u32 = 4228;
    pub const FLOAT4: u32 = 4229;
    pub const POISON_FREEZE: u32 = 5156;
    pub const WEAK_LINKAGE: u32 = 5181;
    pub const TOKEN_TYPE: u32 = 6112;
    pub const DEVICE_BARRIER: u32 = 6185;
    pub const FLOAT4_INTEL: u32 = 6212;
    pub const FLOAT4_MATRIX: u32 = 6213;
    pub const BFLOAT16_ARITHMETIC: u32 = 6226;
    pub const ATOMIC_BFLOAT16_ADD: u32 = 6255;
    pub const ATOMIC_BFLOAT16_MIN_MAX: u32 = 6256;
    pub const ATOMIC_INT16_COMPARE_EXCHANGE: u32 = 6260;
    pub const INT16_ATOMICS: u32 = 6261;
    pub const ATOMIC_BFLOAT16_LOAD_STORE: u32 = 6262;
    pub const ROUNDED_DIVIDE_SQRT: u32 = 6265;
    pub const PACKED_MATRIX: u32 = 6434;
    pub const TF32_MATRIX: u32 = 6436;
    pub const BFLOAT16_MATRIX: u32 = 6437;
}
use capability::*;

/// Values of FPEncoding.
pub mod encoding {
    pub const E2M1: u32 = 4225;
    pub const E2M1_INTEL: u32 = 6214;
}

/// Opcodes that code refers to.
pub mod opcode {
    use crate::Opcode;

    pub const BITCAST_EXTRACT: Opcode = Opcode(4195);
    pub const ABORT: Opcode = Opcode(5121);
    pub const POISON: Opcode = Opcode(5158);
    pub const FREEZE: Opcode = Opcode(5159);
    pub const TYPE_TOKEN: Opcode = Opcode(6113);
    pub const SIGMOID: Opcode = Opcode(6168);
    pub const MATRIX_LOAD_CHECKED: Opcode = Opcode(6193);
    pub const MATRIX_STORE_CHECKED: Opcode = Opcode(6194);
    pub const MATRIX_CONSTRUCT_CHECKED: Opcode = Opcode(6195);
    pub const CLAMP_CONVERT_F_TO_F: Opcode = Opcode(6216);
    pub const STOCHASTIC_ROUND_F_TO_F: Opcode = Opcode(6217);
    pub const CLAMP_STOCHASTIC_ROUND_F_TO_F: Opcode = Opcode(6218);
    pub const CLAMP_STOCHASTIC_ROUND_F_TO_S: Opcode = Opcode(6219);
    pub const MATRIX_LOAD_OFFSET: Opcode = Opcode(6239);
    pub const MATRIX_STORE_OFFSET: Opcode = Opcode(6240);
    pub const PREDICATED_LOAD: Opcode = Opcode(6258);
    pub const PREDICATED_STORE: Opcode = Opcode(6259);
    pub const SCALED_MULTIPLY_ACCUMULATE: Opcode = Opcode(6264);
    pub const COMPLEX_MUL: Opcode = Opcode(6415);
    pub const COMPLEX_DIV: Opcode = Opcode(6416);
    pub const CLAMP_CONVERT_F_TO_S: Opcode = Opcode(6424);
    pub const MATRIX_ELEMENT_COORDINATE: Opcode = Opcode(6440);
    pub const MATRIX_APPLY_FUNCTION: Opcode = Opcode(6448);
    pub const MATRIX_PREFETCH: Opcode = Opcode(6449);
}

/// Decorations that code refers to.
pub mod decoration {
    /// A producer's early form of the FuncParamAttr with that number.
    pub const RUNTIME_ALIGNED: u32 = 5940;
    pub const OLD_HOST_ACCESS: u32 = 6147;
    pub const OLD_INIT_MODE: u32 = 6148;
    pub const IMPLEMENT_IN_CSR: u32 = 6149;
}

/// Execution modes that code refers to.
pub mod mode {
    pub const ARITHMETIC_POISON: u32 = 5157;
    pub const FAST_COMPOSITE_KERNEL: u32 = 6088;
    pub const NAMED_SUBGROUP_SIZE: u32 = 6446;
}

/// The decoration that gives an indirect call's argument a FuncParamAttr.
pub const ARGUMENT_ATTRIBUTE: u32 = 6409;

/// Values of BuiltIn.
pub const SUB_DEVICE_ID: u32 = 6135;
pub const GLOBAL_HARDWARE_THREAD_ID: u32 = 6136;

const OCP: &[Extension] = &["SPV_EXT_ocp_microscaling_types"];
const ATOMICS_16: &[Extension] = &["SPV_INTEL_16bit_atomics"];
const FLOAT4_EXTENSION: &[Extension] = &["SPV_INTEL_float4"];
const CONVERSIONS: &[Extension] = &["SPV_INTEL_fp_conversions"];
const JOINT_MATRIX: &[Extension] = &["SPV_INTEL_joint_matrix"];
const MULTIPLY_FLOAT4: &[Extension] = &["SPV_INTEL_subgroup_matrix_multiply_accumulate_float4"];
const MULTIPLY_FLOAT8: &[Extension] = &["SPV_INTEL_subgroup_matrix_multiply_accumulate_float8"];
const MULTIPLY_SCALED: &[Extension] = &["SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate"];
const LOOP_CONTROLS: &[Extension] = &["SPV_ALTERA_fpga_loop_controls", "SPV_INTEL_fpga_loop_controls"];

const COOPERATIVE_MATRIX: u32 = 6022;
const BFLOAT16_TYPE: u32 = 5116;
const INT16: u32 = 22;
const LINKAGE: u32 = 5;

/// The operands, a letter each: `T` result type, `R` result, `i` id, `l` literal, `a` access qualifier, `m` memory
/// operands, and `x` matrix multiply operands. Those after `?` are optional.
#[rustfmt::skip]
pub(super) static INSTRUCTIONS: &[(u16, &str, &str, u32)] = &[
    (4195, "BitcastExtractEXT", "TRii", 4232),
    (5121, "AbortKHR", "ii", 5120),
    (5158, "PoisonKHR", "TR", POISON_FREEZE),
    (5159, "FreezeKHR", "TRi", POISON_FREEZE),
    (5946, "ReadPipeBlockingALTERA", "iiii", 5945),
    (5947, "WritePipeBlockingALTERA", "iiii", 5945),
    (6086, "TypeBufferSurfaceINTEL", "R?a", 5617),
    (6113, "TypeTokenINTEL", "R", TOKEN_TYPE),
    (6168, "FSigmoidINTEL", "TRi", 6167),
    (6193, "CooperativeMatrixLoadCheckedINTEL", "TRiiiiii?im", 6192),
    (6194, "CooperativeMatrixStoreCheckedINTEL", "iiiiiii?im", 6192),
    (6195, "CooperativeMatrixConstructCheckedINTEL", "TRiiiii", 6192),
    (6216, "ClampConvertFToFINTEL", "TRi", 6215),
    (6217, "StochasticRoundFToFINTEL", "TRii?i", 6215),
    (6218, "ClampStochasticRoundFToFINTEL", "TRii?i", 6215),
    (6219, "ClampStochasticRoundFToSINTEL", "TRii?i", 6216),
    (6239, "CooperativeMatrixLoadOffsetINTEL", "TRiiiii?m", 6238),
    (6240, "CooperativeMatrixStoreOffsetINTEL", "iiiiii?m", 6238),
    (6258, "PredicatedLoadINTEL", "TRiii?m", 6257),
    (6259, "PredicatedStoreINTEL", "iii?m", 6257),
    (6264, "SubgroupScaledMatrixMultiplyAccumulateINTEL", "TRiiiiii?x", 6263),
    (6415, "ComplexFMulINTEL", "TRii", 6414),
    (6416, "ComplexFDivINTEL", "TRii", 6414),
    (6424, "ClampConvertFToSINTEL", "TRi", 6216),
    (6440, "CooperativeMatrixGetElementCoordINTEL", "TRii", 6435),
    (6448, "CooperativeMatrixApplyFunctionINTEL", "TRii", 6435),
    (6449, "CooperativeMatrixPrefetchINTEL", "iiili?i", 6411),
];

#[rustfmt::skip]
pub(super) static ENUMERANTS: &[Enumerant] = &[
    new_capability(FLOAT6, &["Float6EXT"], &[], OCP),
    new_capability(FLOAT4, &["Float4EXT"], &[], OCP),
    new_capability(4230, &["Float8UnsignedE8M0EXT"], &[], OCP),
    new_capability(4231, &["MXInt8EXT"], &[], OCP),
    new_capability(4232, &["BitcastExtractEXT"], &[], OCP),
    new_capability(TOKEN_TYPE, &["TokenTypeINTEL"], &[], &["SPV_INTEL_token_type"]),
    new_capability(6134, &["HWThreadQueryINTEL"], &[], &["SPV_INTEL_hw_thread_queries"]),
    new_capability(6167, &["SigmoidINTEL"], &[], &["SPV_INTEL_sigmoid"]),
    new_capability(DEVICE_BARRIER, &["DeviceBarrierINTEL"], &[], &["SPV_INTEL_device_barrier"]),
    new_capability(6192, &["CooperativeMatrixCheckedInstructionsINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(FLOAT4_INTEL, &["Float4E2M1INTEL"], &[], FLOAT4_EXTENSION),
    new_capability(FLOAT4_MATRIX, &["Float4E2M1CooperativeMatrixINTEL"], &[FLOAT4_INTEL, COOPERATIVE_MATRIX], FLOAT4_EXTENSION),
    new_capability(6215, &["FloatConversionsFToFINTEL", "FloatConversionsINTEL"], &[], CONVERSIONS),
    new_capability(6216, &["FloatConversionsFToSINTEL"], &[], CONVERSIONS),
    new_capability(BFLOAT16_ARITHMETIC, &["BFloat16ArithmeticINTEL"], &[BFLOAT16_TYPE], &["SPV_INTEL_bfloat16_arithmetic"]),
    new_capability(6238, &["CooperativeMatrixOffsetInstructionsINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(ATOMIC_BFLOAT16_ADD, &["AtomicBFloat16AddINTEL"], &[BFLOAT16_TYPE], ATOMICS_16),
    new_capability(ATOMIC_BFLOAT16_MIN_MAX, &["AtomicBFloat16MinMaxINTEL"], &[BFLOAT16_TYPE], ATOMICS_16),
    new_capability(6257, &["PredicatedIOINTEL"], &[], &["SPV_INTEL_predicated_io"]),
    new_capability(ATOMIC_INT16_COMPARE_EXCHANGE, &["AtomicInt16CompareExchangeINTEL"], &[INT16], ATOMICS_16),
    new_capability(INT16_ATOMICS, &["Int16AtomicsINTEL"], &[ATOMIC_INT16_COMPARE_EXCHANGE], ATOMICS_16),
    new_capability(ATOMIC_BFLOAT16_LOAD_STORE, &["AtomicBFloat16LoadStoreINTEL"], &[BFLOAT16_TYPE], ATOMICS_16),
    new_capability(6263, &["SubgroupScaledMatrixMultiplyAccumulateINTEL"], &[], MULTIPLY_SCALED),
    new_capability(6411, &["CooperativeMatrixPrefetchINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(6414, &["ComplexFloatMulDivINTEL"], &[], &["SPV_INTEL_complex_float_mul_div"]),
    new_capability(PACKED_MATRIX, &["PackedCooperativeMatrixINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(6435, &["CooperativeMatrixInvocationInstructionsINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(TF32_MATRIX, &["CooperativeMatrixTF32ComponentTypeINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),
    new_capability(BFLOAT16_MATRIX, &["CooperativeMatrixBFloat16ComponentTypeINTEL"], &[COOPERATIVE_MATRIX], JOINT_MATRIX),

    new_capability(WEAK_LINKAGE, &["WeakLinkageAMD"], &[LINKAGE], &[crate::extension::WEAK_LINKAGE]),
    gated(LinkageType, 3, &["WeakAMD"], &[], &[WEAK_LINKAGE]),

    gated(BuiltIn, SUB_DEVICE_ID, &["SubDeviceIDINTEL"], &[], &[6134]),
    gated(BuiltIn, GLOBAL_HARDWARE_THREAD_ID, &["GlobalHWThreadIDINTEL"], &[], &[6134]),

    gated(FPEncoding, 4223, &["Float6E2M3EXT"], &[], &[FLOAT6]),
    gated(FPEncoding, 4224, &["Float6E3M2EXT"], &[], &[FLOAT6]),
    gated(FPEncoding, encoding::E2M1, &["Float4E2M1EXT"], &[], &[FLOAT4]),
    gated(FPEncoding, 4226, &["Float8UnsignedE8M0EXT"], &[], &[4230]),
    gated(FPEncoding, 4227, &["MXInt8EXT"], &[], &[4231]),
    gated(FPEncoding, encoding::E2M1_INTEL, &["Float4E2M1INTEL"], &[], &[FLOAT4_INTEL]),

    gated(CooperativeMatrixOperands, 0x20, &["MatrixAAndBTF32ComponentsINTEL"], &[], &[TF32_MATRIX]),
    gated(CooperativeMatrixOperands, 0x40, &["MatrixAAndBBFloat16ComponentsINTEL"], &[], &[BFLOAT16_MATRIX]),
    gated(CooperativeMatrixOperands, 0x80, &["MatrixCBFloat16ComponentsINTEL"], &[], &[BFLOAT16_MATRIX]),
    gated(CooperativeMatrixOperands, 0x100, &["MatrixResultBFloat16ComponentsINTEL"], &[], &[BFLOAT16_MATRIX]),

    bare(MatrixMultiplyAccumulateOperands, 0x4000, &["MatrixAPackedFloat8E4M3INTEL"], MULTIPLY_FLOAT8),
    bare(MatrixMultiplyAccumulateOperands, 0x8000, &["MatrixBPackedFloat8E4M3INTEL"], MULTIPLY_FLOAT8),
    bare(MatrixMultiplyAccumulateOperands, 0x10000, &["MatrixAPackedFloat8E5M2INTEL"], MULTIPLY_FLOAT8),
    bare(MatrixMultiplyAccumulateOperands, 0x20000, &["MatrixBPackedFloat8E5M2INTEL"], MULTIPLY_FLOAT8),
    bare(MatrixMultiplyAccumulateOperands, 0x40000, &["MatrixAPackedFloat4E2M1INTEL"], MULTIPLY_FLOAT4),
    bare(MatrixMultiplyAccumulateOperands, 0x80000, &["MatrixBPackedFloat4E2M1INTEL"], MULTIPLY_FLOAT4),
    bare(MatrixMultiplyAccumulateOperands, 0x100000, &["ScaleAFloat8E8M0INTEL"], MULTIPLY_SCALED),
    bare(MatrixMultiplyAccumulateOperands, 0x200000, &["ScaleBFloat8E8M0INTEL"], MULTIPLY_SCALED),

    // Three counts of 64 bits. DependencyArray, whose length varies, is in `operands`.
    enumerant(LoopControl, 0x1000000, &["LoopCountALTERA", "LoopCountINTEL"], &[const { one(LiteralInteger) }; 6], gate(&[5888], LOOP_CONTROLS, EXTENSION_ONLY)),

    gated(Decoration, ARGUMENT_ATTRIBUTE, &["ArgumentAttributeINTEL"], &[one(LiteralInteger), one(FunctionParameterAttribute)], &[5603]),

    new_capability(6093, &["FastCompositeINTEL"], &[], &["SPV_INTEL_fast_composite"]),
    new_capability(6146, &["GlobalVariableDecorationsINTEL"], &[], &["SPV_INTEL_global_variable_decorations"]),
    new_capability(ROUNDED_DIVIDE_SQRT, &["RoundedDivideSqrtINTEL"], &[], &["SPV_INTEL_rounded_divide_sqrt"]),
    new_capability(6445, &["SubgroupRequirementsINTEL"], &[], &["SPV_INTEL_subgroup_requirements"]),

    gated(ExecutionMode, mode::FAST_COMPOSITE_KERNEL, &["FastCompositeKernelINTEL"], &[], &[6093]),
    gated(ExecutionMode, mode::NAMED_SUBGROUP_SIZE, &["NamedSubgroupSizeINTEL"], &[one(LiteralInteger)], &[6445]),
    gated(ExecutionMode, 6447, &["SubgroupLaneMappingINTEL"], &[one(LiteralInteger)], &[6445]),

    // The grammar lacks the depth and independence of the first, and the pointer depth of the second.
    gated(Decoration, 5907, &["FuseLoopsInFunctionALTERA", "FuseLoopsInFunctionINTEL"], &[many(LiteralInteger)], &[5906]),
    gated(Decoration, 6085, &["SingleElementVectorINTEL"], &[many(LiteralInteger)], &[5617]),
    gated(Decoration, decoration::RUNTIME_ALIGNED, &["RuntimeAlignedINTEL"], &[many(LiteralInteger)], &[5939]),
    gated(Decoration, decoration::OLD_HOST_ACCESS, &["HostAccessINTEL"], &[one(LiteralInteger), one(LiteralString)], &[6146]),
    gated(Decoration, decoration::OLD_INIT_MODE, &["InitModeINTEL"], &[one(LiteralInteger)], &[6146]),
    gated(Decoration, decoration::IMPLEMENT_IN_CSR, &["ImplementInCSRINTEL"], &[one(LiteralInteger)], &[6146]),
];
