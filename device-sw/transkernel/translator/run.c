/* The dispatcher: it finds or makes the translation of the guest's PC, runs it, and serves the gate that it left by. */
#include "clock.h"
#include "layout.h"

enum : uint32_t { NZCVQ = 0xf8000000 };

struct tk_engine tk_engine;

/* The host's registers in TK_BASELINE, where they are not the guest's. */
static struct {
    struct tk_context registers;
    alignas(8) char stack[TK_BASELINE_STACK];
} baseline;

static const char *check(const struct tk_config *config)
{
    uint32_t memory = tk_address(config->memory);
    if (config->mode > TK_FULL)
        return "mode is none of TK_BASELINE, TK_REGISTERS and TK_FULL";
    if (config->memory_size < TK_SMALLEST_MEMORY || config->memory_size > TK_LARGEST_MEMORY)
        return "memory_size must be from 8 KiB to 1 MiB";
    if (!memory || memory % 8 || memory + config->memory_size < memory)
        return "memory must be an address that is a multiple of 8";
    if (!config->text || !config->text_count)
        return "there is no text range: say where the guest's code is";
    if ((config->cold_count && !config->cold) || (config->root_count && !config->roots))
        return "cold or roots is null, but its count is not 0";
    if (config->longest_stretch > TK_LONGEST_STRETCH)
        return "longest_stretch must be at most 64";
    for (uint32_t index = 0; index < config->text_count; index++) {
        const struct tk_text *text = &config->text[index];
        if (text->end < text->start)
            return "a text range ends before it starts";
        if (text->start < memory + config->memory_size && memory < text->end)
            return "a text range overlaps memory";
    }
    return nullptr;
}

const char *tk_start(const struct tk_config *config)
{
    const char *problem = check(config);
    if (problem)
        return problem;
    tk_engine = (struct tk_engine){.config = *config};
    if (!config->longest_stretch)
        tk_engine.config.longest_stretch = TK_LONGEST_STRETCH;
    tk_engine.config.counting = config->counting != 0;
    tk_cache_start();
    tk_calibrate();
    return nullptr;
}

const struct tk_statistics *tk_statistics(void)
{
    return &tk_engine.statistics;
}

/* Why the guest stops, if `address` gets no translation. */
static enum tk_exit obstacle_at(uint32_t address)
{
    if (tk_is_cold(address))
        return TK_EXIT_COLD;
    if (address % 4)
        return TK_EXIT_THUMB;
    return tk_text_at(address) ? TK_EXIT_NO_ROOM : TK_EXIT_OUTSIDE;
}

/* Finds the host's code for r[15], and chains `stub` to it if there is one. 0, with `*exit`, if the guest must stop. */
static uint32_t dispatch(struct tk_context *context, const struct tk_cell *stub, enum tk_exit *exit)
{
    uint32_t target = context->r[TK_PC];
    if (tk_cache_return(target))
        return target;
    struct tk_cell *label = tk_cache_label(target);
    if (!label) {
        *exit = obstacle_at(target);
        if (*exit != TK_EXIT_NO_ROOM)
            return 0;
    }
    if (!label || stub) {
        tk_charge(&tk_engine.statistics.host_instructions);
        uint64_t flushes = tk_engine.statistics.flushes;
        if (!label && tk_translate(target))
            label = tk_cache_label(target);
        if (label && stub && flushes == tk_engine.statistics.flushes) {
            tk_cache_chain(stub, label->host);
            tk_engine.statistics.services[TK_SERVICE_CHAIN]++;
        }
        tk_charge(&tk_engine.statistics.translation_instructions);
    }
    return label ? label->host : 0;
}

/* An indirect branch may skip the engine from now on, unless it calls a function that needs the guest's LR. */
static void admit_target(struct tk_context *context)
{
    struct tk_cell *label = tk_cache_label(context->r[TK_PC]);
    tk_engine.statistics.services[TK_SERVICE_LOOKUP]++;
    if (!label || tk_engine.config.mode != TK_FULL)
        return;
    /* This caller may have left a guest's address, and the next not. Any other LR is data, as in a computed goto. */
    uint32_t link = tk_guest_address(context->r[TK_LR]);
    if (tk_reads_return_address(label->guest) && tk_follows_branch(link))
        context->r[TK_LR] = link;
    else
        label->kind = TK_CELL_TARGET;
}

static bool condition_holds(uint32_t word, uint32_t apsr)
{
    /* For each even condition, a bit for each value of NZCV. */
    static const uint16_t HOLDS[] = {0xf0f0, 0xcccc, 0xff00, 0xaaaa, 0x0c0c, 0xaa55, 0x0a05};
    uint32_t condition = word >> 28;
    return condition >= TK_ALWAYS || ((HOLDS[condition / 2] >> (apsr >> 28) ^ condition) & 1);
}

/* Code in the middle of a block may rely on what came before, so it is resumed only with the registers that it left. */
static uint32_t seal_of(const struct tk_context *context)
{
    uint32_t seal = context->apsr;
    for (int number = 0; number < TK_PC; number++)
        seal = ((seal ^ seal >> 15) * 0x9e3779b1) + context->r[number];
    return seal;
}

/* Runs from `host`, or from r[15] if that is 0, until the embedder is needed. */
static enum tk_exit run(struct tk_context *context, struct tk_context *registers, uint32_t host)
{
    struct tk_statistics *statistics = &tk_engine.statistics;
    uint64_t *account = host ? TK_UNCOUNTED : &statistics->host_instructions;
    enum tk_exit exit = TK_EXIT_FAULT;
    if (!host)
        host = dispatch(context, nullptr, &exit);
    for (; host; account = &statistics->host_instructions) {
        tk_pass(registers, host, &context->fuel, account);
        uint32_t argument = tk_passage.argument;
        const struct tk_cell *stub = tk_pointer(argument - 1 - offsetof(struct tk_cell, next));
        switch (tk_passage.gate) {
        case TK_GATE_CHAIN:
            context->r[TK_PC] = stub->guest;
            host = dispatch(context, stub, &exit);
            break;
        case TK_GATE_JUMP:
            context->r[TK_PC] = argument;
            host = dispatch(context, nullptr, &exit);
            admit_target(context);
            break;
        case TK_GATE_UNSUPPORTED:
            context->r[TK_PC] = stub->guest;
            if (registers != context)
                tk_baseline_store(context);
            if (condition_holds(*(const uint32_t *)tk_pointer(stub->guest), context->apsr)) {
                statistics->guest_instructions -= tk_engine.config.counting;
                context->fuel += (int32_t)tk_engine.config.counting;
                return TK_EXIT_UNSUPPORTED;
            }
            context->r[TK_PC] += 4;
            host = dispatch(context, nullptr, &exit);
            break;
        case TK_GATE_COUNT:
            __builtin_memcpy(&context->r[TK_PC], tk_pointer(argument + 1), 4);
            context->resume.guest = context->r[TK_PC];
            context->resume.host = argument - 1 - TK_COUNTER_DATA;
            return TK_EXIT_FUEL;
        default:
            context->r[TK_PC] = tk_cache_near(argument);
            return TK_EXIT_FAULT;
        }
    }
    return exit;
}

enum tk_exit tk_run(struct tk_context *context)
{
    tk_attach(context);
    bool resumes = context->resume.guest == context->r[TK_PC] && context->resume.seal == seal_of(context);
    uint32_t host = resumes ? context->resume.host : 0;
    context->resume.host = 0;
    if (context->fuel == INT32_MIN)
        context->fuel++;
    tk_charge(TK_UNCOUNTED);

    struct tk_context *registers = context;
    if (tk_engine.config.mode == TK_BASELINE) {
        registers = &baseline.registers;
        registers->r[TK_BASELINE_STATE] = tk_address(tk_baseline_load(context));
        registers->r[TK_SP] = tk_address(baseline.stack) + sizeof baseline.stack;
    }
    tk_engine.rule_state.status = context->apsr & ~NZCVQ;
    enum tk_exit exit = run(context, registers, host);
    if (registers == context)
        context->apsr = (context->apsr & NZCVQ) | tk_engine.rule_state.status;
    else
        tk_baseline_store(context);

    tk_charge(exit == TK_EXIT_FUEL ? TK_UNCOUNTED : &tk_engine.statistics.host_instructions);
    if (exit == TK_EXIT_FUEL)
        context->resume.seal = seal_of(context);
    tk_engine.statistics.exits[exit]++;
    return exit;
}
