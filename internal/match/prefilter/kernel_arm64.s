#include "go_asm.h"
#include "textflag.h"

// In every kernel R0 is dst, R1 the words left, R3 the probe, and R4 to R7 point
// at src plus each offset. V16 to V19 gather the verdicts on 64 positions, and
// V20 to V23 hold the bytes at one offset. V29 gathers the result.

// POINT sets reg to src, in R2, plus the offset stored in field.
#define POINT(field, reg) \
	MOVD field(R3), reg; \
	ADD  R2, reg

// WEIGHTS gives each byte of V31 the bit that its position has in a mark.
#define WEIGHTS \
	MOVD $0x8040201008040201, R8; \
	VDUP R8, V31.D2

#define LOAD(from) VLD1.P 64(from), [V20.B16, V21.B16, V22.B16, V23.B16]

#define ALL_PASS \
	VMOVI $255, V16.B16; \
	VMOVI $255, V17.B16; \
	VMOVI $255, V18.B16; \
	VMOVI $255, V19.B16

// MERGE folds V20 to V23 into the verdicts.
#define MERGE(OP) \
	OP V20.B16, V16.B16, V16.B16; \
	OP V21.B16, V17.B16, V17.B16; \
	OP V22.B16, V18.B16, V18.B16; \
	OP V23.B16, V19.B16, V19.B16

// STORE packs verdicts of 0 or 255 into one word by adding up their weights.
#define STORE \
	VAND   V31.B16, V16.B16, V16.B16; \
	VAND   V31.B16, V17.B16, V17.B16; \
	VAND   V31.B16, V18.B16, V18.B16; \
	VAND   V31.B16, V19.B16, V19.B16; \
	VADDP  V17.B16, V16.B16, V16.B16; \
	VADDP  V19.B16, V18.B16, V18.B16; \
	VADDP  V18.B16, V16.B16, V16.B16; \
	VADDP  V16.B16, V16.B16, V16.B16; \
	VORR   V16.B16, V29.B16, V29.B16; \
	VST1.P [V16.D1], 8(R0)

#define SPREAD(field, reg) \
	MOVBU field(R3), R8; \
	VDUP  R8, reg

#define EQUAL(reg, ignore, want) \
	VORR  ignore, reg, reg; \
	VCMEQ want, reg, reg

#define BYTES(from, ignore, want) \
	LOAD(from);                   \
	EQUAL(V20.B16, ignore, want); \
	EQUAL(V21.B16, ignore, want); \
	EQUAL(V22.B16, ignore, want); \
	EQUAL(V23.B16, ignore, want); \
	MERGE(VAND)

// func markBytesVector(dst []uint64, src []byte, p *byteProbe) uint64
TEXT ·markBytesVector(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2
	MOVD p+48(FP), R3
	POINT(byteProbe_offsets+0, R4)
	POINT(byteProbe_offsets+8, R5)
	POINT(byteProbe_offsets+16, R6)
	SPREAD(byteProbe_ignore+0, V0.B16)
	SPREAD(byteProbe_ignore+1, V1.B16)
	SPREAD(byteProbe_ignore+2, V2.B16)
	SPREAD(byteProbe_want+0, V3.B16)
	SPREAD(byteProbe_want+1, V4.B16)
	SPREAD(byteProbe_want+2, V5.B16)
	WEIGHTS
	VMOVI $0, V29.B16

loop:
	ALL_PASS
	BYTES(R4, V0.B16, V3.B16)
	BYTES(R5, V1.B16, V4.B16)
	BYTES(R6, V2.B16, V5.B16)
	STORE
	SUBS $1, R1
	BNE  loop
	VMOV V29.D[0], R8
	MOVD R8, ret+56(FP)
	RET

// TABLES loads low into V0 to V3 and high into V4 to V7, and fills V30 with 0x0F.
#define TABLES \
	POINT(nibbleProbe_offsets+0, R4);             \
	POINT(nibbleProbe_offsets+8, R5);             \
	POINT(nibbleProbe_offsets+16, R6);            \
	POINT(nibbleProbe_offsets+24, R7);            \
	ADD   $nibbleProbe_low, R3, R8;               \
	VLD1  (R8), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	ADD   $nibbleProbe_high, R3, R8;              \
	VLD1  (R8), [V4.B16, V5.B16, V6.B16, V7.B16]; \
	VMOVI $15, V30.B16;                           \
	WEIGHTS

// ACCEPTING replaces each byte of reg with the buckets that accept it.
#define ACCEPTING(reg, low, high) \
	VUSHR $4, reg, V24.B16;         \
	VAND  V30.B16, reg, reg;        \
	VTBL  reg, [low], reg;          \
	VTBL  V24.B16, [high], V24.B16; \
	VAND  V24.B16, reg, reg

#define OFFSET(from, low, high, OP) \
	LOAD(from);                    \
	ACCEPTING(V20.B16, low, high); \
	ACCEPTING(V21.B16, low, high); \
	ACCEPTING(V22.B16, low, high); \
	ACCEPTING(V23.B16, low, high); \
	MERGE(OP)

// NIBBLES marks the 64 positions where merging by OP leaves some bucket.
#define NIBBLES(OP) \
	ALL_PASS;                         \
	OFFSET(R4, V0.B16, V4.B16, OP);   \
	OFFSET(R5, V1.B16, V5.B16, OP);   \
	OFFSET(R6, V2.B16, V6.B16, OP);   \
	OFFSET(R7, V3.B16, V7.B16, OP);   \
	VCMTST V16.B16, V16.B16, V16.B16; \
	VCMTST V17.B16, V17.B16, V17.B16; \
	VCMTST V18.B16, V18.B16, V18.B16; \
	VCMTST V19.B16, V19.B16, V19.B16; \
	STORE

// func markBucketsVector(dst []uint64, src []byte, p *nibbleProbe) uint64
TEXT ·markBucketsVector(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2
	MOVD p+48(FP), R3
	TABLES
	VMOVI $0, V29.B16

loop:
	NIBBLES(VAND)
	SUBS $1, R1
	BNE  loop
	VMOV V29.D[0], R8
	MOVD R8, ret+56(FP)
	RET

// func markSetsVector(dst []uint64, src []byte, p *nibbleProbe) uint64
TEXT ·markSetsVector(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2
	MOVD p+48(FP), R3
	TABLES
	VMOVI $0, V29.B16

loop:
	NIBBLES(VUMIN)
	SUBS $1, R1
	BNE  loop
	VMOV V29.D[0], R8
	MOVD R8, ret+56(FP)
	RET
