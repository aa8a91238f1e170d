/* Constants in flash. A mote_flash is a byte address: add offsets to it, never dereference it. */
#ifndef MOTE_PORT_FLASH_H
#define MOTE_PORT_FLASH_H

#include "port/word.h"

#ifdef __AVR__
#include <avr/pgmspace.h>
/* A section for each constant, so that the linker drops unused ones. */
#define MOTE_IN_FLASH(name) __attribute__((section(".progmem.data." #name)))
#else
#define MOTE_IN_FLASH(name)
#endif

#if MOTE_FAR_FLASH
typedef uint32_t mote_flash;
#define MOTE_FLASH_ADDRESS(name) (__extension__ pgm_get_far_address(name))
#define MOTE_FLASH_BYTE(address) pgm_read_byte_far(address)
#elif defined(__AVR__)
typedef uint16_t mote_flash;
#define MOTE_FLASH_ADDRESS(name) ((mote_flash)(name))
#define MOTE_FLASH_BYTE(address) pgm_read_byte(address)
#else
typedef const uint8_t *mote_flash;
#define MOTE_FLASH_ADDRESS(name) (name)
#define MOTE_FLASH_BYTE(address) (*(address))
#endif

/* Reads the little-endian word at address. */
static inline mote_word mote_flash_word(mote_flash address) {
    mote_word word = 0;
    for (uint8_t i = 0; i < MOTE_WORD_BYTES; i++) {
        word |= (mote_word)((mote_word)MOTE_FLASH_BYTE(address + i) << (8 * i));
    }
    return word;
}

#endif
