/* Arithmetic on registers, modulo the odd m in MOTE_MODULUS. R is 2 to the width of a register.
 * This is the portable field arithmetic, and the arithmetic modulo the order on every CPU.
 * Needs:   operands below m, unless noted.       Gives: a result below m.
 * Overlap: the result may be either operand. The other scratch registers are lost.
 * Timing:  the same for all operands. */
#ifndef MOTE_FIELD_MODULAR_H
#define MOTE_FIELD_MODULAR_H

#include "field/engine.h"

/* Gives -1 / m modulo the word. */
mote_word mote_negated_inverse(mote_word m);

/* r = r mod m, for r + carry * R < 2m. */
void mote_mod_reduce(mote_engine *e, uint8_t r, mote_word carry);

/* Leaves a * b / R, below 2m, in the upper half of 2n words at sum and in the carry that it gives.
 * Needs: b < m. sum overlaps nothing. */
mote_word mote_mp_montgomery(mote_word *sum, const mote_word *a, const mote_word *b,
                             const mote_word *m, uint8_t n);

/* r = a * b / R, for any a. */
void mote_mod_mul(mote_engine *e, uint8_t r, uint8_t a, uint8_t b);

void mote_mod_add(mote_engine *e, uint8_t r, uint8_t a, uint8_t b);
void mote_mod_sub(mote_engine *e, uint8_t r, uint8_t a, uint8_t b);

#endif
