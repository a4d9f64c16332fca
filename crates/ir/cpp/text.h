// Bytes that cross the boundary, and that someone else owns. src/shim.rs has the other side.

#include "llvm/ADT/StringRef.h"

struct Text {
  const char *Data;
  size_t Size;
};

inline Text text(llvm::StringRef String) { return {String.data(), String.size()}; }

inline llvm::StringRef string(Text String) { return {String.Data, String.Size}; }
