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
  if (Major >= 18 && Major <= 22)
    std::fprintf(stderr, "  help: build the plugin with --features llvm%u\n", Major);
  else
    std::fputs("  help: it can be built for LLVM 18 to 22\n", stderr);
  return false;
}

struct Options {
  // Rust reads these from the command line, beside --spirv-ext. They are declared so that the host accepts them.
  cl::list<std::string> Extensions{"spirvpasses-ext",
                                   cl::desc("Like --spirv-ext, with every name and spelling of spirv-llc")};
  cl::list<std::string> Devices{"spirvpasses-device", cl::value_desc("name|file"),
                                cl::desc("Like spirv-llc's --spirv-device")};
  cl::list<std::string> Emulated{"spirvpasses-emulate",
                                 cl::desc("SPIR-V extensions whose built-ins are expanded when not enabled")};
  cl::list<std::string> Avoided{"spirvpasses-avoid", cl::desc("Like --avoid-spirv-capabilities, for any capability")};
  cl::list<std::string> DebugInfo{"spirvpasses-debug-info", cl::desc("Like llvm-spirv's --spirv-debug-info-version")};
  cl::list<bool> Operations{"spirvpasses-extra-diexpressions", cl::desc("Like --spirv-allow-extra-diexpressions")};
  cl::list<bool> AuxiliaryData{"spirvpasses-auxdata", cl::desc("Like llvm-spirv's --spirv-preserve-auxdata")};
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
