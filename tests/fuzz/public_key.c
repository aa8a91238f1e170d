/* import_public_key must accept exactly the encodings of points that OpenSSL accepts. */
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

#include "oracle.h"

enum { COMPRESSED = 33, BARE = 64, UNCOMPRESSED = 65, HEADING = 26 };

/* DER leaves one SubjectPublicKeyInfo for each point (RFC 5480). */
static bool is_key_info(const uint8_t *data, size_t size) {
    uint8_t heading[HEADING] = {0x30, 0,    0x30, 0x13, 0x06, 0x07, 0x2A, 0x86, 0x48,
                                0xCE, 0x3D, 0x02, 0x01, 0x06, 0x08, 0x2A, 0x86, 0x48,
                                0xCE, 0x3D, 0x03, 0x01, 0x07, 0x03, 0,    0x00};
    heading[1] = (uint8_t)(size - 2);
    heading[HEADING - 2] = (uint8_t)(size - HEADING + 1);
    return (size == HEADING + COMPRESSED || size == HEADING + UNCOMPRESSED) &&
           memcmp(data, heading, HEADING) == 0;
}

/* Gives the expected status, and writes both forms of a good key. */
static mote_status reference(uint8_t *key, uint8_t *compressed, const uint8_t *data, size_t size) {
    static EC_GROUP *group;
    uint8_t encoded[UNCOMPRESSED] = {0x04};
    if (is_key_info(data, size)) {
        data += HEADING;
        size -= HEADING;
    } else if (size != COMPRESSED && size != BARE && size != UNCOMPRESSED) {
        return MOTE_BAD_ENCODING;
    }
    memcpy(encoded + (size == BARE), data, size);
    size += size == BARE;
    if (group == NULL) {
        group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
    }
    EC_POINT *point = EC_POINT_new(group);
    /* OpenSSL also reads the hybrid form, 06 or 07, which RFC 5480 forbids. */
    const bool valid = encoded[0] <= 0x04 && EC_POINT_oct2point(group, point, encoded, size, NULL);
    if (valid) {
        EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, key, UNCOMPRESSED, NULL);
        EC_POINT_point2oct(group, point, POINT_CONVERSION_COMPRESSED, compressed, COMPRESSED, NULL);
    }
    EC_POINT_free(point);
    ERR_clear_error();
    return valid ? MOTE_OK : MOTE_BAD_PUBLIC_KEY;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t expected[UNCOMPRESSED] = {0}, expected_compressed[COMPRESSED] = {0};
    uint8_t key[UNCOMPRESSED], compressed[COMPRESSED];
    const mote_status status = reference(expected, expected_compressed, data, size);

    memset(key, UNWRITTEN, sizeof key);
    EXPECT(mote_p256_import_public_key(key, data, size) == status);
    EXPECT(memcmp(key, expected, sizeof key) == 0);

    memset(key, UNWRITTEN, sizeof key);
    EXPECT(mote_p256_import_public_key_from_flash(key, data, size) == status);
    EXPECT(memcmp(key, expected, sizeof key) == 0);

    if (status == MOTE_OK || size == UNCOMPRESSED) {
        memset(compressed, UNWRITTEN, sizeof compressed);
        EXPECT(mote_p256_compress_public_key(compressed, status == MOTE_OK ? key : data) == status);
        EXPECT(memcmp(compressed, expected_compressed, sizeof compressed) == 0);
    }
    return 0;
}
