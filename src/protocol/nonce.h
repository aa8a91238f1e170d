/* Signing nonces by RFC 6979 with HMAC-SHA-256, hedged as in its section 3.6 where there is an RNG.
 * Needs:   the key in PRIVATE_KEY, the reduced digest in DIGEST, and an order of 256 bits at most.
 * Gives:   0 < K < n. The registers below K are lost.
 * Timing:  the same for all keys, but for rejected candidates. */
#ifndef MOTE_PROTOCOL_NONCE_H
#define MOTE_PROTOCOL_NONCE_H

#include "field/engine.h"

/* Call with e->phase at 0, and then until it stops giving MOTE_AGAIN. */
mote_status mote_nonce_step(mote_engine *e);

/* Makes the following steps give the sequence's next nonce. */
void mote_nonce_reject(mote_engine *e);

#endif
