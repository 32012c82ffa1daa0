/* What `transkernel pack` puts beside the runner: a guest, a mode, and how a native run of that guest ended.
 * tool/transkernel/package.py writes this layout. */
#ifndef TK_PACKAGE_H
#define TK_PACKAGE_H

#include <transkernel.h>

enum {
    TK_PACKAGE_MAGIC = 0x67706b74, /* "tkpg" */
    TK_PACKAGE_VERSION = 1,
    TK_MOST_SEGMENTS = 16,
    TK_GUEST_START = 0x21000000,
    TK_GUEST_END = 0x22000000, /* and the guest's first SP */
    TK_GUEST_STACK = TK_GUEST_END - (1 << 20),
    TK_SEGMENT_EXECUTABLE = 1,
    TK_SEGMENT_WRITABLE = 2,
};

struct tk_bytes {
    const uint8_t *start;
    uint32_t size;
};

/* Past the end of `first` or `last`, the segment's bytes are 0. */
struct tk_segment {
    uint32_t address, size, flags;
    struct tk_bytes first; /* before the run */
    struct tk_bytes last;  /* after it, if the segment is writable */
};

struct tk_package {
    uint32_t magic, version;
    enum tk_mode mode;
    uint32_t cache_size;
    uint32_t soak; /* further warm passes start until this many milliseconds of the board's time have passed */
    uint32_t entry;
    /* The native processor, before it executes the call that exits. */
    uint32_t r[16], apsr;
    uint32_t segment_count;
    uint64_t instructions; /* without system calls */
    struct tk_bytes output;
    struct tk_segment segments[];
};

#define TK_PACKAGE ((const struct tk_package *)0x00040000)

#endif
