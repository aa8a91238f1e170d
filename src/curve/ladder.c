#include "curve/ladder.h"

#include "curve/point.h"
#include "curve/scalar.h"
#include "field/divide.h"

enum { PREPARE, CLIMB, RECOVER, DIVIDE, FINISH };

/* The ladder fails where a prefix of the scalar is 0 or -1 modulo n. Take k as the smaller of K
 * and n - K, and pad it to k + n or k + 2n, whichever has one bit more than n. The only failing
 * prefix is then n, for k = 1. There the ladder runs on 3, and the last formula keeps the input.
 * Gives the mask of k = n - K. */
static mote_word recode(mote_engine *e) {
    mote_word *low = mote_register(e, MOTE_K);
    mote_scalar_complement(e, MOTE_K);
    const mote_word negated = mote_is_less(e, MOTE_T0, MOTE_K);
    mote_select(e, MOTE_K, MOTE_T0, 1, negated);

    *low ^= 1U;
    e->special = mote_is_zero(e, MOTE_K);
    *low ^= 1U | (e->special & 2U);

    e->count = mote_parameter(e, MOTE_PARAMETER_ORDER_BITS);
    const mote_word carry = mote_add(e, MOTE_K, MOTE_MODULUS, MOTE_ONES);
    const mote_word long_enough = mote_mask_if_odd(carry | mote_bit(e, MOTE_K, e->count));
    mote_add(e, MOTE_K, MOTE_MODULUS, (mote_word)~long_enough);
    return negated;
}

/* The two points are swapped around each step for a 0 bit, so between steps a swap is due where
 * the bit changes. e->part holds the last bit. */
static mote_word swap_for(mote_engine *e, uint8_t bit) {
    const mote_word changed = mote_mask_if_odd(e->part ^ bit);
    e->part = bit;
    return changed;
}

mote_status mote_ladder_step(mote_engine *e) {
    switch (e->phase) {
    case PREPARE:
        if (!mote_point_pick_z(e)) {
            return MOTE_RNG_FAILED;
        }
        mote_run_masked(e, MOTE_FORMULA_NEGATE, recode(e));
        mote_run(e, MOTE_FORMULA_LADDER_START);
        e->part = 1;
        break;
    case CLIMB:
        e->count--;
        mote_run_masked(e, MOTE_FORMULA_LADDER_STEP, swap_for(e, mote_bit(e, MOTE_K, e->count)));
        if (e->count != 0) {
            return MOTE_AGAIN;
        }
        break;
    case RECOVER:
        mote_load_constant(e, MOTE_K, MOTE_CONSTANT_LADDER_FACTOR);
        mote_run_masked(e, MOTE_FORMULA_LADDER_RECOVER, swap_for(e, 1));
        mote_divide_start(e, MOTE_CONSTANT_P);
        break;
    case DIVIDE:
        if (!mote_divide_step(e)) {
            return MOTE_AGAIN;
        }
        break;
    default:
        mote_run_masked(e, MOTE_FORMULA_LADDER_FINISH, e->special);
        return mote_point_export(e);
    }
    e->phase++;
    return MOTE_AGAIN;
}
