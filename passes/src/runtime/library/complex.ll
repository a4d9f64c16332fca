; Products and quotients of complex numbers, with the infinities of C's annex G.

declare $real @llvm.fabs.$f($real)
declare $real @llvm.copysign.$f($real, $real)
declare $real @llvm.ldexp.$f.i32($real, i32)
declare { $real, i32 } @llvm.frexp.$f.i32($real)

define internal i1 @is_infinite($real %x, $real %y) {
  %x_size = call $real @llvm.fabs.$f($real %x)
  %y_size = call $real @llvm.fabs.$f($real %y)
  %x_is = fcmp oeq $real %x_size, 0x7FF0000000000000
  %y_is = fcmp oeq $real %y_size, 0x7FF0000000000000
  %either = or i1 %x_is, %y_is
  ret i1 %either
}

; A part of an infinite number becomes 1 or 0, so that only the direction is left. Elsewhere only NaN becomes 0.
define internal $real @direction($real %part, i1 %whole_is_infinite) {
  %is_infinite = call i1 @is_infinite($real %part, $real %part)
  %is_nan = fcmp uno $real %part, %part
  %size = select i1 %is_infinite, $real 1.0, $real 0.0
  %signed = call $real @llvm.copysign.$f($real %size, $real %part)
  %changes = or i1 %whole_is_infinite, %is_nan
  %result = select i1 %changes, $real %signed, $real %part
  ret $real %result
}

define internal { $real, $real } @scaled($real %factor, $real %x, $real %y) {
  %real = fmul $real %factor, %x
  %imaginary = fmul $real %factor, %y
  %half = insertvalue { $real, $real } poison, $real %real, 0
  %whole = insertvalue { $real, $real } %half, $real %imaginary, 1
  ret { $real, $real } %whole
}

define internal { $real, $real } @product($real %a, $real %b, $real %c, $real %d) {
  %ac = fmul $real %a, %c
  %bd = fmul $real %b, %d
  %ad = fmul $real %a, %d
  %bc = fmul $real %b, %c
  %real = fsub $real %ac, %bd
  %imaginary = fadd $real %ad, %bc
  %half = insertvalue { $real, $real } poison, $real %real, 0
  %whole = insertvalue { $real, $real } %half, $real %imaginary, 1
  ret { $real, $real } %whole
}

define internal i1 @is_lost({ $real, $real } %number) {
  %real = extractvalue { $real, $real } %number, 0
  %imaginary = extractvalue { $real, $real } %number, 1
  %real_is = fcmp uno $real %real, %real
  %imaginary_is = fcmp uno $real %imaginary, %imaginary
  %both = and i1 %real_is, %imaginary_is
  ret i1 %both
}

; %factor times the product of the two directions.
define internal { $real, $real } @recovered($real %factor, $real %a, $real %b, $real %c, $real %d) {
  %left_is_infinite = call i1 @is_infinite($real %a, $real %b)
  %right_is_infinite = call i1 @is_infinite($real %c, $real %d)
  %new_a = call $real @direction($real %a, i1 %left_is_infinite)
  %new_b = call $real @direction($real %b, i1 %left_is_infinite)
  %new_c = call $real @direction($real %c, i1 %right_is_infinite)
  %new_d = call $real @direction($real %d, i1 %right_is_infinite)
  %way = call { $real, $real } @product($real %new_a, $real %new_b, $real %new_c, $real %new_d)
  %x = extractvalue { $real, $real } %way, 0
  %y = extractvalue { $real, $real } %way, 1
  %result = call { $real, $real } @scaled($real %factor, $real %x, $real %y)
  ret { $real, $real } %result
}

define { $real, $real } @__mul$kc3($real %a, $real %b, $real %c, $real %d) {
entry:
  %plain = call { $real, $real } @product($real %a, $real %b, $real %c, $real %d)
  %is_lost = call i1 @is_lost({ $real, $real } %plain)
  br i1 %is_lost, label %examine, label %done
examine:
  %ac = fmul $real %a, %c
  %bd = fmul $real %b, %d
  %ad = fmul $real %a, %d
  %bc = fmul $real %b, %c
  %left_is = call i1 @is_infinite($real %a, $real %b)
  %right_is = call i1 @is_infinite($real %c, $real %d)
  %real_overflows = call i1 @is_infinite($real %ac, $real %bd)
  %imaginary_overflows = call i1 @is_infinite($real %ad, $real %bc)
  %factor_is = or i1 %left_is, %right_is
  %overflows = or i1 %real_overflows, %imaginary_overflows
  %is_infinite = or i1 %factor_is, %overflows
  br i1 %is_infinite, label %infinite, label %done
infinite:
  %result = call { $real, $real } @recovered($real 0x7FF0000000000000, $real %a, $real %b, $real %c, $real %d)
  ret { $real, $real } %result
done:
  ret { $real, $real } %plain
}

; A product as a fraction and a power of two. Zero gets a power so low that it decides no sum.
define internal { $real, i32 } @wide_product($real %x, $real %y) {
  %x_parts = call { $real, i32 } @llvm.frexp.$f.i32($real %x)
  %y_parts = call { $real, i32 } @llvm.frexp.$f.i32($real %y)
  %x_fraction = extractvalue { $real, i32 } %x_parts, 0
  %y_fraction = extractvalue { $real, i32 } %y_parts, 0
  %x_power = extractvalue { $real, i32 } %x_parts, 1
  %y_power = extractvalue { $real, i32 } %y_parts, 1
  %fraction = fmul $real %x_fraction, %y_fraction
  %sum = add i32 %x_power, %y_power
  %size = call $real @llvm.fabs.$f($real %fraction)
  %is_finite = fcmp olt $real %size, 1.0
  %is_not_zero = fcmp one $real %size, 0.0
  %has_power = and i1 %is_finite, %is_not_zero
  %power = select i1 %has_power, i32 %sum, i32 -10000
  %half = insertvalue { $real, i32 } poison, $real %fraction, 0
  %whole = insertvalue { $real, i32 } %half, i32 %power, 1
  ret { $real, i32 } %whole
}

; %a * %b + %c * %d in that form, in which nothing overflows or vanishes.
define internal { $real, i32 } @wide_sum($real %a, $real %b, $real %c, $real %d) {
  %left = call { $real, i32 } @wide_product($real %a, $real %b)
  %right = call { $real, i32 } @wide_product($real %c, $real %d)
  %left_fraction = extractvalue { $real, i32 } %left, 0
  %right_fraction = extractvalue { $real, i32 } %right, 0
  %left_power = extractvalue { $real, i32 } %left, 1
  %right_power = extractvalue { $real, i32 } %right, 1
  %is_left_greater = icmp sgt i32 %left_power, %right_power
  %power = select i1 %is_left_greater, i32 %left_power, i32 %right_power
  %left_shift = sub i32 %left_power, %power
  %right_shift = sub i32 %right_power, %power
  %left_term = call $real @llvm.ldexp.$f.i32($real %left_fraction, i32 %left_shift)
  %right_term = call $real @llvm.ldexp.$f.i32($real %right_fraction, i32 %right_shift)
  %fraction = fadd $real %left_term, %right_term
  %half = insertvalue { $real, i32 } poison, $real %fraction, 0
  %whole = insertvalue { $real, i32 } %half, i32 %power, 1
  ret { $real, i32 } %whole
}

define internal $real @wide_quotient({ $real, i32 } %top, { $real, i32 } %bottom) {
  %top_fraction = extractvalue { $real, i32 } %top, 0
  %bottom_fraction = extractvalue { $real, i32 } %bottom, 0
  %top_power = extractvalue { $real, i32 } %top, 1
  %bottom_power = extractvalue { $real, i32 } %bottom, 1
  %fraction = fdiv $real %top_fraction, %bottom_fraction
  %power = sub i32 %top_power, %bottom_power
  %quotient = call $real @llvm.ldexp.$f.i32($real %fraction, i32 %power)
  ret $real %quotient
}

define { $real, $real } @__div$kc3($real %a, $real %b, $real %c, $real %d) {
entry:
  %conjugate = fneg $real %d
  %norm = call { $real, i32 } @wide_sum($real %c, $real %c, $real %d, $real %d)
  %top_x = call { $real, i32 } @wide_sum($real %a, $real %c, $real %b, $real %d)
  %top_y = call { $real, i32 } @wide_sum($real %b, $real %c, $real %a, $real %conjugate)
  %x = call $real @wide_quotient({ $real, i32 } %top_x, { $real, i32 } %norm)
  %y = call $real @wide_quotient({ $real, i32 } %top_y, { $real, i32 } %norm)
  %half = insertvalue { $real, $real } poison, $real %x, 0
  %plain = insertvalue { $real, $real } %half, $real %y, 1
  %is_lost = call i1 @is_lost({ $real, $real } %plain)
  br i1 %is_lost, label %examine, label %done
examine:
  %norm_fraction = extractvalue { $real, i32 } %norm, 0
  %is_by_zero = fcmp oeq $real %norm_fraction, 0.0
  br i1 %is_by_zero, label %by_zero, label %by_other
by_zero:
  %pole = call $real @llvm.copysign.$f($real 0x7FF0000000000000, $real %c)
  %at_pole = call { $real, $real } @scaled($real %pole, $real %a, $real %b)
  ret { $real, $real } %at_pole
by_other:
  %top_is_infinite = call i1 @is_infinite($real %a, $real %b)
  %bottom_is_infinite = call i1 @is_infinite($real %c, $real %d)
  %top_is_ordered = fcmp ord $real %a, %b
  %bottom_is_ordered = fcmp ord $real %c, %d
  %other_is_ordered = select i1 %top_is_infinite, i1 %bottom_is_ordered, i1 %top_is_ordered
  %one_is_infinite = xor i1 %top_is_infinite, %bottom_is_infinite
  %has_limit = and i1 %one_is_infinite, %other_is_ordered
  br i1 %has_limit, label %limit, label %done
limit:
  %factor = select i1 %top_is_infinite, $real 0x7FF0000000000000, $real 0.0
  %result = call { $real, $real } @recovered($real %factor, $real %a, $real %b, $real %c, $real %conjugate)
  ret { $real, $real } %result
done:
  ret { $real, $real } %plain
}
