// Reads only those functions of lazily loaded bitcode that its kernels reach. parse.cpp uses this.

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

// `Names` has the kernels, each before a NUL. If it is empty, they are the functions with a kernel's convention.
// Afterwards the functions that were not reached are declarations.
llvm::Error materializeReached(llvm::Module &Lazy, llvm::StringRef Names);
