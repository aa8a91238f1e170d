/* SHA-256 (FIPS 180-4). Time depends on lengths only. data may be null where len is 0. */
#ifndef MOTECRYPT_SHA256_H
#define MOTECRYPT_SHA256_H

#include "motecrypt/common.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MOTE_SHA256_SIZE 32
#define MOTE_SHA256_BLOCK_SIZE 64

/* Copying a context forks the hash. */
typedef struct {
    uint8_t opaque[104];
} mote_sha256_context;

/* digest may overlap data. */
void mote_sha256(uint8_t digest[32], const uint8_t *data, size_t len);

void mote_sha256_init(mote_sha256_context *context);
void mote_sha256_update(mote_sha256_context *context, const uint8_t *data, size_t len);
/* Wipes the context. */
void mote_sha256_final(mote_sha256_context *context, uint8_t digest[32]);

#ifdef __cplusplus
}
#endif

#endif
