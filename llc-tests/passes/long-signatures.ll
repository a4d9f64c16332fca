; RUN: python3 -c "print('define void @f(' + ', '.join(['i8'] * 257) + ') { ret void }')" > %t.ll
; RUN: %opt -passes=spirv-long-signatures %t.ll | FileCheck %s
; RUN: llc -filetype=obj %t.ll -o - | spirv-val -

; CHECK: i8 %253, { i8, i8, i8 } %254)
