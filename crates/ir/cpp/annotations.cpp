// The attributes and metadata of functions and variables, as whole lists. src/debug/annotations.rs declares these.

#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

// What `memory(read)` and its like stand for. Only LLVM's parser knows their arguments.
Attribute parse(LLVMContext &Context, Attribute::AttrKind Kind, StringRef Spelling) {
  StringRef Arguments = Spelling.drop_until([](char Next) { return Next == '('; });
  auto IsPlain = [](char Next) { return isAlnum(Next) || StringRef("_,: ").contains(Next); };
  if (!Arguments.empty() && !(Arguments.consume_front("(") && Arguments.consume_back(")") && all_of(Arguments, IsPlain)))
    return {};
  SMDiagnostic Fault;
  auto Parsed = parseAssemblyString(("declare void @f() " + Spelling).str(), Fault, Context);
  return Parsed ? Parsed->getFunction("f")->getFnAttribute(Kind) : Attribute();
}

} // namespace

extern "C" {

void SpvListAttributes(LLVMValueRef Owner, void (*Report)(void *, Text, Text), void *State) {
  AttributeSet All;
  if (auto *Body = dyn_cast<Function>(unwrap(Owner)))
    All = Body->getAttributes().getFnAttrs();
  else if (auto *Variable = dyn_cast<GlobalVariable>(unwrap(Owner)))
    All = Variable->getAttributes();
  for (Attribute Next : All)
    if (Next.isStringAttribute())
      Report(State, text(Next.getKindAsString()), text(Next.getValueAsString()));
    else
      Report(State, text(Next.getAsString()), text(""));
}

void SpvRestoreAttribute(LLVMValueRef Owner, Text Spelling, Text Argument) {
  StringRef Name = string(Spelling), Value = string(Argument);
  if (auto *Variable = dyn_cast<GlobalVariable>(unwrap(Owner)); Variable && !Variable->hasAttribute(Name))
    Variable->addAttribute(Name, Value);
  auto *Body = dyn_cast<Function>(unwrap(Owner));
  if (!Body)
    return;
  Attribute::AttrKind Kind = Value.empty() ? Attribute::getAttrKindFromName(Name.split('(').first) : Attribute::None;
  if (Kind == Attribute::None) {
    if (!Body->hasFnAttribute(Name))
      Body->addFnAttr(Name, Value);
  } else if (Attribute::canUseAsFnAttr(Kind) && !Body->hasFnAttribute(Kind)) {
    LLVMContext &Context = Body->getContext();
    Attribute Made = Attribute::isEnumAttrKind(Kind) ? Attribute::get(Context, Kind) : parse(Context, Kind, Name);
    if (Made.isValid())
      Body->addFnAttr(Made);
  }
}

void SpvListAttachments(LLVMValueRef Owner, void (*Report)(void *, Text, LLVMMetadataRef), void *State) {
  SmallVector<std::pair<unsigned, MDNode *>> All;
  if (auto *Global = dyn_cast<GlobalObject>(unwrap(Owner)))
    Global->getAllMetadata(All);
  SmallVector<StringRef> Names;
  if (!All.empty())
    unwrap(Owner)->getContext().getMDKindNames(Names);
  for (auto [Kind, Node] : All)
    if (isa<MDTuple>(Node))
      Report(State, text(Names[Kind]), wrap(Node));
}

} // extern "C"
