---- MODULE Sequences ----
LOCAL INSTANCE Naturals
Seq(set) == Primitive!SEQ
Len(seq) == Primitive!LEN
left \o right == Primitive!CONCAT
Append(seq, item) == Primitive!APPEND
Head(seq) == Primitive!HEAD
Tail(seq) == Primitive!TAIL
SubSeq(seq, first, last) == Primitive!SUBSEQ
SelectSeq(seq, Keep(_)) == Primitive!SELECT_SEQ
====
