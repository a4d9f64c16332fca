// Queries that LLVM's C API lacks. src/shim.rs declares them.

#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 22
// APFloat's inline code names this variable. Older hosts lack it, and the plugin must load there in order to say so.
asm(".weak _ZN4llvm11APFloatBase18semPPCDoubleDoubleE");
#endif

extern "C" {

unsigned char SpvValueClass(LLVMValueRef Asked) { return unwrap(Asked)->getValueID(); }

void SpvConstantWords(LLVMValueRef Number, uint64_t *Words, size_t Count) {
  auto *Integer = dyn_cast<ConstantInt>(unwrap(Number));
  APInt Bits = Integer ? Integer->getValue() : unwrap<ConstantFP>(Number)->getValueAPF().bitcastToAPInt();
  std::copy_n(Bits.getRawData(), std::min<size_t>(Count, Bits.getNumWords()), Words);
}

uint64_t SpvUpperBound(LLVMModuleRef Owner, LLVMValueRef Integer) {
  APInt ByBits = computeKnownBits(unwrap(Integer), unwrap(Owner)->getDataLayout()).getMaxValue();
#if LLVM_VERSION_MAJOR >= 23
  SimplifyQuery Query(unwrap(Owner)->getDataLayout());
  APInt ByRange = computeConstantRange(unwrap(Integer), /*ForSigned=*/false, Query).getUnsignedMax();
#else
  APInt ByRange = computeConstantRange(unwrap(Integer), /*ForSigned=*/false).getUnsignedMax();
#endif
  return std::min(ByBits.getLimitedValue(), ByRange.getLimitedValue());
}

Text SpvSyncScopeName(LLVMValueRef Atomic) {
  SmallVector<StringRef> Names;
  unwrap(Atomic)->getContext().getSyncScopeNames(Names);
  return text(Names[*getAtomicSyncScopeID(unwrap<Instruction>(Atomic))]);
}

Text SpvIntrinsicName(unsigned Id) {
  return Id > 0 && Id < Intrinsic::num_intrinsics ? text(Intrinsic::getBaseName(Id)) : Text{nullptr, 0};
}

bool SpvIsTargetIntrinsic(unsigned Id) {
#if LLVM_VERSION_MAJOR >= 20
  return Intrinsic::isTargetIntrinsic(Id);
#else
  return Function::isTargetIntrinsic(Id);
#endif
}

bool SpvHasSideEffects(LLVMValueRef Checked) { return unwrap<Instruction>(Checked)->mayHaveSideEffects(); }

bool SpvHasCompoundConstant(LLVMValueRef Checked) {
  return any_of(unwrap<Instruction>(Checked)->operand_values(),
                [](const Value *Operand) { return isa<ConstantExpr, ConstantAggregate>(Operand); });
}

LLVMValueRef SpvOperand(LLVMValueRef Owner, unsigned Index) {
  auto *Holder = dyn_cast<User>(unwrap(Owner));
  return Holder && Index < Holder->getNumOperands() ? wrap(Holder->getOperand(Index)) : nullptr;
}

// Whether the user is a constant that nothing in a module mentions any more.
bool SpvIsLeftoverUse(LLVMUseRef Operand) {
  auto *Holder = dyn_cast<Constant>(unwrap(Operand)->getUser());
  return Holder && !isa<GlobalValue>(Holder) && Holder->hasZeroLiveUses();
}

unsigned SpvOperandPosition(LLVMUseRef Operand) { return unwrap(Operand)->getOperandNo(); }

unsigned SpvParameterPosition(LLVMValueRef Parameter) { return unwrap<Argument>(Parameter)->getArgNo(); }

struct TypePair {
  LLVMTypeRef First, Last;
};

TypePair SpvPlainOperandTypes(LLVMValueRef Checked) {
  auto *Asked = unwrap<Instruction>(Checked);
  unsigned Count = Asked->getNumOperands();
  if (Count != 1 && Count != 2)
    return {};
  Value *First = Asked->getOperand(0), *Last = Asked->getOperand(Count - 1);
  auto IsPlain = [](Value *Operand) { return isa<Instruction, Argument, ConstantInt, ConstantFP>(Operand); };
  return IsPlain(First) && IsPlain(Last) ? TypePair{wrap(First->getType()), wrap(Last->getType())} : TypePair{};
}

LLVMMetadataRef SpvAttachment(LLVMValueRef Owner, Text Kind) {
  if (auto *Global = dyn_cast<GlobalObject>(unwrap(Owner)))
    return wrap(Global->hasMetadata() ? Global->getMetadata(string(Kind)) : nullptr);
  auto *Local = dyn_cast<Instruction>(unwrap(Owner));
  return wrap(Local && Local->hasMetadata() ? Local->getMetadata(string(Kind)) : nullptr);
}

bool SpvHasMetadataKind(LLVMContextRef Context, Text Kind) {
  SmallVector<StringRef> Names;
  unwrap(Context)->getMDKindNames(Names);
  return is_contained(Names, string(Kind));
}

unsigned SpvNodeSize(LLVMMetadataRef Node) {
  auto *List = dyn_cast<MDNode>(unwrap(Node));
  return List ? List->getNumOperands() : 0;
}

LLVMMetadataRef SpvNodeOperand(LLVMMetadataRef Node, unsigned Index) {
  return wrap(unwrap<MDNode>(Node)->getOperand(Index).get());
}

Text SpvMetadataString(LLVMMetadataRef Node) {
  auto *String = dyn_cast<MDString>(unwrap(Node));
  return String ? text(String->getString()) : Text{nullptr, 0};
}

LLVMValueRef SpvMetadataValue(LLVMMetadataRef Node) {
  auto *Holder = dyn_cast<ValueAsMetadata>(unwrap(Node));
  return wrap(Holder ? Holder->getValue() : nullptr);
}

bool SpvHasAttachments(LLVMValueRef Owner) { return unwrap<Instruction>(Owner)->hasMetadataOtherThanDebugLoc(); }

Text SpvVariableStringAttribute(LLVMValueRef Variable, Text Key) {
  Attribute Found = unwrap<GlobalVariable>(Variable)->getAttribute(string(Key));
  if (!Found.isValid())
    return {nullptr, 0};
  return Found.getValueAsString().empty() ? text("") : text(Found.getValueAsString());
}

} // extern "C"
