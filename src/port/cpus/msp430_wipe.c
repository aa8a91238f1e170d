#include "port/contract.h"
#include "port/cpu.h"
#include "port/wipe.h"

#ifdef __MSP430__

MOTE_STATIC_ASSERT(wipes_four_words_a_pass, MOTE_STACK_WIPE_BYTES % 8 == 0);

MOTE_NOINLINE void mote_wipe_stack(void) {
#ifdef MOTE_MSP430_MULACC
    /* mulacc_by reg, r12, r12 adds 0, and clears the two words that the multiplier keeps. An
     * MSP430X takes it as a prefix of the nop. */
    __asm__ volatile("clr r12\n .word 0x1c0c\n nop" : : : "r12");
#elif defined(MOTE_MSP430_KERNELS)
    /* 0 * 0 clears both operands and all three results. */
    __asm__ volatile("clr &%c0\n clr &%c1"
                     :
                     : "i"(MOTE_MSP430_MULTIPLIER), "i"(MOTE_MSP430_MULTIPLIER + 8));
#endif
    /* Pushing leaves no gap, and an interrupt finds nothing in use below the stack pointer. */
    __asm__ volatile("mov %0, r15\n"
                     "1: push #0\n push #0\n push #0\n push #0\n dec r15\n jne 1b\n"
                     "add %1, r1\n"
                     "clr r11\n clr r12\n clr r13\n clr r14"
                     :
                     : "i"(MOTE_STACK_WIPE_BYTES / 8), "i"(MOTE_STACK_WIPE_BYTES)
                     : "r11", "r12", "r13", "r14", "r15", "cc", "memory");
}

#endif
