; The tools and the plugin take an option under the same name, and llc's spellings too.
; RUN: spirv-llc --spirv-fp-contract=fast %s -o - | FileCheck %s
; RUN: spirv-llc -fp-contract=fast %s -o - | FileCheck %s
; RUN: %opt -passes='spirv-emit<asm;fp-contract=fast>' --spirvpasses-output=- -disable-output %s | FileCheck %s
; RUN: %opt -passes='spirv-emit<asm>' --spirvpasses-fp-contract=fast --spirvpasses-output=- -disable-output %s | FileCheck %s
; RUN: spirv-llc --spv-allow-unknown-intrinsics %s -o - | FileCheck %s --check-prefix=ALLOWED
; RUN: not spirv-llc %s -o %t.missing/out.s 2>&1 | FileCheck %s --check-prefix=FOLDER
; RUN: not sh -c 'spirv-llc "$0" -o - >&-' %s 2>&1 | FileCheck %s --check-prefix=CLOSED

; CHECK: OpEntryPoint Kernel
; CHECK-NOT: ContractionOff
; ALLOWED: OpEntryPoint Kernel
; ALLOWED: ContractionOff
; FOLDER: error: {{.*}}out.s{{.*}}No such file or directory
; CLOSED: error: {{.*}}Bad file descriptor
define spir_kernel void @k() {
  ret void
}
