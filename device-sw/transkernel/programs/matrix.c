/* Fixed-point arithmetic: a product of matrices with 64-bit sums, and a filter over an image that saturates. */
#include <guest.h>

enum { ORDER = 44, SIDE = 112, FRACTION = 16 };

static int32_t left[ORDER][ORDER], right[ORDER][ORDER], product[ORDER][ORDER];
static int16_t image[SIDE][SIDE], filtered[SIDE][SIDE];
int16_t weights[3][3] = {{-20, -45, -20}, {-45, 516, -45}, {-20, -45, -20}};

static void multiply(void)
{
    for (int row = 0; row < ORDER; row++)
        for (int column = 0; column < ORDER; column++) {
            int64_t sum = 0;
            for (int at = 0; at < ORDER; at++)
                sum += (int64_t)left[row][at] * right[at][column];
            product[row][column] = (int32_t)(sum >> FRACTION);
        }
}

static int16_t saturated(int32_t value)
{
    if (value > INT16_MAX)
        return INT16_MAX;
    return (int16_t)(value < INT16_MIN ? INT16_MIN : value);
}

static void sharpen(void)
{
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++) {
            int32_t sum = 0;
            for (int down = 0; down < 3; down++)
                for (int across = 0; across < 3; across++)
                    sum += image[y + down - 1][x + across - 1] * weights[down][across];
            filtered[y][x] = saturated(sum >> 8);
        }
}

int main(void)
{
    for (int row = 0; row < ORDER; row++)
        for (int column = 0; column < ORDER; column++) {
            left[row][column] = (int32_t)random32() >> 12;
            right[row][column] = (int32_t)random32() >> 12;
        }
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            image[y][x] = (int16_t)random32();
    multiply();
    sharpen();
    uint32_t trace = 0;
    int32_t diagonal = 0;
    for (int at = 0; at < ORDER; at++)
        trace += (uint32_t)product[at][at];
    for (int at = 0; at < SIDE; at++)
        diagonal += filtered[at][at];
    printf("trace %08x, diagonal %d\n", trace, diagonal);
}
