#include "protocol/nonce.h"

#include "curve/scalar.h"
#include "hash/hmac_internal.h"

/* One HMAC each. The letters are those of the steps in RFC 6979, 3.2. */
enum { D_KEY, E_VALUE, F_KEY, G_VALUE, H_CANDIDATE, H_KEY, H_VALUE };

/* Follows the signing registers. */
typedef struct {
    uint8_t key[MOTE_SHA256_SIZE];
    uint8_t value[MOTE_SHA256_SIZE];
} generator;

static void absorb_scalar(mote_engine *e, mote_hmac_sha256_context *mac, uint8_t scalar) {
    uint8_t *bytes = (uint8_t *)mote_register(e, MOTE_PY);
    const uint8_t len = mote_parameter_bytes(e, MOTE_PARAMETER_ORDER_BITS);
    mote_store(e, bytes, len, scalar);
    mote_hmac_sha256_update(mac, bytes, len);
}

/* Sets the generator's key or value, as this phase asks. The HMAC context borrows the registers
 * below PY. Until there is a candidate, K holds the hedge. */
static void update(mote_engine *e, generator *state) {
    mote_hmac_sha256_context *mac = (mote_hmac_sha256_context *)e->file;
    const bool seeding = e->phase == D_KEY || e->phase == F_KEY;
    const bool rekeying = seeding || e->phase == H_KEY;
    const uint8_t separator = e->phase == F_KEY;

    mote_wipe(mac, sizeof *mac);
    mote_hmac_sha256_begin(mac, state->key, sizeof state->key);
    mote_hmac_sha256_update(mac, state->value, sizeof state->value);
    if (rekeying) {
        mote_hmac_sha256_update(mac, &separator, 1);
    }
    if (seeding) {
        absorb_scalar(e, mac, MOTE_PRIVATE_KEY);
        absorb_scalar(e, mac, MOTE_DIGEST);
        if (e->rng != NULL) {
            absorb_scalar(e, mac, MOTE_K);
        }
    }
    mote_hmac_sha256_finish(mac, rekeying ? state->key : state->value);
    mote_wipe(mac, sizeof *mac);
}

mote_status mote_nonce_step(mote_engine *e) {
    generator *state = (generator *)mote_register(e, MOTE_SIGN_REGISTERS);
    const uint16_t bits = mote_parameter(e, MOTE_PARAMETER_ORDER_BITS);

    if (e->phase == D_KEY) {
        if (e->rng != NULL && !mote_load_random(e, MOTE_K, bits)) {
            return MOTE_RNG_FAILED;
        }
        for (uint8_t i = 0; i < MOTE_SHA256_SIZE; i++) {
            state->key[i] = 0;
            state->value[i] = 1;
        }
    }
    update(e, state);
    if (e->phase == H_CANDIDATE) {
        mote_load_leftmost(e, MOTE_K, state->value, sizeof state->value, bits);
        if (mote_scalar_is_valid(e, MOTE_K)) {
            return MOTE_OK;
        }
    }
    e->phase = e->phase == H_VALUE ? H_CANDIDATE : e->phase + 1U;
    return MOTE_AGAIN;
}

void mote_nonce_reject(mote_engine *e) {
    e->phase = H_KEY;
}
