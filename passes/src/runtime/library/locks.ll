; The __atomic_ functions for objects that no instruction covers, under one of 64 locks.
;
; A work-item does all its work in the round in which it wins the lock. So one in lockstep with it cannot starve it.

@spirv.locks = internal addrspace(1) global [64 x i32] zeroinitializer, align 4

; Copies the object to %old, and then %new to the object. Either may be null. With %compares, %old holds the bytes that
; the object must have for that, and the result says whether it did.
define internal i1 @update($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %old, i1 %compares) {
entry:
  %address = ptrtoint ptr addrspace(4) %object to i32
  %granule = lshr i32 %address, 4
  %index = and i32 %granule, 63
  %lock = getelementptr i32, ptr addrspace(1) @spirv.locks, i32 %index
  br label %try
try:
  %outcome = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 seq_cst monotonic
  %has_won = extractvalue { i32, i1 } %outcome, 1
  br i1 %has_won, label %work, label %latch
work:
  %own_result = call i1 @update_alone($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %old, i1 %compares)
  store atomic i32 0, ptr addrspace(1) %lock seq_cst, align 4
  br label %latch
latch:
  %result = phi i1 [ false, %try ], [ %own_result, %work ]
  ; Without this the driver may see that the work ends the loop, and move it out.
  %is_done = call i1 @hidden(i1 %has_won)
  br i1 %is_done, label %done, label %try
done:
  ret i1 %result
}

define internal i1 @hidden(i1 %flag) {
  %variable = alloca i32
  %number = zext i1 %flag to i32
  store volatile i32 %number, ptr %variable
  %again = load volatile i32, ptr %variable
  %same = icmp ne i32 %again, 0
  ret i1 %same
}

define internal i1 @update_alone($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %old, i1 %compares) {
entry:
  br i1 %compares, label %compare, label %compared
compare:
  %position = phi $size [ 0, %entry ], [ %later, %compare_byte ]
  %is_equal = icmp eq $size %position, %count
  br i1 %is_equal, label %compared, label %compare_byte
compare_byte:
  %actual_at = getelementptr i8, ptr addrspace(4) %object, $size %position
  %expected_at = getelementptr i8, ptr addrspace(4) %old, $size %position
  %actual = load volatile i8, ptr addrspace(4) %actual_at
  %expected = load i8, ptr addrspace(4) %expected_at
  %is_same = icmp eq i8 %actual, %expected
  %later = add $size %position, 1
  br i1 %is_same, label %compare, label %compared
compared:
  %matches = phi i1 [ true, %entry ], [ true, %compare ], [ false, %compare_byte ]
  %has_new = icmp ne ptr addrspace(4) %new, null
  %writes = and i1 %has_new, %matches
  %has_old = icmp ne ptr addrspace(4) %old, null
  %is_known = and i1 %compares, %matches
  %is_news = xor i1 %is_known, true
  %reports = and i1 %has_old, %is_news
  br label %head
head:
  %index = phi $size [ 0, %compared ], [ %next, %latch ]
  %has_more = icmp ult $size %index, %count
  br i1 %has_more, label %read, label %done
read:
  %at = getelementptr i8, ptr addrspace(4) %object, $size %index
  %byte = load volatile i8, ptr addrspace(4) %at
  br i1 %writes, label %write, label %written
write:
  %new_at = getelementptr i8, ptr addrspace(4) %new, $size %index
  %new_byte = load i8, ptr addrspace(4) %new_at
  store volatile i8 %new_byte, ptr addrspace(4) %at
  br label %written
written:
  br i1 %reports, label %report, label %latch
report:
  %old_at = getelementptr i8, ptr addrspace(4) %old, $size %index
  store i8 %byte, ptr addrspace(4) %old_at
  br label %latch
latch:
  %next = add $size %index, 1
  br label %head
done:
  ret i1 %matches
}

define void @__atomic_load($size %count, ptr addrspace(4) %object, ptr addrspace(4) %old, i32 %order) {
  %yes = call i1 @update($size %count, ptr addrspace(4) %object, ptr addrspace(4) null, ptr addrspace(4) %old, i1 false)
  ret void
}

define void @__atomic_store($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, i32 %order) {
  %yes = call i1 @update($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) null, i1 false)
  ret void
}

define void @__atomic_exchange($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %old, i32 %order) {
  %yes = call i1 @update($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %old, i1 false)
  ret void
}

define i1 @__atomic_compare_exchange($size %count, ptr addrspace(4) %object, ptr addrspace(4) %expected, ptr addrspace(4) %new, i32 %order, i32 %failure) {
  %has_won = call i1 @update($size %count, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %expected, i1 true)
  ret i1 %has_won
}

define i1 @__atomic_is_lock_free($size %count, ptr addrspace(4) %object) {
  ret i1 false
}

define i1 @__atomic_compare_exchange_16(ptr addrspace(4) %object, ptr addrspace(4) %expected, i128 %value, i32 %order, i32 %failure) {
  %variable = alloca i128
  store i128 %value, ptr %variable
  %new = addrspacecast ptr %variable to ptr addrspace(4)
  %has_won = call i1 @update($size 16, ptr addrspace(4) %object, ptr addrspace(4) %new, ptr addrspace(4) %expected, i1 true)
  ret i1 %has_won
}

define i128 @__atomic_load_16(ptr addrspace(4) %object, i32 %order) {
  %variable = alloca i128
  %old = addrspacecast ptr %variable to ptr addrspace(4)
  %yes = call i1 @update($size 16, ptr addrspace(4) %object, ptr addrspace(4) null, ptr addrspace(4) %old, i1 false)
  %value = load i128, ptr %variable
  ret i128 %value
}

define i128 @__atomic_exchange_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %variable = alloca i128
  store i128 %value, ptr %variable
  %both = addrspacecast ptr %variable to ptr addrspace(4)
  %yes = call i1 @update($size 16, ptr addrspace(4) %object, ptr addrspace(4) %both, ptr addrspace(4) %both, i1 false)
  %old = load i128, ptr %variable
  ret i128 %old
}

define void @__atomic_store_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @__atomic_exchange_16(ptr addrspace(4) %object, i128 %value, i32 %order)
  ret void
}

; Stores ((old + %added) & %kept | %set) ^ %flipped, which covers each __atomic_fetch_ function.
define internal i128 @fetch(ptr addrspace(4) %object, i128 %added, i128 %kept, i128 %set, i128 %flipped) {
entry:
  %variable = alloca i128
  store i128 0, ptr %variable
  %expected = addrspacecast ptr %variable to ptr addrspace(4)
  br label %try
try:
  %old = load i128, ptr %variable
  %sum = add i128 %old, %added
  %masked = and i128 %sum, %kept
  %filled = or i128 %masked, %set
  %new = xor i128 %filled, %flipped
  %has_won = call i1 @__atomic_compare_exchange_16(ptr addrspace(4) %object, ptr addrspace(4) %expected, i128 %new, i32 5, i32 5)
  br i1 %has_won, label %done, label %try
done:
  ret i128 %old
}

define i128 @__atomic_fetch_add_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 %value, i128 -1, i128 0, i128 0)
  ret i128 %old
}

define i128 @__atomic_fetch_sub_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %negated = sub i128 0, %value
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 %negated, i128 -1, i128 0, i128 0)
  ret i128 %old
}

define i128 @__atomic_fetch_and_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 0, i128 %value, i128 0, i128 0)
  ret i128 %old
}

define i128 @__atomic_fetch_or_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 0, i128 -1, i128 %value, i128 0)
  ret i128 %old
}

define i128 @__atomic_fetch_xor_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 0, i128 -1, i128 0, i128 %value)
  ret i128 %old
}

define i128 @__atomic_fetch_nand_16(ptr addrspace(4) %object, i128 %value, i32 %order) {
  %old = call i128 @fetch(ptr addrspace(4) %object, i128 0, i128 %value, i128 0, i128 -1)
  ret i128 %old
}
