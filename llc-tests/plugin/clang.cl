// RUN: clang --target=spirv64 -O2 -fpass-plugin=%plugin -mllvm --spirv-ext=+SPV_KHR_bit_instructions -c %s -o %t.spv
// RUN: %clang -O2 %s | llc --spirv-ext=+SPV_KHR_bit_instructions -filetype=obj | cmp - %t.spv
// RUN: clang --target=spirv64 -O2 -fpass-plugin=%plugin -mllvm --spirvpasses-ext=+all -c %s -o - | cmp - %t.spv
// RUN: spirv-val %t.spv

// RUN: rm -f %t.refused.spv
// RUN: not clang --target=spirv64 -fpass-plugin=%plugin -c %s -o %t.refused.spv 2>&1 | FileCheck %s
// RUN: not test -e %t.refused.spv
// CHECK: error: {{.*}}clang.cl: bit_reverse: the builtin requires the following SPIR-V extension
// CHECK: in function

__attribute__((overloadable)) uint bit_reverse(uint);

kernel void k(global uint *data) { data[get_global_id(0)] = bit_reverse(data[0]); }
