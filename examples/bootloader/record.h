/* The record of the last image accepted: the version floor, and the only payload that may start.
 * It is in flash, since an application can write the EEPROM but cannot execute SPM. */
#ifndef RECORD_H
#define RECORD_H

#include <stdbool.h>
#include <stdint.h>

enum { RECORD_FORMAT = 1 };

typedef struct {
    uint8_t format;
    uint32_t release; /* major << 24 | minor << 16 | revision */
    uint32_t build;
    uint32_t security_counter;
    uint16_t payload_offset; /* within the staging slot */
    uint32_t payload_size;
    uint8_t payload_digest[32];
} record;

/* Also finishes or undoes a store that was cut short. With no record, gives false and zeros. */
bool record_load(record *out);

/* After a power cut at any moment, record_load gives either the old record or the new one.
 * record_load must have run since the last reset. */
void record_store(const record *in);

#endif
