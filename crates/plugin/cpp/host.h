// What either entry needs from the program that loads the plugin. src/host.rs declares the same.

#include "llvm/IR/Module.h"

extern "C" {
void SpvListOptions(void (*Declare)(const char *Name, const char *Help, bool NeedsValue));
bool SpvHostIsRight();
void SpvHostReport(llvm::Module *Subject, bool IsError, const char *Text, size_t Size);
const char *SpvHostOutputPath();
}
