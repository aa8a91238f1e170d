/* Divsteps drive g from the divisor to 0, and f from the modulus to 1 or -1. The same matrices
 * act on (d, e) modulo the modulus, so that d / f and e / g stay equal to the quotient. */
#include "field/divide.h"

#include "field/kernels.h"
#include "field/modular.h"
#include "field/mp.h"

/* Signed integers at the start of the file, each one word longer than a register. */
enum { MODULUS, F = MOTE_DIVIDE_PAIR, G, D, E };

enum {
    BATCHES_PER_STEP = 25,
    /* A batch adds at most half the modulus to |d|, so d stays within 2^7 times the modulus. */
    GROWTH_BITS = 7
};

#define BATCH_SCALE ((mote_word)((mote_word)1 << MOTE_BATCH_STEPS))

/* Where a CPU has several memories, a pointer to one of these is shorter. */
typedef MOTE_JOB_SPACE mote_word job_word;

static uint8_t length(const mote_engine *e) {
    return (uint8_t)(e->words + 1);
}

static job_word *integer(mote_engine *e, uint8_t index) {
    return (job_word *)e->file + (size_t)index * length(e);
}

static void widen(mote_engine *e, uint8_t to, uint8_t from) {
    job_word *words = integer(e, to);
    mote_mp_copy(words, mote_register(e, from), e->words);
    words[e->words] = 0;
}

void mote_divide_start(mote_engine *e, uint8_t modulus) {
#ifdef MOTE_ASM_DIVIDE_BY_POWER
    mote_load_constant(e, MOTE_MODULUS, modulus);
    if (mote_divide_by_power((mote_word *)e->file, e->words)) {
        e->count = 0;
        return;
    }
#endif
    /* E may run into T3, but from below, which a forward copy allows. */
    widen(e, E, MOTE_T3);
    widen(e, G, MOTE_Z);
    mote_mp_set(integer(e, D), 0, length(e));
    mote_load_constant(e, MOTE_MODULUS, modulus);
    widen(e, MODULUS, MOTE_MODULUS);
    widen(e, F, MOTE_MODULUS);
    e->delta = 1;
    e->count = mote_parameter(e, MOTE_PARAMETER_DIVSTEPS);
}

#ifdef MOTE_ASM_FIND_MATRIX
#define find_matrix mote_find_matrix
#else
/* One divstep on a pair: g becomes g, g + f or g - f, and f becomes the old g on a swap. */
MOTE_INLINE void mix(mote_word *f, mote_word *g, mote_word odd, mote_word swap) {
    *g += (mote_word)((*f ^ swap) - swap) & odd;
    *f += *g & swap;
}

/* Runs a batch on the low words of f and g. Gives the new delta. */
static uint16_t find_matrix(mote_matrix *matrix, uint16_t delta, mote_word f, mote_word g) {
    mote_word u = 1;
    mote_word v = 0;
    mote_word q = 0;
    mote_word r = 1;
    for (uint8_t left = MOTE_BATCH_STEPS; left != 0; left--) {
        /* delta is odd, so it is positive where it is not negative. */
        const mote_word odd = mote_mask_if_odd(g);
        const mote_word swap = odd & (mote_word)~mote_mask_if_odd((uint8_t)(delta >> 8) >> 7);
        const uint16_t flip = (uint16_t)((uint16_t)(uint8_t)swap << 8 | (uint8_t)swap);
        mix(&f, &g, odd, swap);
        mix(&u, &q, odd, swap);
        mix(&v, &r, odd, swap);
        delta = (uint16_t)((delta ^ flip) - flip + 2U);
        g >>= 1;
        u += u;
        v += v;
    }
    matrix->row[0][0] = u;
    matrix->row[0][1] = v;
    matrix->row[1][0] = q;
    matrix->row[1][1] = r;
    return delta;
}
#endif

/* Picks the multiple of the modulus, nearest zero, that makes a row's division exact. */
static void complete_row(mote_word *row, mote_word d, mote_word e, mote_word inverse) {
    const mote_word low = (mote_word)(mote_low_product(row[0], d) + mote_low_product(row[1], e));
    const mote_word multiple = mote_low_product(low, inverse) & (BATCH_SCALE - 1U);
    row[2] = (mote_word)((multiple ^ (BATCH_SCALE / 2)) - BATCH_SCALE / 2);
}

/* Z = d / f, reduced. */
static void finish(mote_engine *e) {
    const uint8_t n = length(e);
    const job_word *modulus = integer(e, MODULUS);
    job_word *d = integer(e, D);
    job_word *multiple = integer(e, G);
    /* f is 1 or -1, or else d is 0. */
    const mote_word negative = mote_mask_if_negative(*integer(e, F));

    mote_mp_set(multiple, 0, n);
    mote_mp_combine(multiple, multiple, d, MOTE_SUBTRACT | MOTE_ALL, n);
    mote_mp_select(d, multiple, negative, n);
    mote_mp_mul_add(d, modulus, 1U << GROWTH_BITS, n);
    for (uint8_t factor = 1U << GROWTH_BITS; factor != 0; factor >>= 1) {
        mote_mp_set(multiple, 0, n);
        mote_mp_mul_add(multiple, modulus, factor, n);
        const uint8_t no_borrow = mote_mp_combine(d, d, multiple, MOTE_SUBTRACT | MOTE_ALL, n);
        mote_mp_combine(d, d, multiple, (uint8_t)~no_borrow, n);
    }
    mote_mp_copy(mote_register(e, MOTE_Z), d, e->words);
}

bool mote_divide_batches(mote_engine *e, mote_divide_trim *trim) {
    const uint8_t n = length(e);
    const job_word *modulus = integer(e, MODULUS);
    const mote_word inverse = mote_negated_inverse(modulus[0]);
    job_word *f = integer(e, F);
    job_word *d = integer(e, D);
    mote_matrix matrix;

#ifdef MOTE_ASM_DIVIDE_BY_POWER
    if (e->count == 0) {
        return true;
    }
#endif
    for (uint8_t left = BATCHES_PER_STEP; left != 0; left--) {
        const uint8_t pair_length = MOTE_TRIMS_DIVISION && trim != NULL ? trim(e) : n;
        e->delta = find_matrix(&matrix, e->delta, f[0], f[pair_length]);
        complete_row(matrix.row[0], d[0], d[n], inverse);
        complete_row(matrix.row[1], d[0], d[n], inverse);
        mote_mp_transform(f, NULL, &matrix, pair_length);
        mote_mp_transform(d, modulus, &matrix, n);
        if (e->count <= MOTE_BATCH_STEPS) {
            finish(e);
            return true;
        }
        e->count -= MOTE_BATCH_STEPS;
    }
    return false;
}
