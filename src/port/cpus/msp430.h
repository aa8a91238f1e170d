/* The MSP430. See port/cpu.h and docs/ports/msp430.md. */
#ifndef MOTE_PORT_CPUS_MSP430_H
#define MOTE_PORT_CPUS_MSP430_H

#ifndef MOTE_WORD_BITS
#define MOTE_WORD_BITS 16
#endif

/* The multiplier's address, or 0 for portable C. A build may set it, for every file. */
#ifndef MOTE_MSP430_MULTIPLIER
#include "generated/msp430/parts.h"
#endif
#ifdef MOTE_MSP430_MULACC
#if MOTE_MSP430_MULACC + 0 != 1
#error "MOTE_MSP430_MULACC takes no value: to turn it off, leave it out"
#elif defined(MOTE_MSP430_MULTIPLIER)
#error "MOTE_MSP430_MULACC replaces the multiplier: leave out -mmcu and MOTE_MSP430_MULTIPLIER"
#elif MOTE_WORD_BITS != 16 || defined(__MSP430X_LARGE__)
#error "MOTE_MSP430_MULACC needs 16-bit words and pointers"
#endif
#endif
#ifndef MOTE_MSP430_MULTIPLIER
#define MOTE_MSP430_MULTIPLIER 0
#endif

#if MOTE_MSP430_MULTIPLIER != 0 && MOTE_MSP430_MULTIPLIER != 0x130 &&                              \
    MOTE_MSP430_MULTIPLIER != 0x4C0
#error "MOTE_MSP430_MULTIPLIER must be the address of MPY, 0x130 or 0x4C0, or 0 for none"
#endif

/* The assembly has 16-bit pointers and return addresses. Binary fields need no multiplier, but
 * index tables by secrets, so a cache must have no effect on the time. */
#include "generated/msp430/fram.h"
#if MOTE_WORD_BITS == 16 && !defined(__MSP430X_LARGE__) &&                                         \
    (!defined(MOTE_MSP430_HAS_CACHE) || defined(MOTE_MSP430_NO_WAIT_STATES))
#include "generated/msp430/binary.h"
#endif
#if (MOTE_MSP430_MULTIPLIER != 0 || defined(MOTE_MSP430_MULACC)) && MOTE_WORD_BITS == 16 &&        \
    !defined(__MSP430X_LARGE__)
#include "generated/msp430/names.h"
#include "generated/msp430/tuned.h"
#define MOTE_MSP430_KERNELS
#define MOTE_ASM_WORD_PRODUCT
#define MOTE_ASM_NEGATED_INVERSE
#define MOTE_ASM_MONTGOMERY
#define MOTE_ASM_MOD_MUL
#define MOTE_ASM_MOD_ADD
#define MOTE_ASM_MOD_SUB
#define MOTE_ASM_MUL_ADD
#define MOTE_ASM_COMBINE
#define MOTE_ASM_FIND_MATRIX
#define MOTE_ASM_TRANSFORM
#define MOTE_ASM_TABLE_SCAN
#define MOTE_ASM_COLUMNS
#define MOTE_ASM_BLOCKS
#define MOTE_ASM_SHA256
#define MOTE_ASM_SHA384
#ifdef MOTE_MSP430_MULACC
#include "generated/msp430/mulacc.h"
#define MOTE_MULTIPLIER_CHECK mote_msp430_has_mulacc
#elif MOTE_MSP430_MULTIPLIER == 0x130
#define MOTE_MULTIPLIER_CHECK mote_msp430_multiplies_at_130
#else
#define MOTE_MULTIPLIER_CHECK mote_msp430_multiplies_at_4c0
#endif
#endif

/* C's product is a call to the toolchain, whose routine may stop early on small operands. */
#define MOTE_HAS_MULTIPLIER 0

/* port/cpus/msp430_wipe.c also clears the registers and the multiplier. */
#define MOTE_ASM_WIPE_STACK
#ifdef __OPTIMIZE__
#define MOTE_STACK_WIPE_BYTES 240
#else
#define MOTE_STACK_WIPE_BYTES 480
#endif

#endif
