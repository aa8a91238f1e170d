/* The library is freestanding, so it has no memcpy. */
#ifndef MOTE_PORT_BYTES_H
#define MOTE_PORT_BYTES_H

#include <stdint.h>

/* Needs: len >= 1, and no overlap. */
void mote_bytes_copy(uint8_t *to, const uint8_t *from, uint8_t len);

#endif
