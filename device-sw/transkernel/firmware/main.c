/* Runs the packed guest twice: cold, with an empty code cache, and then warm. The metrics are of those two passes.
 * Any further warm passes add only to the traces and the mismatches. */
#include "clock.h"
#include "faults.h"
#include "guest.h"
#include "report.h"

#include <mps2.h>

/* A pass has about SAMPLES samples. They start closer together, because translation comes early. */
enum { SAMPLES = 50, FIRST_FUEL = 256, MOST_FUEL = 200000 };
enum { SOAK_SAMPLE_TICKS = MPS2_TICKS_PER_SECOND / 20, TICKS_PER_MILLISECOND = MPS2_TICKS_PER_SECOND / 1000 };
/* A count that stands still is sampled this often, so that its trace goes on. */
enum { STILL_SAMPLE_TICKS = MPS2_TICKS_PER_SECOND / 4 };
enum { FAILED = 1 };
enum pass { COLD, WARM, SOAK };

static uint64_t board_ticks(void)
{
    static uint64_t ticks;
    return ticks += mps2_ticks() - (uint32_t)ticks;
}

static void sample(enum pass pass)
{
    static uint64_t last;
    static uint64_t last_of_all;
    uint64_t now = board_ticks();
    if (pass == SOAK && now - last < SOAK_SAMPLE_TICKS)
        return;
    last = now;
    bool every = now - last_of_all >= STILL_SAMPLE_TICKS;
    if (every)
        last_of_all = now;
    tk_report_samples(every);
}

static const char *start_translator(void)
{
    alignas(4096) static uint8_t cache[TK_LARGEST_MEMORY];
    static struct tk_text text[TK_MOST_SEGMENTS];
    static struct tk_range roots[TK_MOST_SEGMENTS];
    static struct tk_config config = {.memory = cache, .text = text, .roots = roots, .counting = 1, .clock = tk_clock};
    config.mode = TK_PACKAGE->mode;
    config.memory_size = TK_PACKAGE->cache_size;
    for (uint32_t number = 0; number < TK_PACKAGE->segment_count; number++) {
        const struct tk_segment *segment = &TK_PACKAGE->segments[number];
        uint32_t end = segment->address + segment->size;
        bool writable = segment->flags & TK_SEGMENT_WRITABLE;
        if (segment->flags & TK_SEGMENT_EXECUTABLE)
            text[config.text_count++] = (struct tk_text){segment->address, end, !writable};
        if (writable)
            roots[config.root_count++] = (struct tk_range){(segment->address + 3) & ~3U, end & ~3U};
    }
    return tk_start(&config);
}

static void log_early_end(enum tk_exit cause, uint32_t address)
{
    static const char *const CAUSES[TK_EXITS] = {
        [TK_EXIT_FUEL] = "\nthe guest is at #, past twice the instructions of its native run\n",
        [TK_EXIT_COLD] = "\nthe guest reached the cold address #\n",
        [TK_EXIT_UNSUPPORTED] = "\nthe instruction at # has no translation\n",
        [TK_EXIT_THUMB] = "\nthe guest branched to Thumb code at #\n",
        [TK_EXIT_OUTSIDE] = "\nthe guest branched to #, where it has no code\n",
        [TK_EXIT_NO_ROOM] = "\nreturn addresses fill the code cache at #; pack with a larger --cache\n",
        [TK_EXIT_FAULT] = "\nan access faulted near #\n",
    };
    tk_log(CAUSES[cause], address);
    probe_print("This board has no A32 processor to fall back to. `transkernel run` has one.\n");
}

/* False if it stopped before its exit. */
static bool run_to_exit(struct tk_guest *guest, enum pass pass)
{
    uint64_t share = (TK_PACKAGE->instructions / SAMPLES) + 1;
    int32_t period = share < MOST_FUEL ? (int32_t)share : MOST_FUEL;
    uint64_t limit = tk_statistics()->guest_instructions + (2 * TK_PACKAGE->instructions);
    int32_t fuel = pass == COLD && FIRST_FUEL < period ? FIRST_FUEL : period;
    guest->context.fuel = fuel;
    for (;;) {
        enum tk_exit cause = tk_run(&guest->context);
        enum tk_call call = cause == TK_EXIT_UNSUPPORTED ? tk_guest_call(guest) : TK_CALL_NONE;
        if (call == TK_CALL_EXIT)
            return true;
        if (call == TK_CALL_SERVED)
            continue;
        if (cause != TK_EXIT_FUEL || tk_statistics()->guest_instructions > limit) {
            log_early_end(cause, guest->context.r[15]);
            return false;
        }
        sample(pass);
        guest->context.fuel = fuel = fuel < period / 2 ? 2 * fuel : period;
    }
}

/* Returns the guest's exit status, or FAILED. */
static int run_pass(enum pass pass, uint32_t *mismatches)
{
    static struct tk_guest guest;
    uint64_t before = tk_statistics()->guest_instructions;
    tk_guest_load(&guest);
    guest.prints = pass == COLD;
    bool exited = run_to_exit(&guest, pass);
    tk_fall_back();
    tk_detach(&guest.context);
    sample(pass);
    *mismatches += tk_guest_mismatches(&guest, tk_statistics()->guest_instructions - before);
    return exited ? (int)(guest.context.r[0] & 0xff) : FAILED;
}

static const char *start(void)
{
    if (TK_PACKAGE->magic != TK_PACKAGE_MAGIC || TK_PACKAGE->version != TK_PACKAGE_VERSION)
        return "this runner has no guest that it can read; make an image with `transkernel pack`";
    if (!tk_clock_start())
        return "instructions cannot be counted exactly here; that takes a qemu board whose `shift` is 7 or more";
    tk_faults_start();
    return start_translator();
}

int main(void)
{
    const char *problem = start();
    if (problem) {
        probe_print(problem);
        probe_print("\n");
        return FAILED;
    }
    uint32_t mismatches = 0;
    tk_report_samples(true);
    probe_begin("cold");
    int status = run_pass(COLD, &mismatches);
    probe_end("cold", 0);
    struct tk_statistics cold = *tk_statistics();
    status |= run_pass(WARM, &mismatches);
    tk_report_metrics(&cold);
    while (!status && !mismatches && board_ticks() < (uint64_t)TK_PACKAGE->soak * TICKS_PER_MILLISECOND)
        status = run_pass(SOAK, &mismatches);
    tk_report_samples(true);
    probe_metric("mismatches", mismatches, "");
    return mismatches ? FAILED : status;
}
