/* setjmp and longjmp, as a C library for A32 has them. */
#include <guest.h>

typedef uint32_t jump_buffer[10];

[[gnu::naked, gnu::returns_twice]] static int set_jump(jump_buffer buffer)
{
    __asm__("mov ip, r0\n stm ip!, {r4-r11}\n mov r2, sp\n stm ip, {r2, lr}\n mov r0, #0\n bx lr");
}

[[gnu::naked, gnu::noreturn]] static void long_jump(jump_buffer buffer, int value)
{
    __asm__("ldm r0!, {r4-r11}\n ldm r0, {r2, lr}\n mov sp, r2\n mov r0, r1\n bx lr");
}
