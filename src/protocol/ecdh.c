/* Elliptic-curve Diffie-Hellman (SEC 1, 3.3.1). */
#include "curve/scalar.h"
#include "port/contract.h"
#include "protocol/protocols.h"

static MOTE_NOINLINE mote_status take_inputs(mote_engine *e, const uint8_t *private_key,
                                             const uint8_t *peer, const mote_rng *rng) {
    if (private_key == NULL || peer == NULL || !mote_job_set_rng(e, rng)) {
        return MOTE_BAD_ARGUMENT;
    }
    if (!mote_scalar_load(e, MOTE_K, private_key)) {
        return MOTE_BAD_PRIVATE_KEY;
    }
    return mote_public_key_load(e, peer) ? MOTE_OK : MOTE_BAD_PUBLIC_KEY;
}

mote_status mote_ecdh_start(mote_engine *e, const uint8_t *private_key, const uint8_t *peer,
                            const mote_rng *rng) {
    return mote_job_begin(e, take_inputs(e, private_key, peer, rng));
}
