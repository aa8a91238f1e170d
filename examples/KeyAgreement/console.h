// Requests over Serial. A request is a line with a command and at most one hexadecimal argument.
// Its reply is a line with "ok" and hexadecimal data, or with "error" and the cause.
#pragma once

#include <Arduino.h>

// Marks the function of a command. Inlined into loop(), the buffers of every command would be on
// the stack at once, and an Uno has 2 KB.
#define COMMAND __attribute__((noinline))

struct Request {
    char command[10];
    uint8_t data[91]; // The longest argument is a SubjectPublicKeyInfo.
    uint8_t len;

    bool is(const char *name) const {
        return strcmp(command, name) == 0;
    }
};

inline void reply_error(const __FlashStringHelper *cause) {
    Serial.print(F("error "));
    Serial.println(cause);
}

inline void reply_ok(const uint8_t *data, size_t len) {
    Serial.print(F("ok "));
    for (size_t i = 0; i < len; i++) {
        Serial.print(data[i] >> 4, HEX);
        Serial.print(data[i] & 15, HEX);
    }
    Serial.println();
}

// Waits for a character. Either line ending gives '\n'.
inline uint8_t read_character() {
    while (!Serial.available()) {
    }
    const uint8_t character = Serial.read();
    return character == '\r' ? '\n' : character;
}

// Waits for a line that is not empty. If it is malformed, replies and gives false.
inline bool read_request(Request &request) {
    memset(&request, 0, sizeof request);
    bool well_formed = true;
    uint8_t letters = 0, digits = 0, character;
    while ((character = read_character()) == '\n') {
    }
    for (; character != ' ' && character != '\n'; character = read_character()) {
        if (letters < sizeof request.command - 1 && isalpha(character)) {
            request.command[letters++] = character;
        } else {
            well_formed = false;
        }
    }
    for (; character != '\n'; character = read_character()) {
        if (digits < 2 * sizeof request.data && isxdigit(character)) {
            uint8_t &byte = request.data[digits++ / 2];
            byte = byte << 4 | ((character & 15) + 9 * (character >> 6));
        } else if (character != ' ') {
            well_formed = false;
        }
    }
    request.len = digits / 2;
    if (!well_formed || digits % 2 != 0) {
        reply_error(F("malformed: send a command, then up to 91 bytes in hexadecimal"));
        return false;
    }
    return true;
}
