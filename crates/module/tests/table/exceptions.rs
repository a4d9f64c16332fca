//! Where the verifier and `spirv-val` may differ, and why.

/// Messages that say that `spirv-val` does not know an extension, and so nothing about the operands.
pub const UNKNOWN: [&str; 2] = ["Invalid capability operand", "Invalid use of function result id"];

/// Where the verifier follows the specification and `spirv-val` checks less. A row has the starts of instructions'
/// names, and parts of the verifier's messages, of which an empty one matches all.
#[rustfmt::skip]
pub const LESS_CHECKED: &[(&[&str], &[&str])] = &[
    // It has no rules for device-side enqueue.
    (&["BuildNDRange", "CaptureEventProfilingInfo", "CreateUserEvent", "Enqueue", "GetDefaultQueue", "GetKernel", "IsValidEvent", "ReleaseEvent", "RetainEvent", "SetUserEventStatus"], &[""]),
    // Nor for these two of the core.
    (&["GenericPtrMemSemantics", "SizeOf"], &[""]),
    // Nor for these extensions, although it knows their grammar.
    (&["Abs", "IAddSat", "IAverage", "IMul32x16", "ISubSat", "UAddSat", "UAverage", "UCount", "UMul32x16", "USubSat"], &[""]),
    (&["ArithmeticFence", "BitwiseFunction", "ConvertBF16", "ConvertFToBF16", "ConvertHandle", "FPGAReg", "Freeze", "RoundFToTF32"], &[""]),
    (&["CrossWorkgroupCastToPtr", "PtrCastToCrossWorkgroup", "ReadPipeBlocking", "WritePipeBlocking"], &[""]),
    (&["RestoreMemory", "SaveMemory", "VariableLengthArray", "Subgroup"], &[""]),
    (&["GroupBitwise", "GroupLogical", "GroupIMul", "GroupFMul", "GroupNonUniformPartition", "GroupNonUniformQuadA"], &[""]),
    (&["GroupIAddNon", "GroupFAddNon", "GroupFMinNon", "GroupUMinNon", "GroupSMinNon", "GroupFMaxNon", "GroupUMaxNon", "GroupSMaxNon"], &[""]),
    // It does not look at the scope of a uniform group instruction, or at the id of a broadcast.
    (&["Group"], &["operand 1 must be an integer of 32 bits", "a scope is none"]),
    (&["GroupBroadcast"], &["operand 3"]),
    // It takes bfloat in a uniform group instruction, though not in the others. The passes convert it for both.
    (&["GroupBroadcast", "GroupF"], &["the result must be"]),
    // It takes a ballot of any width, a clustered count of its bits, and a cluster of any size.
    (&["GroupNonUniformBallot", "GroupNonUniformInverseBallot"], &["of 32 bits in each of 4 lanes", "a clustered operation"]),
    (&["GroupNonUniform"], &["the cluster size"]),
    // It limits the scope of a clock only for an environment.
    (&["ReadClock"], &["the scope"]),
    // It lets a copy write to constant memory, though not a store.
    (&["CopyMemory"], &["read-only"]),
    // It does not look at the first index of the in-bounds form.
    (&["InBoundsPtrAccessChain"], &["operand 2"]),
    // It asks only for the width of the halves.
    (&["s_upsample", "u_upsample"], &["operand 1"]),
];
