// The entry for LLVM 19 and later: registers the passes and, from 22 on, the code generator. src/entry.rs is its
// other side.

#include "host.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Signals.h"
#include "llvm/Target/TargetMachine.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

using Reporter = void (*)(Module *, bool IsError, const char *Text, size_t Size);
using Writer = void (*)(raw_ostream *, const char *Bytes, size_t Size);

extern "C" {
bool SpvPluginHasPass(const char *Name);
void SpvPluginRunPass(Module *, const char *Name);
void SpvPluginCompile(Module *, Reporter, const char *Triple, bool AsAssembly, raw_ostream *, Writer);
}

namespace {

struct SpirvPass : PassInfoMixin<SpirvPass> {
  std::string Name;

  explicit SpirvPass(StringRef Name) : Name(Name) {}

  PreservedAnalyses run(Module &Subject, ModuleAnalysisManager &) {
    SpvPluginRunPass(&Subject, Name.c_str());
    return PreservedAnalyses::none();
  }

  void printPipeline(raw_ostream &Stream, function_ref<StringRef(StringRef)>) { Stream << Name; }

  static bool isRequired() { return true; }
};

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!SpvPluginHasPass(Name.str().c_str()))
          return false;
        Passes.addPass(SpirvPass(Name));
        return true;
      });
}

#if LLVM_VERSION_MAJOR >= 22
// llc exits on an error without unwinding, which would leave its empty output file behind.
void reportFromCodeGen(Module *Subject, bool IsError, const char *Text, size_t Size) {
  if (IsError)
    sys::RunInterruptHandlers();
  SpvHostReport(Subject, IsError, Text, Size);
}

void write(raw_ostream *Output, const char *Bytes, size_t Size) {
  if (Output)
    Output->write(Bytes, Size);
}

bool generateCode(Module &Subject, TargetMachine &Machine, CodeGenFileType Kind, raw_pwrite_stream &Output) {
  if (!Machine.getTargetTriple().isSPIRV())
    return false;
  SpvPluginCompile(&Subject, reportFromCodeGen, Machine.getTargetTriple().str().c_str(),
                   Kind == CodeGenFileType::AssemblyFile, Kind == CodeGenFileType::Null ? nullptr : &Output, write);
  return true;
}
#endif

} // namespace

// LLVM's PassPluginLibraryInfo, built in the host's own memory. Before LLVM 22 that has no room for the last field.
struct Info {
  uint32_t ApiVersion;
  const char *Name, *Version;
  void (*RegisterPasses)(PassBuilder &);
#if LLVM_VERSION_MAJOR >= 22
  decltype(&generateCode) GenerateCode;
#endif

  // No host accepts version 0 of the API.
  explicit Info(const char *Version)
      : ApiVersion(SpvHostIsRight() ? LLVM_PLUGIN_API_VERSION : 0), Name("spirvpasses"), Version(Version),
        RegisterPasses(registerPasses) {
#if LLVM_VERSION_MAJOR >= 22
    if (SpvHostIsRight())
      GenerateCode = generateCode;
#endif
  }

  Info(const Info &) = delete;
};
static_assert(sizeof(Info) == sizeof(PassPluginLibraryInfo));

extern "C" Info SpvPluginDescribe(const char *Version) { return Info(Version); }
