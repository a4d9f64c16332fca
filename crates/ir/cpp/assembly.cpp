// Inline assembly from text that nobody has checked. src/assembly.rs declares this.

#include "llvm-c/Core.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Error.h"

using namespace llvm;

// Null if the constraints do not suit the signature. Bit N of Indirect says that argument N is an address of memory.
extern "C" LLVMValueRef SpvTryInlineAssembly(LLVMTypeRef Signature, const char *Text, size_t TextSize,
                                             const char *Constraints, size_t ConstraintsSize, bool HasSideEffects,
                                             uint64_t *Indirect) {
  auto *Type = unwrap<FunctionType>(Signature);
  StringRef List(Constraints, ConstraintsSize);
  if (errorToBool(InlineAsm::verify(Type, List)))
    return nullptr;
  InlineAsm *Made = InlineAsm::get(Type, StringRef(Text, TextSize), List, HasSideEffects);
  unsigned Position = 0;
  *Indirect = 0;
  for (const InlineAsm::ConstraintInfo &Constraint : Made->ParseConstraints()) {
    if (Constraint.isIndirect && Position < 64)
      *Indirect |= uint64_t(1) << Position;
    Position += Constraint.hasArg();
  }
  return wrap(Made);
}
