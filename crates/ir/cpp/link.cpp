// LLVM's linker, and its reader of archives. src/link.rs declares these.

#include "text.h"

#include "llvm-c/Core.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace {

struct Collector final : DiagnosticHandler {
  std::string &Errors;

  explicit Collector(std::string &Errors) : Errors(Errors) {}

  bool handleDiagnostics(const DiagnosticInfo &Said) override {
    raw_string_ostream Stream(Errors);
    DiagnosticPrinterRawOStream Printer(Stream);
    if (Said.getSeverity() == DS_Error)
      Said.print(Printer);
    return true;
  }
};

using MemberTaker = void (*)(void *State, Text Name, Text Bitcode);

// An object file may have its bitcode in a section, as those of Rust's libraries do.
std::optional<StringRef> bitcodeIn(MemoryBufferRef Member) {
  if (auto Bitcode = expectedToOptional(object::IRObjectFile::findBitcodeInMemBuffer(Member)))
    return Bitcode->getBuffer();
  if (auto Object = expectedToOptional(object::ObjectFile::createObjectFile(Member)))
    for (const object::SectionRef &Section : (*Object)->sections())
      if (expectedToOptional(Section.getName()) == StringRef(".llvmbc"))
        return expectedToOptional(Section.getContents());
  return std::nullopt;
}

Error takeMember(const object::Archive::Child &Member, MemberTaker Take, void *State) {
  Expected<MemoryBufferRef> Contents = Member.getMemoryBufferRef();
  if (!Contents)
    return Contents.takeError();
  if (std::optional<StringRef> Bitcode = bitcodeIn(*Contents))
    Take(State, text(Contents->getBufferIdentifier()), text(*Bitcode));
  return Error::success();
}

Error takeMembers(StringRef Bytes, MemberTaker Take, void *State) {
  auto Archive = object::Archive::create({Bytes, ""});
  if (!Archive)
    return Archive.takeError();
  if ((*Archive)->isThin())
    return createStringError(inconvertibleErrorCode(), "it is thin, and only names its members");
  Error Fault = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Fault))
    if (Error Own = takeMember(Member, Take, State))
      return joinErrors(std::move(Own), std::move(Fault));
  return Fault;
}

} // namespace

extern "C" {

// Frees `From`. Returns the faults, or null.
char *SpvLink(LLVMModuleRef Into, LLVMModuleRef From) {
  Module &Whole = *unwrap(Into);
  std::unique_ptr<Module> Part(unwrap(From));
  Part->setTargetTriple(Whole.getTargetTriple());
  Part->setDataLayout(Whole.getDataLayout());
  std::string Errors;
  LLVMContext &Context = Whole.getContext();
  std::unique_ptr<DiagnosticHandler> Owners = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<Collector>(Errors));
  bool Failed = Linker::linkModules(Whole, std::move(Part));
  Context.setDiagnosticHandler(std::move(Owners));
  return Failed ? LLVMCreateMessage(Errors.c_str()) : nullptr;
}

// Hands over each member that is bitcode or has some embedded. Returns the fault, or null.
char *SpvArchiveMembers(Text Bytes, MemberTaker Take, void *State) {
  Error Fault = takeMembers(string(Bytes), Take, State);
  return Fault ? LLVMCreateMessage(toString(std::move(Fault)).c_str()) : nullptr;
}

} // extern "C"
