#include "hash/hmac_internal.h"
#include "hash/sha256_internal.h"
#include "port/bytes.h"
#include "port/contract.h"
#include "port/wipe.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5C };

/* Restarts the hash on one block: the padded key. */
static void absorb_key(mote_sha256_context *hash, const uint8_t *key, uint8_t key_len,
                       uint8_t pad) {
    uint8_t *block = hash->opaque + MOTE_SHA256_BLOCK;
    mote_sha256_init(hash);
    for (uint8_t i = 0; i < MOTE_SHA256_BLOCK_SIZE; i++) {
        *block++ = i < key_len ? *key++ ^ pad : pad;
    }
    mote_sha256_take_block(hash);
}

MOTE_NOINLINE void mote_hmac_sha256_begin(mote_hmac_sha256_context *context, const uint8_t *key,
                                          uint8_t key_len) {
    mote_sha256_context *hash = &context->opaque_hash;
    absorb_key(hash, key, key_len, OUTER_PAD);
    mote_bytes_copy(context->opaque_key, hash->opaque + MOTE_SHA256_STATE, MOTE_SHA256_SIZE);
    absorb_key(hash, key, key_len, INNER_PAD);
}

void mote_hmac_sha256_init(mote_hmac_sha256_context *context, const uint8_t *key, size_t key_len) {
    uint8_t digest[MOTE_SHA256_SIZE];
    if (key_len > MOTE_SHA256_BLOCK_SIZE) {
        mote_sha256_init(&context->opaque_hash);
        mote_sha256_update(&context->opaque_hash, key, key_len);
        mote_sha256_finish(&context->opaque_hash, digest);
        key = digest;
        key_len = sizeof digest;
    }
    mote_hmac_sha256_begin(context, key, (uint8_t)key_len);
    mote_wipe(digest, sizeof digest);
    mote_wipe_stack();
}

void mote_hmac_sha256_update(mote_hmac_sha256_context *context, const uint8_t *data, size_t len) {
    mote_sha256_update(&context->opaque_hash, data, len);
}

MOTE_NOINLINE void mote_hmac_sha256_finish(mote_hmac_sha256_context *context, uint8_t mac[32]) {
    mote_sha256_context *hash = &context->opaque_hash;
    /* The inner digest lands where the outer hash expects its message. */
    mote_sha256_finish(hash, hash->opaque + MOTE_SHA256_BLOCK);
    mote_bytes_copy(hash->opaque + MOTE_SHA256_STATE, context->opaque_key, MOTE_SHA256_SIZE);
    mote_wipe(hash->opaque + MOTE_SHA256_LENGTH, MOTE_SHA256_WAITING - MOTE_SHA256_LENGTH);
    hash->opaque[MOTE_SHA256_WAITING - 1] = 8 * MOTE_SHA256_BLOCK_SIZE / 256;
    hash->opaque[MOTE_SHA256_WAITING] = MOTE_SHA256_SIZE;
    mote_sha256_finish(hash, mac);
}

void mote_hmac_sha256_final(mote_hmac_sha256_context *context, uint8_t mac[32]) {
    mote_hmac_sha256_finish(context, mac);
    mote_wipe(context, sizeof *context);
    mote_wipe_stack();
}

MOTE_NOINLINE void mote_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_len,
                                    const uint8_t *data, size_t len) {
    mote_hmac_sha256_context context;
    mote_hmac_sha256_init(&context, key, key_len);
    mote_hmac_sha256_update(&context, data, len);
    mote_hmac_sha256_final(&context, mac);
}
