#include "curve/comb.h"

#include "curve/point.h"
#include "curve/scalar.h"
#include "field/divide.h"
#include "field/kernels.h"

enum { PREPARE, ACCUMULATE, INVERT, DIVIDE, FINISH };

void mote_comb_recode(mote_engine *e) {
    e->negated = (mote_word)~mote_mask_if_odd(*mote_register(e, MOTE_K));
    mote_scalar_negate(e);
}

uint8_t mote_comb_digit(mote_engine *e) {
    const uint16_t columns = mote_parameter(e, MOTE_PARAMETER_COMB_COLUMNS);
    const uint16_t tables = mote_parameter(e, MOTE_PARAMETER_COMB_TABLES);
    const uint16_t span = (uint16_t)(MOTE_COMB_TEETH * columns);
    /* The sign at a position is the next bit up, and the topmost sign is positive. */
    uint16_t position = (uint16_t)(e->count + span * (e->part + 1U) + 1U);
    uint8_t signs = 0;
    for (uint8_t tooth = 0; tooth < MOTE_COMB_TEETH; tooth++) {
        position -= columns;
        const uint8_t sign = position == span * tables ? 1 : mote_bit(e, MOTE_K, position);
        signs = (uint8_t)(2 * signs + sign);
    }
    const uint8_t flip = (uint8_t)~mote_mask_if_odd(signs >> (MOTE_COMB_TEETH - 1));
    return (uint8_t)(((signs ^ flip) & (MOTE_COMB_ENTRIES - 1)) |
                     ((flip ^ e->negated) & MOTE_COMB_NEGATIVE));
}

void mote_comb_fetch(mote_engine *e, uint8_t first, uint8_t entries, uint8_t signed_index) {
    const uint8_t entry_bytes = (uint8_t)(2 * MOTE_WORD_BYTES * e->words);
    const mote_flash start = e->comb + ((size_t)e->part * MOTE_COMB_ENTRIES + first) * entry_bytes;
    mote_table_scan(mote_register(e, MOTE_PX), entry_bytes, entries,
                    signed_index & (MOTE_COMB_ENTRIES - 1), &start);
    mote_run_masked(e, MOTE_FORMULA_NEGATE, mote_mask_if_odd(signed_index >> 7));
}

/* Adds the affine point to the Jacobian one, also where they are equal or the sum is at infinity
 * so far. Both the sum and the double are computed, and the right one is kept. */
static void add_complete(mote_engine *e) {
    mote_run(e, MOTE_FORMULA_REDUCE);
    const mote_word infinite = mote_is_zero(e, MOTE_Z);
    *mote_register(e, MOTE_Z) |= infinite & 1U;
    mote_run(e, MOTE_FORMULA_ALIGN);
    mote_copy(e, MOTE_SAVED_X, MOTE_PX, 2);
    mote_copy(e, MOTE_SAVED_Z, MOTE_Z, 1);

    mote_run(e, MOTE_FORMULA_ADD);
    mote_run(e, MOTE_FORMULA_REDUCE);
    const mote_word equal = mote_is_zero(e, MOTE_X) & mote_is_zero(e, MOTE_Z);
    mote_select(e, MOTE_X, MOTE_SAVED_X, 3, infinite | equal);

    mote_copy(e, MOTE_SAVED_X, MOTE_X, 3);
    mote_run(e, MOTE_FORMULA_DOUBLE);
    mote_select(e, MOTE_X, MOTE_SAVED_X, 3, infinite | (mote_word)~equal);
}

/* Takes in the next table's entry. Gives true after the last. */
static bool accumulate(mote_engine *e) {
    const uint16_t tables = mote_parameter(e, MOTE_PARAMETER_COMB_TABLES);
    if (++e->part == tables) {
        e->part = 0;
        e->count--;
        mote_run(e, MOTE_FORMULA_DOUBLE);
    }
    mote_comb_fetch(e, 0, MOTE_COMB_ENTRIES, mote_comb_digit(e));

    /* The generator shows that, for all scalars, only the last few additions can be special. */
    const uint16_t left = (uint16_t)((e->count + 1U) * tables - e->part);
    if (left <= mote_parameter(e, MOTE_PARAMETER_COMB_GUARDED)) {
        add_complete(e);
    } else {
        mote_run(e, MOTE_FORMULA_ALIGN);
        mote_run(e, MOTE_FORMULA_ADD);
    }
    return left == 1;
}

mote_status mote_comb_step(mote_engine *e) {
    switch (e->phase) {
    case PREPARE:
        if (!mote_point_pick_z(e)) {
            return MOTE_RNG_FAILED;
        }
        mote_comb_recode(e);
        e->count = mote_parameter(e, MOTE_PARAMETER_COMB_COLUMNS) - 1U;
        e->part = 0;
        mote_comb_fetch(e, 0, MOTE_COMB_ENTRIES, mote_comb_digit(e));
        mote_point_lift(e);
        break;
    case ACCUMULATE:
        if (!accumulate(e)) {
            return MOTE_AGAIN;
        }
        break;
    case INVERT:
        mote_scalar_negate(e);
        mote_point_invert_start(e);
        break;
    case DIVIDE:
        if (!mote_divide_step(e)) {
            return MOTE_AGAIN;
        }
        break;
    default:
        mote_copy(e, MOTE_PX, MOTE_X, 2);
        mote_run(e, MOTE_FORMULA_ALIGN);
        return mote_point_export(e);
    }
    e->phase++;
    return MOTE_AGAIN;
}
