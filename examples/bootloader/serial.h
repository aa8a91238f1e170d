/* The update protocol on UART 0. The bootloader asks for each page until it has it. */
#ifndef SERIAL_H
#define SERIAL_H

#include <stdint.h>

#include "status.h"

void serial_open(void);

/* Puts the UART back as a reset leaves it. */
void serial_close(void);

/* Fills the staging slot, and gives the image's length, or 0 if the sender is absent or stops.
 * A length over SLOT_SIZE is given at once, with nothing written. */
uint32_t serial_receive_image(void);

/* Returns once the last bit has left. */
void serial_report(status verdict);

#endif
