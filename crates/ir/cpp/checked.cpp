// Building from operands that nobody has checked. src/checked.rs and src/builder/checked.rs declare these.
//
// Each SpvTry function returns an unlinked instruction, or null if LLVM has none for those operands.

#include "llvm-c/Core.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace {

// Zero, which is no opcode, for anything but a binary operation or a cast.
unsigned opcode(LLVMOpcode Code) {
  switch (Code) {
#define HANDLE_BINARY_INST(Number, Name, Class)                                                                        \
  case LLVM##Name:                                                                                                     \
    return Instruction::Name;
#define HANDLE_CAST_INST(Number, Name, Class) HANDLE_BINARY_INST(Number, Name, Class)
#include "llvm/IR/Instruction.def"
  default:
    return 0;
  }
}

Constant *fold(Instruction &Folded) {
  if (!all_of(Folded.operands(), [](Value *Operand) { return isa<Constant>(Operand); }))
    return nullptr;
  // LLVM's folder would turn the indices into a byte offset.
  if (auto *Address = dyn_cast<GetElementPtrInst>(&Folded)) {
    SmallVector<Value *> Indices(Address->indices());
    return ConstantExpr::getGetElementPtr(Address->getSourceElementType(), cast<Constant>(Address->getOperand(0)),
                                          Indices, Address->isInBounds());
  }
  return ConstantFoldInstruction(&Folded, Folded.getModule()->getDataLayout());
}

bool findOverloads(Intrinsic::ID Id, FunctionType *Signature, SmallVectorImpl<Type *> &Overloads) {
#if LLVM_VERSION_MAJOR >= 23
  return Intrinsic::isSignatureValid(Id, Signature, Overloads);
#elif LLVM_VERSION_MAJOR >= 19
  return Intrinsic::getIntrinsicSignature(Id, Signature, Overloads);
#else
  SmallVector<Intrinsic::IITDescriptor> Table;
  Intrinsic::getIntrinsicInfoTableEntries(Id, Table);
  ArrayRef<Intrinsic::IITDescriptor> Rest = Table;
  return Intrinsic::matchIntrinsicSignature(Signature, Rest, Overloads) == Intrinsic::MatchIntrinsicTypes_Match &&
         !Intrinsic::matchIntrinsicVarArg(Signature->isVarArg(), Rest);
#endif
}

} // namespace

extern "C" {

LLVMValueRef SpvTryBinary(LLVMOpcode Code, bool IsFloat, LLVMValueRef Left, LLVMValueRef Right) {
  Type *Kind = unwrap(Left)->getType();
  if (Kind != unwrap(Right)->getType() || !Instruction::isBinaryOp(opcode(Code)) ||
      !(IsFloat ? Kind->isFPOrFPVectorTy() : Kind->isIntOrIntVectorTy()))
    return nullptr;
  return wrap(BinaryOperator::Create(Instruction::BinaryOps(opcode(Code)), unwrap(Left), unwrap(Right)));
}

LLVMValueRef SpvTryNegate(LLVMValueRef Number) {
  return unwrap(Number)->getType()->isFPOrFPVectorTy() ? wrap(UnaryOperator::CreateFNeg(unwrap(Number))) : nullptr;
}

LLVMValueRef SpvTryCompare(unsigned Code, LLVMValueRef Left, LLVMValueRef Right) {
  auto Predicate = CmpInst::Predicate(Code);
  Type *Kind = unwrap(Left)->getType();
  bool IsFloat = CmpInst::isFPPredicate(Predicate);
  if (Kind != unwrap(Right)->getType() ||
      !(IsFloat ? Kind->isFPOrFPVectorTy() : Kind->isIntOrIntVectorTy() || Kind->isPtrOrPtrVectorTy()))
    return nullptr;
  return wrap(CmpInst::Create(IsFloat ? Instruction::FCmp : Instruction::ICmp, Predicate, unwrap(Left), unwrap(Right)));
}

LLVMValueRef SpvTryCast(LLVMOpcode Code, LLVMValueRef From, LLVMTypeRef To) {
  auto Cast = Instruction::CastOps(opcode(Code));
  if (!Instruction::isCast(opcode(Code)) || !CastInst::castIsValid(Cast, unwrap(From), unwrap(To)))
    return nullptr;
  return wrap(CastInst::Create(Cast, unwrap(From), unwrap(To)));
}

LLVMValueRef SpvTrySelect(LLVMValueRef Condition, LLVMValueRef Yes, LLVMValueRef No) {
  if (SelectInst::areInvalidOperands(unwrap(Condition), unwrap(Yes), unwrap(No)))
    return nullptr;
  return wrap(SelectInst::Create(unwrap(Condition), unwrap(Yes), unwrap(No)));
}

LLVMValueRef SpvTryAddress(LLVMTypeRef Source, LLVMValueRef Base, LLVMValueRef *List, size_t Count, bool IsInBounds) {
  ArrayRef<Value *> Indices(unwrap(List), Count);
  if (!unwrap(Source)->isSized() || !unwrap(Base)->getType()->isPtrOrPtrVectorTy() ||
      !all_of(Indices, [](Value *Index) { return Index->getType()->isIntOrIntVectorTy(); }) ||
      !GetElementPtrInst::getIndexedType(unwrap(Source), Indices))
    return nullptr;
  auto *Address = GetElementPtrInst::Create(unwrap(Source), unwrap(Base), Indices);
  Address->setIsInBounds(IsInBounds);
  return wrap(Address);
}

LLVMValueRef SpvTryExtractValue(LLVMValueRef Whole, const unsigned *List, size_t Count) {
  ArrayRef<unsigned> Path(List, Count);
  if (Path.empty() || !ExtractValueInst::getIndexedType(unwrap(Whole)->getType(), Path))
    return nullptr;
  return wrap(ExtractValueInst::Create(unwrap(Whole), Path));
}

LLVMValueRef SpvTryInsertValue(LLVMValueRef Whole, LLVMValueRef Member, const unsigned *List, size_t Count) {
  ArrayRef<unsigned> Path(List, Count);
  if (Path.empty() || ExtractValueInst::getIndexedType(unwrap(Whole)->getType(), Path) != unwrap(Member)->getType())
    return nullptr;
  return wrap(InsertValueInst::Create(unwrap(Whole), unwrap(Member), Path));
}

LLVMValueRef SpvTryExtractElement(LLVMValueRef Vector, LLVMValueRef Index) {
  if (!ExtractElementInst::isValidOperands(unwrap(Vector), unwrap(Index)))
    return nullptr;
  return wrap(ExtractElementInst::Create(unwrap(Vector), unwrap(Index)));
}

LLVMValueRef SpvTryInsertElement(LLVMValueRef Vector, LLVMValueRef Lane, LLVMValueRef Index) {
  if (!InsertElementInst::isValidOperands(unwrap(Vector), unwrap(Lane), unwrap(Index)))
    return nullptr;
  return wrap(InsertElementInst::Create(unwrap(Vector), unwrap(Lane), unwrap(Index)));
}

LLVMValueRef SpvTryShuffle(LLVMValueRef First, LLVMValueRef Second, const int *List, size_t Count) {
  ArrayRef<int> Mask(List, Count);
  if (Mask.empty() || any_of(Mask, [](int Lane) { return Lane < PoisonMaskElem; }) ||
      !ShuffleVectorInst::isValidOperands(unwrap(First), unwrap(Second), Mask))
    return nullptr;
  return wrap(new ShuffleVectorInst(unwrap(First), unwrap(Second), Mask));
}

// The constant that `Result` is if the instructions of `Scratch` fold, or null.
LLVMValueRef SpvFoldBlock(LLVMBasicBlockRef Scratch, LLVMValueRef Result) {
  WeakTrackingVH Followed(unwrap(Result));
  for (Instruction &Step : *unwrap(Scratch))
    if (Constant *Folded = fold(Step))
      Step.replaceAllUsesWith(Folded);
  return wrap(dyn_cast<Constant>(&*Followed));
}

bool SpvClaimName(LLVMValueRef Claimant, const char *Data, size_t Size) {
  auto *Global = unwrap<GlobalValue>(Claimant);
  StringRef Name(Data, Size);
  GlobalValue *Holder = Global->getParent()->getNamedValue(Name);
  if (Holder && Holder != Global && Holder->hasLocalLinkage()) {
    Holder->setName("");
    Global->setName(Name);
    Holder->setName(Name);
    return true;
  }
  Global->setName(Name);
  return Global->getName() == Name;
}

LLVMValueRef SpvMatchIntrinsic(LLVMModuleRef Owner, const char *Data, size_t Size, LLVMTypeRef Signature) {
  StringRef Name(Data, Size);
  Intrinsic::ID Id = Name.starts_with("llvm.") ? LLVMLookupIntrinsicID(Data, Size) : 0;
  SmallVector<Type *> Overloads;
  if (Id == Intrinsic::not_intrinsic || !findOverloads(Id, unwrap<FunctionType>(Signature), Overloads))
    return nullptr;
  return LLVMGetIntrinsicDeclaration(Owner, Id, wrap(Overloads.data()), Overloads.size());
}

void SpvRepeatCalleeAttributes(LLVMValueRef Site) {
  auto *Call = unwrap<CallInst>(Site);
  if (Function *Callee = Call->getCalledFunction())
    Call->setAttributes(Callee->getAttributes().removeFnAttributes(Call->getContext()));
}

LLVMMetadataRef SpvLoopNode(LLVMContextRef Context, LLVMMetadataRef *Hints, size_t Count) {
  SmallVector<Metadata *> Operands{nullptr};
  Operands.append(unwrap(Hints), unwrap(Hints) + Count);
  MDNode *Loop = MDNode::getDistinct(*unwrap(Context), Operands);
  Loop->replaceOperandWith(0, Loop);
  return wrap(Loop);
}

// What the verifier says against one function, or null.
char *SpvVerifyFunction(LLVMValueRef Checked) {
  std::string Faults;
  raw_string_ostream Stream(Faults);
  return verifyFunction(*unwrap<Function>(Checked), &Stream) ? LLVMCreateMessage(Faults.c_str()) : nullptr;
}

LLVMValueRef SpvFirstUndominating(LLVMValueRef Checked) {
  DominatorTree Tree(*unwrap<Function>(Checked));
  for (Instruction &Definition : instructions(*unwrap<Function>(Checked)))
    if (!all_of(Definition.uses(), [&](Use &Edge) { return Tree.dominates(&Definition, Edge); }))
      return wrap(&Definition);
  return nullptr;
}

} // extern "C"
