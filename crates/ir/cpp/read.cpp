// Parsing and queries that LLVM's C API lacks. src/shim.rs declares them.

#include "llvm-c/Core.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 22
// APFloat's inline code names this variable. Older hosts lack it, and the plugin must load there in order to say so.
asm(".weak _ZN4llvm11APFloatBase18semPPCDoubleDoubleE");
#endif

namespace {

struct Text {
  const char *Data;
  size_t Size;
};

Text text(StringRef String) { return {String.data(), String.size()}; }

StringRef string(Text String) { return {String.Data, String.Size}; }

std::unique_ptr<Module> parseText(LLVMContext &Context, StringRef Source, StringRef Name,
                                  DataLayoutCallbackTy ChooseLayout, raw_ostream &Errors) {
  // The lexer wants a final NUL, which only a copy is sure to have.
  SourceMgr Sources;
  unsigned Buffer = Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Source, Name), SMLoc());
  auto Result = std::make_unique<Module>(Name, Context);
  SMDiagnostic Fault;
  LLParser Parser(Sources.getMemoryBuffer(Buffer)->getBuffer(), Sources, Fault, Result.get(), nullptr, Context);
  // Upgrading debug info ends the process if the module is broken.
  if (!Parser.Run(/*UpgradeDebugInfo=*/false, ChooseLayout))
    return Result;
  Errors << "line " << Fault.getLineNo() << ", column " << Fault.getColumnNo() + 1 << ": " << Fault.getMessage();
  if (!Fault.getLineContents().empty())
    Errors << "\n    " << Fault.getLineContents().trim().take_front(200);
  return nullptr;
}

// LLVM keeps attachments in one hash table, which is slow to grow and to ask when every load has an entry.
void dropAliasTypes(Function &Body) {
  for (Instruction &Access : instructions(Body))
    if (Access.hasMetadataOtherThanDebugLoc())
      Access.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

Error materialize(Module &Lazy, bool KeepAliasTypes) {
  if (Error Fault = Lazy.materializeMetadata())
    return Fault;
  for (Function &Body : Lazy) {
    if (Error Fault = Body.materialize())
      return Fault;
    if (!KeepAliasTypes)
      dropAliasTypes(Body);
  }
  // The last step upgrades debug info, which ends the process if a function is broken. Verifying one function
  // goes over its whole compile unit, so that is only for finding the culprit.
  bool BrokenDebugInfo = false;
  if (getDebugMetadataVersionFromModule(Lazy) == DEBUG_METADATA_VERSION &&
      verifyModule(Lazy, nullptr, &BrokenDebugInfo)) {
    for (Function &Body : Lazy) {
      if (Body.isDeclaration() || !verifyFunction(Body))
        continue;
      stripDebugInfo(Body);
      std::string Faults;
      raw_string_ostream Stream(Faults);
      if (verifyFunction(Body, &Stream))
        return createStringError(inconvertibleErrorCode(), Faults);
    }
  }
  return Lazy.materializeAll();
}

// LLVM would try to read it, and put undef or poison in the place of each constant whose form it does not know.
bool refuseIfNewer(MemoryBufferRef Bitcode, raw_ostream &Errors) {
  std::string Producer = expectedToOptional(getBitcodeProducerString(Bitcode)).value_or("");
  StringRef Rest = Producer;
  unsigned Major = 0;
  if (!Rest.consume_front("LLVM") || Rest.consumeInteger(10, Major) || Major <= LLVM_VERSION_MAJOR)
    return false;
  Errors << "it could be misread (Producer: '" << Producer << "' Reader: 'LLVM " LLVM_VERSION_STRING "')";
  return true;
}

std::unique_ptr<Module> parseBitcode(LLVMContext &Context, StringRef Source, StringRef Name, bool KeepAliasTypes,
                                     DataLayoutCallbackFuncTy ChooseLayout, raw_ostream &Errors) {
  if (refuseIfNewer({Source, Name}, Errors))
    return nullptr;
  auto Result = getLazyBitcodeModule({Source, Name}, Context, false, false, ParserCallbacks(ChooseLayout));
  if (Error Fault = Result ? materialize(**Result, KeepAliasTypes) : Result.takeError()) {
    Errors << toString(std::move(Fault));
    return nullptr;
  }
  return std::move(*Result);
}

} // namespace

extern "C" {

using LayoutChooser = Text (*)(void *State, Text Triple, Text Layout);

LLVMModuleRef SpvParse(LLVMContextRef Context, Text Source, Text Name, bool KeepAliasTypes, LayoutChooser Choose,
                       void *State, char **Message) {
  auto ChooseLayout = [&](StringRef Triple, StringRef Layout) -> std::optional<std::string> {
    return string(Choose(State, text(Triple), text(Layout))).str();
  };
  std::string Errors;
  raw_string_ostream Stream(Errors);
  StringRef Bytes = string(Source);
  auto Result = Bytes.size() >= 4 && isBitcode(Bytes.bytes_begin(), Bytes.bytes_end())
                    ? parseBitcode(*unwrap(Context), Bytes, string(Name), KeepAliasTypes, ChooseLayout, Stream)
                    : parseText(*unwrap(Context), Bytes, string(Name), ChooseLayout, Stream);
  *Message = LLVMCreateMessage(Errors.c_str());
  return wrap(Result.release());
}

// Returns the faults, or null. Broken debug info is no fault: it is removed.
char *SpvVerify(LLVMModuleRef Checked) {
  bool BrokenDebugInfo = false;
  if (!verifyModule(*unwrap(Checked), nullptr, &BrokenDebugInfo)) {
    if (BrokenDebugInfo)
      StripDebugInfo(*unwrap(Checked));
    return nullptr;
  }
  std::string Faults;
  raw_string_ostream Stream(Faults);
  for (Function &Body : *unwrap(Checked))
    if (!Body.isDeclaration() && verifyFunction(Body, &Stream))
      Stream << "in function " << Body.getName() << "\n";
  if (Faults.empty())
    verifyModule(*unwrap(Checked), &Stream, &BrokenDebugInfo);
  return LLVMCreateMessage(Faults.c_str());
}

void SpvConstantWords(LLVMValueRef Number, uint64_t *Words, size_t Count) {
  auto *Integer = dyn_cast<ConstantInt>(unwrap(Number));
  APInt Bits = Integer ? Integer->getValue() : unwrap<ConstantFP>(Number)->getValueAPF().bitcastToAPInt();
  std::copy_n(Bits.getRawData(), std::min<size_t>(Count, Bits.getNumWords()), Words);
}

uint64_t SpvUpperBound(LLVMModuleRef Owner, LLVMValueRef Integer) {
  APInt ByBits = computeKnownBits(unwrap(Integer), unwrap(Owner)->getDataLayout()).getMaxValue();
  APInt ByRange = computeConstantRange(unwrap(Integer), /*ForSigned=*/false).getUnsignedMax();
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

} // extern "C"
