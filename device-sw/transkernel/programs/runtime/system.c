#include "guest.h"

enum { SYSTEM_EXIT = 1, SYSTEM_WRITE = 4 };

static int system_call(int number, int first, const void *second, size_t third)
{
    register int r7 __asm__("r7") = number;
    register int r0 __asm__("r0") = first;
    register const void *r1 __asm__("r1") = second;
    register size_t r2 __asm__("r2") = third;
    __asm__ volatile("svc #0" : "+r"(r0) : "r"(r7), "r"(r1), "r"(r2) : "memory");
    return r0;
}

int write(int descriptor, const void *bytes, size_t size)
{
    return system_call(SYSTEM_WRITE, descriptor, bytes, size);
}

void exit(int status)
{
    for (;;)
        system_call(SYSTEM_EXIT, status, nullptr, 0);
}

[[noreturn]] void _start(void)
{
    exit(main());
}
