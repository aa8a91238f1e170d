/* A mote_rng for measurements and tests: it replays bytes that the host provides. Never ship it. */
#include <motecrypt.h>

/* The host writes these. The tape repeats from its start, and fill fails once calls_left is 0. */
struct {
    uint8_t calls_left;
    uint8_t last;
    uint8_t next;
    uint8_t bytes[128];
} harness_tape;

static int fill(void *state, uint8_t *out, size_t len) {
    (void)state;
    if (harness_tape.calls_left == 0) {
        return -1;
    }
    harness_tape.calls_left--;
    uint8_t next = harness_tape.next;
    for (; len != 0; len--) {
        *out++ = harness_tape.bytes[next];
        next = next == harness_tape.last ? 0 : next + 1;
    }
    harness_tape.next = next;
    return 0;
}

const mote_rng harness_rng = {fill, NULL};
