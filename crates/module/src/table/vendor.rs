//! The rows of the extensions that kernels use, each by its specification in Khronos's registry or among Intel's previews.

use super::core::{ATOM, COMPOSITE, EVENT, REALS, SHARED};
use super::rule::{Pointee as To, *};
use super::{Kind, Row, row};
use crate::Opcode;
use crate::grammar::preview::opcode::*;
use crate::spirv::Op;

const MATRIX: Rule = NUMBER.lanes(&[]).or_matrix();
const ELEMENTS: Rule = POINTER.to(To::Component);
const PAIR: Rule = INT32.lanes(&[2]);
/// Front ends pass images to Intel's block instructions in several forms.
const SURFACE: Rule = VALUE;

#[rustfmt::skip]
pub(super) fn row(opcode: Opcode) -> Option<&'static Row> {
    use Op::*;
    let Some(op) = opcode.op() else { return preview(opcode) };
    let is_between = |first: Op, last: Op| (first..=last).contains(&op);
    Some(match op {
        AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL | ConditionalExtensionINTEL
        | ConditionalEntryPointINTEL | ConditionalCapabilityINTEL | AsmTargetINTEL => row!(Preamble, None, [] => ANY),
        TypeStructContinuedINTEL | TypeBufferSurfaceINTEL | TypeTaskSequenceALTERA | TypeVmeImageINTEL => row!(Type, None, [] => ANY),
        _ if is_between(TypeAvcImePayloadINTEL, TypeAvcSicResultINTEL) => row!(Type, None, [] => ANY),
        ConstantCompositeContinuedINTEL | SpecConstantCompositeContinuedINTEL | ConstantCompositeReplicateEXT
        | SpecConstantCompositeReplicateEXT | ConstantFunctionPointerINTEL | ConstantSizeOfEXT | AsmINTEL => row!(Constant, None, [] => ANY),
        SpecConstantTargetINTEL | SpecConstantArchitectureINTEL | SpecConstantCapabilitiesINTEL => row!(Constant, None, [] => BOOL),
        UntypedVariableKHR => row!(Structure, None, [] => POINTER),
        AsmCallINTEL | ExtInstWithForwardRefsKHR | ConditionalCopyObjectINTEL => row!(Structure, Writes, [] => ANY),
        FunctionPointerCallINTEL => row!(Other, Writes, [POINTER] => ANY),
        LoopControlINTEL => row!(Control, None, [] => ANY),
        CompositeConstructContinuedINTEL | CompositeConstructReplicateEXT => row!(Composite, None, [VALUE] => COMPOSITE),

        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => row!(Memory, None, [LITERAL, POINTER] => POINTER),
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => row!(Memory, None, [LITERAL, POINTER, INT] => POINTER),
        UntypedPrefetchKHR => row!(Memory, Writes, [POINTER, INT, INT, INT, INT] => VOID),
        UntypedGroupAsyncCopyKHR => row!(Group, Meets, [SCOPE, POINTER, POINTER, INT, SIZE, SIZE, EVENT] => EVENT),
        VariableLengthArrayINTEL => row!(Memory, Writes, [INT] => POINTER),
        UntypedVariableLengthArrayINTEL => row!(Memory, Writes, [LITERAL, INT] => POINTER),
        SaveMemoryINTEL => row!(Memory, Writes, [] => POINTER),
        RestoreMemoryINTEL => row!(Memory, Writes, [POINTER] => VOID),
        MaskedGatherINTEL => row!(Memory, Reads, [POINTER.lanes_of(RESULT), LITERAL, BOOL.lanes_of(RESULT), NUMBERS.components_of(RESULT)] => NUMBER.vector()),
        MaskedScatterINTEL => row!(Memory, Writes, [NUMBER.vector(), POINTER.lanes_of(1), LITERAL, BOOL.lanes_of(1)] => VOID),
        PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA => row!(Conversion, None, [POINTER] => POINTER),

        AssumeTrueKHR => row!(Hint, Writes, [BOOL] => VOID),
        ExpectKHR => row!(Hint, Writes, [SAME, SAME] => INTS.or(Kind::Bool)),
        ArithmeticFenceEXT => row!(Hint, Writes, [SAME] => FLOATS),
        FPGARegALTERA => row!(Hint, Writes, [VALUE] => VALUE),
        ReadClockKHR => row!(Other, Writes, [SCOPE] => INT.bits(32 | 64).lanes(&[1, 2])),

        FmaKHR => row!(Arithmetic, None, [SAME, SAME, SAME] => FLOATS.or_matrix()),
        UCountLeadingZerosINTEL | UCountTrailingZerosINTEL => row!(Bits, None, [SAME] => INTS),
        _ if is_between(AbsISubINTEL, UMul32x16INTEL) => row!(Arithmetic, None, [SAME, SAME] => INTS),
        BitwiseFunctionINTEL => row!(Bits, None, [SAME, SAME, SAME, COUNT] => INTS),
        ConvertFToBF16INTEL => row!(Conversion, None, [FLOAT.bits(32).lanes_of(RESULT)] => INTS.bits(16).or_matrix()),
        ConvertBF16ToFINTEL => row!(Conversion, None, [INT.bits(16).lanes_of(RESULT)] => FLOATS.bits(32).or_matrix()),
        RoundFToTF32INTEL => row!(Conversion, None, [SAME] => FLOATS.bits(32).or_matrix()),
        // A wide result may be written through a pointer.
        _ if is_between(ArbitraryFloatSinCosPiALTERA, ArbitraryFloatPowNINTEL)
            || is_between(FixedSqrtALTERA, FixedExpALTERA) => row!(Arbitrary, Writes, [VALUE] => ANY),

        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS, SAME] => FLOAT.lanes(&[1, 2, 4])),
        ControlBarrierArriveINTEL => row!(Barrier, Meets, [SCOPE, SCOPE, SEMANTICS] => VOID),
        ControlBarrierWaitINTEL => row!(Barrier, Converges, [SCOPE, SCOPE, SEMANTICS] => VOID),

        GroupIMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR | GroupBitwiseXorKHR => row!(Group, Meets, [SCOPE, LITERAL, SAME] => INTS, Combines),
        GroupFMulKHR => row!(Group, Meets, [SCOPE, LITERAL, SAME] => REALS, Combines),
        GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR => row!(Group, Meets, [SCOPE, LITERAL, BOOL.lanes_of(RESULT)] => BOOLS),
        GroupIAddNonUniformAMD | GroupUMinNonUniformAMD | GroupUMaxNonUniformAMD => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME] => INTS, Combines),
        GroupSMinNonUniformAMD | GroupSMaxNonUniformAMD => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME] => INTS, CombinesSigned),
        GroupFAddNonUniformAMD | GroupFMinNonUniformAMD | GroupFMaxNonUniformAMD => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME] => REALS, Combines),
        GroupNonUniformPartitionEXT => row!(NonUniform, Converges, [SHARED] => INT32.lanes(&[4])),
        GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => row!(NonUniform, Converges, [BOOL] => BOOL),
        GroupNonUniformRotateKHR => row!(NonUniform, Converges, [SCOPE, SAME, INT, INT.role(Role::Cluster)] => SHARED, Moves),

        SubgroupBallotKHR => row!(Subgroup, Converges, [BOOL] => INT32.lanes(&[4])),
        SubgroupAllKHR | SubgroupAnyKHR | SubgroupAllEqualKHR => row!(Subgroup, Converges, [BOOL] => BOOL),
        SubgroupFirstInvocationKHR => row!(Subgroup, Converges, [SAME] => SHARED, Moves),
        SubgroupReadInvocationKHR => row!(Subgroup, Converges, [SAME, INT] => SHARED, Moves),
        SubgroupShuffleINTEL | SubgroupShuffleXorINTEL => row!(Subgroup, Converges, [SAME, COUNT] => SHARED, Moves),
        SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL => row!(Subgroup, Converges, [SAME, SAME, COUNT] => SHARED, Moves),
        SubgroupBlockReadINTEL => row!(Subgroup, Converges, [POINTER.to(To::Lane)] => NUMBERS),
        SubgroupBlockWriteINTEL => row!(Subgroup, Converges, [POINTER.to(To::Lane).of(2), NUMBERS] => VOID),
        SubgroupBlockPrefetchINTEL => row!(Subgroup, Converges, [POINTER, INT] => VOID),
        SubgroupImageBlockReadINTEL => row!(Subgroup, Converges, [SURFACE, PAIR] => NUMBERS),
        SubgroupImageBlockWriteINTEL => row!(Subgroup, Converges, [SURFACE, PAIR, NUMBERS] => VOID),
        SubgroupImageMediaBlockReadINTEL => row!(Subgroup, Converges, [SURFACE, PAIR, COUNT, COUNT] => NUMBERS),
        SubgroupImageMediaBlockWriteINTEL => row!(Subgroup, Converges, [SURFACE, PAIR, COUNT, COUNT, NUMBERS] => VOID),
        Subgroup2DBlockLoadINTEL | Subgroup2DBlockLoadTransformINTEL
        | Subgroup2DBlockLoadTransposeINTEL => row!(Subgroup, Converges, [INT, INT, INT, INT, POINTER, INT, INT, INT, PAIR, POINTER] => VOID),
        Subgroup2DBlockPrefetchINTEL => row!(Subgroup, Converges, [INT, INT, INT, INT, POINTER, INT, INT, INT, PAIR] => VOID),
        Subgroup2DBlockStoreINTEL => row!(Subgroup, Converges, [INT, INT, INT, INT, POINTER, POINTER, INT, INT, INT, PAIR] => VOID),
        SubgroupMatrixMultiplyAccumulateINTEL => row!(Subgroup, Converges, [INT, NUMBERS, NUMBERS, NUMBERS] => NUMBERS),
        VmeImageINTEL => row!(Image, Reads, [IMAGE, one(Kind::Sampler)] => VALUE),
        // Motion estimation passes opaque payloads from one instruction to the next.
        _ if is_between(SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL, SubgroupAvcSicGetInterRawSadsINTEL) => row!(Subgroup, Converges, [] => VALUE),

        CooperativeMatrixLoadKHR => row!(Matrix, Converges, [ELEMENTS, INT32.role(Role::Constant), INT] => MATRIX),
        CooperativeMatrixStoreKHR => row!(Matrix, Converges, [ELEMENTS, MATRIX, INT32.role(Role::Constant), INT] => VOID),
        CooperativeMatrixMulAddKHR => row!(Matrix, Converges, [MATRIX, MATRIX, MATRIX] => MATRIX),
        CooperativeMatrixLengthKHR => row!(Matrix, Converges, [LITERAL] => COUNT),

        ConvertHandleToImageINTEL => row!(Image, Reads, [INT] => IMAGE),
        ConvertHandleToSamplerINTEL => row!(Image, Reads, [INT] => one(Kind::Sampler)),
        ConvertHandleToSampledImageINTEL => row!(Image, Reads, [INT] => one(Kind::SampledImage)),
        ReadPipeBlockingALTERA | WritePipeBlockingALTERA => row!(Pipe, Writes, [PIPE, POINTER, COUNT, COUNT] => VOID),
        TaskSequenceCreateALTERA => row!(Invocation, Writes, [LITERAL] => VALUE),
        TaskSequenceAsyncALTERA | TaskSequenceReleaseALTERA => row!(Other, Writes, [VALUE] => VOID),
        TaskSequenceGetALTERA => row!(Other, Writes, [VALUE] => ANY),
        _ => return None,
    })
}

/// The instructions that rspirv has no name for.
#[rustfmt::skip]
fn preview(opcode: Opcode) -> Option<&'static Row> {
    Some(match opcode {
        TYPE_TOKEN => row!(Type, None, [] => ANY),
        ABORT => row!(Control, Writes, [LITERAL, VALUE] => VOID),
        POISON => row!(Other, None, [] => VALUE),
        FREEZE => row!(Other, Writes, [SAME] => VALUE),
        BITCAST_EXTRACT => row!(Conversion, None, [NUMBER.lanes_of(RESULT), INT] => NUMBERS),
        SIGMOID => row!(Arithmetic, None, [SAME] => FLOATS),
        COMPLEX_MUL | COMPLEX_DIV => row!(Arithmetic, None, [SAME, SAME] => FLOAT.vector()),
        CLAMP_CONVERT_F_TO_F => row!(Conversion, None, [FLOAT.lanes_of(RESULT)] => FLOATS.or_matrix()),
        CLAMP_CONVERT_F_TO_S => row!(Conversion, None, [FLOAT.lanes_of(RESULT)] => INTS.or_matrix()),
        STOCHASTIC_ROUND_F_TO_F | CLAMP_STOCHASTIC_ROUND_F_TO_F => row!(Conversion, Writes, [FLOAT.lanes_of(RESULT), INT, POINTER] => FLOATS.or_matrix()),
        CLAMP_STOCHASTIC_ROUND_F_TO_S => row!(Conversion, Writes, [FLOAT.lanes_of(RESULT), INT, POINTER] => INTS.or_matrix()),
        PREDICATED_LOAD => row!(Memory, Reads, [POINTER.to(To::Result), BOOL, SAME] => VALUE),
        PREDICATED_STORE => row!(Memory, Writes, [POINTER.to(To::Value).of(2), VALUE, BOOL] => VOID),
        SCALED_MULTIPLY_ACCUMULATE => row!(Subgroup, Converges, [INT, NUMBERS, NUMBERS, NUMBERS, NUMBERS, NUMBERS] => NUMBERS),
        MATRIX_LOAD_CHECKED | MATRIX_LOAD_OFFSET => row!(Matrix, Converges, [ELEMENTS, INT, INT] => MATRIX),
        MATRIX_STORE_CHECKED | MATRIX_STORE_OFFSET => row!(Matrix, Converges, [ELEMENTS, INT, INT, MATRIX] => VOID),
        MATRIX_CONSTRUCT_CHECKED => row!(Matrix, Converges, [INT, INT, INT, INT, NUMBER] => MATRIX),
        MATRIX_ELEMENT_COORDINATE => row!(Matrix, Converges, [MATRIX, INT] => INT.lanes(&[2])),
        MATRIX_APPLY_FUNCTION => row!(Matrix, Converges, [VALUE, MATRIX] => MATRIX),
        MATRIX_PREFETCH => row!(Matrix, Converges, [ELEMENTS, INT, INT, LITERAL, INT] => VOID),
        _ => return None,
    })
}
