; WRITES: LinkOnceODR
; READS: linkonce_odr
; WITHOUT: lowered

define linkonce_odr void @f() {
  ret void
}

define void @user() {
  call void @f()
  ret void
}
