; A compiler's helpers for integers, by libgcc's names. A count of bits is an i8 here, and the caller's int outside.

declare $int @llvm.ctlz.$int($int, i1)
declare $int @llvm.cttz.$int($int, i1)
declare $int @llvm.ctpop.$int($int)
declare { $int, i1 } @llvm.smul.with.overflow.$int($int, $int)

define $int @__mul$m3($int %a, $int %b) {
  %result = mul $int %a, %b
  ret $int %result
}

define $int @__div$m3($int %a, $int %b) {
  %result = sdiv $int %a, %b
  ret $int %result
}

define $int @__udiv$m3($int %a, $int %b) {
  %result = udiv $int %a, %b
  ret $int %result
}

define $int @__mod$m3($int %a, $int %b) {
  %result = srem $int %a, %b
  ret $int %result
}

define $int @__umod$m3($int %a, $int %b) {
  %result = urem $int %a, %b
  ret $int %result
}

define $int @__divmod$m4($int %a, $int %b, $ptr1 %remainder_at) {
entry:
  %quotient = sdiv $int %a, %b
  %is_wanted = icmp ne $ptr1 %remainder_at, null
  br i1 %is_wanted, label %both, label %done
both:
  %product = mul $int %quotient, %b
  %remainder = sub $int %a, %product
  store $int %remainder, $ptr1 %remainder_at, align 4
  br label %done
done:
  ret $int %quotient
}

define $int @__udivmod$m4($int %a, $int %b, $ptr1 %remainder_at) {
entry:
  %quotient = udiv $int %a, %b
  %is_wanted = icmp ne $ptr1 %remainder_at, null
  br i1 %is_wanted, label %both, label %done
both:
  %product = mul $int %quotient, %b
  %remainder = sub $int %a, %product
  store $int %remainder, $ptr1 %remainder_at, align 4
  br label %done
done:
  ret $int %quotient
}

define $int @__ashl$m3($int %a, i8 %count) {
  %wide = zext i8 %count to $int
  %result = shl $int %a, %wide
  ret $int %result
}

define $int @__lshr$m3($int %a, i8 %count) {
  %wide = zext i8 %count to $int
  %result = lshr $int %a, %wide
  ret $int %result
}

define $int @__ashr$m3($int %a, i8 %count) {
  %wide = zext i8 %count to $int
  %result = ashr $int %a, %wide
  ret $int %result
}

define i8 @__clz$m2($int %a) {
  %wide = call $int @llvm.ctlz.$int($int %a, i1 false)
  %count = trunc $int %wide to i8
  ret i8 %count
}

define i8 @__ctz$m2($int %a) {
  %wide = call $int @llvm.cttz.$int($int %a, i1 false)
  %count = trunc $int %wide to i8
  ret i8 %count
}

define i8 @__popcount$m2($int %a) {
  %wide = call $int @llvm.ctpop.$int($int %a)
  %count = trunc $int %wide to i8
  ret i8 %count
}

define $int @__neg$m2($int %a) {
  %result = sub $int 0, %a
  ret $int %result
}

define $int @__mulo$m4($int %a, $int %b, $ptr1 %overflow_at) {
  %both = call { $int, i1 } @llvm.smul.with.overflow.$int($int %a, $int %b)
  %product = extractvalue { $int, i1 } %both, 0
  %overflows = extractvalue { $int, i1 } %both, 1
  %flag = zext i1 %overflows to i32
  store i32 %flag, $ptr1 %overflow_at
  ret $int %product
}
