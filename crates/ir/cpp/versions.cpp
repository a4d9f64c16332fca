// What the C API of some LLVM from 18 to 23 lacks or gets wrong. src/versions.rs declares these.
//
// They stand in for the C API in every version. Rust's calls into LLVM are bound when the plugin is loaded, and it
// must load in the wrong LLVM in order to say so.

#include "llvm-c/Core.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace {

// The C API of older versions lacks the last ones. src/operations.rs has them in the same order.
const AtomicRMWInst::BinOp AtomicOperations[] = {
    AtomicRMWInst::Xchg,     AtomicRMWInst::Add,      AtomicRMWInst::Sub,  AtomicRMWInst::And,  AtomicRMWInst::Nand,
    AtomicRMWInst::Or,       AtomicRMWInst::Xor,      AtomicRMWInst::Max,  AtomicRMWInst::Min,  AtomicRMWInst::UMax,
    AtomicRMWInst::UMin,     AtomicRMWInst::FAdd,     AtomicRMWInst::FSub, AtomicRMWInst::FMax, AtomicRMWInst::FMin,
    AtomicRMWInst::UIncWrap, AtomicRMWInst::UDecWrap,
#if LLVM_VERSION_MAJOR >= 20
    AtomicRMWInst::USubCond, AtomicRMWInst::USubSat,
#endif
#if LLVM_VERSION_MAJOR >= 21
    AtomicRMWInst::FMaximum, AtomicRMWInst::FMinimum,
#endif
#if LLVM_VERSION_MAJOR >= 23
    AtomicRMWInst::FMaximumNum, AtomicRMWInst::FMinimumNum,
#endif
};

} // namespace

extern "C" {

unsigned SpvMajorVersion() { return LLVM_VERSION_MAJOR; }

LLVMValueRef SpvConstantBytes(LLVMContextRef Context, const char *Data, size_t Size) {
  return wrap(ConstantDataArray::getString(*unwrap(Context), StringRef(Data, Size), /*AddNull=*/false));
}

const char *SpvTargetTypeName(LLVMTypeRef Kind, size_t *Size) {
  StringRef Name = unwrap<TargetExtType>(Kind)->getName();
  *Size = Name.size();
  return Name.data();
}

const unsigned *SpvTargetTypeIntegers(LLVMTypeRef Kind, size_t *Count) {
  *Count = unwrap<TargetExtType>(Kind)->getNumIntParameters();
  return unwrap<TargetExtType>(Kind)->int_params().data();
}

LLVMValueRef SpvCaseValue(LLVMValueRef Switch, unsigned Successor) {
  return wrap(SwitchInst::CaseIt::fromSuccessorIndex(unwrap<SwitchInst>(Switch), Successor)->getCaseValue());
}

unsigned SpvAtomicOperation(LLVMValueRef Atomic) {
  return find(AtomicOperations, unwrap<AtomicRMWInst>(Atomic)->getOperation()) - AtomicOperations;
}

} // extern "C"
