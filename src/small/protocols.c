#include "small/protocols.h"

#include "curve/point.h"
#include "curve/scalar.h"
#include "port/contract.h"
#include "protocol/nonce.h"
#include "small/interpreter.h"

/* Loads the plain point, and runs the program's checks, which end in an EXIT. */
static mote_status check_inputs(mote_engine *e, const uint8_t *public_key) {
    const uint8_t len = mote_parameter_bytes(e, MOTE_PARAMETER_FIELD_BITS);
    if (public_key[0] != MOTE_UNCOMPRESSED) {
        return MOTE_BAD_PUBLIC_KEY;
    }
    mote_load(e, MOTE_X, public_key + 1, len);
    mote_load(e, MOTE_Y, public_key + 1 + len, len);
    return mote_interpret(e, MOTE_FUEL_TO_EXIT);
}

mote_status mote_small_multiply_work(mote_engine *e) {
    const mote_status status = mote_interpret(e, MOTE_FUEL_FOR_A_STEP);
    if (status == MOTE_REQUEST_Z) {
        return mote_point_pick_z(e) ? MOTE_AGAIN : MOTE_RNG_FAILED;
    }
    return status;
}

mote_status mote_small_keygen_work(mote_engine *e) {
    return e->stage == MOTE_STAGE_FIRST ? mote_key_draw(e) : mote_small_multiply_work(e);
}

static MOTE_NOINLINE mote_status take_ecdh_inputs(mote_engine *e, const uint8_t *private_key,
                                                  const uint8_t *peer, const mote_rng *rng) {
    if (private_key == NULL || peer == NULL || !mote_job_set_rng(e, rng)) {
        return MOTE_BAD_ARGUMENT;
    }
    return mote_scalar_load(e, MOTE_K, private_key) ? check_inputs(e, peer) : MOTE_BAD_PRIVATE_KEY;
}

mote_status mote_small_ecdh_start(mote_engine *e, const uint8_t *private_key, const uint8_t *peer,
                                  const mote_rng *rng) {
    return mote_job_begin(e, take_ecdh_inputs(e, private_key, peer, rng));
}

mote_status mote_small_sign_work(mote_engine *e) {
    mote_status status = MOTE_AGAIN;
    if (e->stage == MOTE_STAGE_FIRST) {
        status = mote_nonce_step(e);
        if (status != MOTE_OK) {
            return status;
        }
        e->stage++;
        return MOTE_AGAIN;
    }
    status = mote_small_multiply_work(e);
    if (status == MOTE_REQUEST_INPUTS) {
        mote_copy(e, MOTE_PX, MOTE_PRIVATE_KEY, 2);
    } else if (status == MOTE_REQUEST_NONCE) {
        mote_nonce_reject(e);
        e->stage = MOTE_STAGE_FIRST;
    } else {
        return status;
    }
    return MOTE_AGAIN;
}

mote_status mote_small_verify_start(mote_engine *e, const uint8_t *signature,
                                    const uint8_t *public_key, const uint8_t *digest,
                                    size_t digest_len) {
    mote_status status = MOTE_BAD_ARGUMENT;
    if (signature != NULL && public_key != NULL && digest != NULL &&
        digest_len >= MOTE_MIN_DIGEST_SIZE) {
        mote_load_leftmost(e, MOTE_K, digest, digest_len,
                           mote_parameter(e, MOTE_PARAMETER_ORDER_BITS));
        const uint8_t len = mote_parameter_bytes(e, MOTE_PARAMETER_ORDER_BITS);
        mote_load(e, MOTE_SIGNATURE_R, signature, len);
        mote_load(e, MOTE_Z, signature + len, len);
        status = check_inputs(e, public_key);
    }
    return mote_job_begin(e, status);
}

mote_status mote_small_verify_work_vartime(mote_engine *e) {
    return mote_interpret(e, MOTE_FUEL_FOR_A_STEP);
}
