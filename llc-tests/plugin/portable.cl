// Stock llc finds every built-in in portable IR.
// RUN: %clang -O2 %s | %opt -passes='spirv-legalize<portable>,spirv-check<portable>' | %stock-llc -O0 | FileCheck %s --implicit-check-not=' Import'

// CHECK: OpAtomicIAdd
// CHECK: vloadn
float2 f(global float *p, global int *n) { return vload2(atomic_inc(n), p); }
