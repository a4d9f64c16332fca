//! The rows of core SPIR-V, by section 3.3 of its specification. What a row cannot say is in `verify`.

use super::rule::{Pointee as To, *};
use super::{Kind, Row, row};
use crate::spirv::StorageClass::{self, CrossWorkgroup, Function as Private, Generic as Anywhere, Workgroup};
use crate::spirv::{AccessQualifier, Op};

const NAMED_SPACES: &[StorageClass] = &[Workgroup, CrossWorkgroup, Private];
const GENERIC: Rule = POINTER.within(&[Anywhere]);
/// A vector of pointers comes with SPV_INTEL_masked_gather_scatter.
const POINTERS: Rule = POINTER.or_vector().to(To::Free);
const COMPONENT: Rule = NUMBER.or(Kind::Bool).or(Kind::Pointer);
pub(super) const COMPOSITE: Rule = COMPONENT.or_vector().or_matrix().or(Kind::Struct).or(Kind::Array);
const COORDINATE: Rule = NUMBERS.bits(32);
const BALLOT: Rule = INT32.lanes(&[4]);
const CLUSTER: Rule = INTS.role(Role::Cluster);
const DEVICE_EVENT: Rule = one(Kind::DeviceEvent);
const EVENTS: Rule = POINTER.to(To::DeviceEvent);
const QUEUE: Rule = one(Kind::Queue);
const RESERVATION: Rule = one(Kind::ReserveId);
/// Drivers take a range and the sizes of local memory by their addresses too.
const RANGE: Rule = VALUE.to(To::Free);
pub(super) const EVENT: Rule = one(Kind::Event);
/// Section 2.16.1 allows atomics in these, and in the classes that extensions add for global memory.
const CELL: Rule = POINTER.within(&[
    Anywhere,
    CrossWorkgroup,
    Workgroup,
    Private,
    StorageClass::DeviceOnlyALTERA,
    StorageClass::HostOnlyALTERA,
    StorageClass::PhysicalStorageBuffer,
]);
pub(super) const ATOM: Rule = CELL.to(To::Result);
/// The values of group instructions. The passes send those of other encodings as bits or as floats.
pub(super) const REALS: Rule = one(Kind::Float).or_vector();
pub(super) const SHARED: Rule = REALS.or(Kind::Int).or(Kind::Bool);

#[rustfmt::skip]
pub(super) fn row(op: Op) -> Option<&'static Row> {
    use Op::*;
    Some(match op {
        SourceContinued | Source | SourceExtension | Name | MemberName | String | Line | NoLine | ModuleProcessed
        | Extension | ExtInstImport | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId | Capability
        | Decorate | MemberDecorate | DecorationGroup | GroupDecorate | GroupMemberDecorate | DecorateId
        | DecorateString | MemberDecorateString => row!(Preamble, None, [] => ANY),
        // Every type, also of extensions that are never written, so that the readers know it for one.
        _ if op.is_type() || op == TypeForwardPointer => row!(Type, None, [] => ANY),

        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => row!(Constant, None, [] => BOOL),
        Constant | SpecConstant => row!(Constant, None, [] => NUMBER),
        ConstantComposite | SpecConstantComposite => row!(Constant, None, [] => COMPOSITE),
        ConstantSampler => row!(Constant, None, [] => one(Kind::Sampler)),
        ConstantPipeStorage => row!(Constant, None, [] => one(Kind::PipeStorage)),
        ConstantNull | SpecConstantOp => row!(Constant, None, [] => VALUE),

        Function | FunctionEnd => row!(Structure, None, [] => ANY),
        FunctionParameter => row!(Structure, None, [] => VALUE),
        FunctionCall | ExtInst => row!(Structure, Writes, [] => ANY),
        Variable => row!(Structure, None, [] => POINTER),

        Label | LoopMerge | SelectionMerge | Branch | Return | Unreachable | Kill => row!(Control, None, [] => ANY),
        Phi => row!(Control, None, [] => VALUE),
        BranchConditional => row!(Control, None, [BOOL] => VOID),
        Switch => row!(Control, None, [INT] => VOID),
        ReturnValue => row!(Control, None, [VALUE] => VOID),

        Nop => row!(Other, Writes, [] => VOID),
        Undef => row!(Other, None, [] => VALUE),
        SizeOf => row!(Other, None, [POINTER] => COUNT),
        LifetimeStart | LifetimeStop => row!(Hint, Writes, [POINTER.within(&[Private]), LITERAL] => VOID),

        Load => row!(Memory, Reads, [POINTER.to(To::Result)] => VALUE),
        Store => row!(Memory, Writes, [POINTER.to(To::Value).of(2), VALUE] => VOID),
        CopyMemory => row!(Memory, Writes, [POINTER.to(To::Shared).of(1), POINTER.to(To::Shared).of(1)] => VOID),
        CopyMemorySized => row!(Memory, Writes, [POINTER, POINTER, INT] => VOID),
        AccessChain | InBoundsAccessChain => row!(Memory, None, [POINTER] => POINTER),
        PtrAccessChain | InBoundsPtrAccessChain => row!(Memory, None, [POINTER, INT] => POINTER),
        // Intel's GPU compiler has this and OpGenericCastToPtrExplicit only for pointers to bytes.
        GenericPtrMemSemantics => row!(Memory, None, [GENERIC.to(To::Bytes)] => COUNT),
        PtrEqual | PtrNotEqual => row!(Memory, None, [POINTER.to(To::Shared).of(1), same(1).to(To::Shared).of(1)] => BOOL),
        PtrDiff => row!(Memory, None, [POINTER.to(To::Shared).of(1), same(1).to(To::Shared).of(1)] => INT),

        VectorExtractDynamic => row!(Composite, None, [COMPONENT.vector().components_of(RESULT), INT] => COMPONENT),
        VectorInsertDynamic => row!(Composite, None, [SAME, COMPONENT.components_of(RESULT), INT] => COMPONENT.vector()),
        VectorShuffle => row!(Composite, None, [COMPONENT.vector().components_of(RESULT), COMPONENT.vector().components_of(RESULT)] => COMPONENT.vector()),
        CompositeConstruct => row!(Composite, None, [] => COMPOSITE),
        CompositeExtract => row!(Composite, None, [COMPOSITE] => VALUE),
        CompositeInsert => row!(Composite, None, [VALUE, SAME] => COMPOSITE),
        CopyObject => row!(Composite, None, [SAME.to(To::Bytes)] => VALUE),
        CopyLogical => row!(Composite, None, [one(Kind::Struct).or(Kind::Array)] => one(Kind::Struct).or(Kind::Array)),

        SampledImage => row!(Image, Reads, [IMAGE, one(Kind::Sampler)] => one(Kind::SampledImage)),
        Image => row!(Image, Reads, [one(Kind::SampledImage)] => IMAGE),
        ImageSampleExplicitLod => row!(Image, Reads, [one(Kind::SampledImage), COORDINATE] => NUMBER.lanes(&[4])),
        ImageRead => row!(Image, Reads, [IMAGE, COORDINATE] => NUMBERS),
        ImageFetch => row!(Image, Reads, [IMAGE, INTS.bits(32)] => NUMBER.lanes(&[4])),
        ImageWrite => row!(Image, Writes, [IMAGE, COORDINATE, NUMBERS] => VOID),
        ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => row!(Image, None, [IMAGE] => INT),
        ImageQuerySize => row!(Image, None, [IMAGE] => INTS),
        ImageQuerySizeLod => row!(Image, None, [IMAGE, COUNT] => INTS),

        ConvertFToU | ConvertFToS => row!(Conversion, None, [FLOAT.lanes_of(RESULT)] => INTS.or_matrix()),
        ConvertSToF | ConvertUToF => row!(Conversion, None, [INT.lanes_of(RESULT)] => FLOATS.or_matrix()),
        UConvert | SConvert => row!(Conversion, None, [INT.lanes_of(RESULT)] => INTS.or_matrix()),
        FConvert => row!(Conversion, None, [FLOAT.lanes_of(RESULT)] => FLOATS.or_matrix()),
        SatConvertSToU | SatConvertUToS => row!(Conversion, None, [INT.lanes_of(RESULT)] => INTS),
        QuantizeToF16 => row!(Conversion, None, [SAME] => FLOATS.bits(32)),
        // SPV_INTEL_vector_compute converts a buffer surface too.
        ConvertPtrToU => row!(Conversion, None, [POINTER.or(Kind::Other).lanes_of(RESULT)] => INTS),
        ConvertUToPtr => row!(Conversion, None, [INT.lanes_of(RESULT)] => POINTERS),
        PtrCastToGeneric => row!(Conversion, None, [POINTER.within(NAMED_SPACES).to(To::Kept)] => GENERIC),
        GenericCastToPtr => row!(Conversion, None, [GENERIC.to(To::Kept)] => POINTER.within(NAMED_SPACES)),
        GenericCastToPtrExplicit => row!(Conversion, None, [GENERIC.to(To::Bytes), LITERAL] => POINTER.within(NAMED_SPACES)),
        Bitcast => row!(Conversion, None, [NUMBERS.or(Kind::Pointer).or_matrix()] => NUMBERS.or(Kind::Pointer).or_matrix()),

        SNegate => row!(Arithmetic, None, [SAME] => INTS.or_matrix()),
        FNegate => row!(Arithmetic, None, [SAME] => FLOATS.or_matrix()),
        IAdd | ISub | IMul | UDiv | SDiv => row!(Arithmetic, None, [SAME, SAME] => INTS.or_matrix()),
        FAdd | FSub | FMul | FDiv => row!(Arithmetic, None, [SAME, SAME] => FLOATS.or_matrix()),
        UMod | SRem | SMod => row!(Arithmetic, None, [SAME, SAME] => INTS),
        FRem | FMod => row!(Arithmetic, None, [SAME, SAME] => FLOATS),
        VectorTimesScalar => row!(Arithmetic, None, [SAME, FLOAT.components_of(RESULT)] => FLOAT.vector()),
        MatrixTimesScalar => row!(Arithmetic, None, [SAME, NUMBER.components_of(RESULT)] => NUMBER.lanes(&[]).or_matrix()),
        Dot => row!(Arithmetic, None, [FLOAT.vector().components_of(RESULT), same(1)] => FLOAT),
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => row!(Arithmetic, None, [INTS, same(1)] => one(Kind::Struct)),
        SDot | UDot | SUDot => row!(Arithmetic, None, [INTS, same(1)] => INT),
        SDotAccSat | UDotAccSat | SUDotAccSat => row!(Arithmetic, None, [INTS, same(1), SAME] => INT),

        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => row!(Bits, None, [SAME, INT.lanes_of(RESULT)] => INTS),
        BitwiseOr | BitwiseXor | BitwiseAnd => row!(Bits, None, [SAME, SAME] => INTS),
        Not | BitReverse => row!(Bits, None, [SAME] => INTS),
        BitFieldInsert => row!(Bits, None, [SAME, SAME, INT, INT] => INTS),
        BitFieldSExtract | BitFieldUExtract => row!(Bits, None, [SAME, INT, INT] => INTS),
        BitCount => row!(Bits, None, [INT.lanes_of(RESULT)] => INTS),

        Any | All => row!(Logic, None, [BOOL.vector()] => BOOL),
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => row!(Logic, None, [FLOAT.lanes_of(RESULT)] => BOOLS),
        LessOrGreater | Ordered | Unordered | FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan
        | FUnordLessThan | FOrdGreaterThan | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual
        | FOrdGreaterThanEqual | FUnordGreaterThanEqual => row!(Logic, None, [FLOAT.lanes_of(RESULT), same(1)] => BOOLS),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual => row!(Logic, None, [INT.lanes_of(RESULT), same(1)] => BOOLS),
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd => row!(Logic, None, [BOOL.lanes_of(RESULT), BOOL.lanes_of(RESULT)] => BOOLS),
        LogicalNot => row!(Logic, None, [BOOL.lanes_of(RESULT)] => BOOLS),
        Select => row!(Logic, None, [BOOLS, SAME.to(To::Bytes), SAME.to(To::Bytes)] => COMPONENT.or_vector().or(Kind::Struct).or(Kind::Array)),

        ControlBarrier => row!(Barrier, Meets, [SCOPE, SCOPE, SEMANTICS] => VOID),
        MemoryBarrier => row!(Barrier, Writes, [SCOPE, SEMANTICS] => VOID),
        NamedBarrierInitialize => row!(Barrier, Converges, [COUNT] => one(Kind::NamedBarrier)),
        MemoryNamedBarrier => row!(Barrier, Converges, [one(Kind::NamedBarrier), SCOPE, SEMANTICS] => VOID),

        AtomicLoad => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS] => NUMBER),
        AtomicStore => row!(Atomic, Writes, [CELL.to(To::Value).of(4), SCOPE, SEMANTICS, NUMBER] => VOID),
        AtomicExchange => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS, SAME] => NUMBER),
        AtomicCompareExchange | AtomicCompareExchangeWeak => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS, SEMANTICS, SAME, SAME] => INT),
        AtomicIIncrement | AtomicIDecrement => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS] => INT),
        AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
        | AtomicXor => row!(Atomic, Writes, [ATOM, SCOPE, SEMANTICS, SAME] => INT),
        AtomicFlagTestAndSet => row!(Atomic, Writes, [CELL.to(To::Word), SCOPE, SEMANTICS] => BOOL),
        AtomicFlagClear => row!(Atomic, Writes, [CELL.to(To::Word), SCOPE, SEMANTICS] => VOID),

        GroupAsyncCopy => row!(Group, Meets, [SCOPE, POINTER.within(&[Workgroup, CrossWorkgroup]).to(To::Shared).of(2), POINTER.within(&[Workgroup, CrossWorkgroup]).to(To::Shared).of(2), SIZE, SIZE, EVENT] => EVENT),
        GroupWaitEvents => row!(Group, Meets, [SCOPE, COUNT, POINTER.to(To::Event)] => VOID),
        GroupAll | GroupAny => row!(Group, Meets, [SCOPE, BOOL] => BOOL),
        GroupBroadcast => row!(Group, Meets, [SCOPE, SAME, INT.lanes(&[1, 2, 3])] => SHARED, Moves),
        GroupIAdd | GroupUMin | GroupUMax => row!(Group, Meets, [SCOPE, LITERAL, SAME] => INTS, Combines),
        GroupSMin | GroupSMax => row!(Group, Meets, [SCOPE, LITERAL, SAME] => INTS, CombinesSigned),
        GroupFAdd | GroupFMin | GroupFMax => row!(Group, Meets, [SCOPE, LITERAL, SAME] => REALS, Combines),

        GroupNonUniformElect => row!(NonUniform, Converges, [SCOPE] => BOOL),
        GroupNonUniformAll | GroupNonUniformAny => row!(NonUniform, Converges, [SCOPE, BOOL] => BOOL),
        GroupNonUniformAllEqual => row!(NonUniform, Converges, [SCOPE, SHARED] => BOOL, Compares),
        GroupNonUniformBroadcastFirst => row!(NonUniform, Converges, [SCOPE, SAME] => SHARED, Moves),
        GroupNonUniformBroadcast | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown | GroupNonUniformQuadBroadcast => row!(NonUniform, Converges, [SCOPE, SAME, INT] => SHARED, Moves),
        GroupNonUniformQuadSwap => row!(NonUniform, Converges, [SCOPE, SAME, INT.role(Role::Constant)] => SHARED, Moves),
        GroupNonUniformBallot => row!(NonUniform, Converges, [SCOPE, BOOL] => BALLOT),
        GroupNonUniformInverseBallot => row!(NonUniform, Converges, [SCOPE, BALLOT] => BOOL),
        GroupNonUniformBallotBitExtract => row!(NonUniform, Converges, [SCOPE, BALLOT, INT] => BOOL),
        GroupNonUniformBallotBitCount => row!(NonUniform, Converges, [SCOPE, LITERAL, BALLOT] => INT),
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => row!(NonUniform, Converges, [SCOPE, BALLOT] => INT),
        GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformUMin | GroupNonUniformUMax | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME, CLUSTER] => INTS, Combines),
        GroupNonUniformSMin | GroupNonUniformSMax => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME, CLUSTER] => INTS, CombinesSigned),
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin
        | GroupNonUniformFMax => row!(NonUniform, Converges, [SCOPE, LITERAL, SAME, CLUSTER] => REALS, Combines),
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr
        | GroupNonUniformLogicalXor => row!(NonUniform, Converges, [SCOPE, LITERAL, BOOL.lanes_of(RESULT), CLUSTER] => BOOLS),

        ReadPipe | WritePipe => row!(Pipe, Writes, [PIPE, GENERIC, COUNT, COUNT] => INT32),
        ReservedReadPipe | ReservedWritePipe => row!(Pipe, Writes, [PIPE, RESERVATION, COUNT, GENERIC, COUNT, COUNT] => INT32),
        ReserveReadPipePackets | ReserveWritePipePackets => row!(Pipe, Writes, [PIPE, COUNT, COUNT, COUNT] => RESERVATION),
        CommitReadPipe | CommitWritePipe => row!(Pipe, Writes, [PIPE, RESERVATION, COUNT, COUNT] => VOID),
        IsValidReserveId => row!(Pipe, Reads, [RESERVATION] => BOOL),
        GetNumPipePackets | GetMaxPipePackets => row!(Pipe, Reads, [PIPE, COUNT, COUNT] => COUNT),
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => row!(Pipe, Meets, [SCOPE, PIPE, COUNT, COUNT, COUNT] => RESERVATION),
        GroupCommitReadPipe | GroupCommitWritePipe => row!(Pipe, Meets, [SCOPE, PIPE, RESERVATION, COUNT, COUNT] => VOID),
        CreatePipeFromPipeStorage => row!(Pipe, Writes, [VALUE] => PIPE),

        EnqueueMarker => row!(Enqueue, Writes, [QUEUE, COUNT, EVENTS, EVENTS] => INT32),
        RetainEvent | ReleaseEvent => row!(Enqueue, Writes, [DEVICE_EVENT] => VOID),
        CreateUserEvent => row!(Enqueue, Writes, [] => DEVICE_EVENT),
        IsValidEvent => row!(Enqueue, Reads, [DEVICE_EVENT] => BOOL),
        SetUserEventStatus => row!(Enqueue, Writes, [DEVICE_EVENT, INT32] => VOID),
        CaptureEventProfilingInfo => row!(Enqueue, Writes, [DEVICE_EVENT, COUNT, POINTER] => VOID),
        GetDefaultQueue => row!(Enqueue, Reads, [] => QUEUE),
        BuildNDRange => row!(Enqueue, Reads, [INT.or(Kind::Array), same(1), same(1)] => one(Kind::Struct)),
        EnqueueKernel => row!(Invocation, Writes, [QUEUE, COUNT, RANGE, COUNT, EVENTS, EVENTS, LITERAL, POINTER, COUNT, COUNT] => INT32),
        GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize => row!(Invocation, Reads, [RANGE, LITERAL, POINTER, COUNT, COUNT] => COUNT),
        GetKernelLocalSizeForSubgroupCount => row!(Invocation, Reads, [COUNT, LITERAL, POINTER, COUNT, COUNT] => COUNT),
        GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple
        | GetKernelMaxNumSubgroups => row!(Invocation, Reads, [LITERAL, POINTER, COUNT, COUNT] => COUNT),
        _ => return None,
    })
}

/// The end of a pipe that an instruction needs. `None` for one that takes either.
pub fn pipe_access(op: Option<Op>) -> Option<AccessQualifier> {
    use Op::*;
    match op? {
        ReadPipe
        | ReservedReadPipe
        | ReserveReadPipePackets
        | CommitReadPipe
        | GroupReserveReadPipePackets
        | GroupCommitReadPipe => Some(AccessQualifier::ReadOnly),
        WritePipe
        | ReservedWritePipe
        | ReserveWritePipePackets
        | CommitWritePipe
        | GroupReserveWritePipePackets
        | GroupCommitWritePipe => Some(AccessQualifier::WriteOnly),
        _ => None,
    }
}
