/* A generic quicksort, which compares through a pointer, orders records by three keys in turn. */
#include <guest.h>

enum { RECORDS = 700, FEW = 8 };

struct record {
    int32_t number;
    uint16_t group, rank;
    char name[8];
};
typedef int comparison(const void *one, const void *other);

static struct record records[RECORDS];

static void swap(uint32_t *one, uint32_t *other, size_t size)
{
    for (; size; size -= sizeof *one) {
        uint32_t kept = *one;
        *one++ = *other;
        *other++ = kept;
    }
}

/* `size` is a multiple of four. */
void sort(void *items, size_t count, size_t size, comparison *compare)
{
    char *first = items;
    while (count > FEW) {
        swap((void *)first, (void *)(first + (count / 2 * size)), size);
        size_t low = 0;
        for (size_t high = count;; swap((void *)(first + (low * size)), (void *)(first + (high * size)), size)) {
            while (++low < count && compare(first + (low * size), first) < 0) {}
            while (compare(first + (--high * size), first) > 0) {}
            if (low >= high) {
                low = high;
                break;
            }
        }
        swap((void *)first, (void *)(first + (low * size)), size);
        sort(first, low, size, compare);
        first += (low + 1) * size;
        count -= low + 1;
    }
    for (size_t next = 1; next < count; next++)
        for (char *at = first + (next * size); at > first && compare(at - size, at) > 0; at -= size)
            swap((void *)(at - size), (void *)at, size);
}

static int by_number(const void *one, const void *other)
{
    const struct record *left = one, *right = other;
    return (left->number > right->number) - (left->number < right->number);
}

static int by_group(const void *one, const void *other)
{
    const struct record *left = one, *right = other;
    return left->group != right->group ? left->group - right->group : left->rank - right->rank;
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct record *)one)->name, ((const struct record *)other)->name);
}

comparison *orders[] = {by_number, by_group, by_name};

int main(void)
{
    for (struct record *record = records; record < records + RECORDS; record++) {
        record->number = (int32_t)random32();
        record->group = random32() % 16;
        record->rank = (uint16_t)random32();
        for (size_t at = 0; at < sizeof record->name - 1; at++)
            record->name[at] = (char)('a' + (random32() % 6));
    }
    int disorder = 0;
    for (size_t order = 0; order < sizeof orders / sizeof *orders; order++) {
        sort(records, RECORDS, sizeof *records, orders[order]);
        for (int at = 1; at < RECORDS; at++)
            disorder += orders[order](&records[at - 1], &records[at]) > 0;
    }
    printf("%d records from %s to %s, %d out of order\n", RECORDS, records[0].name, records[RECORDS - 1].name,
           disorder);
    return disorder > 0;
}
