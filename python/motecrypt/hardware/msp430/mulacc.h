/* The MULACC extension as its manual describes it, on the simulator's CPU. */
#ifndef MSP430_MULACC_H
#define MSP430_MULACC_H

#include "../../simulate/msp430/cpu.h"

bool mulacc_defines(uint16_t word);

/* As msp430_step. Needs: the extension defines the word at PC. */
unsigned mulacc_step(msp430_cpu *cpu);

#endif
