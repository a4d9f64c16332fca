; Products and quotients of complex numbers, with the infinities of C's annex G.

declare $real @llvm.fabs.$f($real)
declare $real @llvm.copysign.$f($real, $real)
declare $real @llvm.maxnum.$f($real, $real)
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

; The power of two that takes the greater part to between 1/4 and 1/2, or 0 if there is none.
define internal i32 @scale_of($real %x, $real %y) {
  %x_size = call $real @llvm.fabs.$f($real %x)
  %y_size = call $real @llvm.fabs.$f($real %y)
  %size = call $real @llvm.maxnum.$f($real %x_size, $real %y_size)
  %parts = call { $real, i32 } @llvm.frexp.$f.i32($real %size)
  %exponent = extractvalue { $real, i32 } %parts, 1
  %scale = xor i32 %exponent, -1
  %is_finite = fcmp olt $real %size, 0x7FF0000000000000
  %result = select i1 %is_finite, i32 %scale, i32 0
  ret i32 %result
}

; The divisor is scaled first, so that its square neither overflows nor vanishes.
define { $real, $real } @__div$kc3($real %a, $real %b, $real %c, $real %d) {
entry:
  %scale = call i32 @scale_of($real %c, $real %d)
  %small_c = call $real @llvm.ldexp.$f.i32($real %c, i32 %scale)
  %small_d = call $real @llvm.ldexp.$f.i32($real %d, i32 %scale)
  %conjugate = fneg $real %small_d
  %c_squared = fmul $real %small_c, %small_c
  %d_squared = fmul $real %small_d, %small_d
  %norm = fadd $real %c_squared, %d_squared
  %top = call { $real, $real } @product($real %a, $real %b, $real %small_c, $real %conjugate)
  %top_x = extractvalue { $real, $real } %top, 0
  %top_y = extractvalue { $real, $real } %top, 1
  ; Times 16 the norm is at least 1, so the quotient cannot overflow before it is scaled back.
  %big_norm = fmul $real %norm, 16.0
  %back = add i32 %scale, 4
  %small_x = fdiv $real %top_x, %big_norm
  %small_y = fdiv $real %top_y, %big_norm
  %x = call $real @llvm.ldexp.$f.i32($real %small_x, i32 %back)
  %y = call $real @llvm.ldexp.$f.i32($real %small_y, i32 %back)
  %half = insertvalue { $real, $real } poison, $real %x, 0
  %plain = insertvalue { $real, $real } %half, $real %y, 1
  %is_lost = call i1 @is_lost({ $real, $real } %plain)
  br i1 %is_lost, label %examine, label %done
examine:
  %is_by_zero = fcmp oeq $real %norm, 0.0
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
  %result = call { $real, $real } @recovered($real %factor, $real %a, $real %b, $real %small_c, $real %conjugate)
  ret { $real, $real } %result
done:
  ret { $real, $real } %plain
}
