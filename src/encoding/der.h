/* Strict DER, for the two structures that devices meet. Everything here is public data. */
#ifndef MOTE_ENCODING_DER_H
#define MOTE_ENCODING_DER_H

#include "port/flash.h"

/* Reads SEQUENCE { INTEGER r, INTEGER s } into two halves of width bytes. Zeroes them on an error.
 * Needs:   width <= 48.
 * Overlap: any. */
mote_status mote_signature_from_der(uint8_t *signature, uint8_t width, const uint8_t *der,
                                    size_t len);

/* The reverse. der has room for 2 * width + 8 bytes, and what is left of it is zeroed. */
mote_status mote_signature_to_der(uint8_t *der, size_t *len, const uint8_t *signature,
                                  uint8_t width);

/* Gives the offset of the point in a SubjectPublicKeyInfo, which the point ends. Gives 0 unless
 * the structure is whole and holds exactly this AlgorithmIdentifier. */
uint8_t mote_key_info_point_offset(const uint8_t *der, size_t len, mote_flash algorithm);

#endif
