/* What the fuzz targets share. */
#ifndef FUZZ_ORACLE_H
#define FUZZ_ORACLE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <motecrypt.h>

/* Outputs start with this value, so that one left unwritten shows. */
enum { UNWRITTEN = 0xEE };

#define EXPECT(condition) expect(condition, #condition)

static inline void expect(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "oracle failed: %s\n", condition);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
