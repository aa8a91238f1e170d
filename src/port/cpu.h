/* What the CPU offers. Preprocessor definitions only, so that assembly can include it. */
#ifndef MOTE_PORT_CPU_H
#define MOTE_PORT_CPU_H

/* The word of the portable C. Tests set it; firmware need not. */
#ifndef MOTE_WORD_BITS
#if defined(__AVR__)
#define MOTE_WORD_BITS 8
#elif defined(__MSP430__) || (defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
/* On small Cortex-M parts, the time of a 64-bit product depends on its operands. */
#define MOTE_WORD_BITS 16
#else
#define MOTE_WORD_BITS 32
#endif
#endif

/* Whether generated/avr/ replaces the portable kernels. */
#if defined(__AVR_HAVE_MUL__) && MOTE_WORD_BITS == 8
#define MOTE_AVR_KERNELS 1
#else
#define MOTE_AVR_KERNELS 0
#endif

/* Without a multiplier, the compiler's routine stops early on small operands. */
#if (defined(__AVR__) && !defined(__AVR_HAVE_MUL__)) || defined(__MSP430__) ||                     \
    (defined(__riscv) && !defined(__riscv_mul))
#define MOTE_HAS_MULTIPLIER 0
#else
#define MOTE_HAS_MULTIPLIER 1
#endif

/* Whether constants may lie above 64 KB. */
#ifdef __AVR_HAVE_ELPM__
#define MOTE_FAR_FLASH 1
#else
#define MOTE_FAR_FLASH 0
#endif

/* How much stack under a public call may have held a secret. The residue tests check these. */
#if MOTE_AVR_KERNELS && defined(__OPTIMIZE__)
#define MOTE_STACK_WIPE_BYTES 88
#elif defined(__AVR__) || defined(__MSP430__)
#define MOTE_STACK_WIPE_BYTES 240
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define MOTE_STACK_WIPE_BYTES 384
#else
#define MOTE_STACK_WIPE_BYTES 1024
#endif

#endif
