/* Recursion through more code than a small cache holds, left by returns and by long jumps. Return addresses that are
 * read as data go into memory, where they are compared with a native run's. */
#include "jumps.h"

jump_buffer escape;
uint32_t result, callers[4];

[[gnu::noinline]] static void note_caller(uint32_t *place)
{
    *place = (uint32_t)__builtin_return_address(0);
}

/* It reads LR only after a branch. */
[[gnu::naked]] static void note_caller_if(uint32_t *place, bool wanted)
{
    __asm__("cmp r1, #0\n bne 1f\n bx lr\n 1: str lr, [r0]\n bx lr");
}

void (*volatile note_by_pointer)(uint32_t *place) = note_caller;

typedef uint32_t level(uint32_t depth, bool jumps);
extern level *const LEVELS[];

#define STIR4(n) STIR(n); STIR(n + 1); STIR(n + 2); STIR(n + 3)
#define STIR(n) result = (result ^ result >> ((n) % 13 + 1)) * (2 * (n) + 40503) + depth; __asm__("" : : : "memory")
#define LEVEL(n, next)                                                                                                 \
    [[gnu::noinline]] static uint32_t level##n(uint32_t depth, bool jumps)                                             \
    {                                                                                                                  \
        if (!depth && jumps)                                                                                           \
            long_jump(escape, n + 1);                                                                                  \
        STIR4(n); STIR4(n + 20); STIR4(n + 40);                                                                        \
        uint32_t below = depth ? next(depth - 1, jumps) : 0;                                                           \
        STIR4(n + 60); STIR4(n + 80); STIR4(n + 100);                                                                  \
        return below ^ result;                                                                                         \
    }

LEVEL(0, LEVELS[depth % 2]) LEVEL(1, level0) LEVEL(2, level1) LEVEL(3, level2) LEVEL(4, level3) LEVEL(5, level4)
LEVEL(6, level5) LEVEL(7, level6) LEVEL(8, level7) LEVEL(9, level8) LEVEL(10, level9) LEVEL(11, level10)
level *const LEVELS[] = {level11, level10};

int main(void)
{
    note_caller(&callers[0]);
    note_by_pointer(&callers[1]);
    note_by_pointer(&callers[2]);
    note_caller_if(&callers[3], true);
    result += level11(40, false);
    int from = set_jump(escape);
    if (!from)
        level11(25, true);
    result += (uint32_t)from + level3(5, false);
    return 0;
}
