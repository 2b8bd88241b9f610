#include "textflag.h"

// Each loop looks at 32 bytes from AX. The last round goes back to end where the text does.

DATA chars<>+0(SB)/6, $"\x01 !\\&#"
GLOBL chars<>(SB), RODATA|NOPTR, $6

// func printableVectors(s string) int
TEXT ·printableVectors(SB), NOSPLIT, $0-24
	MOVQ         s_base+0(FP), SI
	MOVQ         s_len+8(FP), DX
	VPBROADCASTB chars<>+0(SB), Y1
	VPBROADCASTB chars<>+2(SB), Y2
	SUBQ         $32, DX
	XORL         AX, AX

loop:
	// With 1 added, and taken as signed, every unprintable byte is less than '!'.
	VPADDB    (SI)(AX*1), Y1, Y0
	VPCMPGTB  Y0, Y2, Y0
	VPMOVMSKB Y0, CX
	TESTL     CX, CX
	JNZ       found
	CMPQ      AX, DX
	LEAQ      32(AX), AX
	JEQ       done
	CMPQ      AX, DX
	CMOVQGT   DX, AX
	JMP       loop

found:
	TZCNTL CX, CX
	ADDQ   CX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+16(FP)
	RET

// func ordinaryVectors(s string) int
TEXT ·ordinaryVectors(SB), NOSPLIT, $0-24
	MOVQ         s_base+0(FP), SI
	MOVQ         s_len+8(FP), DX
	VPBROADCASTB chars<>+0(SB), Y1
	VPBROADCASTB chars<>+1(SB), Y3
	VPBROADCASTB chars<>+2(SB), Y2
	VPBROADCASTB chars<>+3(SB), Y4
	VPBROADCASTB chars<>+4(SB), Y5
	VPBROADCASTB chars<>+5(SB), Y6
	SUBQ         $32, DX
	XORL         AX, AX

loop:
	VMOVDQU   (SI)(AX*1), Y7
	VPADDB    Y7, Y1, Y0
	VPCMPGTB  Y0, Y2, Y0
	VPCMPEQB  Y7, Y4, Y8
	VPCMPEQB  Y7, Y5, Y9
	VPCMPEQB  Y7, Y6, Y10
	VPCMPEQB  Y7, Y3, Y11
	VPOR      Y8, Y0, Y0
	VPOR      Y9, Y10, Y9
	VPOR      Y9, Y0, Y0
	VPMOVMSKB Y0, CX
	VPMOVMSKB Y11, BX

	// BX has a bit for each space. Rounds overlap by a byte, so no pair is split.
	MOVL    BX, DI
	SHRL    $1, DI
	ANDL    DI, BX
	ORL     BX, CX
	JNZ     found
	CMPQ    AX, DX
	JEQ     whole
	ADDQ    $31, AX
	CMPQ    AX, DX
	CMOVQGT DX, AX
	JMP     loop

whole:
	MOVL $32, CX
	JMP  done

found:
	TZCNTL CX, CX

done:
	ADDQ CX, AX
	VZEROUPPER
	MOVQ AX, ret+16(FP)
	RET

DATA numbers<>+0(SB)/4, $0x5f5f5f5f
DATA numbers<>+4(SB)/4, $0x5f
DATA numbers<>+8(SB)/4, $0x9e3779b1
DATA numbers<>+12(SB)/4, $0x85ebca77
DATA numbers<>+16(SB)/4, $31
GLOBL numbers<>(SB), RODATA|NOPTR, $20

// func lookVectors(f *Filter, s string, n int) uint64
TEXT ·lookVectors(SB), NOSPLIT, $0-40
	MOVQ         f+0(FP), DI
	MOVQ         s_base+8(FP), SI
	MOVQ         n+24(FP), DX
	VPBROADCASTD numbers<>+0(SB), Y10
	VPBROADCASTD numbers<>+4(SB), Y11
	VPBROADCASTD numbers<>+8(SB), Y12
	VPBROADCASTD numbers<>+12(SB), Y13
	VPBROADCASTD numbers<>+16(SB), Y14
	XORL         AX, AX
	XORL         CX, CX

loop:
	// Each lane is a window: Y0 becomes its hash, and Y3 its word of the filter.
	VPAND      (SI)(CX*4), Y10, Y0
	VPAND      4(SI)(CX*4), Y11, Y1
	VPMULLD    Y0, Y12, Y0
	VPMULLD    Y1, Y13, Y1
	VPADDD     Y0, Y1, Y0
	VPSRLD     $19, Y0, Y1
	VPCMPEQD   Y2, Y2, Y2
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y2, (DI)(Y1*4), Y3

	// Both bits are shifted to the top of the lane.
	VPSRLD    $14, Y0, Y1
	VPSRLD    $9, Y0, Y0
	VPANDN    Y14, Y1, Y1
	VPANDN    Y14, Y0, Y0
	VPSLLVD   Y1, Y3, Y1
	VPSLLVD   Y0, Y3, Y0
	VPAND     Y0, Y1, Y0
	VMOVMSKPS Y0, BX
	SHLQ      CX, BX
	ORQ       BX, AX
	ADDQ      $8, CX
	CMPQ      CX, DX
	JLT       loop

	VZEROUPPER
	MOVQ AX, ret+32(FP)
	RET
