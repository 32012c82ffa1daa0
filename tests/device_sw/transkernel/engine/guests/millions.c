/* Holds the numbers around each multiple of 2^20 up to 2^24 when it reaches `cold`. */
#include <guest.h>

uint32_t numbers[16][512];

[[gnu::noinline]] void cold(void)
{
    puts("cold");
}

int main(void)
{
    for (uint32_t row = 0; row < 16; row++)
        for (uint32_t column = 0; column < 512; column++)
            numbers[row][column] = (row << 20) + column;
    cold();
    return 0;
}
