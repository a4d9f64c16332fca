; RUN: not %opt -passes=spirv-legalise %s 2>&1 | FileCheck %s --check-prefix=PASS
; RUN: not %opt -passes='spirv-legalize<verison=1.2>' %s 2>&1 | FileCheck %s --check-prefix=PARAMETER

; PASS: unknown pass 'spirv-legalise'
; PASS-NEXT: did you mean 'spirv-legalize'?
; PARAMETER: did you mean 'version'?
define void @f() {
  ret void
}
