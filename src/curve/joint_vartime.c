/* U is read in signed windows over Q, 3Q, 5Q and 7Q. K joins through the comb in the last columns.
 */
#include "curve/joint_vartime.h"

#include "curve/comb.h"
#include "curve/point.h"
#include "field/divide.h"

enum { DOUBLE_KEY, ODD_MULTIPLES, DIVIDE, NORMALISE, WINDOW, COMB };

enum { WINDOW_BITS = 4, NEGATIVE = 0x80 };

/* Leaves Q in the Jacobian point and 2Q in PX and PY, on the same Z. */
static void double_key(mote_engine *e) {
    mote_copy(e, MOTE_PX, MOTE_Q1X, 2);
    mote_set(e, MOTE_Z, 1);
    mote_point_lift(e);
    mote_run(e, MOTE_FORMULA_DOUBLE);
    mote_copy(e, MOTE_Q3X, MOTE_X, 2);
    mote_copy(e, MOTE_PX, MOTE_Q1X, 2);
    mote_point_lift(e);
    mote_copy(e, MOTE_PX, MOTE_Q3X, 2);
}

/* Adds 2Q three times. 7Q stays in X and Y, and its slots keep the last two ratios of Z.
 * The points differ, because the order is a prime above 7. */
static void find_odd_multiples(mote_engine *e) {
    mote_run(e, MOTE_FORMULA_ADD);
    mote_copy(e, MOTE_Q3X, MOTE_X, 2);
    mote_run(e, MOTE_FORMULA_ADD);
    mote_copy(e, MOTE_Q5X, MOTE_X, 2);
    mote_copy(e, MOTE_Q7X, MOTE_T3, 1);
    mote_run(e, MOTE_FORMULA_ADD);
    mote_copy(e, MOTE_Q7Y, MOTE_T3, 1);
}

static void fetch(mote_engine *e, uint8_t digit) {
    const uint8_t sign = digit & NEGATIVE;
    const uint8_t index = digit ^ sign;
    if (e->phase == COMB) {
        mote_comb_fetch(e, index, 1, sign);
        return;
    }
    mote_copy(e, MOTE_PX, (uint8_t)(MOTE_Q1X + 2 * index), 2);
    if (sign != 0) {
        mote_run_masked(e, MOTE_FORMULA_NEGATE, MOTE_ONES);
    }
}

static void restart_from(mote_engine *e, uint8_t digit) {
    fetch(e, digit);
    mote_set(e, MOTE_Z, 1);
    mote_point_lift(e);
    e->special = 0;
}

/* Adds a signed entry of this phase's table to the sum, whatever the two points are. */
static void add_entry(mote_engine *e, uint8_t digit) {
    if (e->special) {
        restart_from(e, digit);
        return;
    }
    fetch(e, digit);
    mote_run(e, MOTE_FORMULA_ALIGN);
    mote_run(e, MOTE_FORMULA_ADD);
    mote_run(e, MOTE_FORMULA_REDUCE);
    if (*mote_register(e, MOTE_Z) != 0 || !mote_is_zero(e, MOTE_Z)) {
        return;
    }
    e->special = MOTE_ONES;
    if (mote_is_zero(e, MOTE_X)) {
        restart_from(e, digit);
        mote_run(e, MOTE_FORMULA_DOUBLE);
    }
}

/* Positions below 0 wrap round to beyond the register, where bits read as 0. */
static uint8_t bit_below(mote_engine *e, uint8_t distance) {
    return mote_bit(e, MOTE_U, (uint16_t)(e->count - distance));
}

/* Booth's digit at a position is the bit below it minus the bit there. A window opens at a digit
 * that is not 0, and its value is added at the position where that value is odd. */
static void take_window_bit(mote_engine *e) {
    if (e->weight == 0) {
        const uint8_t negative = bit_below(e, 0);
        if (negative == bit_below(e, 1)) {
            return;
        }
        uint8_t bits = 0;
        for (uint8_t distance = 1; distance <= WINDOW_BITS; distance++) {
            bits = (uint8_t)(2 * bits + (bit_below(e, distance) ^ negative));
        }
        e->window = (uint8_t)((bits + 1) / 2 | (negative ? NEGATIVE : 0));
        e->weight = 1U << (WINDOW_BITS - 1);
    }
    if ((e->window & (2 * e->weight - 1)) == e->weight) {
        const uint8_t sign = e->window & NEGATIVE;
        add_entry(e, (uint8_t)((uint8_t)(e->window ^ sign) / (uint8_t)(2 * e->weight) | sign));
    }
    e->weight >>= 1;
}

bool mote_joint_step_vartime(mote_engine *e) {
    switch (e->phase) {
    case DOUBLE_KEY:
        double_key(e);
        break;
    case ODD_MULTIPLES:
        find_odd_multiples(e);
        mote_point_invert_start(e);
        break;
    case DIVIDE:
        if (!mote_divide_step(e)) {
            return false;
        }
        break;
    case NORMALISE:
        mote_run(e, MOTE_FORMULA_NORMALISE_MULTIPLES);
        mote_comb_recode(e);
        e->count = mote_parameter(e, MOTE_PARAMETER_ORDER_BITS) + 1U;
        e->special = MOTE_ONES;
        e->weight = 0;
        break;
    case WINDOW:
        e->count--;
        if (!e->special) {
            mote_run(e, MOTE_FORMULA_DOUBLE);
        }
        take_window_bit(e);
        if (e->count >= mote_parameter(e, MOTE_PARAMETER_COMB_COLUMNS)) {
            return false;
        }
        e->part = 0;
        break;
    default:
        add_entry(e, mote_comb_digit(e));
        if (++e->part < mote_parameter(e, MOTE_PARAMETER_COMB_TABLES)) {
            return false;
        }
        e->phase = WINDOW;
        return e->count == 0;
    }
    e->phase++;
    return false;
}

bool mote_joint_matches_vartime(mote_engine *e) {
    if (e->special) {
        return false;
    }
    /* Try each x below p that reduces to r. Comparing x Z^2 with X needs no inversion. */
    do {
        mote_load_constant(e, MOTE_T0, MOTE_CONSTANT_P);
        if (!mote_is_less(e, MOTE_SIGNATURE_R, MOTE_T0)) {
            return false;
        }
        mote_load_constant(e, MOTE_T0, MOTE_CONSTANT_R_SQUARED);
        mote_run(e, MOTE_FORMULA_COMPARE_X);
        if (mote_is_zero(e, MOTE_T0)) {
            return true;
        }
        mote_load_constant(e, MOTE_T0, MOTE_CONSTANT_N);
    } while (mote_add(e, MOTE_SIGNATURE_R, MOTE_T0, MOTE_ONES) == 0);
    return false;
}
