; What prints, and what stops a work-item.

@line = private addrspace(2) constant [4 x i8] c"%s\0A\00"
@letter = private addrspace(2) constant [3 x i8] c"%c\00"
@failure = private addrspace(2) constant [35 x i8] c"%s:%u: %s: Assertion `%s' failed.\0A\00"

; The suffix keeps it apart from a printf that the program defines.
declare i32 @printf.runtime(ptr addrspace(2), ...)
declare void @llvm.trap()

define void @abort() {
  call void @llvm.trap()
  unreachable
}

define void @__assert_fail($ptr1 %condition, $ptr1 %file, i32 %line, $ptr1 %function) {
  %status = call i32 (ptr addrspace(2), ...) @printf.runtime(ptr addrspace(2) @failure, $ptr1 %file, i32 %line, $ptr1 %function, $ptr1 %condition)
  call void @llvm.trap()
  unreachable
}

; CUDA's also takes the size of a character.
define void @__assertfail($ptr1 %condition, $ptr1 %file, i32 %line, $ptr1 %function, $size %width) {
  call void @__assert_fail($ptr1 %condition, $ptr1 %file, i32 %line, $ptr1 %function)
  unreachable
}

define i32 @puts($ptr1 %text) {
  %status = call i32 (ptr addrspace(2), ...) @printf.runtime(ptr addrspace(2) @line, $ptr1 %text)
  ret i32 %status
}

define i32 @putchar(i32 %value) {
  %byte = and i32 %value, 255
  %status = call i32 (ptr addrspace(2), ...) @printf.runtime(ptr addrspace(2) @letter, i32 %byte)
  ret i32 %byte
}

; What `%*.*s` prints, letter by letter. A negative width pads on the right, and a negative precision is none.
define void @spirv.print_text($ptr1 %text, i32 %width, i32 %precision) {
entry:
  br label %measure
measure:
  %length = phi i32 [ 0, %entry ], [ %longer, %read ]
  %may_go_on = icmp ult i32 %length, %precision
  br i1 %may_go_on, label %read, label %measured
read:
  %end_at = getelementptr i8, $ptr1 %text, i32 %length
  %last = load i8, $ptr1 %end_at
  %longer = add i32 %length, 1
  %is_end = icmp eq i8 %last, 0
  br i1 %is_end, label %measured, label %measure
measured:
  %is_padded_before = icmp sgt i32 %width, %length
  %before = sub i32 %length, %width
  %first = select i1 %is_padded_before, i32 %before, i32 0
  %field = sub i32 0, %width
  %is_padded_after = icmp sgt i32 %field, %length
  %end = select i1 %is_padded_after, i32 %field, i32 %length
  br label %head
head:
  %index = phi i32 [ %first, %measured ], [ %next, %print ]
  %has_more = icmp slt i32 %index, %end
  br i1 %has_more, label %choose, label %done
choose:
  %is_inside = icmp ult i32 %index, %length
  br i1 %is_inside, label %fetch, label %print
fetch:
  %at = getelementptr i8, $ptr1 %text, i32 %index
  %byte = load i8, $ptr1 %at
  %own = zext i8 %byte to i32
  br label %print
print:
  %value = phi i32 [ 32, %choose ], [ %own, %fetch ]
  %same = call i32 @putchar(i32 %value)
  %next = add i32 %index, 1
  br label %head
done:
  ret void
}
