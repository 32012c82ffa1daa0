/* Suspends and resumes a tree of devices as a kernel does: in phases, over lists, through the callbacks of buses and
 * drivers, with locks, counted clocks, and barriers around the registers, which here are memory. */
#include <guest.h>

enum { DEVICES = 48, CLOCKS = 8, REGISTERS = 8, CYCLES = 28, BUSY = -16 };
enum phase { PREPARE, SUSPEND, SUSPEND_LATE, RESUME_EARLY, RESUME, COMPLETE, PHASES };
enum { CONTROL, STATUS, INTERRUPTS, ENABLED = 1 };

struct link {
    struct link *next, *previous;
};
struct clock {
    struct clock *parent;
    int users, lock;
    volatile uint32_t gate;
};
struct device;
struct operations {
    int (*in[PHASES])(struct device *device);
};
struct device {
    struct link link;
    struct device *parent;
    const struct operations *bus, *driver;
    struct clock *clock;
    int references, lock, awake_children;
    enum phase phase;
    volatile uint32_t registers[REGISTERS];
    uint32_t saved[REGISTERS];
};

static struct device devices[DEVICES];
static struct clock clocks[CLOCKS];
static struct link lists[PHASES];
static int list_lock, callbacks;

static void lock(int *word)
{
    while (__atomic_exchange_n(word, 1, __ATOMIC_ACQUIRE)) {}
}

static void unlock(int *word)
{
    __atomic_store_n(word, 0, __ATOMIC_RELEASE);
}

static uint32_t read_register(const struct device *device, int number)
{
    uint32_t value = device->registers[number];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return value;
}

static void write_register(struct device *device, int number, uint32_t value)
{
    __atomic_thread_fence(__ATOMIC_RELEASE);
    device->registers[number] = value;
}

static void count_user(struct clock *clock, int change)
{
    lock(&clock->lock);
    clock->users += change;
    if (clock->gate != (clock->users > 0)) {
        if (clock->parent)
            count_user(clock->parent, change);
        clock->gate = clock->users > 0;
    }
    unlock(&clock->lock);
}

static int save(struct device *device)
{
    for (int number = 0; number < REGISTERS; number++)
        device->saved[number] = read_register(device, number);
    write_register(device, CONTROL, device->saved[CONTROL] & ~(uint32_t)ENABLED);
    return 0;
}

static int restore(struct device *device)
{
    for (int number = REGISTERS; number--;)
        write_register(device, number, device->saved[number]);
    return 0;
}

static int drain(struct device *device)
{
    write_register(device, STATUS, random32() % 8);
    for (int tries = 0; tries < 10; tries++) {
        uint32_t pending = read_register(device, STATUS);
        if (!pending)
            return save(device);
        write_register(device, STATUS, pending - 1);
    }
    return BUSY;
}

static int mask(struct device *device)
{
    write_register(device, INTERRUPTS, 0);
    return 0;
}

static int unmask(struct device *device)
{
    write_register(device, INTERRUPTS, read_register(device, INTERRUPTS) | 0xff00ff);
    return 0;
}

static int call(const struct operations *operations, struct device *device)
{
    if (!operations || !operations->in[device->phase])
        return 0;
    callbacks++;
    return operations->in[device->phase](device);
}

static int gate_clock(struct device *device)
{
    int error = call(device->driver, device);
    if (!error)
        count_user(device->clock, -1);
    return error;
}

static int ungate_clock(struct device *device)
{
    count_user(device->clock, 1);
    return call(device->driver, device);
}

static int forward(struct device *device)
{
    return call(device->driver, device);
}

static const struct operations BUSES[] = {
    {{[SUSPEND] = forward, [SUSPEND_LATE] = gate_clock, [RESUME_EARLY] = ungate_clock, [RESUME] = forward}},
    {{forward, gate_clock, forward, forward, ungate_clock, forward}},
    {},
};
static const struct operations DRIVERS[] = {
    {{[SUSPEND] = save, [RESUME] = restore}},
    {{[PREPARE] = mask, [SUSPEND] = drain, [RESUME] = restore, [COMPLETE] = unmask}},
    {{[SUSPEND_LATE] = mask, [RESUME_EARLY] = unmask}},
    {{[SUSPEND] = mask, [SUSPEND_LATE] = drain, [RESUME_EARLY] = restore, [RESUME] = unmask}},
};

static void add_after(struct link *link, struct link *before)
{
    *link = (struct link){before->next, before};
    before->next = link->next->previous = link;
}

static int visit(struct device *device, enum phase phase)
{
    if (phase == SUSPEND && device->awake_children)
        return BUSY;
    lock(&device->lock);
    device->phase = phase;
    int error = call(device->bus->in[phase] ? device->bus : device->driver, device);
    if (!error && device->parent && (phase == SUSPEND || phase == RESUME))
        __atomic_fetch_add(&device->parent->awake_children, phase == RESUME ? 1 : -1, __ATOMIC_SEQ_CST);
    unlock(&device->lock);
    return error;
}

/* Each device moves on to the next phase's list. Children go down before their parents, and come up after them. */
int run_phase(enum phase phase)
{
    struct link *from = &lists[phase];
    struct link *to = &lists[(phase + 1) % PHASES];
    bool backwards = phase == SUSPEND || phase == SUSPEND_LATE || phase == COMPLETE;
    int error = 0;
    lock(&list_lock);
    while (!error && from->next != from) {
        struct device *device = (struct device *)(backwards ? from->previous : from->next);
        __atomic_fetch_add(&device->references, 1, __ATOMIC_RELAXED);
        unlock(&list_lock);
        error = visit(device, phase);
        lock(&list_lock);
        device->link.previous->next = device->link.next;
        device->link.next->previous = device->link.previous;
        add_after(&device->link, backwards ? to : to->previous);
        __atomic_fetch_sub(&device->references, 1, __ATOMIC_ACQ_REL);
    }
    unlock(&list_lock);
    return error;
}

int main(void)
{
    for (struct link *list = lists; list < lists + PHASES; list++)
        *list = (struct link){list, list};
    for (int number = 1; number < CLOCKS; number++)
        clocks[number].parent = &clocks[(number - 1) / 2];
    for (int number = 0; number < DEVICES; number++) {
        struct device *device = &devices[number];
        if (number) {
            device->parent = &devices[(number - 1) / 3];
            device->parent->awake_children++;
        }
        device->bus = &BUSES[random32() % 3];
        device->driver = &DRIVERS[random32() % 4];
        device->clock = &clocks[random32() % CLOCKS];
        count_user(device->clock, 1);
        write_register(device, CONTROL, random32() | ENABLED);
        add_after(&device->link, lists[PREPARE].previous);
    }
    for (int step = 0; step < CYCLES * PHASES; step++)
        if (run_phase((enum phase)(step % PHASES)))
            return 1;
    printf("%d cycles of %d devices, %d callbacks\n", CYCLES, DEVICES, callbacks);
}
