; malloc and its kin, on $granules granules of 16 bytes.
;
; A bit for each granule says whether it is taken. A work-item claims a run of bits word by word, and gives them back
; if it meets one that is taken, so none ever waits for another. Free neighbours need no merging. The 8 bytes before a
; block hold its first granule and the one after its last.

@spirv.heap = internal addrspace(1) global [$granules x [4 x i32]] undef, align 16
@spirv.heap.taken = internal addrspace(1) global [$words x i32] zeroinitializer, align 4
; Searches start in turn along the heap, so that work-items seldom contend for a word.
@spirv.heap.cursor = internal addrspace(1) global i32 0, align 4

declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)
declare i32 @llvm.umin.i32(i32, i32)
declare void @llvm.memset.p1.$size(ptr addrspace(1), i8, $size, i1)
declare void @llvm.memcpy.p1.p1.$size(ptr addrspace(1), ptr addrspace(1), $size, i1)

define internal ptr addrspace(1) @word_of(i32 %granule) {
  %index = lshr i32 %granule, 5
  %word = getelementptr i32, ptr addrspace(1) @spirv.heap.taken, i32 %index
  ret ptr addrspace(1) %word
}

; The bits from %first up to %end that are in the word of %first.
define internal i32 @mask_of(i32 %first, i32 %end) {
  %bit = and i32 %first, 31
  %left = sub i32 %end, %first
  %count = call i32 @llvm.umin.i32(i32 %left, i32 32)
  %unused = sub i32 32, %count
  %low = lshr i32 -1, %unused
  %mask = shl i32 %low, %bit
  ret i32 %mask
}

define internal void @release(i32 %first, i32 %end) {
entry:
  br label %head
head:
  %at = phi i32 [ %first, %entry ], [ %next, %clear ]
  %has_more = icmp ult i32 %at, %end
  br i1 %has_more, label %clear, label %done
clear:
  %word = call ptr addrspace(1) @word_of(i32 %at)
  %mask = call i32 @mask_of(i32 %at, i32 %end)
  %others = xor i32 %mask, -1
  %old = atomicrmw and ptr addrspace(1) %word, i32 %others release
  %last = or i32 %at, 31
  %next = add i32 %last, 1
  br label %head
done:
  ret void
}

; Takes the granules from %first up to %end, and returns 0. If one is taken, returns where to search on.
define internal i32 @claim(i32 %first, i32 %end) {
entry:
  br label %head
head:
  %at = phi i32 [ %first, %entry ], [ %next, %take ]
  %has_more = icmp ult i32 %at, %end
  br i1 %has_more, label %look, label %done
look:
  %word = call ptr addrspace(1) @word_of(i32 %at)
  %mask = call i32 @mask_of(i32 %at, i32 %end)
  %seen = load atomic i32, ptr addrspace(1) %word monotonic, align 4
  %busy = and i32 %seen, %mask
  %is_free = icmp eq i32 %busy, 0
  br i1 %is_free, label %take, label %blocked
take:
  %wanted = or i32 %seen, %mask
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %seen, i32 %wanted acquire monotonic
  %has_won = extractvalue { i32, i1 } %outcome, 1
  %last = or i32 %at, 31
  %onward = add i32 %last, 1
  %next = select i1 %has_won, i32 %onward, i32 %at
  br label %head
blocked:
  call void @release(i32 %first, i32 %at)
  %above = call i32 @llvm.ctlz.i32(i32 %busy, i1 false)
  %highest = sub i32 31, %above
  %from_there = lshr i32 %seen, %highest
  %gaps = xor i32 %from_there, -1
  %run = call i32 @llvm.cttz.i32(i32 %gaps, i1 false)
  %word_start = and i32 %at, -32
  %run_start = add i32 %word_start, %highest
  %after = add i32 %run_start, %run
  ret i32 %after
done:
  ret i32 0
}

define ptr addrspace(1) @aligned_alloc($size %asked_alignment, $size %bytes) {
entry:
  %is_loose = icmp ult $size %asked_alignment, 16
  %alignment = select i1 %is_loose, $size 16, $size %asked_alignment
  %low_bits = sub $size %alignment, 1
  %stray_bits = and $size %alignment, %low_bits
  %is_power = icmp eq $size %stray_bits, 0
  %either = or $size %bytes, %alignment
  %cannot_wrap = icmp ult $size %either, 2147483648
  %is_sane = and i1 %is_power, %cannot_wrap
  %padded = add $size %bytes, %alignment
  %rounded = add $size %padded, 15
  %wide_count = lshr $size %rounded, 4
  %could_fit = icmp ule $size %wide_count, $granules
  %is_possible = and i1 %is_sane, %could_fit
  br i1 %is_possible, label %begin, label %full
begin:
  %count = $narrow $size %wide_count to i32
  %turn = atomicrmw add ptr addrspace(1) @spirv.heap.cursor, i32 %count monotonic
  %start = urem i32 %turn, $granules
  %stop = add i32 %start, $granules
  br label %head
head:
  ; This counts on past the heap's end while the search goes round.
  %position = phi i32 [ %start, %begin ], [ %lap_end, %past_end ], [ %later, %try ]
  %has_more = icmp ult i32 %position, %stop
  br i1 %has_more, label %place, label %full
place:
  %first = urem i32 %position, $granules
  %lap = sub i32 %position, %first
  %end = add i32 %first, %count
  %fits = icmp ule i32 %end, $granules
  br i1 %fits, label %try, label %past_end
past_end:
  %lap_end = add i32 %lap, $granules
  br label %head
try:
  %after = call i32 @claim(i32 %first, i32 %end)
  %later = add i32 %lap, %after
  %has_won = icmp eq i32 %after, 0
  br i1 %has_won, label %found, label %head
found:
  %own = getelementptr [4 x i32], ptr addrspace(1) @spirv.heap, i32 %first
  %earliest = getelementptr i8, ptr addrspace(1) %own, i32 16
  %address = ptrtoint ptr addrspace(1) %earliest to $size
  %negated = sub $size 0, %address
  %padding = and $size %negated, %low_bits
  %block = getelementptr i8, ptr addrspace(1) %earliest, $size %padding
  %first_at = getelementptr i32, ptr addrspace(1) %block, i32 -2
  %end_at = getelementptr i32, ptr addrspace(1) %block, i32 -1
  store i32 %first, ptr addrspace(1) %first_at
  store i32 %end, ptr addrspace(1) %end_at
  ret ptr addrspace(1) %block
full:
  ret ptr addrspace(1) null
}

define ptr addrspace(1) @malloc($size %bytes) {
  %block = call ptr addrspace(1) @aligned_alloc($size 16, $size %bytes)
  ret ptr addrspace(1) %block
}

define ptr addrspace(1) @spirv.new_aligned($size %bytes, $size %alignment) {
  %block = call ptr addrspace(1) @aligned_alloc($size %alignment, $size %bytes)
  ret ptr addrspace(1) %block
}

define ptr addrspace(1) @spirv.new_zeroed($size %bytes, $size %alignment) {
entry:
  %block = call ptr addrspace(1) @aligned_alloc($size %alignment, $size %bytes)
  %is_null = icmp eq ptr addrspace(1) %block, null
  br i1 %is_null, label %done, label %clear
clear:
  call void @llvm.memset.p1.$size(ptr addrspace(1) align 16 %block, i8 0, $size %bytes, i1 false)
  br label %done
done:
  ret ptr addrspace(1) %block
}

declare { $size, i1 } @llvm.umul.with.overflow.$size($size, $size)

define ptr addrspace(1) @calloc($size %count, $size %each) {
  %product = call { $size, i1 } @llvm.umul.with.overflow.$size($size %count, $size %each)
  %low = extractvalue { $size, i1 } %product, 0
  %overflows = extractvalue { $size, i1 } %product, 1
  %bytes = select i1 %overflows, $size -1, $size %low
  %block = call ptr addrspace(1) @spirv.new_zeroed($size %bytes, $size 16)
  ret ptr addrspace(1) %block
}

; Null is not in the heap, and neither is a block from another module's.
define void @free(ptr addrspace(1) %block) {
entry:
  %address = ptrtoint ptr addrspace(1) %block to $size
  %base = ptrtoint ptr addrspace(1) @spirv.heap to $size
  %offset = sub $size %address, %base
  %granule = lshr $size %offset, 4
  %is_inside = icmp ule $size %granule, $granules
  %is_not_null = icmp ne ptr addrspace(1) %block, null
  %is_ours = and i1 %is_inside, %is_not_null
  br i1 %is_ours, label %give_back, label %done
give_back:
  %first_at = getelementptr i32, ptr addrspace(1) %block, i32 -2
  %end_at = getelementptr i32, ptr addrspace(1) %block, i32 -1
  %first = load i32, ptr addrspace(1) %first_at
  %end = load i32, ptr addrspace(1) %end_at
  call void @release(i32 %first, i32 %end)
  br label %done
done:
  ret void
}

; As Rust's __rust_realloc.
define ptr addrspace(1) @spirv.resize(ptr addrspace(1) %old, $size %old_bytes, $size %alignment, $size %bytes) {
entry:
  %block = call ptr addrspace(1) @aligned_alloc($size %alignment, $size %bytes)
  %is_null = icmp eq ptr addrspace(1) %block, null
  br i1 %is_null, label %done, label %move
move:
  %grows = icmp ult $size %old_bytes, %bytes
  %kept = select i1 %grows, $size %old_bytes, $size %bytes
  call void @llvm.memcpy.p1.p1.$size(ptr addrspace(1) align 16 %block, ptr addrspace(1) align 16 %old, $size %kept, i1 false)
  call void @free(ptr addrspace(1) %old)
  br label %done
done:
  ret ptr addrspace(1) %block
}

define ptr addrspace(1) @realloc(ptr addrspace(1) %old, $size %bytes) {
entry:
  %is_null = icmp eq ptr addrspace(1) %old, null
  br i1 %is_null, label %resize, label %measure
measure:
  %end_at = getelementptr i32, ptr addrspace(1) %old, i32 -1
  %end = load i32, ptr addrspace(1) %end_at
  %limit = getelementptr [4 x i32], ptr addrspace(1) @spirv.heap, i32 %end
  %limit_address = ptrtoint ptr addrspace(1) %limit to $size
  %address = ptrtoint ptr addrspace(1) %old to $size
  %room = sub $size %limit_address, %address
  br label %resize
resize:
  %old_bytes = phi $size [ 0, %entry ], [ %room, %measure ]
  %block = call ptr addrspace(1) @spirv.resize(ptr addrspace(1) %old, $size %old_bytes, $size 16, $size %bytes)
  ret ptr addrspace(1) %block
}
