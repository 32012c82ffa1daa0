/* The small C library of a guest. It is A32 like the guest, and is translated with it.
 *
 * It needs two of Linux's system calls, write and exit. The functions of standard C act as they do there.
 */
#ifndef TK_GUEST_H
#define TK_GUEST_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

int main(void);
[[noreturn]] void exit(int status);
int write(int descriptor, const void *bytes, size_t size);

/* The conversions are d, i, u, x, p, c, s and %, with the flags - and 0, a width, and the lengths l and z.
 * Any other is copied as it stands. */
[[gnu::format(printf, 1, 2)]] int printf(const char *format, ...);
[[gnu::format(printf, 3, 4)]] int snprintf(char *text, size_t size, const char *format, ...);
int vsnprintf(char *text, size_t size, const char *format, va_list arguments);
int putchar(int character);
int puts(const char *text);

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *one, const void *other, size_t size);
size_t strlen(const char *text);
int strcmp(const char *one, const char *other);

/* The same sequence in every run. */
uint32_t random32(void);

#endif
