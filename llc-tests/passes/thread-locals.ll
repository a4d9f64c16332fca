; RUN: %opt -passes=spirv-thread-locals %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: thread_local
@count = internal thread_local addrspace(1) global [2 x i32] [i32 5, i32 6]

; CHECK: define internal i32 @read(ptr %0)
; CHECK: load i32, ptr %
define internal i32 @read() {
  %own = call ptr addrspace(1) @llvm.threadlocal.address.p1(ptr addrspace(1) @count)
  %second = getelementptr i32, ptr addrspace(1) %own, i32 1
  %value = load i32, ptr addrspace(1) %second
  ret i32 %value
}

; CHECK: define spir_kernel void @k
; CHECK-NEXT: %[[OWN:.*]] = alloca [2 x i32]
; CHECK-NEXT: call void @llvm.memcpy{{.*}}%[[OWN]], {{.*}}@count.first
; CHECK-NEXT: call i32 @read(ptr %[[OWN]])
define spir_kernel void @k(ptr addrspace(1) %out) {
  %value = call i32 @read()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(1) @llvm.threadlocal.address.p1(ptr addrspace(1))
