/* What the bootloader tells the sender. Each value is sent as it is. */
#ifndef STATUS_H
#define STATUS_H

typedef enum __attribute__((packed)) {
    STATUS_SEND_PAGE = '?',
    STATUS_GOOD = '+',
    STATUS_TOO_LARGE = 'L',
    STATUS_BAD_HEADER = 'H',
    STATUS_TRUNCATED = 'T',
    STATUS_BAD_ENTRIES = 'E',
    STATUS_OLDER = 'O',
    STATUS_OTHER_KEY = 'K',
    STATUS_DAMAGED = 'D',
    STATUS_BAD_SIGNATURE = 'S',
    STATUS_FLASH_FAILED = 'F'
} status;

#endif
