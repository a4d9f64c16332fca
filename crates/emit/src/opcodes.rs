//! The instructions that stand for LLVM's, both in functions and in constants.

use ir::Opcode;
use module::spirv::Op;

pub(crate) fn integer_op(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::Add => Op::IAdd,
        Opcode::Sub => Op::ISub,
        Opcode::Mul => Op::IMul,
        Opcode::UDiv => Op::UDiv,
        Opcode::SDiv => Op::SDiv,
        Opcode::URem => Op::UMod,
        Opcode::SRem => Op::SRem,
        Opcode::Shl => Op::ShiftLeftLogical,
        Opcode::LShr => Op::ShiftRightLogical,
        Opcode::AShr => Op::ShiftRightArithmetic,
        Opcode::And => Op::BitwiseAnd,
        Opcode::Or => Op::BitwiseOr,
        Opcode::Xor => Op::BitwiseXor,
        _ => return None,
    })
}

pub(crate) fn cast_op(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::Trunc | Opcode::ZExt => Op::UConvert,
        Opcode::SExt => Op::SConvert,
        Opcode::FPTrunc | Opcode::FPExt => Op::FConvert,
        Opcode::FPToUI => Op::ConvertFToU,
        Opcode::FPToSI => Op::ConvertFToS,
        Opcode::UIToFP => Op::ConvertUToF,
        Opcode::SIToFP => Op::ConvertSToF,
        Opcode::PtrToInt | Opcode::PtrToAddr => Op::ConvertPtrToU,
        Opcode::IntToPtr => Op::ConvertUToPtr,
        Opcode::BitCast => Op::Bitcast,
        _ => return None,
    })
}
