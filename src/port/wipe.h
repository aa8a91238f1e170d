#ifndef MOTE_PORT_WIPE_H
#define MOTE_PORT_WIPE_H

#include "motecrypt/common.h"

/* Zeroes the stack that the caller's finished callees used and, on the AVR, the scratch registers.
 */
void mote_wipe_stack(void);

#endif
