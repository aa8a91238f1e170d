/* Macros of the generated AVR assembly, and its names for what differs between parts. */
#ifndef MOTE_PORT_AVR_ASSEMBLY_H
#define MOTE_PORT_AVR_ASSEMBLY_H

#include "port/cpu.h"

#define IO_MODE 0x22
#define IO_RAMPZ 0x3b
#define IO_SPL 0x3d
#define IO_SPH 0x3e
#define IO_SREG 0x3f

/* Reads flash at RAMPZ:Z, or at Z on parts of 64 KB or less. */
#if MOTE_FAR_FLASH
#define LOAD_FLASH elpm
#else
#define LOAD_FLASH lpm
#endif

/* Reach any other section. */
#ifdef __AVR_HAVE_JMP_CALL__
#define FAR_CALL call
#define FAR_JUMP jmp
#else
#define FAR_CALL rcall
#define FAR_JUMP rjmp
#endif

#if MOTE_AVR_KERNELS
/* clang-format off */
/* Starts a function in a section of its own. */
.macro FUNCTION name
    .global \name
    LOCAL_FUNCTION \name, \name
.endm

/* Starts a subroutine in the section of the function that calls it. */
.macro LOCAL_FUNCTION name, caller
    .section .text.\caller,"ax",@progbits
    .type \name, @function
\name:
.endm

.macro END name
    .size \name, .-\name
.endm
/* clang-format on */
#endif

#endif
