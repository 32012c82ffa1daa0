/* LZSS with hash chains: it compresses generated text, expands it, and compares. */
#include <guest.h>

enum { SIZE = 20000, WINDOW = 4096, SHORTEST = 3, LONGEST = SHORTEST + 15, HASHES = 1024, TRIES = 8 };

static uint8_t text[SIZE + LONGEST], packed[SIZE * 9 / 8 + 1], expanded[SIZE];
static uint16_t newest[HASHES], older[WINDOW]; /* a position plus one, or 0 */

static uint32_t hash(const uint8_t *bytes)
{
    return ((uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) * 2654435761U) >> 22;
}

static size_t longest_match(size_t at, size_t size, size_t *distance)
{
    size_t best = 0;
    size_t limit = size - at < LONGEST ? size - at : LONGEST;
    size_t link = newest[hash(text + at)];
    for (int tries = TRIES; tries-- && link && at - (link - 1) < WINDOW; link = older[(link - 1) % WINDOW]) {
        size_t length = 0;
        while (length < limit && text[link - 1 + length] == text[at + length])
            length++;
        if (length > best) {
            best = length;
            *distance = at - (link - 1);
        }
    }
    return best;
}

size_t pack(size_t size)
{
    uint8_t *out = packed;
    uint8_t *flags = out;
    for (size_t at = 0, items = 0; at < size; items++) {
        if (items % 8 == 0)
            *(flags = out++) = 0;
        size_t distance = 0;
        size_t length = longest_match(at, size, &distance);
        if (length >= SHORTEST) {
            *flags |= (uint8_t)(1 << (items % 8));
            *out++ = (uint8_t)distance;
            *out++ = (uint8_t)((distance >> 8) << 4 | (length - SHORTEST));
        } else {
            *out++ = text[at];
            length = 1;
        }
        for (; length--; at++) {
            uint16_t *head = &newest[hash(text + at)];
            older[at % WINDOW] = *head;
            *head = (uint16_t)(at + 1);
        }
    }
    return (size_t)(out - packed);
}

size_t expand(const uint8_t *in, size_t size, uint8_t *start)
{
    uint8_t *out = start;
    unsigned flags = 1;
    for (const uint8_t *end = in + size; in < end; flags >>= 1) {
        if (flags == 1)
            flags = 0x100U | *in++;
        if (flags & 1) {
            const uint8_t *from = out - (in[0] | (in[1] >> 4) << 8);
            for (int length = (in[1] & 15) + SHORTEST; length--;)
                *out++ = *from++;
            in += 2;
        } else {
            *out++ = *in++;
        }
    }
    return (size_t)(out - start);
}

int main(void)
{
    static const char *const SYLLABLES[] = {
        "de", "vi", "ce ", "sus", "pend ", "re", "sume ", "the ", "clo", "ck", "s. ",
    };
    for (size_t at = 0; at < SIZE;)
        for (const char *next = SYLLABLES[random32() % 11]; *next;)
            text[at++] = (uint8_t)*next++;
    size_t size = pack(SIZE);
    printf("%d bytes pack into %u\n", SIZE, size);
    return expand(packed, size, expanded) != SIZE || memcmp(text, expanded, SIZE);
}
