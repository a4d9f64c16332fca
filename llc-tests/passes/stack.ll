; RUN: %opt -passes='spirv-stack<stack-size=1K>' %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; An export keeps its signature, and has a stack of its own.
; CHECK-LABEL: define void @list(i1 %again)
; CHECK: alloca [128 x i64], align 16
; CHECK-LABEL: define internal void @list.inner(i1 %again, ptr %0, i32 %1)
; CHECK: icmp ule i32 %{{.*}}, 1024
; CHECK: @llvm.trap
define void @list(i1 %again) {
entry:
  br label %loop
loop:
  %head = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr
  store ptr %head, ptr %node
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @unaffected()
; CHECK-NEXT: ret void
define void @unaffected() {
  ret void
}
