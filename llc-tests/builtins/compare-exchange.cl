// RUN: %clang -cl-std=CL2.0 -O1 %s | %opt -passes=spirv-opencl-builtins | FileCheck %s

// Once the exchange succeeds the node is no longer ours, so only a failure writes to it.
// CHECK-LABEL: define {{.*}} @push
// CHECK: [[FOUND:%.*]] = call {{.*}}__spirv_AtomicCompareExchange
// CHECK-NOT: store
// CHECK: br i1 {{.*}}, label %then, label %else
// CHECK: else:
// CHECK-NEXT: store i32 [[FOUND]]
void push(global atomic_int *head, global int *next, int node) {
  while (!atomic_compare_exchange_weak(head, next + node, node)) {}
}
