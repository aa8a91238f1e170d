/* Scalars: plain integers in registers, modulo the order n.
 * Every function here leaves n in MOTE_MODULUS, and takes the same time for all values. */
#ifndef MOTE_CURVE_SCALAR_H
#define MOTE_CURVE_SCALAR_H

#include "field/engine.h"

/* Gives whether 0 < scalar < n. The answer is public: a scalar that fails is never used. */
bool mote_scalar_is_valid(mote_engine *e, uint8_t scalar);

/* Reads a scalar as wide as the order. Gives mote_scalar_is_valid. */
bool mote_scalar_load(mote_engine *e, uint8_t to, const uint8_t *in);

/* Reads a digest as FIPS 186 says, and reduces it. */
void mote_scalar_load_digest(mote_engine *e, uint8_t to, const uint8_t *digest, size_t len);

/* T0 = n - scalar. */
void mote_scalar_complement(mote_engine *e, uint8_t scalar);

#endif
