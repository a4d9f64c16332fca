; Build systems ask which LLVM a tool reads.
; RUN: spirv-llc --version | grep -x 'LLVM version %llvm-major'
; RUN: spirv-translate --version | grep -x 'LLVM version %llvm-major'
; RUN: spirv-clc --version | not grep LLVM
