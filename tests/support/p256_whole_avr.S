/* A kernel that gives P-256's reduction any 512 bits: a, with b above it. */
#include "port/avr_assembly.h"

FUNCTION mote_p256_whole
    push r24
    push r25
    .irp source, X+, Z+
    .rept 32
    ld r0, \source
    st Y+, r0
    .endr
    .endr
    subi r28, 64
    sbci r29, 0
    jmp mote_p256_mulacc_reduction
END mote_p256_whole
