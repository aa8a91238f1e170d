/* Calls the library's functions by name, for tests under the sanitizers.
 *
 * A line of input is a name and its arguments: iHEX an integer, bHEX bytes at an odd address, aHEX
 * aligned bytes, sHEX the same buffer as that earlier argument, r the tape RNG. The name `tape`
 * loads that RNG. The reply is the result and every buffer. Buffers end where their blocks do. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <motecrypt.h>

enum { MOST_ARGUMENTS = 6 };

extern const mote_rng harness_rng;
extern uint8_t harness_tape[];

typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

typedef struct {
    uint8_t *block;
    uint8_t *bytes;
    size_t len;
} buffer;

static uint8_t digit(char character) {
    return (uint8_t)(character <= '9' ? character - '0' : character - 'a' + 10);
}

static buffer decode(const char *text, size_t offset) {
    buffer result = {NULL, NULL, strlen(text) / 2};
    result.block = malloc(result.len + offset);
    result.bytes = result.block + offset;
    for (size_t i = 0; i < result.len; i++) {
        result.bytes[i] = (uint8_t)(digit(text[2 * i]) << 4 | digit(text[2 * i + 1]));
    }
    return result;
}

static void call(const char *name) {
    uintptr_t values[MOST_ARGUMENTS] = {0};
    buffer buffers[MOST_ARGUMENTS] = {{NULL, NULL, 0}};
    const char *word = NULL;
    for (int i = 0; i < MOST_ARGUMENTS && (word = strtok(NULL, " \n")) != NULL; i++) {
        if (word[0] == 'a' || word[0] == 'b') {
            buffers[i] = decode(word + 1, word[0] == 'b');
            values[i] = (uintptr_t)buffers[i].bytes;
        } else if (word[0] == 'r') {
            values[i] = (uintptr_t)&harness_rng;
        } else {
            const uintptr_t number = strtoull(word + 1, NULL, 16);
            values[i] = word[0] == 's' ? values[number % MOST_ARGUMENTS] : number;
        }
    }
    uintptr_t result = 0;
    if (strcmp(name, "tape") == 0 && buffers[0].bytes != NULL) {
        memcpy(harness_tape, buffers[0].bytes, buffers[0].len);
    } else {
        any_function *function = (any_function *)dlsym(dlopen(NULL, RTLD_NOW), name);
        result = function(values[0], values[1], values[2], values[3], values[4], values[5]);
    }
    printf("%x", (unsigned)result);
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        putchar(',');
        for (size_t j = 0; j < buffers[i].len; j++) {
            putchar("0123456789abcdef"[buffers[i].bytes[j] >> 4]);
            putchar("0123456789abcdef"[buffers[i].bytes[j] & 15]);
        }
        free(buffers[i].block);
    }
    putchar('\n');
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    puts("ready");
    while (fflush(stdout) == 0 && getline(&line, &room, stdin) > 0) {
        const char *name = strtok(line, " \n");
        if (name != NULL) {
            call(name);
        }
    }
    free(line);
    return 0;
}
