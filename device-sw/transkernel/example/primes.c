/* A program of your own: transkernel cc primes.c -o primes.elf && transkernel run primes.elf */
#include <guest.h>

enum { LIMIT = 20000 };

static bool composite[LIMIT];

[[gnu::noinline]] static void strike_out(int prime)
{
    for (int multiple = 2 * prime; multiple < LIMIT; multiple += prime)
        composite[multiple] = true;
}

[[gnu::noinline]] static void report(int count, int last)
{
    printf("%d primes below %d; the last is %d\n", count, LIMIT, last);
}

int main(void)
{
    int count = 0;
    int last = 0;
    for (int number = 2; number < LIMIT; number++)
        if (!composite[number]) {
            strike_out(number);
            count++;
            last = number;
        }
    report(count, last);
}
