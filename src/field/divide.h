/* Modular division by Bernstein and Yang's divsteps: Z = T3 / Z, on plain integers.
 * Needs:   T3 and Z below the modulus, which is prime.
 * Gives:   Z below the modulus; 0 where Z was 0. Registers up to T3 are lost.
 * Timing:  the same for all T3 and Z. */
#ifndef MOTE_FIELD_DIVIDE_H
#define MOTE_FIELD_DIVIDE_H

#include "field/engine.h"

/* modulus is MOTE_CONSTANT_P or MOTE_CONSTANT_N. */
void mote_divide_start(mote_engine *e, uint8_t modulus);

/* Gives true once Z holds the quotient. */
bool mote_divide_step(mote_engine *e);

#endif
