/* ECDSA signing (FIPS 186-4, 6.4). */
#include "curve/comb.h"
#include "curve/scalar.h"
#include "field/divide.h"
#include "field/modular.h"
#include "port/contract.h"
#include "protocol/nonce.h"
#include "protocol/protocols.h"

enum { NONCE = MOTE_STAGE_FIRST, MULTIPLY, NUMERATOR, DENOMINATOR, DIVIDE };

static MOTE_NOINLINE mote_status take_inputs(mote_engine *e, const uint8_t *private_key,
                                             const uint8_t *digest, size_t digest_len,
                                             const mote_rng *rng) {
    if (private_key == NULL || digest == NULL || digest_len < MOTE_MIN_DIGEST_SIZE ||
        !mote_job_set_rng(e, rng)) {
        return MOTE_BAD_ARGUMENT;
    }
    mote_scalar_load_digest(e, MOTE_DIGEST, digest, digest_len);
    return mote_scalar_load(e, MOTE_PRIVATE_KEY, private_key) ? MOTE_OK : MOTE_BAD_PRIVATE_KEY;
}

/* r goes to Y and s to Z. Both sides of s = (digest + r * key) / k carry the factor 1 / R of a
 * Montgomery product, which the division cancels. */
mote_status mote_sign_work(mote_engine *e) {
    mote_status status = MOTE_OK;
    switch (e->stage) {
    case NONCE:
        status = mote_nonce_step(e, MOTE_PRIVATE_KEY);
        if (status == MOTE_OK && !mote_scalar_is_valid(e, MOTE_K)) {
            return MOTE_AGAIN;
        }
        break;
    case MULTIPLY:
        status = mote_comb_step(e);
        break;
    case NUMERATOR:
        mote_load_constant(e, MOTE_MODULUS, MOTE_CONSTANT_N);
        mote_copy(e, MOTE_Y, MOTE_X, 1);
        mote_mod_reduce(e, MOTE_Y, 0);
        mote_set(e, MOTE_T0, 1);
        mote_mod_mul(e, MOTE_T3, MOTE_Y, MOTE_PRIVATE_KEY);
        mote_mod_mul(e, MOTE_T1, MOTE_DIGEST, MOTE_T0);
        mote_mod_add(e, MOTE_T3, MOTE_T3, MOTE_T1);
        break;
    case DENOMINATOR:
        mote_mod_mul(e, MOTE_Z, MOTE_K, MOTE_T0);
        mote_divide_start(e, MOTE_CONSTANT_N);
        break;
    default:
        if (!mote_divide_step(e)) {
            return MOTE_AGAIN;
        }
        /* r and s are about to be published, or never used. */
        if (!MOTE_DECLASSIFY(mote_is_zero(e, MOTE_Y) | mote_is_zero(e, MOTE_Z))) {
            return MOTE_OK;
        }
        e->stage = NONCE;
        return MOTE_AGAIN;
    }
    if (status != MOTE_OK) {
        return status;
    }
    e->stage++;
    e->phase = 0;
    return MOTE_AGAIN;
}

mote_status mote_sign_start(mote_engine *e, const uint8_t *private_key, const uint8_t *digest,
                            size_t digest_len, const mote_rng *rng) {
    return mote_job_begin(e, take_inputs(e, private_key, digest, digest_len, rng));
}
