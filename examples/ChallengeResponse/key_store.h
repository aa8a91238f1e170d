// The board's private key, kept in EEPROM. An Uno has no RNG, and the noise on a floating pin is
// not one, so the host draws the key and sends it once, over a cable that you trust.
#pragma once

#include <avr/eeprom.h>
#include <motecrypt.h>

#include "console.h"

// The first 42 bytes of EEPROM.
struct KeyRecord {
    // 00 or FF until the rest is whole. It is written last and any other value commits the record,
    // so a power cut at any moment, even inside this byte, leaves the whole key or none.
    uint8_t committed;
    uint8_t version;
    uint8_t private_key[MOTE_P256_PRIVATE_KEY_SIZE];
    uint8_t check[8]; // The start of the SHA-256 of version and private_key.
};

constexpr uintptr_t KEY_ADDRESS = 0;
constexpr uint8_t KEY_VERSION = 1, KEY_COMMITTED = 0xA5;

inline uint8_t *key_cell(size_t offset) {
    return reinterpret_cast<uint8_t *>(KEY_ADDRESS + offset);
}

inline bool key_is_committed() {
    const uint8_t committed = eeprom_read_byte(key_cell(0));
    return committed != 0x00 && committed != 0xFF;
}

inline void hash_record(uint8_t digest[MOTE_SHA256_SIZE], const KeyRecord &record) {
    mote_sha256(digest, &record.version, sizeof record.version + sizeof record.private_key);
}

// Reads the record, which the caller wipes. If it holds no usable key, replies and gives false.
inline bool load_key(KeyRecord &record) {
    uint8_t digest[MOTE_SHA256_SIZE];
    eeprom_read_block(&record, key_cell(0), sizeof record);
    hash_record(digest, record);
    if (!key_is_committed()) {
        reply_error(F("no key: send provision and 32 random bytes"));
    } else if (record.version != KEY_VERSION) {
        reply_error(F("unknown format: run the sketch that wrote the EEPROM, or clear it"));
    } else if (memcmp(digest, record.check, sizeof record.check) != 0) {
        reply_error(F("damaged key: clear the EEPROM and provision again"));
    } else {
        return true;
    }
    return false;
}

// Commits the record only if all of it reads back as written.
inline bool write_record(const KeyRecord &record) {
    const uint8_t *bytes = reinterpret_cast<const uint8_t *>(&record);
    for (size_t offset = sizeof record; offset-- != 0;) {
        eeprom_update_byte(key_cell(offset), bytes[offset]);
        if (eeprom_read_byte(key_cell(offset)) != bytes[offset]) {
            return false;
        }
    }
    return true;
}

// The command "key": replies with the public key.
COMMAND inline void send_public_key() {
    KeyRecord record;
    uint8_t public_key[MOTE_P256_PUBLIC_KEY_SIZE];
    if (load_key(record)) {
        if (mote_p256_public_key(public_key, record.private_key, NULL) == MOTE_OK) {
            reply_ok(public_key, sizeof public_key);
        } else {
            reply_error(F("fault: try again"));
        }
    }
    mote_wipe(&record, sizeof record);
}

// The command "provision": stores a private key, never over another, and replies as "key" does.
COMMAND inline void provision(const Request &request) {
    KeyRecord record = {KEY_COMMITTED, KEY_VERSION, {}, {}};
    uint8_t digest[MOTE_SHA256_SIZE], public_key[MOTE_P256_PUBLIC_KEY_SIZE];
    memcpy(record.private_key, request.data, sizeof record.private_key);
    hash_record(digest, record);
    memcpy(record.check, digest, sizeof record.check);
    if (key_is_committed()) {
        reply_error(F("already provisioned: clear the EEPROM to change the key"));
    } else if (request.len != sizeof record.private_key ||
               mote_p256_public_key(public_key, record.private_key, NULL) != MOTE_OK) {
        reply_error(F("not a private key: send 32 random bytes"));
    } else if (!write_record(record)) {
        reply_error(F("worn EEPROM: change KEY_ADDRESS"));
    } else {
        reply_ok(public_key, sizeof public_key);
    }
    mote_wipe(&record, sizeof record);
}
