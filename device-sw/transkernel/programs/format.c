/* Formats the lines of a log into a ring, as a kernel's printk does. Most of the work is in runtime/print.c. */
#include <guest.h>

enum { LINES = 500, RING = 64, WIDTH = 96 };

static char ring[RING][WIDTH];
static int lines, bytes;

[[gnu::format(printf, 2, 3)]] static void log_line(const char *device, const char *format, ...)
{
    static uint32_t microseconds;
    microseconds += random32() % 50000;
    char *line = ring[lines++ % RING];
    int used = snprintf(line, WIDTH, "[%5u.%06u] %s: ", microseconds / 1000000, microseconds % 1000000, device);
    va_list arguments;
    va_start(arguments);
    bytes += used + vsnprintf(line + used, (size_t)(WIDTH - used), format, arguments);
    va_end(arguments);
}

int main(void)
{
    static const char *const DEVICES[] = {"mmc0", "usb 1-1.2", "wlan0", "i2c-3", "regulator"};
    for (int line = 0; line < LINES; line++) {
        const char *device = DEVICES[random32() % 5];
        uint32_t value = random32();
        if (line % 3 == 0)
            log_line(device, "register %02x reads %08x", value % 256, value);
        else if (line % 3 == 1)
            log_line(device, "%-8s returned %d after %u us", value & 1 ? "suspend" : "resume", -(line % 23),
                     value >> 18);
        else
            log_line(device, "port %c is at %3u%%", 'A' + (line % 6), value % 101);
    }
    printf("%d bytes; the last line is %s\n", bytes, ring[(LINES - 1) % RING]);
}
