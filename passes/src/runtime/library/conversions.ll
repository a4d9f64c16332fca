; A compiler's helpers between floats and integers, by libgcc's names.

declare $int @llvm.fptosi.sat.$int.$f($real)
declare $int @llvm.fptoui.sat.$int.$f($real)
declare $real @llvm.powi.$f.i32($real, i32)

define $int @__fix$kf$m($real %x) {
  %result = call $int @llvm.fptosi.sat.$int.$f($real %x)
  ret $int %result
}

define $int @__fixuns$kf$m($real %x) {
  %result = call $int @llvm.fptoui.sat.$int.$f($real %x)
  ret $int %result
}

define $real @__float$m$kf($int %n) {
  %result = sitofp $int %n to $real
  ret $real %result
}

define $real @__floatun$m$kf($int %n) {
  %result = uitofp $int %n to $real
  ret $real %result
}

define $real @__powi$kf2($real %x, i32 %n) {
  %result = call $real @llvm.powi.$f.i32($real %x, i32 %n)
  ret $real %result
}
