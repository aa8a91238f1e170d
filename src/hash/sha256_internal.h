/* The inside of a SHA-256 context, and the compression kernel. */
#ifndef MOTE_HASH_SHA256_INTERNAL_H
#define MOTE_HASH_SHA256_INTERNAL_H

#include "motecrypt/sha256.h"
#include "port/flash.h"

/* Where each part starts among a context's words. The length counts bytes, low word first. */
enum {
    MOTE_SHA256_STATE = 0,
    MOTE_SHA256_STATE_WORDS = 8,
    MOTE_SHA256_BLOCK = 8,
    MOTE_SHA256_LENGTH = 24
};

/* Little-endian words. */
extern const uint8_t mote_sha256_initial_state[32];
extern const uint8_t mote_sha256_round_constants[256];

/* Folds the block into the state. The block is lost: it holds the message schedule.
 * Timing: the same for all inputs. */
void mote_sha256_compress(uint32_t state[8], uint8_t block[64]);

static inline uint8_t *mote_sha256_block(mote_sha256_context *context) {
    return (uint8_t *)&context->opaque[MOTE_SHA256_BLOCK];
}

/* Reads word index of one of the two tables. */
uint32_t mote_sha256_constant(mote_flash table, uint8_t index);

/* Writes a word big-endian. */
void mote_sha256_store_word(uint8_t out[4], uint32_t word);

/* Pads the message and writes its digest. Unlike mote_sha256_final, it wipes nothing.
 * Overlap: digest may be the context's block. */
void mote_sha256_finish(mote_sha256_context *context, uint8_t digest[32]);

#endif
