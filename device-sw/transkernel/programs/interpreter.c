/* A stack machine that dispatches by a switch. Its bytecode finds the longest Collatz sequence. */
#include <guest.h>

enum opcode : uint8_t {
    PUSH, LOAD, STORE, DUP, DROP, ADD, SUBTRACT, MULTIPLY, AND, SHIFT_RIGHT, LESS,
    JUMP, JUMP_IF_ZERO, CALL, RETURN, HALT,
};
enum { START, BEST, VALUE, STEPS, VARIABLES };
enum { LOOP = 4, SHORTER = 19, COUNT = 34, STEP = 40, EVEN = 64, NEXT = 69, DONE = 80 };

uint8_t bytecode[] = {
    PUSH, 1, STORE, START,
    [LOOP] = LOAD, START, CALL, COUNT, LOAD, BEST, LOAD, STEPS, LESS, JUMP_IF_ZERO, SHORTER,
    LOAD, STEPS, STORE, BEST,
    [SHORTER] = LOAD, START, PUSH, 1, ADD, DUP, STORE, START, PUSH, 150, SUBTRACT, JUMP_IF_ZERO, DONE + 1, JUMP, LOOP,
    [COUNT] = STORE, VALUE, PUSH, 0, STORE, STEPS,
    [STEP] = PUSH, 1, LOAD, VALUE, LESS, JUMP_IF_ZERO, DONE,
    LOAD, VALUE, PUSH, 1, AND, JUMP_IF_ZERO, EVEN,
    LOAD, VALUE, PUSH, 3, MULTIPLY, PUSH, 1, ADD, JUMP, NEXT,
    [EVEN] = LOAD, VALUE, PUSH, 1, SHIFT_RIGHT,
    [NEXT] = STORE, VALUE, LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS, JUMP, STEP,
    [DONE] = RETURN, HALT,
};

static int32_t variables[VARIABLES];
static int32_t stack[64];
static const uint8_t *returns[16];

static bool interpret(const uint8_t *code)
{
    int32_t *top = stack;
    const uint8_t **frame = returns;
    for (const uint8_t *next = code;;) {
        switch (*next++) {
        case PUSH: *++top = *next++; break;
        case LOAD: *++top = variables[*next++]; break;
        case STORE: variables[*next++] = *top--; break;
        case DUP: top[1] = top[0]; top++; break;
        case DROP: top--; break;
        case ADD: top--; top[0] += top[1]; break;
        case SUBTRACT: top--; top[0] -= top[1]; break;
        case MULTIPLY: top--; top[0] *= top[1]; break;
        case AND: top--; top[0] &= top[1]; break;
        case SHIFT_RIGHT: top--; top[0] >>= top[1]; break;
        case LESS: top--; top[0] = top[0] < top[1]; break;
        case JUMP: next = code + *next; break;
        case JUMP_IF_ZERO: next = *top-- ? next + 1 : code + *next; break;
        case CALL: *frame++ = next + 1; next = code + *next; break;
        case RETURN: next = *--frame; break;
        case HALT: return true;
        default: return false;
        }
    }
}

int main(void)
{
    bool halted = interpret(bytecode);
    printf("the longest sequence below %d has %d steps\n", variables[START], variables[BEST]);
    return !halted;
}
