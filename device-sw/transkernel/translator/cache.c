#include "cache.h"

#include "engine.h"

enum { VENEER_BYTES = 8, PIN_BYTES = 4, MOST_CELLS = 0xffff / 4 };

/* An inline lookup reads two words from word (target mod 4) on. A target that is not aligned matches nothing but
 * `host`, which then leads to itself: the heads of the buckets are multiples of 4. */
struct slot {
    uint32_t guest, host, host_again;
    uint16_t labels, returns; /* a cell's number times 4 */
};

static struct {
    uint32_t start;     /* of the code */
    uint32_t at;        /* the end of the last block */
    uint32_t opened;    /* where the next starts */
    uint32_t code_end;  /* a quarter of the memory is for cells alone, so that no pin can starve them */
    uint32_t pins_end;  /* the end of the highest pin */
    struct slot *slots; /* cells are numbered from 1, downwards from here */
    uint32_t mask;
    uint32_t cells, taken, pins; /* those committed; with the open block's; the first ones, which are pins */
} cache;

static struct tk_cell *cell_at(uint32_t number)
{
    return (struct tk_cell *)cache.slots - number;
}

static struct slot *slot_of(uint32_t address)
{
    return &cache.slots[(address / 4) & cache.mask];
}

static uint32_t least(uint32_t one, uint32_t other)
{
    return one < other ? one : other;
}

static void synchronise(void)
{
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}

static void index_cell(uint32_t number)
{
    struct tk_cell *cell = cell_at(number);
    if (cell->kind == TK_CELL_STUB && !(cell->host & 1))
        return;
    uint16_t *head = cell->host & 1 ? &slot_of(cell->host)->returns : &slot_of(cell->guest)->labels;
    cell->next = *head;
    *head = (uint16_t)(number * 4);
}

static void measure(void)
{
    uint32_t tables = (cache.cells * sizeof(struct tk_cell)) + ((cache.mask + 1) * sizeof(struct slot));
    tk_engine.statistics.cache_bytes = cache.at - tk_address(tk_engine.config.memory) + tables;
}

static void write_stub(struct tk_cell *cell, enum tk_gate gate)
{
    struct tk_code code = {.at = cell->call, .end = cell->call + 2, .condition = TK_ALWAYS};
    cell->kind = TK_CELL_STUB;
    tk_thumb_branch(&code, TK_BRANCH_LINK, TK_ALWAYS, tk_cache_veneer(gate));
}

void tk_cache_start(void)
{
    uint32_t start = tk_address(tk_engine.config.memory);
    uint32_t size = tk_engine.config.memory_size;
    uint32_t table_bytes = 1U << (31 - __builtin_clz(size / 16));
    uint32_t *veneer = tk_engine.config.memory;
    for (uint32_t gate = 0; gate < TK_GATES; gate++) {
        *veneer++ = 0xf000f8df; /* ldr.w pc, [pc] */
        *veneer++ = tk_gate_address(gate);
    }
    cache.start = tk_address(veneer);
    cache.slots = tk_pointer((start + size - table_bytes) & -table_bytes);
    cache.mask = (table_bytes / sizeof(struct slot)) - 1;
    cache.code_end = tk_address(cache.slots) - least(size / 4, MOST_CELLS * sizeof(struct tk_cell));
    cache.cells = 0;
    tk_cache_empty();
}

struct tk_hash tk_cache_hash(void)
{
    return (struct tk_hash){tk_address(cache.slots), (uint8_t)(34 - __builtin_clz(cache.mask))};
}

const void *tk_cache_veneer(enum tk_gate gate)
{
    return (const char *)tk_engine.config.memory + (gate * VENEER_BYTES);
}

static uint32_t next_pin(void)
{
    uint32_t next = UINT32_MAX;
    for (uint32_t number = 1; number <= cache.pins; number++)
        if (cell_at(number)->host > cache.opened)
            next = least(next, cell_at(number)->host - 1);
    return next;
}

struct tk_code tk_cache_open(void)
{
    cache.taken = cache.cells;
    uint32_t end = least(least(next_pin(), cache.code_end), tk_address(cell_at(cache.cells)));
    return (struct tk_code){
        .at = tk_pointer(cache.opened),
        .end = tk_pointer(end > cache.opened ? end : cache.opened),
        .condition = TK_ALWAYS,
    };
}

bool tk_cache_skip(void)
{
    uint32_t pin = next_pin();
    if (pin != UINT32_MAX)
        cache.opened = pin + PIN_BYTES;
    return pin != UINT32_MAX;
}

void tk_cache_unskip(void)
{
    cache.opened = cache.at;
}

struct tk_cell *tk_cache_cell(struct tk_code *code, enum tk_cell_kind kind, uint32_t guest, uint32_t host)
{
    struct tk_cell *cell = cell_at(cache.taken + 1);
    uint32_t address = tk_address(cell);
    if (cache.taken == MOST_CELLS || address < tk_address(code->at) || address < cache.pins_end)
        code->full = true;
    if (code->full)
        return nullptr;
    cache.taken++;
    code->end = tk_pointer(least(tk_address(code->end), address));
    *cell = (struct tk_cell){.kind = kind, .guest = guest, .host = host};
    return cell;
}

struct tk_cell *tk_cache_stub(struct tk_code *code, enum tk_gate gate, uint32_t guest, uint16_t *branch)
{
    struct tk_cell *stub = tk_cache_cell(code, TK_CELL_STUB, guest, tk_address(branch));
    if (stub) {
        write_stub(stub, gate);
        tk_thumb_retarget(branch, stub);
    }
    return stub;
}

void tk_cache_commit(const struct tk_code *code)
{
    cache.at = cache.opened = tk_address(code->at);
    while (cache.cells < cache.taken)
        index_cell(++cache.cells);
    measure();
    synchronise();
}

void tk_cache_chain(const struct tk_cell *stub, uint32_t host)
{
    tk_thumb_retarget(tk_pointer(stub->host & ~1U), tk_pointer(host));
    synchronise();
}

struct tk_cell *tk_cache_label(uint32_t guest)
{
    for (uint32_t link = slot_of(guest)->labels; link; link = cell_at(link / 4)->next)
        if (cell_at(link / 4)->guest == guest)
            return cell_at(link / 4);
    return nullptr;
}

struct tk_cell *tk_cache_return(uint32_t host)
{
    if (!(host & 1) || host < cache.start || host > cache.code_end)
        return nullptr;
    for (uint32_t link = slot_of(host)->returns; link; link = cell_at(link / 4)->next)
        if (cell_at(link / 4)->host == host)
            return cell_at(link / 4);
    return nullptr;
}

uint32_t tk_cache_lookup(uint32_t target)
{
    if (target & 1)
        return tk_cache_return(target) ? target : 0;
    const struct tk_cell *label = tk_cache_label(target);
    if (!label)
        return 0;
    if (tk_engine.config.mode == TK_FULL) {
        if (label->kind != TK_CELL_TARGET)
            return 0;
        struct slot *slot = slot_of(target);
        slot->guest = target;
        slot->host = slot->host_again = label->host | 1;
    }
    return label->host | 1;
}

uint32_t tk_cache_near(uint32_t host)
{
    struct tk_cell nearest = {};
    for (uint32_t number = cache.pins + 1; number <= cache.cells && host < cache.at; number++) {
        const struct tk_cell *cell = cell_at(number);
        if (cell->kind != TK_CELL_STUB && cell->host <= (host | 1) && cell->host > nearest.host)
            nearest = *cell;
    }
    return nearest.guest;
}

void tk_cache_keep(uint32_t value)
{
    struct tk_cell *cell = tk_cache_return(value);
    if (cell)
        cell->kind = TK_CELL_KEPT;
}

void tk_cache_empty(void)
{
    for (uint32_t index = 0; index <= cache.mask; index++)
        cache.slots[index] = (struct slot){};
    cache.slots[0].guest = 4; /* which is never looked for in this slot, as 0 is */
    cache.pins = cache.pins_end = 0;
    for (uint32_t number = 1; number <= cache.cells; number++) {
        if (cell_at(number)->kind != TK_CELL_KEPT)
            continue;
        struct tk_cell *pin = cell_at(++cache.pins);
        *pin = *cell_at(number);
        write_stub(pin, TK_GATE_CHAIN);
        index_cell(cache.pins);
        uint16_t *place = tk_pointer(pin->host - 1);
        struct tk_code code = {.at = place, .end = place + (PIN_BYTES / 2), .condition = TK_ALWAYS};
        tk_thumb_branch(&code, TK_BRANCH_LONG, TK_ALWAYS, pin);
        if (tk_address(code.at) > cache.pins_end)
            cache.pins_end = tk_address(code.at);
    }
    cache.cells = cache.pins;
    cache.at = cache.opened = cache.start;
    tk_engine.statistics.pins += cache.pins;
    measure();
    synchronise();
}
