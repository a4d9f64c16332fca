// What metadata and attributes need and LLVM's C API lacks. src/hints.rs declares them.

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace {

struct Text {
  const char *Data;
  size_t Size;
};

} // namespace

extern "C" {

Text SpvVariableStringAttribute(LLVMValueRef Variable, Text Key) {
  Attribute Found = unwrap<GlobalVariable>(Variable)->getAttribute(StringRef(Key.Data, Key.Size));
  if (!Found.isValid())
    return {nullptr, 0};
  StringRef String = Found.getValueAsString();
  return {String.empty() ? "" : String.data(), String.size()};
}

void SpvSetVariableStringAttribute(LLVMValueRef Variable, Text Key, Text String) {
  unwrap<GlobalVariable>(Variable)->addAttribute(StringRef(Key.Data, Key.Size), StringRef(String.Data, String.Size));
}

bool SpvHasAttachments(LLVMValueRef Owner) { return unwrap<Instruction>(Owner)->hasMetadataOtherThanDebugLoc(); }

LLVMMetadataRef SpvEmptyDistinctNode(LLVMContextRef Context) { return wrap(MDNode::getDistinct(*unwrap(Context), {})); }

} // extern "C"
