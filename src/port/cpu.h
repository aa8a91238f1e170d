/* What the CPU offers. Preprocessor definitions only, so that assembly can include it.
 * A file of port/cpus/ sets what differs from the defaults here. Each MOTE_ASM_ name that it
 * defines drops the portable C of one kernel, which its back end then provides. */
#ifndef MOTE_PORT_CPU_H
#define MOTE_PORT_CPU_H

#if defined(__AVR__)
#include "port/cpus/avr.h"
#elif defined(__MSP430__)
#include "port/cpus/msp430.h"
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#include "port/cpus/armv6m.h"
#elif defined(__SDCC_mcs51)
#include "port/cpus/mcs51.h"
#elif defined(__riscv) && !defined(__riscv_mul)
#define MOTE_HAS_MULTIPLIER 0
#endif

#if defined(MOTE_MSP430_MULACC) && !defined(__MSP430__)
#error "MOTE_MSP430_MULACC is for motecrypt's MSP430 core alone"
#endif

/* The word of the portable C. Tests set it; firmware need not. */
#ifndef MOTE_WORD_BITS
#define MOTE_WORD_BITS 32
#endif

/* Whether C's product takes the same time for all operands. A library routine's does not. */
#ifndef MOTE_HAS_MULTIPLIER
#define MOTE_HAS_MULTIPLIER 1
#endif

/* How much stack under a public call may have held a secret. The residue tests check these. */
#ifndef MOTE_STACK_WIPE_BYTES
#define MOTE_STACK_WIPE_BYTES 1024
#endif

/* Whether there is flash for a faster division of public values. */
#ifndef MOTE_TRIMS_DIVISION
#define MOTE_TRIMS_DIVISION 1
#endif

/* Starts a function that a header defines. */
#ifndef MOTE_HEADER_INLINE
#define MOTE_HEADER_INLINE static inline
#endif

/* The address space of jobs, where a CPU has several. */
#ifndef MOTE_JOB_SPACE
#define MOTE_JOB_SPACE
#endif

/* What a CPU with a tiny stack keeps elsewhere: a blocking call's job, which name then points at,
 * and other large locals, which take no initialiser. bytes is the job's size without its header. */
#ifndef MOTE_LOCAL_JOB
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration. */
#define MOTE_LOCAL_JOB(type, name, bytes) type name##_storage, *const name = &name##_storage
#define MOTE_LARGE_LOCAL
#endif

/* Whether generated/avr/ applies. */
#ifndef MOTE_AVR_KERNELS
#define MOTE_AVR_KERNELS 0
#endif

/* What an AVR's extension replaces of the curve with so many bits. */
#ifndef MOTE_AVR_EXTENDED_PRODUCTS
#define MOTE_AVR_EXTENDED_PRODUCTS(bits) 0
#endif
#ifndef MOTE_AVR_EXTENDED_SUMS
#define MOTE_AVR_EXTENDED_SUMS(bits) 0
#endif
#ifndef MOTE_AVR_EXTENDED_MOVES
#define MOTE_AVR_EXTENDED_MOVES(bits) 0
#endif
#ifndef MOTE_AVR_EXTENDED_TABLES
#define MOTE_AVR_EXTENDED_TABLES(bits) 0
#endif

#if defined(MOTE_AVR_MULACC) + defined(MOTE_AVR_CARRY_MULACC) + defined(MOTE_AVR_BITSERIAL) > 1
#error "a core has one extension: give one of MOTE_AVR_MULACC, _CARRY_MULACC and _BITSERIAL"
#elif !MOTE_AVR_KERNELS &&                                                                         \
    (defined(MOTE_AVR_MULACC) || defined(MOTE_AVR_CARRY_MULACC) || defined(MOTE_AVR_BITSERIAL))
#error "MOTE_AVR_MULACC, _CARRY_MULACC and _BITSERIAL are for motecrypt's AVR core alone"
#elif (defined(MOTE_AVR_MULACC) && MOTE_AVR_MULACC + 0 != 1) ||                                    \
    (defined(MOTE_AVR_CARRY_MULACC) && MOTE_AVR_CARRY_MULACC + 0 != 1)
#error "MOTE_AVR_MULACC and MOTE_AVR_CARRY_MULACC take no value: to turn one off, leave it out"
#endif

#if defined(MOTE_ARMV6M_MULACC) && !defined(MOTE_ARMV6M_KERNELS)
#error "MOTE_ARMV6M_MULACC is for motecrypt's ARMv6-M core alone: little-endian, with 32-bit words"
#elif defined(MOTE_ARMV6M_MULACC) && MOTE_ARMV6M_MULACC + 0 != 1
#error "MOTE_ARMV6M_MULACC takes no value: to turn it off, leave it out"
#endif

/* Whether constants may lie above 64 KB, beyond the reach of a pointer. */
#ifndef MOTE_FAR_FLASH
#define MOTE_FAR_FLASH 0
#endif

#endif
