/* What a board tells the lockstep checker, which is another program. */
#ifndef AVR_TRACE_H
#define AVR_TRACE_H

#include <stdint.h>

enum { TRACE_FLASH_BYTES = 0x20000, TRACE_RAM_END = 0x1100, TRACE_IO = 0x20, TRACE_BUS = 0x60 };

typedef enum {
    TRACE_START, /* a run's state, then all flash, then the data space from TRACE_IO up */
    TRACE_INSTRUCTION,
    TRACE_ENTRY, /* of an interrupt */
    TRACE_END    /* the checker replies with a line */
} trace_kind;

/* The state after a step, and what it took. */
typedef struct {
    uint8_t registers[32];
    uint16_t pc; /* in words */
    uint16_t stack;
    uint16_t store_addresses[2]; /* outside the core, in the data space */
    uint8_t store_bytes[2];
    uint8_t kind, status, page, mode, cycles, stores, vector;
} trace_record;

#endif
