/* Reaches `cold` on a stack in its static memory, while main's frames wait on the first. */
#include <guest.h>

enum { WORDS = 256, SAVED = 10 };

alignas(8) uint32_t stack[WORDS];
uint32_t *first, *second;

[[gnu::naked, gnu::noinline]] void swap(uint32_t **from, uint32_t *to)
{
    __asm__("push {r4-r12, lr}\n str sp, [r0]\n mov sp, r1\n pop {r4-r12, pc}");
}

[[gnu::noinline]] void cold(int turn)
{
    printf("%d\n", turn);
}

static void body(void)
{
    for (int turn = 0;; turn++) {
        if (turn)
            cold(turn);
        swap(&second, first);
    }
}

int main(void)
{
    second = &stack[WORDS - SAVED];
    second[SAVED - 1] = (uint32_t)body;
    for (int turn = 0; turn < 3; turn++)
        swap(&first, second);
    return 0;
}
