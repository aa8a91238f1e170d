#include "hash/sha256_internal.h"
#include "port/bytes.h"
#include "port/contract.h"
#include "port/wipe.h"

enum { LENGTH_BYTES = 8, LENGTH_OFFSET = MOTE_SHA256_BLOCK_SIZE - LENGTH_BYTES };

static MOTE_NOINLINE void compress(mote_sha256_context *context) {
    mote_sha256_compress(context->opaque + MOTE_SHA256_STATE, context->opaque + MOTE_SHA256_BLOCK);
}

MOTE_NOINLINE void mote_sha256_take_block(mote_sha256_context *context) {
    uint8_t *place = context->opaque + MOTE_SHA256_WAITING;
    uint8_t carry = 8 * MOTE_SHA256_BLOCK_SIZE / 256;
    *place = 0;
    /* The carry would leave the length only after 2^64 bits. */
    while ((*--place += carry) == 0) {
        carry = 1;
    }
    compress(context);
}

void mote_sha256_init(mote_sha256_context *context) {
    mote_wipe(context, sizeof *context);
    mote_flash_read(context->opaque + MOTE_SHA256_STATE,
                    MOTE_FLASH_ADDRESS(mote_sha256_initial_state), MOTE_SHA256_SIZE);
}

void mote_sha256_update(mote_sha256_context *context, const uint8_t *data, size_t len) {
    while (len != 0) {
        uint8_t *waiting = context->opaque + MOTE_SHA256_WAITING;
        uint8_t *to = context->opaque + MOTE_SHA256_BLOCK + *waiting;
        uint8_t taken = MOTE_SHA256_BLOCK_SIZE - *waiting;
        if (len < taken) {
            taken = (uint8_t)len;
        }
        len -= taken;
        *waiting += taken;
        do {
            *to++ = *data++;
        } while (--taken != 0);
        if (*waiting == MOTE_SHA256_BLOCK_SIZE) {
            mote_sha256_take_block(context);
        }
    }
}

MOTE_NOINLINE void mote_sha256_finish(mote_sha256_context *context, uint8_t digest[32]) {
    uint8_t *block = context->opaque + MOTE_SHA256_BLOCK;
    uint8_t *waiting = context->opaque + MOTE_SHA256_WAITING;
    const uint8_t used = *waiting;

    waiting[-1] |= used >> 5;
    waiting[0] = (uint8_t)(used << 3);
    mote_wipe(block + used, MOTE_SHA256_BLOCK_SIZE - used);
    block[used] = 0x80;
    if (used >= LENGTH_OFFSET) {
        compress(context);
        mote_wipe(block, LENGTH_OFFSET);
    }
    mote_bytes_copy(block + LENGTH_OFFSET, context->opaque + MOTE_SHA256_LENGTH, LENGTH_BYTES);
    compress(context);
    mote_bytes_copy(digest, context->opaque + MOTE_SHA256_STATE, MOTE_SHA256_SIZE);
}

void mote_sha256_final(mote_sha256_context *context, uint8_t digest[32]) {
    mote_sha256_finish(context, digest);
    mote_wipe(context, sizeof *context);
    mote_wipe_stack();
}

MOTE_NOINLINE void mote_sha256(uint8_t digest[32], const uint8_t *data, size_t len) {
    mote_sha256_context context;
    mote_sha256_init(&context);
    mote_sha256_update(&context, data, len);
    mote_sha256_final(&context, digest);
}
