; RUN: %opt -passes=spirv-gotos %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @labels = {{.*}} [ptr inttoptr (i64 1 to ptr), ptr inttoptr (i64 2 to ptr)]
@labels = internal addrspace(2) constant [2 x ptr] [ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %two)]

; CHECK: switch i64 %{{.*}}, label %one [
; CHECK-NEXT: i64 2, label %two
; CHECK-NEXT: i64 3, label %two
define i32 @jump(i32 %index) {
entry:
  %at = getelementptr ptr, ptr addrspace(2) @labels, i32 %index
  %to = load ptr, ptr addrspace(2) %at
  indirectbr ptr %to, [label %one, label %two, label %two]
one:
  br label %two
two:
  %result = phi i32 [ 1, %one ], [ 2, %entry ], [ 2, %entry ]
  ret i32 %result
}
