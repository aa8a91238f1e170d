/* Making, deriving and validating keys. */
#include "curve/comb.h"
#include "curve/point.h"
#include "curve/scalar.h"
#include "port/contract.h"
#include "protocol/protocols.h"

enum { UNCOMPRESSED = 0x04 };

enum { DRAW = MOTE_STAGE_FIRST, MULTIPLY };

/* A working RNG is refused with probability below 2^-128 on any curve. */
enum { MOST_CANDIDATES = 128 };

bool mote_public_key_load(mote_engine *e, const uint8_t *public_key) {
    const uint8_t len = mote_parameter_bytes(e, MOTE_PARAMETER_FIELD_BITS);
    mote_load(e, MOTE_X, public_key + 1, len);
    mote_load(e, MOTE_Y, public_key + 1 + len, len);
    return public_key[0] == UNCOMPRESSED && mote_point_import(e);
}

mote_status mote_check_public_key(mote_engine *e, const uint8_t *public_key) {
    if (public_key == NULL) {
        return MOTE_BAD_ARGUMENT;
    }
    return mote_public_key_load(e, public_key) ? MOTE_OK : MOTE_BAD_PUBLIC_KEY;
}

static void emit_public_key(mote_engine *e, mote_status status, uint8_t *out, uint8_t field_bytes) {
    if (status != MOTE_AGAIN && out != NULL) {
        out[0] = status == MOTE_OK ? UNCOMPRESSED : 0;
        mote_job_emit_pair(e, status, out + 1, field_bytes, MOTE_X);
    }
}

static mote_status generate(mote_engine *e) {
    if (e->stage == MULTIPLY) {
        return mote_comb_step(e);
    }
    if (e->count++ == MOST_CANDIDATES ||
        !mote_load_random(e, MOTE_K, mote_parameter(e, MOTE_PARAMETER_ORDER_BITS))) {
        return MOTE_RNG_FAILED;
    }
    if (mote_scalar_is_valid(e, MOTE_K)) {
        e->stage = MULTIPLY;
    }
    return MOTE_AGAIN;
}

mote_status mote_keygen_start(mote_engine *e, const mote_rng *rng) {
    return mote_job_begin(e, rng != NULL && mote_job_set_rng(e, rng) ? MOTE_OK : MOTE_BAD_ARGUMENT);
}

mote_status mote_keygen_step(mote_engine *e, uint8_t *private_key, uint8_t order_bytes,
                             uint8_t *public_key, uint8_t field_bytes) {
    const bool has_outputs = private_key != NULL && public_key != NULL;
    const mote_status status = mote_job_advance(e, generate, has_outputs);
    mote_job_emit(e, status, private_key, order_bytes, MOTE_K);
    emit_public_key(e, status, public_key, field_bytes);
    return mote_job_close(e, status);
}

static MOTE_NOINLINE mote_status take_inputs(mote_engine *e, const uint8_t *private_key,
                                             const mote_rng *rng) {
    if (private_key == NULL || !mote_job_set_rng(e, rng)) {
        return MOTE_BAD_ARGUMENT;
    }
    return mote_scalar_load(e, MOTE_K, private_key) ? MOTE_OK : MOTE_BAD_PRIVATE_KEY;
}

mote_status mote_public_key_start(mote_engine *e, const uint8_t *private_key, const mote_rng *rng) {
    return mote_job_begin(e, take_inputs(e, private_key, rng));
}

mote_status mote_public_key_step(mote_engine *e, uint8_t *public_key, uint8_t field_bytes) {
    const mote_status status = mote_job_advance(e, mote_comb_step, public_key != NULL);
    emit_public_key(e, status, public_key, field_bytes);
    return mote_job_close(e, status);
}
