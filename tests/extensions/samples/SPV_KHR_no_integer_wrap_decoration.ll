; WRITES: NoSignedWrap
; READS: add nsw
; WITHOUT: dropped

define i32 @f(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}
