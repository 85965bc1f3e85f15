#include "go_asm.h"
#include "textflag.h"

// In every kernel DI is dst, CX the words left, SI src, and R8 to R11 the offsets.
// R12 gathers the result.

// BYTES marks the 32 positions from at. Y0 to Y2 hold ignore, Y3 to Y5 want.
#define BYTES(at, out) \
	VPOR      at(SI)(R8*1), Y0, Y6;  \
	VPOR      at(SI)(R9*1), Y1, Y7;  \
	VPOR      at(SI)(R10*1), Y2, Y8; \
	VPCMPEQB  Y3, Y6, Y6;            \
	VPCMPEQB  Y4, Y7, Y7;            \
	VPCMPEQB  Y5, Y8, Y8;            \
	VPAND     Y7, Y6, Y6;            \
	VPAND     Y8, Y6, Y6;            \
	VPMOVMSKB Y6, out

// STORE writes the two halves in AX and DX as one word, and advances.
#define STORE \
	SHLQ $32, DX;  \
	ORQ  DX, AX;   \
	MOVQ AX, (DI); \
	ORQ  AX, R12;  \
	ADDQ $8, DI;   \
	ADDQ $64, SI

// func markBytesVector(dst []uint64, src []byte, p *byteProbe) uint64
TEXT ·markBytesVector(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	MOVQ         p+48(FP), BX
	MOVQ         byteProbe_offsets+0(BX), R8
	MOVQ         byteProbe_offsets+8(BX), R9
	MOVQ         byteProbe_offsets+16(BX), R10
	VPBROADCASTB byteProbe_ignore+0(BX), Y0
	VPBROADCASTB byteProbe_ignore+1(BX), Y1
	VPBROADCASTB byteProbe_ignore+2(BX), Y2
	VPBROADCASTB byteProbe_want+0(BX), Y3
	VPBROADCASTB byteProbe_want+1(BX), Y4
	VPBROADCASTB byteProbe_want+2(BX), Y5

	XORL R12, R12
	PCALIGN $32
loop:
	BYTES(0, AX)
	BYTES(32, DX)
	STORE
	DECQ CX
	JNZ  loop
	MOVQ R12, ret+56(FP)
	VZEROUPPER
	RET

// TABLES loads the probe at BX: low into Y0 to Y3 and high into Y4 to Y7.
// It fills Y8 with 0x0F and Y9 with zero.
#define TABLES \
	MOVQ           nibbleProbe_offsets+0(BX), R8;   \
	MOVQ           nibbleProbe_offsets+8(BX), R9;   \
	MOVQ           nibbleProbe_offsets+16(BX), R10; \
	MOVQ           nibbleProbe_offsets+24(BX), R11; \
	VBROADCASTI128 nibbleProbe_low+0(BX), Y0;       \
	VBROADCASTI128 nibbleProbe_low+16(BX), Y1;      \
	VBROADCASTI128 nibbleProbe_low+32(BX), Y2;      \
	VBROADCASTI128 nibbleProbe_low+48(BX), Y3;      \
	VBROADCASTI128 nibbleProbe_high+0(BX), Y4;      \
	VBROADCASTI128 nibbleProbe_high+16(BX), Y5;     \
	VBROADCASTI128 nibbleProbe_high+32(BX), Y6;     \
	VBROADCASTI128 nibbleProbe_high+48(BX), Y7;     \
	MOVL           $0x0F, AX;                       \
	VMOVD          AX, X8;                          \
	VPBROADCASTB   X8, Y8;                          \
	VPXOR          Y9, Y9, Y9

// ACCEPTING puts in out the buckets that accept each of 32 bytes.
#define ACCEPTING(at, offset, low, high, out) \
	VMOVDQU at(SI)(offset*1), out; \
	VPSRLW  $4, out, Y12;          \
	VPAND   Y8, out, out;          \
	VPAND   Y8, Y12, Y12;          \
	VPSHUFB out, low, out;         \
	VPSHUFB Y12, high, Y12;        \
	VPAND   Y12, out, out

// NIBBLES marks the 32 positions from at where MERGE leaves some bucket.
#define NIBBLES(at, MERGE, out) \
	ACCEPTING(at, R8, Y0, Y4, Y10);  \
	ACCEPTING(at, R9, Y1, Y5, Y11);  \
	MERGE     Y11, Y10, Y10;         \
	ACCEPTING(at, R10, Y2, Y6, Y11); \
	MERGE     Y11, Y10, Y10;         \
	ACCEPTING(at, R11, Y3, Y7, Y11); \
	MERGE     Y11, Y10, Y10;         \
	VPCMPEQB  Y9, Y10, Y10;          \
	VPMOVMSKB Y10, out;              \
	NOTL      out

// func markBucketsVector(dst []uint64, src []byte, p *nibbleProbe) uint64
TEXT ·markBucketsVector(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	MOVQ p+48(FP), BX
	TABLES

	XORL R12, R12
	PCALIGN $32
loop:
	NIBBLES(0, VPAND, AX)
	NIBBLES(32, VPAND, DX)
	STORE
	DECQ CX
	JNZ  loop
	MOVQ R12, ret+56(FP)
	VZEROUPPER
	RET

// func markSetsVector(dst []uint64, src []byte, p *nibbleProbe) uint64
TEXT ·markSetsVector(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	MOVQ p+48(FP), BX
	TABLES

	XORL R12, R12
	PCALIGN $32
loop:
	NIBBLES(0, VPMINUB, AX)
	NIBBLES(32, VPMINUB, DX)
	STORE
	DECQ CX
	JNZ  loop
	MOVQ R12, ret+56(FP)
	VZEROUPPER
	RET
