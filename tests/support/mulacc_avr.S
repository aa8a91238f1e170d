/* For the tests of the multiply-accumulate kernels. */
#include "port/avr_assembly.h"

    .comm harness_product, 2

/* A handler that multiplies and stores r0, and loses whatever it saves. If either instruction had
 * its extended meaning, it stops. */
FUNCTION __vector_1
    .irp saved, 0, 1, 2, 26, 27
    push \saved
    .endr
    in r2, IO_SREG
    ldi r26, 200
    mul r26, r26
    ldi r26, lo8(harness_product)
    ldi r27, hi8(harness_product)
    st X+, r0
    st X, r1
    movw r26, r0
    subi r26, lo8(200 * 200)
    sbci r27, hi8(200 * 200)
    brne .-2
    out IO_SREG, r2
    .irp saved, 27, 26, 2, 1, 0
    pop \saved
    .endr
    reti
END __vector_1
