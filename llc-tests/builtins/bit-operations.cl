// RUN: %clang -Xclang -cl-ext=+cl_khr_extended_bit_ops -Dcl_khr_extended_bit_ops -O1 %s > %t.bc
// RUN: not llc %t.bc -o %t.s 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: llc --spirv-ext=+SPV_KHR_bit_instructions %t.bc -o %t.s 2>&1 | count 0
// RUN: FileCheck %s < %t.s
// RUN: declares Linkage Int8 Int16 Int64 Vector16 BitInstructions SPV_KHR_bit_instructions < %t.s
// RUN: llc --spirv-ext=+SPV_KHR_bit_instructions -filetype=obj %t.bc -o - | spirv-val -
// RUN: llc --spirv-emulate=SPV_KHR_bit_instructions %t.bc -o - | declares Linkage Int8 Int16 Int64 Vector16

// REFUSED-DAG: bitfield_insert: the builtin requires the following SPIR-V extension: SPV_KHR_bit_instructions
// REFUSED-DAG: bitfield_extract_signed: the builtin requires the following SPIR-V extension: SPV_KHR_bit_instructions
// REFUSED-DAG: bitfield_extract_unsigned: the builtin requires the following SPIR-V extension: SPV_KHR_bit_instructions
// REFUSED-DAG: bit_reverse: the builtin requires the following SPIR-V extension: SPV_KHR_bit_instructions

// CHECK: OpBitFieldInsert
// CHECK: OpBitFieldSExtract
// CHECK: OpBitFieldUExtract
// CHECK: OpBitReverse
char insert(char base, char bits) { return bitfield_insert(base, bits, 1, 2); }
short3 extract_signed(ushort3 base) { return bitfield_extract_signed(base, 1, 2); }
uint16 extract_unsigned(int16 base) { return bitfield_extract_unsigned(base, 1, 2); }
ulong2 reverse(ulong2 base) { return bit_reverse(base); }
