#include "port/bytes.h"

void mote_bytes_copy(uint8_t *to, const uint8_t *from, uint8_t len) {
    do {
        *to++ = *from++;
    } while (--len != 0);
}
