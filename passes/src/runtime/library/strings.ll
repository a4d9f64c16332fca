; C's <string.h>. Each routine takes its first pointer as a $ptr1, and its second as a $ptr2.

declare void @llvm.memcpy.$p1.$p2.$size($ptr1, $ptr2, $size, i1)
declare void @llvm.memmove.$p1.$p2.$size($ptr1, $ptr2, $size, i1)
declare void @llvm.memset.$p1.$size($ptr1, i8, $size, i1)

define $ptr1 @memcpy($ptr1 %to, $ptr2 %from, $size %count) {
  call void @llvm.memcpy.$p1.$p2.$size($ptr1 %to, $ptr2 %from, $size %count, i1 false)
  ret $ptr1 %to
}

define $ptr1 @mempcpy($ptr1 %to, $ptr2 %from, $size %count) {
  call void @llvm.memcpy.$p1.$p2.$size($ptr1 %to, $ptr2 %from, $size %count, i1 false)
  %end = getelementptr i8, $ptr1 %to, $size %count
  ret $ptr1 %end
}

define $ptr1 @memmove($ptr1 %to, $ptr2 %from, $size %count) {
  call void @llvm.memmove.$p1.$p2.$size($ptr1 %to, $ptr2 %from, $size %count, i1 false)
  ret $ptr1 %to
}

define $ptr1 @memset($ptr1 %to, i32 %value, $size %count) {
  %byte = trunc i32 %value to i8
  call void @llvm.memset.$p1.$size($ptr1 %to, i8 %byte, $size %count, i1 false)
  ret $ptr1 %to
}

define void @bzero($ptr1 %to, $size %count) {
  call void @llvm.memset.$p1.$size($ptr1 %to, i8 0, $size %count, i1 false)
  ret void
}

; The first difference within %count bytes. For %is_text, a NUL ends both.
define internal i32 @compare($ptr1 %left, $ptr2 %right, $size %count, i1 %is_text) {
entry:
  br label %head
head:
  %index = phi $size [ 0, %entry ], [ %next, %same ]
  %has_more = icmp ult $size %index, %count
  br i1 %has_more, label %read, label %equal
read:
  %left_at = getelementptr i8, $ptr1 %left, $size %index
  %right_at = getelementptr i8, $ptr2 %right, $size %index
  %left_byte = load i8, $ptr1 %left_at
  %right_byte = load i8, $ptr2 %right_at
  %is_same = icmp eq i8 %left_byte, %right_byte
  br i1 %is_same, label %same, label %differ
same:
  %next = add $size %index, 1
  %is_nul = icmp eq i8 %left_byte, 0
  %is_end = and i1 %is_nul, %is_text
  br i1 %is_end, label %equal, label %head
differ:
  %left_number = zext i8 %left_byte to i32
  %right_number = zext i8 %right_byte to i32
  %difference = sub i32 %left_number, %right_number
  ret i32 %difference
equal:
  ret i32 0
}

define i32 @memcmp($ptr1 %left, $ptr2 %right, $size %count) {
  %order = call i32 @compare($ptr1 %left, $ptr2 %right, $size %count, i1 false)
  ret i32 %order
}

define i32 @strncmp($ptr1 %left, $ptr2 %right, $size %count) {
  %order = call i32 @compare($ptr1 %left, $ptr2 %right, $size %count, i1 true)
  ret i32 %order
}

define i32 @strcmp($ptr1 %left, $ptr2 %right) {
  %order = call i32 @compare($ptr1 %left, $ptr2 %right, $size -1, i1 true)
  ret i32 %order
}

; The index of the first byte that is %one or %other, or else %count.
define internal $size @find($ptr1 %bytes, i8 %one, i8 %other, $size %count) {
entry:
  br label %head
head:
  %index = phi $size [ 0, %entry ], [ %next, %read ]
  %has_more = icmp ult $size %index, %count
  br i1 %has_more, label %read, label %done
read:
  %at = getelementptr i8, $ptr1 %bytes, $size %index
  %byte = load i8, $ptr1 %at
  %is_one = icmp eq i8 %byte, %one
  %is_other = icmp eq i8 %byte, %other
  %is_found = or i1 %is_one, %is_other
  %next = add $size %index, 1
  br i1 %is_found, label %done, label %head
done:
  ret $size %index
}

; Likewise for one byte or a NUL, in the second pointer's address space.
define internal $size @find_in_second($ptr2 %text, i8 %wanted, $size %count) {
entry:
  br label %head
head:
  %index = phi $size [ 0, %entry ], [ %next, %read ]
  %has_more = icmp ult $size %index, %count
  br i1 %has_more, label %read, label %done
read:
  %at = getelementptr i8, $ptr2 %text, $size %index
  %byte = load i8, $ptr2 %at
  %is_wanted = icmp eq i8 %byte, %wanted
  %is_nul = icmp eq i8 %byte, 0
  %is_found = or i1 %is_wanted, %is_nul
  %next = add $size %index, 1
  br i1 %is_found, label %done, label %head
done:
  ret $size %index
}

define $size @strlen($ptr1 %text) {
  %length = call $size @find($ptr1 %text, i8 0, i8 0, $size -1)
  ret $size %length
}

define $size @strnlen($ptr1 %text, $size %most) {
  %length = call $size @find($ptr1 %text, i8 0, i8 0, $size %most)
  ret $size %length
}

define $ptr1 @memchr($ptr1 %bytes, i32 %value, $size %count) {
  %wanted = trunc i32 %value to i8
  %index = call $size @find($ptr1 %bytes, i8 %wanted, i8 %wanted, $size %count)
  %at = getelementptr i8, $ptr1 %bytes, $size %index
  %is_found = icmp ult $size %index, %count
  %result = select i1 %is_found, $ptr1 %at, $ptr1 null
  ret $ptr1 %result
}

define $ptr1 @strchr($ptr1 %text, i32 %value) {
  %wanted = trunc i32 %value to i8
  %index = call $size @find($ptr1 %text, i8 %wanted, i8 0, $size -1)
  %at = getelementptr i8, $ptr1 %text, $size %index
  %byte = load i8, $ptr1 %at
  %is_found = icmp eq i8 %byte, %wanted
  %result = select i1 %is_found, $ptr1 %at, $ptr1 null
  ret $ptr1 %result
}

define $ptr1 @memrchr($ptr1 %bytes, i32 %value, $size %count) {
entry:
  %wanted = trunc i32 %value to i8
  br label %head
head:
  %left = phi $size [ %count, %entry ], [ %index, %read ]
  %has_more = icmp ne $size %left, 0
  br i1 %has_more, label %read, label %missing
read:
  %index = sub $size %left, 1
  %at = getelementptr i8, $ptr1 %bytes, $size %index
  %byte = load i8, $ptr1 %at
  %is_found = icmp eq i8 %byte, %wanted
  br i1 %is_found, label %found, label %head
found:
  ret $ptr1 %at
missing:
  ret $ptr1 null
}

define $ptr1 @strrchr($ptr1 %text, i32 %value) {
  %length = call $size @strlen($ptr1 %text)
  %count = add $size %length, 1
  %result = call $ptr1 @memrchr($ptr1 %text, i32 %value, $size %count)
  ret $ptr1 %result
}

; Copies at most %most bytes of a text, without its NUL. Returns how many.
define internal $size @copy_text($ptr1 %to, $ptr2 %from, $size %most) {
  %length = call $size @find_in_second($ptr2 %from, i8 0, $size %most)
  call void @llvm.memcpy.$p1.$p2.$size($ptr1 %to, $ptr2 %from, $size %length, i1 false)
  ret $size %length
}

define $ptr1 @stpcpy($ptr1 %to, $ptr2 %from) {
  %length = call $size @copy_text($ptr1 %to, $ptr2 %from, $size -1)
  %end = getelementptr i8, $ptr1 %to, $size %length
  store i8 0, $ptr1 %end
  ret $ptr1 %end
}

define $ptr1 @strcpy($ptr1 %to, $ptr2 %from) {
  %end = call $ptr1 @stpcpy($ptr1 %to, $ptr2 %from)
  ret $ptr1 %to
}

define $ptr1 @stpncpy($ptr1 %to, $ptr2 %from, $size %count) {
  %length = call $size @copy_text($ptr1 %to, $ptr2 %from, $size %count)
  %end = getelementptr i8, $ptr1 %to, $size %length
  %rest = sub $size %count, %length
  call void @bzero($ptr1 %end, $size %rest)
  ret $ptr1 %end
}

define $ptr1 @strncpy($ptr1 %to, $ptr2 %from, $size %count) {
  %end = call $ptr1 @stpncpy($ptr1 %to, $ptr2 %from, $size %count)
  ret $ptr1 %to
}

define $ptr1 @strncat($ptr1 %to, $ptr2 %from, $size %most) {
  %old_length = call $size @strlen($ptr1 %to)
  %old_end = getelementptr i8, $ptr1 %to, $size %old_length
  %added = call $size @copy_text($ptr1 %old_end, $ptr2 %from, $size %most)
  %end = getelementptr i8, $ptr1 %old_end, $size %added
  store i8 0, $ptr1 %end
  ret $ptr1 %to
}

define $ptr1 @strcat($ptr1 %to, $ptr2 %from) {
  %same = call $ptr1 @strncat($ptr1 %to, $ptr2 %from, $size -1)
  ret $ptr1 %to
}

; A kernel has only the "C" locale, in which this is a copy.
define $size @strxfrm($ptr1 %to, $ptr2 %from, $size %room) {
entry:
  %length = call $size @find_in_second($ptr2 %from, i8 0, $size -1)
  %fits = icmp ult $size %length, %room
  br i1 %fits, label %copy, label %done
copy:
  %end = call $ptr1 @stpcpy($ptr1 %to, $ptr2 %from)
  br label %done
done:
  ret $size %length
}

; How many bytes at the start of %text are in %set, or for a false %inside are not.
define internal $size @span($ptr1 %text, $ptr2 %set, i1 %inside) {
entry:
  br label %head
head:
  %index = phi $size [ 0, %entry ], [ %next, %search ]
  %at = getelementptr i8, $ptr1 %text, $size %index
  %byte = load i8, $ptr1 %at
  %is_end = icmp eq i8 %byte, 0
  br i1 %is_end, label %done, label %search
search:
  %position = call $size @find_in_second($ptr2 %set, i8 %byte, $size -1)
  %member_at = getelementptr i8, $ptr2 %set, $size %position
  %member = load i8, $ptr2 %member_at
  %is_member = icmp ne i8 %member, 0
  %stops = xor i1 %is_member, %inside
  %next = add $size %index, 1
  br i1 %stops, label %done, label %head
done:
  ret $size %index
}

define $size @strspn($ptr1 %text, $ptr2 %set) {
  %length = call $size @span($ptr1 %text, $ptr2 %set, i1 true)
  ret $size %length
}

define $size @strcspn($ptr1 %text, $ptr2 %set) {
  %length = call $size @span($ptr1 %text, $ptr2 %set, i1 false)
  ret $size %length
}

define $ptr1 @strpbrk($ptr1 %text, $ptr2 %set) {
  %length = call $size @span($ptr1 %text, $ptr2 %set, i1 false)
  %at = getelementptr i8, $ptr1 %text, $size %length
  %byte = load i8, $ptr1 %at
  %is_found = icmp ne i8 %byte, 0
  %result = select i1 %is_found, $ptr1 %at, $ptr1 null
  ret $ptr1 %result
}

define $ptr1 @strstr($ptr1 %text, $ptr2 %wanted) {
entry:
  %length = call $size @find_in_second($ptr2 %wanted, i8 0, $size -1)
  br label %head
head:
  %at = phi $ptr1 [ %text, %entry ], [ %next, %onward ]
  %order = call i32 @compare($ptr1 %at, $ptr2 %wanted, $size %length, i1 true)
  %is_found = icmp eq i32 %order, 0
  br i1 %is_found, label %found, label %onward
onward:
  %byte = load i8, $ptr1 %at
  %next = getelementptr i8, $ptr1 %at, $size 1
  %is_end = icmp eq i8 %byte, 0
  br i1 %is_end, label %missing, label %head
found:
  ret $ptr1 %at
missing:
  ret $ptr1 null
}

define $ptr1 @strtok_r($ptr1 %given, $ptr2 %set, $ptr1 %state) {
entry:
  %is_first = icmp ne $ptr1 %given, null
  br i1 %is_first, label %skip, label %resume
resume:
  %saved = load $ptr1, $ptr1 %state
  br label %skip
skip:
  %text = phi $ptr1 [ %given, %entry ], [ %saved, %resume ]
  %skipped = call $size @span($ptr1 %text, $ptr2 %set, i1 true)
  %token = getelementptr i8, $ptr1 %text, $size %skipped
  %length = call $size @span($ptr1 %token, $ptr2 %set, i1 false)
  %end = getelementptr i8, $ptr1 %token, $size %length
  %last = load i8, $ptr1 %end
  %has_more = icmp ne i8 %last, 0
  br i1 %has_more, label %cut, label %done
cut:
  store i8 0, $ptr1 %end
  %after = getelementptr i8, $ptr1 %end, $size 1
  br label %done
done:
  %rest = phi $ptr1 [ %end, %skip ], [ %after, %cut ]
  store $ptr1 %rest, $ptr1 %state
  %is_token = icmp ne $size %length, 0
  %result = select i1 %is_token, $ptr1 %token, $ptr1 null
  ret $ptr1 %result
}
