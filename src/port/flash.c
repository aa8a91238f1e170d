#include "port/flash.h"

void mote_flash_read(uint8_t *out, mote_flash from, size_t len) {
    for (; len != 0; len--) {
        *out++ = MOTE_FLASH_BYTE(from);
        from++;
    }
}
