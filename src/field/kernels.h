/* The inner loops that serve every curve. Each has portable C, and assembly for some CPUs.
 * Timing: depends on lengths only. */
#ifndef MOTE_FIELD_KERNELS_H
#define MOTE_FIELD_KERNELS_H

#include "port/flash.h"

/* r += a * factor, over n >= 1 words. Gives the word that carries out.
 * Overlap: none. */
mote_word mote_mp_mul_add(mote_word *r, const mote_word *a, mote_word factor, size_t n);

#define MOTE_SUBTRACT 0xFF00U
#define MOTE_ALL 0xFFU

/* r = a + b or, with MOTE_SUBTRACT in masks, a - b. b counts only where masks' low byte is 0xFF,
 * and not where it is 0. Gives 0xFF if a sum carries or a difference does not borrow, or else 0.
 * Overlap: r may be a or b. */
uint8_t mote_mp_combine(mote_word *r, const mote_word *a, const mote_word *b, uint16_t masks,
                        uint8_t n);

/* With this many divsteps in a batch, its matrix fits in signed words. */
#define MOTE_BATCH_STEPS (MOTE_WORD_BITS - 2)

/* Two rows of signed factors, for x, y and the modulus. */
typedef struct {
    mote_word row[2][3];
} mote_matrix;

/* Runs a batch of divsteps on the low words of f and g, and sets the first two factors of each row.
 * Gives the new delta. Its portable form is inside field/divide.c. */
uint16_t mote_find_matrix(mote_matrix *matrix, uint16_t delta, mote_word f, mote_word g);

/* (x, y) = matrix * (x, y, modulus) / 2^MOTE_BATCH_STEPS, on signed integers of n words.
 * y follows x in memory. A null modulus counts as zero.
 * Needs:   2 <= n <= 255; exact divisions, with results that fit; in each row,
 *          |first| + |second| <= 2^MOTE_BATCH_STEPS and |third| <= 2^(MOTE_BATCH_STEPS - 1).
 * Overlap: none. */
void mote_mp_transform(mote_word *x, const mote_word *modulus, const mote_matrix *matrix,
                       uint8_t n);

/* Only with a modular multiplier in hardware, where a power beats divsteps. If the file's first
 * register holds that multiplier's prime, does all that field/divide.h says, and gives true. */
bool mote_divide_by_power(mote_word *file, uint8_t words);

/* out = one entry of a table in flash. Reads every entry, so index may be secret.
 * Needs: entry_bytes is a multiple of 8; index < entries. */
void mote_table_scan(mote_word *out, uint8_t entry_bytes, uint8_t entries, uint8_t index,
                     const mote_flash *table);

#endif
