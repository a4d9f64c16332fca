//! Sends each instruction to its family.

use module::Instruction;
use module::grammar::preview::opcode;
use module::spirv::{Op, OpenclStd100Op};
use module::table::Class;

use super::{Body, no_equivalent};
use crate::chains::Chain;
use crate::{Result, inexpressible};

impl Body<'_, '_> {
    /// Writes any instruction but a label or a terminator.
    pub(super) fn instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        use Op::*;
        let op = match instruction.opcode() {
            opcode::FREEZE => return self.freeze(instruction),
            opcode::POISON => Undef,
            other => other.op().ok_or_else(|| no_equivalent(instruction))?,
        };
        if self.program.types.has_handles && self.move_handle(instruction, op)? {
            return Ok(());
        }
        let is_root = op == ExtInst && instruction.operands[1] == OpenclStd100Op::sqrt as u32;
        if (op == FDiv || is_root) && self.program.annotations.of(instruction.result).rounding.is_some() {
            return Err(inexpressible("a division or a square root with a rounding mode"));
        }
        if let Some(chain) = Chain::of(instruction) {
            return self.access_chain(instruction, &chain);
        }
        // The families that give an expression for the result.
        let value = match op {
            Undef => self.program.zero(self.result_type(instruction)?)?,
            _ if (SNegate..=VectorTimesScalar).contains(&op) => self.arithmetic(instruction, op)?,
            FmaKHR | IAddCarry | ISubBorrow | UMulExtended | SMulExtended => {
                self.arithmetic(instruction, op)?
            }
            _ if (MatrixTimesScalar..=Dot).contains(&op)
                || (SDot..=SUDotAccSat).contains(&op)
                || op == Transpose =>
            {
                self.linear_algebra(instruction, op)?
            }
            Select => self.select(instruction)?,
            _ if (Any..=FUnordGreaterThanEqual).contains(&op) => self.compare(instruction, op)?,
            _ if (ShiftRightLogical..=BitCount).contains(&op) => self.bitwise(instruction, op)?,
            _ if (ConvertFToU..=FConvert).contains(&op) => self.convert(instruction, op)?,
            SatConvertSToU | SatConvertUToS => self.convert(instruction, op)?,
            ConvertPtrToU
            | ConvertUToPtr
            | GenericCastToPtrExplicit
            | GenericPtrMemSemantics
            | PtrEqual
            | PtrNotEqual
            | PtrDiff
            | SizeOf => self.pointer_operation(instruction, op)?,
            CompositeExtract => self.extract(instruction)?,
            VectorShuffle => self.shuffle(instruction)?,
            VectorExtractDynamic => self.extract_dynamic(instruction)?,
            Load => self.load(instruction)?,
            ReadClockKHR => self.read_clock(instruction)?,
            _ => return self.statement(instruction, op),
        };
        self.define(instruction, &value).map(drop)
    }

    /// The families that write their own statements.
    fn statement(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        use Op::*;
        match op {
            // These are hints, or are written with another instruction.
            Nop
            | Line
            | NoLine
            | Phi
            | LoopMerge
            | SelectionMerge
            | LoopControlINTEL
            | LifetimeStart
            | LifetimeStop
            | AssumeTrueKHR
            | UntypedPrefetchKHR
            | SubgroupBlockPrefetchINTEL => Ok(()),
            _ if instruction.is_continuation() || self.program.is_debug_info(instruction) => Ok(()),
            Bitcast | PtrCastToGeneric | GenericCastToPtr | CopyObject | ExpectKHR | ArithmeticFenceEXT
            | FPGARegALTERA => self.cast(instruction, op),
            CompositeConstruct | CompositeConstructReplicateEXT => self.construct(instruction),
            CompositeInsert => self.insert(instruction),
            VectorInsertDynamic => self.insert_dynamic(instruction),
            CopyLogical => self.copy_logical(instruction),
            Variable | UntypedVariableKHR => self.variable(instruction),
            Store => self.store(instruction),
            CopyMemory | CopyMemorySized => self.copy_memory(instruction, op),
            GroupAsyncCopy | UntypedGroupAsyncCopyKHR => self.async_copy(instruction, op),
            GroupWaitEvents => self.wait_events(instruction),
            FunctionCall => self.call(instruction),
            ExtInst => self.extended(instruction),
            ControlBarrier => self.control_barrier(instruction),
            MemoryBarrier => self.memory_barrier(instruction),
            _ if (AtomicLoad..=AtomicXor).contains(&op) => self.atomic(instruction, op),
            AtomicFlagTestAndSet | AtomicFlagClear | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => {
                self.atomic(instruction, op)
            }
            ImageSampleExplicitLod | ImageRead | ImageFetch => self.read_image(instruction, op),
            ImageWrite => self.write_image(instruction),
            _ if (ImageQueryFormat..=ImageQuerySamples).contains(&op) && op != ImageQueryLod => {
                self.query_image(instruction, op)
            }
            _ if (ReadPipe..=GroupCommitWritePipe).contains(&op) => self.pipe(instruction, op),
            _ if (EnqueueMarker..=BuildNDRange).contains(&op) => self.enqueue(instruction, op),
            _ if (SubgroupShuffleINTEL..=SubgroupBlockWriteINTEL).contains(&op) => {
                self.intel_sub_group(instruction, op)
            }
            _ if matches!(instruction.form.row.class, Class::Group | Class::NonUniform)
                && instruction.form.has_type =>
            {
                self.group(instruction, op)
            }
            _ => Err(no_equivalent(instruction)),
        }
    }
}
