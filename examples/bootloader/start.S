/* Start-up code without the table of interrupt vectors, which would take 228 bytes. */
#include <avr/io.h>

    .section .vectors, "ax", @progbits
    .global __vectors
__vectors:
    jmp reset

    .section .init2, "ax", @progbits
reset:
    clr r1
    out _SFR_IO_ADDR(SREG), r1
    ldi r28, lo8(RAMEND)
    ldi r29, hi8(RAMEND)
    out _SFR_IO_ADDR(SPH), r29
    out _SFR_IO_ADDR(SPL), r28
    ldi r16, hh8(pm(__vectors)) /* function pointers refer to the upper 128 KB */
    out _SFR_IO_ADDR(EIND), r16

    /* The compiler's code that fills .data and .bss lies between these sections. */

    .section .init9, "ax", @progbits
    jmp main
