; RUN: %opt -passes='spirv-irreducible-loops' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: head:
; CHECK-NEXT: [[NEXT:%.+]] = phi i32
; CHECK-NEXT: switch i32 [[NEXT]], label
; CHECK: a: {{.*}} preds = %head{{$}}
; CHECK: b: {{.*}} preds = %head{{$}}
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 0, %entry ], [ %y, %b ]
  %more = add i32 %x, 1
  br label %b
b:
  %y = phi i32 [ 5, %entry ], [ %more, %a ]
  %again = icmp ult i32 %y, 9
  br i1 %again, label %a, label %end
end:
  ret i32 %y
}
