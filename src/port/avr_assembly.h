/* Names that the generated AVR assembly uses for what differs between parts. */
#ifndef MOTE_PORT_AVR_ASSEMBLY_H
#define MOTE_PORT_AVR_ASSEMBLY_H

#include "port/cpu.h"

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

#endif
