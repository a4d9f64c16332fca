// Edits that LLVM's C API lacks. src/shim.rs declares them.

#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {

// Keeps the attributes of the result and of each parameter whose type is the same in both signatures. A parameter may
// also move to another address space.
AttributeList keepUnchanged(AttributeList List, FunctionType *From, FunctionType *To) {
  bool SameResult = From->getReturnType() == To->getReturnType();
  LLVMContext &Context = To->getContext();
  SmallVector<AttributeSet> Parameters;
  for (unsigned I = 0; I < std::min(From->getNumParams(), To->getNumParams()); ++I) {
    Type *Old = From->getParamType(I), *New = To->getParamType(I);
    AttributeSet Kept = Old == New || (Old->isPointerTy() && New->isPointerTy()) ? List.getParamAttrs(I) : AttributeSet();
    Parameters.push_back(SameResult && Old == New ? Kept : Kept.removeAttribute(Context, Attribute::Returned));
  }
  return AttributeList::get(Context, List.getFnAttrs(), SameResult ? List.getRetAttrs() : AttributeSet(), Parameters);
}

// A split moves the shorter part, so that many splits of one long block take linear time. Moving the lower part also
// searches the successors' phis, so a short upper part is moved anyway.
bool isNearerTheTop(Instruction *Start) {
  constexpr unsigned Short = 32;
  Instruction *Up = Start->getPrevNode(), *Down = Start;
  for (unsigned Steps = 0; Up && (Down || Steps < Short); ++Steps) {
    Up = Up->getPrevNode();
    Down = Down ? Down->getNextNode() : nullptr;
  }
  return !Up;
}

} // namespace

extern "C" {

// Takes a value out of its module without freeing it.
void SpvUnlink(LLVMValueRef Dead) {
  Value *Unlinked = unwrap(Dead);
  if (auto *Global = dyn_cast<GlobalValue>(Unlinked))
    Global->removeDeadConstantUsers();
  if (!isa<BasicBlock>(Unlinked) && (!Unlinked->use_empty() || Unlinked->isUsedByMetadata())) {
    Type *Kind = Unlinked->getType();
    Unlinked->replaceAllUsesWith(Kind->isTokenTy() ? cast<Value>(ConstantTokenNone::get(Kind->getContext()))
                                                   : PoisonValue::get(Kind));
  }
  if (auto *Local = dyn_cast<Instruction>(Unlinked)) {
    // The context lists the instructions that have this, and the verifier asks each for its function.
    Local->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    Local->removeFromParent();
    Local->dropAllReferences();
  } else if (auto *Block = dyn_cast<BasicBlock>(Unlinked)) {
    Block->removeFromParent();
  } else if (auto *Body = dyn_cast<Function>(Unlinked)) {
    Body->dropAllReferences();
    Body->setComdat(nullptr);
    Body->removeFromParent();
  } else if (auto *Variable = dyn_cast<GlobalVariable>(Unlinked)) {
    Variable->dropAllReferences();
    Variable->setComdat(nullptr);
    Variable->removeFromParent();
  } else if (auto *Alias = dyn_cast<GlobalAlias>(Unlinked)) {
    Alias->dropAllReferences();
    Alias->removeFromParent();
  }
}

void SpvFree(LLVMValueRef Unlinked) {
  Value *Dead = unwrap(Unlinked);
  if (auto *Body = dyn_cast<Function>(Dead))
    delete Body;
  else if (auto *Variable = dyn_cast<GlobalVariable>(Dead))
    delete Variable;
  else if (auto *Alias = dyn_cast<GlobalAlias>(Dead))
    delete Alias;
  else
    Dead->deleteValue();
}

void SpvTakeName(LLVMValueRef To, LLVMValueRef From) { unwrap(To)->takeName(unwrap(From)); }

// A declaration just after `Model` that is like it in all but name, type and metadata.
LLVMValueRef SpvFunctionLike(LLVMValueRef Model, LLVMTypeRef Signature) {
  Function *Old = unwrap<Function>(Model);
  Function *New = Function::Create(unwrap<FunctionType>(Signature), Old->getLinkage(), Old->getAddressSpace());
  Old->getParent()->getFunctionList().insertAfter(Old->getIterator(), New);
  New->copyAttributesFrom(Old);
  New->setAttributes(keepUnchanged(Old->getAttributes(), Old->getFunctionType(), New->getFunctionType()));
  return wrap(New);
}

// Moves the blocks, and the debug info that describes them.
void SpvMoveBody(LLVMValueRef To, LLVMValueRef From) {
  Function *Old = unwrap<Function>(From), *New = unwrap<Function>(To);
  New->splice(New->end(), Old);
  New->setSubprogram(Old->getSubprogram());
  Old->setSubprogram(nullptr);
}

void SpvCopyGlobalMetadata(LLVMValueRef To, LLVMValueRef From) {
  unwrap<GlobalObject>(To)->copyMetadata(unwrap<GlobalObject>(From), 0);
}

// A variable just before `Model` that is like it in all but name, type, address space and initializer.
LLVMValueRef SpvVariableLike(LLVMValueRef Model, LLVMTypeRef Contents, unsigned Space) {
  auto *Old = unwrap<GlobalVariable>(Model);
  auto *New = new GlobalVariable(*Old->getParent(), unwrap(Contents), Old->isConstant(), Old->getLinkage(), nullptr,
                                 "", Old, Old->getThreadLocalMode(), Space);
  New->copyAttributesFrom(Old);
  New->copyMetadata(Old, 0);
  return wrap(New);
}

void SpvCopyCallSite(LLVMValueRef To, LLVMValueRef From) {
  CallInst *Old = unwrap<CallInst>(From), *New = unwrap<CallInst>(To);
  New->setCallingConv(Old->getCallingConv());
  New->setAttributes(keepUnchanged(Old->getAttributes(), Old->getFunctionType(), New->getFunctionType()));
}

// Puts a call and a branch after the invoke, which is left for the caller to erase.
void SpvStopUnwinding(LLVMValueRef Invoke) {
  auto *Old = unwrap<InvokeInst>(Invoke);
  BasicBlock *Block = Old->getParent();
  SmallVector<Value *> Arguments(Old->args());
  CallInst *New = CallInst::Create(Old->getFunctionType(), Old->getCalledOperand(), Arguments, "", Block);
  New->setCallingConv(Old->getCallingConv());
  New->setAttributes(Old->getAttributes());
  New->setDebugLoc(Old->getDebugLoc());
  New->takeName(Old);
  Old->replaceAllUsesWith(New);
  Old->getUnwindDest()->removePredecessor(Block, /*KeepOneInputPHIs=*/true);
  IRBuilder<>(Block).CreateBr(Old->getNormalDest())->setDebugLoc(Old->getDebugLoc());
}

// An unlinked instruction that computes what the constant expression does.
LLVMValueRef SpvAsInstruction(LLVMValueRef Expression) {
  return wrap(unwrap<ConstantExpr>(Expression)->getAsInstruction());
}

// An unlinked insertvalue or insertelement, which a builder would fold.
LLVMValueRef SpvInsertMember(LLVMValueRef Whole, LLVMValueRef Member, const unsigned *Path, size_t Length) {
  Value *Into = unwrap(Whole);
  if (!Into->getType()->isVectorTy())
    return wrap(InsertValueInst::Create(Into, unwrap(Member), {Path, Length}));
  Value *Lane = ConstantInt::get(Type::getInt32Ty(Into->getContext()), *Path);
  return wrap(InsertElementInst::Create(Into, unwrap(Member), Lane));
}

LLVMValueRef SpvExtractMember(LLVMValueRef Whole, const unsigned *Path, size_t Length) {
  return wrap(ExtractValueInst::Create(unwrap(Whole), {Path, Length}));
}

// Afterwards a branch leads from what stood before `First` to the block that starts with it. The former is returned.
LLVMBasicBlockRef SpvSplitBefore(LLVMValueRef First) {
  auto *Start = unwrap<Instruction>(First);
  BasicBlock *Old = Start->getParent();
  if (!isNearerTheTop(Start)) {
    Old->splitBasicBlock(Start->getIterator());
    return wrap(Old);
  }
  // LLVM's own splitBasicBlockBefore would search every case of a switch that leads here.
  BasicBlock *Head = BasicBlock::Create(Old->getContext(), "", Old->getParent(), Old);
  Head->takeName(Old);
  Head->splice(Head->end(), Old, Old->begin(), Start->getIterator());
  Old->replaceUsesWithIf(Head, [](Use &) { return true; });
  IRBuilder<>(Head).CreateBr(Old);
  return wrap(Head);
}

void SpvRemoveIncoming(LLVMValueRef Phi, unsigned Index) {
  unwrap<PHINode>(Phi)->removeIncomingValue(Index, /*DeletePHIIfEmpty=*/false);
}

void SpvMoveBefore(LLVMValueRef Moved, LLVMValueRef Next) {
  auto *Place = unwrap<Instruction>(Next);
  unwrap<Instruction>(Moved)->moveBefore(*Place->getParent(), Place->getIterator());
}

void SpvSetType(LLVMValueRef Unused, LLVMTypeRef Result) {
  auto *Changed = unwrap<Instruction>(Unused);
  // These speak of a value of the old type.
  if (Changed->getType() != unwrap(Result) && Changed->hasMetadataOtherThanDebugLoc())
    for (StringRef Kind : {"align", "nonnull", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass"})
      Changed->setMetadata(Kind, nullptr);
  Changed->mutateType(unwrap(Result));
}

void SpvDropPoisonFlags(LLVMValueRef Flagged) { unwrap<Instruction>(Flagged)->dropPoisonGeneratingFlags(); }

void SpvSetVariableStringAttribute(LLVMValueRef Variable, Text Key, Text String) {
  unwrap<GlobalVariable>(Variable)->addAttribute(string(Key), string(String));
}

LLVMMetadataRef SpvEmptyDistinctNode(LLVMContextRef Context) { return wrap(MDNode::getDistinct(*unwrap(Context), {})); }

} // extern "C"
