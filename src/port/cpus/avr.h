/* The AVR. See port/cpu.h. */
#ifndef MOTE_PORT_CPUS_AVR_H
#define MOTE_PORT_CPUS_AVR_H

#ifndef MOTE_WORD_BITS
#define MOTE_WORD_BITS 8
#endif

/* MOTE_AVR_PORTABLE leaves out the assembly, for the benchmark that shows what it gains. */
#ifndef __AVR_HAVE_MUL__
#define MOTE_HAS_MULTIPLIER 0
#elif MOTE_WORD_BITS == 8 && !defined(MOTE_AVR_PORTABLE)
#include "generated/avr/tuned.h"
#define MOTE_AVR_KERNELS 1
#define MOTE_ASM_MUL_ADD
#define MOTE_ASM_COMBINE
#define MOTE_ASM_TRANSFORM
#define MOTE_ASM_TABLE_SCAN
#define MOTE_ASM_BLOCKS
#define MOTE_ASM_COLUMNS
#define MOTE_ASM_POLY_ADD_SHIFTED
#define MOTE_ASM_POLY_MULTIPLY
#define MOTE_ASM_POLY_SQUARE
#define MOTE_ASM_SHA256
#define MOTE_ASM_SHA384
#endif

/* An instruction-set extension replaces parts of secp160r1, P-192, P-224 and P-256, which are named
 * here by their bits: mul and sqr, add and sub, choose and swap, and the tables that carry the
 * field's radix. */
#if defined(MOTE_AVR_MULACC) || defined(MOTE_AVR_CARRY_MULACC)
#define MOTE_AVR_EXTENDED_PRODUCTS(bits) 1
#elif defined(MOTE_AVR_BITSERIAL)
#if MOTE_AVR_BITSERIAL + 0 != 160 && MOTE_AVR_BITSERIAL + 0 != 192 &&                              \
    MOTE_AVR_BITSERIAL + 0 != 224 && MOTE_AVR_BITSERIAL + 0 != 256
#error "MOTE_AVR_BITSERIAL must be the core's PRIME_BITS: 160, 192, 224 or 256"
#endif
#define MOTE_AVR_EXTENDED_PRODUCTS(bits) ((bits) == MOTE_AVR_BITSERIAL + 0)
#define MOTE_AVR_EXTENDED_SUMS MOTE_AVR_EXTENDED_PRODUCTS
#define MOTE_AVR_EXTENDED_MOVES MOTE_AVR_EXTENDED_PRODUCTS
#define MOTE_AVR_EXTENDED_TABLES(bits) ((bits) == 256 && MOTE_AVR_EXTENDED_PRODUCTS(bits))
#define MOTE_ASM_DIVIDE_BY_POWER
#endif
#if defined(MOTE_AVR_EXTENDED_PRODUCTS) && !defined(__AVR_ATmega128__)
#error "an extension's kernels are for motecrypt's AVR core alone: compile with -mmcu=atmega128"
#endif

#ifdef __AVR_HAVE_ELPM__
#define MOTE_FAR_FLASH 1
#endif

#if defined(MOTE_AVR_KERNELS) && defined(__OPTIMIZE__)
#define MOTE_STACK_WIPE_BYTES 88
#else
#define MOTE_STACK_WIPE_BYTES 240
#endif

#endif
