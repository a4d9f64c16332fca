// LLVM's utilities for control flow: dominators, cloning and inlining. src/control.rs declares them.
#include "llvm-c/Core.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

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

// Frees the call if it succeeds.
bool SpvInline(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallInst>(Call), Info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                        /*InsertLifetime=*/false)
      .isSuccess();
}

} // extern "C"
