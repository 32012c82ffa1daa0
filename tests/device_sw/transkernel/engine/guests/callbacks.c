/* Calls and tail calls through pointers, to functions of a few instructions. */
#include <guest.h>

struct shape {
    uint32_t (*area)(const struct shape *shape);
    uint32_t width, height;
    const struct shape *inner;
};

static uint32_t square(const struct shape *shape) { return shape->width * shape->width; }
static uint32_t oblong(const struct shape *shape) { return shape->width * shape->height; }
static uint32_t triangle(const struct shape *shape) { return shape->width * shape->height / 2; }
static uint32_t alias(const struct shape *shape) { return shape->inner->area(shape->inner); }

struct shape shapes[] = {{square, 3}, {oblong, 4, 5}, {triangle, 6, 7}, {alias, .inner = shapes}, {oblong, 8, 9}};
uint32_t turns = 500, result;

int main(void)
{
    for (uint32_t turn = 0; turn < turns; turn++)
        result = result * 3 + shapes[turn % 5].area(&shapes[turn % 5]);
    return 0;
}
