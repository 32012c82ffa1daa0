/* An interpreter that dispatches by computed goto, with handlers of a few instructions. */
#include <guest.h>

enum { PUSH, ADD, DUP, SWAP, MIX, LOOP, HALT };
uint8_t bytecode[] = {PUSH, 7, DUP, PUSH, 3, ADD, SWAP, MIX, DUP, PUSH, 11, MIX, ADD, LOOP, 2, HALT};
uint32_t turns = 150, result;

int main(void)
{
    static const void *const HANDLERS[] = {&&push, &&add, &&dup, &&swap, &&mix, &&loop, &&halt};
    uint32_t stack[8] = {}, *top = stack, left = turns;
    const uint8_t *next = bytecode;
#define NEXT goto *HANDLERS[*next++]
    NEXT;
push: *++top = *next++; NEXT;
add: top--; top[0] += top[1]; NEXT;
dup: top[1] = top[0]; top++; NEXT;
swap: top[1] = top[0]; top[0] = top[-1]; top[-1] = top[1]; NEXT;
mix: top--; top[0] = top[0] * 33 ^ top[1] >> 3; NEXT;
loop: next = --left ? bytecode + *next : next + 1; NEXT;
halt: result = *top;
    return 0;
}
