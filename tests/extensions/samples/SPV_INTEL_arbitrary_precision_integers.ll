; WRITES: OpTypeInt 13 0
; WRITES: OpTypeInt 100 0
; WRITES: 0x0000000400000000000000000000000
; READS: mul i100
; READS: i100 316912650057057350374175801344, label
; WITHOUT: lowered

define i13 @f(i100 %x) {
  %square = mul i100 %x, %x
  switch i100 %square, label %other [i100 316912650057057350374175801344, label %large]
large:
  ret i13 -1
other:
  %r = trunc i100 %square to i13
  ret i13 %r
}
