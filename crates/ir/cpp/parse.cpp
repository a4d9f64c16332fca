// Reads and verifies a module, without ending the process. src/shim.rs declares these.

#include "reach.h"
#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

std::unique_ptr<Module> parseText(LLVMContext &Context, StringRef Source, StringRef Name,
                                  DataLayoutCallbackTy ChooseLayout, raw_ostream &Errors) {
  // The lexer wants a final NUL, which only a copy is sure to have.
  SourceMgr Sources;
  unsigned Buffer = Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Source, Name), SMLoc());
  auto Result = std::make_unique<Module>(Name, Context);
  SMDiagnostic Fault;
  LLParser Parser(Sources.getMemoryBuffer(Buffer)->getBuffer(), Sources, Fault, Result.get(), nullptr, Context);
  // Clang's context drops the names of values, which text needs.
  bool DropsNames = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  // Upgrading debug info ends the process if the module is broken.
  bool Failed = Parser.Run(/*UpgradeDebugInfo=*/false, ChooseLayout);
  Context.setDiscardValueNames(DropsNames);
  if (!Failed)
    return Result;
  Errors << "line " << Fault.getLineNo() << ", column " << Fault.getColumnNo() + 1 << ": " << Fault.getMessage();
  if (!Fault.getLineContents().empty())
    Errors << "\n    " << Fault.getLineContents().trim().take_front(200);
  return nullptr;
}

// Upgrading debug info ends the process if a function is broken, and prints if the debug info is.
Error checkBeforeUpgrade(Module &Lazy, bool &IsVerified) {
  bool BrokenDebugInfo = false;
  IsVerified = !verifyModule(Lazy, nullptr, &BrokenDebugInfo);
  if (BrokenDebugInfo)
    StripDebugInfo(Lazy);
  if (IsVerified)
    return Error::success();
  // Verifying one function goes over its whole compile unit, so that is only for finding the culprit.
  for (Function &Body : Lazy) {
    if (Body.isDeclaration() || !verifyFunction(Body))
      continue;
    stripDebugInfo(Body);
    std::string Faults;
    raw_string_ostream Stream(Faults);
    if (verifyFunction(Body, &Stream))
      return createStringError(inconvertibleErrorCode(), Faults);
  }
  return Error::success();
}

Error materialize(Module &Lazy, Text Kernels, bool &IsVerified) {
  if (Error Fault = Lazy.materializeMetadata())
    return Fault;
  if (Kernels.Data)
    if (Error Fault = materializeReached(Lazy, string(Kernels)))
      return Fault;
  for (Function &Body : Lazy)
    if (Error Fault = Body.materialize())
      return Fault;
  if (getDebugMetadataVersionFromModule(Lazy) == DEBUG_METADATA_VERSION)
    if (Error Fault = checkBeforeUpgrade(Lazy, IsVerified))
      return Fault;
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

std::unique_ptr<Module> parseBitcode(LLVMContext &Context, StringRef Source, StringRef Name, Text Kernels,
                                     DataLayoutCallbackFuncTy ChooseLayout, bool &IsVerified, raw_ostream &Errors) {
  if (refuseIfNewer({Source, Name}, Errors))
    return nullptr;
  auto Result = getLazyBitcodeModule({Source, Name}, Context, false, false, ParserCallbacks(ChooseLayout));
  if (Error Fault = Result ? materialize(**Result, Kernels, IsVerified) : Result.takeError()) {
    Errors << toString(std::move(Fault));
    return nullptr;
  }
  return std::move(*Result);
}

} // namespace

extern "C" {

using LayoutChooser = Text (*)(void *State, Text Triple, Text Layout);

// Unless `Kernels` is null, bitcode is read only as far as they reach.
LLVMModuleRef SpvParse(LLVMContextRef Context, Text Source, Text Name, Text Kernels, LayoutChooser Choose,
                       void *State, bool *IsVerified, char **Message) {
  auto ChooseLayout = [&](StringRef Triple, StringRef Layout) -> std::optional<std::string> {
    return string(Choose(State, text(Triple), text(Layout))).str();
  };
  std::string Errors;
  raw_string_ostream Stream(Errors);
  StringRef Bytes = string(Source);
  auto Result = Bytes.size() >= 4 && isBitcode(Bytes.bytes_begin(), Bytes.bytes_end())
                    ? parseBitcode(*unwrap(Context), Bytes, string(Name), Kernels, ChooseLayout, *IsVerified, Stream)
                    : parseText(*unwrap(Context), Bytes, string(Name), ChooseLayout, Stream);
  *Message = LLVMCreateMessage(Errors.c_str());
  return wrap(Result.release());
}

char *SpvLayoutOfBitcode(LLVMContextRef Context, Text Source) {
  auto Lazy = expectedToOptional(getLazyBitcodeModule({string(Source), ""}, *unwrap(Context), true));
  return LLVMCreateMessage(Lazy ? (*Lazy)->getDataLayoutStr().c_str() : "");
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

} // extern "C"
