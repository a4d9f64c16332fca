// LLVM's utilities for control flow: dominators, cloning, inlining and evaluating. src/control.rs declares them.
#include "llvm-c/Core.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Evaluator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

extern "C" {

DominatorTree *SpvDominators(LLVMValueRef Body) { return new DominatorTree(*unwrap<Function>(Body)); }

void SpvFreeDominators(DominatorTree *Tree) { delete Tree; }

bool SpvDominates(DominatorTree *Tree, LLVMBasicBlockRef Upper, LLVMBasicBlockRef Lower) {
  return Tree->dominates(unwrap(Upper), unwrap(Lower));
}

LLVMValueRef SpvDuplicate(LLVMValueRef Body) {
  ValueToValueMapTy Copies;
  return wrap(CloneFunction(unwrap<Function>(Body), Copies));
}

// Frees the variables that it turns into values, and their loads and stores.
void SpvPromote(LLVMValueRef Promoted) {
  Function &Body = *unwrap<Function>(Promoted);
  SmallVector<AllocaInst *> Variables;
  for (Instruction &Each : Body.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&Each); Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Tree(Body);
  PromoteMemToReg(Variables, Tree);
}

bool SpvEvaluate(LLVMValueRef Evaluated, unsigned ForbiddenSpace) {
  Function *Body = unwrap<Function>(Evaluated);
  TargetLibraryInfoImpl Known((Triple(Body->getParent()->getTargetTriple())));
  TargetLibraryInfo Library(Known);
  Evaluator Run(Body->getParent()->getDataLayout(), &Library);
  Constant *Result = nullptr;
  if (!Run.EvaluateFunction(Body, Result, SmallVector<Constant *, 0>()))
    return false;
  auto Written = Run.getMutatedInitializers();
  for (auto &Entry : Written)
    if (Entry.first->getAddressSpace() == ForbiddenSpace || Entry.first->isThreadLocal())
      return false;
  for (auto &Entry : Written)
    Entry.first->setInitializer(Entry.second);
  return true;
}

LLVMValueRef SpvBlockAddress(LLVMBasicBlockRef Block) { return wrap(BlockAddress::lookup(unwrap(Block))); }

// A block whose address exists cannot be inlined or cloned, even if nothing uses that.
void SpvForgetAddress(LLVMBasicBlockRef Block) {
  if (BlockAddress *Address = BlockAddress::lookup(unwrap(Block)); Address && Address->use_empty())
    Address->destroyConstant();
}

// Frees the call if it succeeds.
bool SpvInline(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallInst>(Call), Info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                        /*InsertLifetime=*/false)
      .isSuccess();
}

} // extern "C"
