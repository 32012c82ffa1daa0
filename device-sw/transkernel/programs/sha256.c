/* SHA-256 of FIPS 180-4, whose rounds want more registers than there are. It derives its own constants. */
#include <guest.h>

enum { BLOCK = 64, ROUNDS = 64, SIZE = 400 * BLOCK };

static uint32_t constants[ROUNDS];
static uint8_t message[SIZE + BLOCK];

/* The first 32 bits of the fraction of the number's square or cube root, by bisection in words of 32 bits. */
static uint32_t root_fraction(uint32_t number, int degree)
{
    uint64_t root = 0;
    for (uint64_t bit = 1ULL << 34; bit; bit >>= 1) {
        uint32_t factor[] = {(uint32_t)(root | bit), (uint32_t)((root | bit) >> 32)};
        uint32_t power[5] = {factor[0], factor[1]};
        for (int times = 1; times < degree; times++) {
            uint64_t carry = 0;
            for (uint32_t at = 0, below = 0; at < 4; at++) {
                uint64_t low = ((uint64_t)power[at] * factor[0]) + (uint32_t)carry;
                uint64_t sum = ((uint64_t)below * factor[1]) + (uint32_t)low;
                below = power[at];
                power[at] = (uint32_t)sum;
                carry = (carry >> 32) + (low >> 32) + (sum >> 32);
            }
        }
        if (power[degree] < number)
            root |= bit;
    }
    return (uint32_t)root;
}

static uint32_t rotate(uint32_t word, int bits)
{
    return (word >> bits) | (word << (32 - bits));
}

void compress(uint32_t state[8], const uint8_t *block)
{
    uint32_t w[ROUNDS];
    for (int t = 0; t < 16; t++, block += 4)
        w[t] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
    for (int t = 16; t < ROUNDS; t++)
        w[t] = w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ (w[t - 15] >> 3)) + w[t - 7] +
               (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ (w[t - 2] >> 10));
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int t = 0; t < ROUNDS; t++) {
        uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                         constants[t] + w[t];
        uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

int main(void)
{
    uint32_t state[8];
    for (uint32_t number = 2, primes = 0; primes < ROUNDS; number++) {
        uint32_t divisor = 2;
        while (divisor * divisor <= number && number % divisor)
            divisor++;
        if (divisor * divisor <= number)
            continue;
        if (primes < 8)
            state[primes] = root_fraction(number, 2);
        constants[primes++] = root_fraction(number, 3);
    }
    memset(message, 'a', SIZE);
    message[SIZE] = 0x80;
    for (int byte = 0; byte < 4; byte++)
        message[sizeof message - 1 - (size_t)byte] = (uint8_t)((SIZE * 8) >> (8 * byte));
    for (size_t at = 0; at < sizeof message; at += BLOCK)
        compress(state, message + at);
    printf("%d times a: ", SIZE);
    for (int word = 0; word < 8; word++)
        printf("%08x", state[word]);
    putchar('\n');
}
