// The host's version, command line and diagnostics.

#include "host.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/CommandLine.h"

#include <cstdio>
#include <dlfcn.h>

using namespace llvm;

namespace {

// Another version's diagnostics cannot be used, so this writes to standard error.
bool checkVersion() {
  unsigned Major = 0, Minor = 0, Patch = 0;
  using Query = void (*)(unsigned *, unsigned *, unsigned *);
  if (auto Ask = reinterpret_cast<Query>(dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    Ask(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR)
    return true;
  std::fprintf(stderr, "error: the spirvpasses plugin was built for LLVM %d, but this program has ", LLVM_VERSION_MAJOR);
  if (Major == 0)
    std::fputs("another\n", stderr);
  else
    std::fprintf(stderr, "LLVM %u.%u.%u\n", Major, Minor, Patch);
  if (Major >= 18 && Major <= 23)
    std::fprintf(stderr, "  help: build the plugin with --features llvm%u\n", Major);
  else
    std::fputs("  help: it can be built for LLVM 18 to 23\n", stderr);
  return false;
}

struct Options {
  // Rust reads its options from the command line, beside --spirv-ext. They are declared so that the host accepts them.
  Options() {
    SpvListOptions([](const char *Name, const char *Help, bool NeedsValue) {
      new cl::list<std::string>(StringRef(Name), cl::desc(Help), NeedsValue ? cl::ValueRequired : cl::ValueOptional);
    });
  }

  cl::list<std::string> Outputs{"spirvpasses-output", cl::value_desc("file"),
                                cl::desc("Where the pass spirv-emit writes the module")};
};

// Null in the wrong LLVM, where no other code may run.
const Options *const Given = checkVersion() ? new Options : nullptr;

class Report : public DiagnosticInfo {
  StringRef Text;

  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

public:
  Report(StringRef Text, bool IsError) : DiagnosticInfo(kind(), IsError ? DS_Error : DS_Warning), Text(Text) {}

  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }
};

} // namespace

bool SpvHostIsRight() { return Given; }

void SpvHostReport(Module *Subject, bool IsError, const char *Text, size_t Size) {
  Subject->getContext().diagnose(Report({Text, Size}, IsError));
}

const char *SpvHostOutputPath() {
  return Given->Outputs.empty() ? nullptr : Given->Outputs[Given->Outputs.size() - 1].c_str();
}
