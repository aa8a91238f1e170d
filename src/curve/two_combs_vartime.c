#include "curve/two_combs_vartime.h"

#include "curve/comb.h"
#include "curve/key_comb.h"
#include "curve/point.h"
#include "curve/sum_vartime.h"

enum { RECODE, DOUBLE, BASE, KEY, CHECK };

/* Gives whether PX and PY repeat two bytes, as erased flash does. Such entries are all alike, so
 * they can cancel in pairs. That leaves a sum that is on the curve, and owes nothing to the key. */
static bool is_blank_entry(mote_engine *e) {
    const uint8_t *bytes = (const uint8_t *)mote_register(e, MOTE_PX);
    for (uint8_t left = (uint8_t)(2 * MOTE_WORD_BYTES * e->words - 2); left != 0; left--, bytes++) {
        if (bytes[0] != bytes[2]) {
            return false;
        }
    }
    return true;
}

/* e->window records a blank entry. */
static void key_addend(mote_engine *e) {
    const uint8_t sign = mote_comb_fetch(e, mote_key_comb(e), MOTE_READ_ENTRY);
    e->window |= is_blank_entry(e);
    if (mote_parameter(e, MOTE_PARAMETER_CONVERTS_TABLES)) {
        mote_load_constant(e, MOTE_T0, MOTE_CONSTANT_TABLE_FACTOR);
        mote_run(e, MOTE_FORMULA_CONVERT_ENTRY);
    }
    if (sign != 0) {
        mote_run_masked(e, MOTE_FORMULA_NEGATE, MOTE_ONES);
    }
}

/* Adds the next table's entry, if the comb reaches this column. Gives whether it did. */
static bool add_next(mote_engine *e, const mote_comb *comb, mote_addend *fetch) {
    if (e->count >= comb->columns || e->part == comb->tables) {
        e->part = 0;
        return false;
    }
    mote_sum_add_vartime(e, fetch);
    e->part++;
    return true;
}

mote_status mote_two_combs_step_vartime(mote_engine *e) {
    mote_comb *base = &e->use.comb;
    mote_comb *key = mote_key_comb(e);
    switch (e->phase) {
    case RECODE:
        mote_comb_recode_base(e);
        mote_comb_recode(e, key);
        e->count = base->columns > key->columns ? base->columns : key->columns;
        e->special = MOTE_ONES;
        e->window = 0;
        break;
    case DOUBLE:
        e->count--;
        if (!e->special) {
            mote_point_double(e);
        }
        break;
    case BASE:
        if (add_next(e, base, mote_base_addend_vartime)) {
            return MOTE_AGAIN;
        }
        break;
    case KEY:
        if (add_next(e, key, key_addend)) {
            return MOTE_AGAIN;
        }
        e->phase = e->count == 0 ? CHECK : DOUBLE;
        return MOTE_AGAIN;
    default:
        mote_load_constant(e, MOTE_T0, MOTE_CONSTANT_B);
        mote_run(e, MOTE_FORMULA_XYZZ_CHECK);
        return !e->window && (e->special || mote_is_zero(e, MOTE_T0)) ? MOTE_OK
                                                                      : MOTE_BAD_PUBLIC_KEY;
    }
    e->phase++;
    return MOTE_AGAIN;
}
