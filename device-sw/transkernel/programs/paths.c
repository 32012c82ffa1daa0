/* Dijkstra's shortest paths through a random graph of linked edges, with a binary heap. */
#include <guest.h>

enum { VERTICES = 600, EDGES = 3000, SOURCES = 8 };

struct edge {
    struct edge *next;
    uint16_t to, length;
};
struct entry {
    uint32_t distance, vertex;
};

static struct edge edges[EDGES];
static struct edge *leaving[VERTICES];
static uint32_t distances[VERTICES];
static struct entry heap[EDGES + 1];
static size_t waiting;

static void push(struct entry entry)
{
    size_t at = waiting++;
    for (; at && heap[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static struct entry pop(void)
{
    struct entry nearest = heap[0];
    struct entry last = heap[--waiting];
    size_t at = 0;
    for (size_t child; (child = (2 * at) + 1) < waiting; at = child) {
        child += child + 1 < waiting && heap[child + 1].distance < heap[child].distance;
        if (last.distance <= heap[child].distance)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

/* How far the farthest vertex is that can be reached. */
uint32_t search(uint32_t source)
{
    uint32_t farthest = 0;
    memset(distances, 0xff, sizeof distances);
    distances[source] = 0;
    push((struct entry){0, source});
    while (waiting) {
        struct entry entry = pop();
        if (entry.distance > distances[entry.vertex])
            continue;
        farthest = entry.distance;
        for (const struct edge *edge = leaving[entry.vertex]; edge; edge = edge->next)
            if (entry.distance + edge->length < distances[edge->to]) {
                distances[edge->to] = entry.distance + edge->length;
                push((struct entry){distances[edge->to], edge->to});
            }
    }
    return farthest;
}

int main(void)
{
    for (struct edge *edge = edges; edge < edges + EDGES; edge++) {
        struct edge **list = &leaving[random32() % VERTICES];
        edge->next = *list;
        edge->to = (uint16_t)(random32() % VERTICES);
        edge->length = (uint16_t)(1 + (random32() % 1000));
        *list = edge;
    }
    uint32_t sum = 0;
    for (uint32_t source = 0; source < SOURCES; source++)
        sum += search(source);
    printf("the farthest vertices from %d sources are %u away in all\n", SOURCES, sum);
}
