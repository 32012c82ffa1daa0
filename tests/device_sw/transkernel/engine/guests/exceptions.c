/* Little else than long jumps. */
#include "jumps.h"

jump_buffer escape;
uint32_t turns = 200, result;

[[gnu::noinline]] static void attempt(uint32_t turn)
{
    if (turn % 2)
        long_jump(escape, 1);
    result = result * 3 + turn;
}

int main(void)
{
    for (volatile uint32_t turn = 0; turn < turns; turn++)
        if (!set_jump(escape))
            attempt(turn);
    return 0;
}
