// The run-time library loads inside clang too, whose context drops the names of values.
// REQUIRES: llvm-22
// RUN: clang --target=spirv64 -O1 -fpass-plugin=%plugin -Xclang -load -Xclang %plugin -mllvm --spirvpasses-kernel=plain -c %s -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Linkage

// CHECK: OpEntryPoint Kernel %{{.*}} "plain"
void *malloc(unsigned long);

void plain(void **out) { *out = malloc(4); }
