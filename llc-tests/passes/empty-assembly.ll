; RUN: %opt -passes=spirv-empty-assembly %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-LABEL: define i32 @barriers
; CHECK-NEXT: store i32 %x, ptr %p
; CHECK-NEXT: ret i32 %x
define i32 @barriers(i32 %x, ptr %p) {
  call void asm sideeffect "", "~{memory}"()
  call void asm sideeffect "/* $0 */", "r,~{memory}"(ptr %p)
  call void asm "", "=*imr,0"(ptr elementtype(i32) %p, i32 %x)
  call void asm "", "=*m,*m"(ptr elementtype(i32) %p, ptr elementtype(i32) %p)
  %y = call i32 asm "", "=r,0"(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: define i64 @swapped
; CHECK: insertvalue { i64, i64 } {{.*}}, i64 %a, 1
define i64 @swapped(i64 %a, i64 %b) {
  %both = call { i64, i64 } asm "", "=r,=r,1,0"(i64 %a, i64 %b)
  %second = extractvalue { i64, i64 } %both, 1
  ret i64 %second
}

; CHECK-LABEL: define i32 @never_jumps
; CHECK-NEXT: switch i32 0, label %next
define i32 @never_jumps() {
  callbr void asm "", "!i"() to label %next [label %other]
next:
  ret i32 0
other:
  ret i32 1
}
