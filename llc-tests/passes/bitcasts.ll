; RUN: %opt -passes=spirv-bitcasts %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-LABEL: @mask
; CHECK-COUNT-4: zext i1 {{.*}} to i4
define i4 @mask(<4 x i1> %m) {
  %r = bitcast <4 x i1> %m to i4
  ret i4 %r
}

; CHECK-LABEL: @chunks
; CHECK: bitcast <16 x i8> {{.*}} to <2 x i64>
; CHECK: bitcast <8 x i8> {{.*}} to i64
define <3 x i64> @chunks(<24 x i8> %v) {
  %r = bitcast <24 x i8> %v to <3 x i64>
  ret <3 x i64> %r
}

; CHECK-LABEL: @padded
; CHECK-COUNT-3: zext i1 {{.*}} to i8
; CHECK-NOT: zext
define i8 @padded(<3 x i1> %m) {
  %byte = shufflevector <3 x i1> %m, <3 x i1> poison,
    <8 x i32> <i32 0, i32 1, i32 2, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %r = bitcast <8 x i1> %byte to i8
  ret i8 %r
}
