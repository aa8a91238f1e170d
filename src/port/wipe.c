#include "port/wipe.h"

#include "port/contract.h"
#include "port/cpu.h"

void mote_wipe(void *data, size_t len) {
    volatile uint8_t *byte = data;
    for (; len != 0; len--) {
        *byte++ = 0;
    }
#ifdef __GNUC__
    /* Wiped memory may be reused under another type: no access may move across this. */
    __asm__ volatile("" : : "r"(data) : "memory");
#endif
}

MOTE_NOINLINE void mote_wipe_stack(void) {
    uint8_t area[MOTE_STACK_WIPE_BYTES];
    mote_wipe(area, sizeof area);
#ifdef __AVR__
    __asm__ volatile(".irp n,0,18,19,20,21,22,23,24,25,26,27,30,31\n clr r\\n\n .endr\n clt"
                     :
                     :
                     : "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r30",
                       "r31");
#endif
}
