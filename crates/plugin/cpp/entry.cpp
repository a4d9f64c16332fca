// What a plugin must do in C++: register passes, options and the code generator. src/lib.rs does the work.

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Signals.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

// How Rust answers. Mirrors `Host` in src/lib.rs.
struct Host {
  Module *Subject;
  raw_ostream *Output;
  void (*Report)(Module *, bool IsError, const char *Text, size_t Size);
  void (*Write)(raw_ostream *, const char *Bytes, size_t Size);
};

extern "C" {
bool SpvPluginHasPass(const char *Name);
void SpvPluginRunPass(const Host *, const char *Name);
void SpvPluginCompile(const Host *, const char *Triple, bool AsAssembly);
}

namespace {

// Rust reads these from the command line, beside --spirv-ext. They are declared so that the host accepts them.
cl::list<std::string> Extensions("spirvpasses-ext",
                                 cl::desc("Like --spirv-ext, with every name and spelling of spirv-llc"));
cl::list<std::string> Emulated("spirvpasses-emulate",
                               cl::desc("SPIR-V extensions whose built-ins are expanded when not enabled"));

void report(Module *Subject, bool IsError, const char *Text, size_t Size) {
  Subject->getContext().diagnose(DiagnosticInfoGeneric(StringRef(Text, Size), IsError ? DS_Error : DS_Warning));
}

// llc exits on an error without unwinding, which would leave its empty output file behind.
void reportFromCodeGen(Module *Subject, bool IsError, const char *Text, size_t Size) {
  if (IsError)
    sys::RunInterruptHandlers();
  report(Subject, IsError, Text, Size);
}

void write(raw_ostream *Output, const char *Bytes, size_t Size) {
  if (Output)
    Output->write(Bytes, Size);
}

struct SpirvPass : PassInfoMixin<SpirvPass> {
  std::string Name;

  explicit SpirvPass(StringRef Name) : Name(Name) {}

  PreservedAnalyses run(Module &Subject, ModuleAnalysisManager &) {
    Host Answers{&Subject, nullptr, report, write};
    SpvPluginRunPass(&Answers, Name.c_str());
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

bool generateCode(Module &Subject, TargetMachine &Machine, CodeGenFileType Kind, raw_pwrite_stream &Output) {
  if (!Machine.getTargetTriple().isSPIRV())
    return false;
  Host Answers{&Subject, Kind == CodeGenFileType::Null ? nullptr : &Output, reportFromCodeGen, write};
  SpvPluginCompile(&Answers, Machine.getTargetTriple().str().c_str(), Kind == CodeGenFileType::AssemblyFile);
  return true;
}

} // namespace

extern "C" void SpvPluginDescribe(PassPluginLibraryInfo *Info, const char *Version) {
  *Info = {LLVM_PLUGIN_API_VERSION, "spirvpasses", Version, registerPasses, generateCode};
}
