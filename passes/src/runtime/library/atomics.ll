; The __atomic_ functions for objects of $n bytes. Each takes the strongest order, whichever it is given.

define $int @__atomic_load_$n($ptr1 %object, i32 %order) {
  %value = load atomic $int, $ptr1 %object seq_cst, align $n
  ret $int %value
}

define void @__atomic_store_$n($ptr1 %object, $int %value, i32 %order) {
  store atomic $int %value, $ptr1 %object seq_cst, align $n
  ret void
}

define i1 @__atomic_compare_exchange_$n($ptr1 %object, $ptr2 %expected_at, $int %value, i32 %order, i32 %failure) {
entry:
  %expected = load $int, $ptr2 %expected_at, align 1
  %outcome = cmpxchg $ptr1 %object, $int %expected, $int %value seq_cst seq_cst, align $n
  %has_won = extractvalue { $int, i1 } %outcome, 1
  br i1 %has_won, label %done, label %lost
lost:
  %found = extractvalue { $int, i1 } %outcome, 0
  store $int %found, $ptr2 %expected_at, align 1
  br label %done
done:
  ret i1 %has_won
}

define $int @__atomic_exchange_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw xchg $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_add_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw add $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_sub_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw sub $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_and_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw and $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_or_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw or $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_xor_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw xor $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}

define $int @__atomic_fetch_nand_$n($ptr1 %object, $int %value, i32 %order) {
  %old = atomicrmw nand $ptr1 %object, $int %value seq_cst, align $n
  ret $int %old
}
