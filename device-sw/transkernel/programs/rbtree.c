/* A red-black tree with parent pointers: insertions, searches, a walk in order, and a recursive check. */
#include <guest.h>

enum { NODES = 3000, SEARCHES = 5000, KEYS = 20000 };
enum side { LEFT, RIGHT };

struct node {
    struct node *child[2], *parent;
    uint32_t key;
    bool red;
};

static struct node pool[NODES];
static struct node *root;

static enum side side_of(const struct node *node)
{
    return node->parent->child[RIGHT] == node;
}

/* Lifts the node above its parent. */
static void rotate(struct node *node)
{
    struct node *parent = node->parent;
    enum side side = side_of(node);
    *(parent->parent ? &parent->parent->child[side_of(parent)] : &root) = node;
    node->parent = parent->parent;
    parent->child[side] = node->child[!side];
    if (parent->child[side])
        parent->child[side]->parent = parent;
    node->child[!side] = parent;
    parent->parent = node;
}

static void rebalance(struct node *node)
{
    while (node->parent && node->parent->red) {
        struct node *parent = node->parent;
        struct node *grandparent = parent->parent;
        struct node *uncle = grandparent->child[!side_of(parent)];
        grandparent->red = true;
        if (uncle && uncle->red) {
            parent->red = uncle->red = false;
            node = grandparent;
            continue;
        }
        if (side_of(node) != side_of(parent)) {
            rotate(node);
            parent = node;
        }
        rotate(parent);
        parent->red = false;
        break;
    }
    root->red = false;
}

bool insert(struct node *node, uint32_t key)
{
    struct node *parent = nullptr;
    struct node **link = &root;
    while (*link) {
        parent = *link;
        if (key == parent->key)
            return false;
        link = &parent->child[key > parent->key];
    }
    *node = (struct node){.parent = parent, .key = key, .red = true};
    *link = node;
    rebalance(node);
    return true;
}

struct node *find(uint32_t key)
{
    struct node *node = root;
    while (node && node->key != key)
        node = key < node->key ? node->child[LEFT] : node->child[RIGHT];
    return node;
}

static struct node *leftmost(struct node *node)
{
    while (node->child[LEFT])
        node = node->child[LEFT];
    return node;
}

static struct node *successor(struct node *node)
{
    if (node->child[RIGHT])
        return leftmost(node->child[RIGHT]);
    while (node->parent && side_of(node) == RIGHT)
        node = node->parent;
    return node->parent;
}

/* Negative if the tree breaks a rule. */
static int black_height(const struct node *node)
{
    if (!node)
        return 0;
    int left = black_height(node->child[LEFT]);
    int right = black_height(node->child[RIGHT]);
    if (left < 0 || left != right || (node->red && node->parent->red))
        return -1;
    return left + !node->red;
}

int main(void)
{
    for (int used = 0; used < NODES;)
        used += insert(&pool[used], random32() % KEYS);
    int found = 0;
    for (int search = 0; search < SEARCHES; search++)
        found += find(random32() % KEYS) != nullptr;
    int rising = 1;
    for (struct node *node = leftmost(root), *next; (next = successor(node)); node = next)
        rising += node->key < next->key;
    int height = black_height(root);
    printf("%d keys in order, black height %d, %d found\n", rising, height, found);
    return rising != NODES || height < 0;
}
