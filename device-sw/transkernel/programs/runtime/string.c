#include "guest.h"

typedef uint32_t word [[gnu::may_alias]];

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    char *target = to;
    const char *source = from;
    if (!(((uintptr_t)to | (uintptr_t)from) % sizeof(word)))
        for (; size >= sizeof(word); size -= sizeof(word), target += sizeof(word), source += sizeof(word))
            *(word *)target = *(const word *)source;
    while (size--)
        *target++ = *source++;
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    char *target = to;
    const char *source = from;
    if ((uintptr_t)to <= (uintptr_t)from)
        while (size--)
            *target++ = *source++;
    else
        while (size--)
            target[size] = source[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    unsigned char *target = to;
    if (!((uintptr_t)to % sizeof(word)))
        for (; size >= sizeof(word); size -= sizeof(word), target += sizeof(word))
            *(word *)target = 0x01010101U * (unsigned char)byte;
    while (size--)
        *target++ = (unsigned char)byte;
    return to;
}

int memcmp(const void *one, const void *other, size_t size)
{
    for (const unsigned char *left = one, *right = other; size--; left++, right++)
        if (*left != *right)
            return *left - *right;
    return 0;
}

size_t strlen(const char *text)
{
    const char *end = text;
    while (*end)
        end++;
    return (size_t)(end - text);
}

int strcmp(const char *one, const char *other)
{
    for (; *one && *one == *other; one++)
        other++;
    return (unsigned char)*one - (unsigned char)*other;
}
