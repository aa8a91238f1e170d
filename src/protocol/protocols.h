/* The protocols, for any curve. Each curve's public functions open a job and call these.
 * Step calls take the output widths, because a wiped job no longer knows its curve. */
#ifndef MOTE_PROTOCOL_PROTOCOLS_H
#define MOTE_PROTOCOL_PROTOCOLS_H

#include "protocol/job.h"

/* Reads 04 || X || Y into the affine point. Gives whether it is a valid key. */
bool mote_public_key_load(mote_engine *e, const uint8_t *public_key);

mote_status mote_check_public_key(mote_engine *e, const uint8_t *public_key);

mote_status mote_keygen_start(mote_engine *e, const mote_rng *rng);
mote_status mote_keygen_step(mote_engine *e, uint8_t *private_key, uint8_t order_bytes,
                             uint8_t *public_key, uint8_t field_bytes);

mote_status mote_public_key_start(mote_engine *e, const uint8_t *private_key, const mote_rng *rng);
mote_status mote_public_key_step(mote_engine *e, uint8_t *public_key, uint8_t field_bytes);

mote_status mote_ecdh_start(mote_engine *e, const uint8_t *private_key, const uint8_t *peer,
                            const mote_rng *rng);
mote_status mote_ecdh_step(mote_engine *e, uint8_t *secret, uint8_t field_bytes);

mote_status mote_sign_start(mote_engine *e, const uint8_t *private_key, const uint8_t *digest,
                            size_t digest_len, const mote_rng *rng);
mote_status mote_sign_step(mote_engine *e, uint8_t *signature, uint8_t order_bytes);

mote_status mote_verify_start(mote_engine *e, const uint8_t *signature, const uint8_t *public_key,
                              const uint8_t *digest, size_t digest_len);
mote_status mote_verify_step(mote_engine *e);

#endif
