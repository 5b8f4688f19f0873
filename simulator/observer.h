// The events that the runtime and the engine announce. The checker and the counters are observers:
// each fills in the events that it cares about, and knows nothing of the other.
//
// The host's events are announced in every program. The device's need observed code, which a
// front end makes under --check and --count. Such code runs one thread at a time.
#ifndef SIM_OBSERVER_H
#define SIM_OBSERVER_H

#include "machine/sites.h"
#include "machine/threads.h"

// A lane makes at most this many accesses and enters at most this many basic blocks, in all,
// before the other lanes have had their turn and the warp pauses.
enum { SIM_TIME_SLICE = 1 << 16 };

typedef struct {
    const char *address;
    size_t bytes;
    unsigned kind;  // the bits of sim_access_kind
    uint32_t site;
    sim_region *region;
    const void *signal;  // that tells when an asynchronous access is over
} sim_access;

// Blocks that follow each other in a grid, up to `end`, and how they are run.
typedef struct {
    enum { SIM_OBSERVED, SIM_PLAIN, SIM_SKIPPED } manner;
    uint64_t end;
    uint64_t usual_runs;  // past which a plain thread announces `long_loops`; 0 for never
} sim_stretch;

typedef struct sim_observer {
    // Set by an observer that looks for faults. Work then runs as soon as it is submitted,
    // allocations lie far apart, freed memory is not reused at once, and a kernel that hangs is
    // given up.
    bool strict;

    // Memory
    void (*region_added)(sim_region *region);
    void (*region_freed)(sim_region *region);    // or renewed; this may be announced more than once
    void (*region_claimed)(sim_region *region);  // the running work allocates or frees it

    // The host
    void (*host_basic_block)(void);
    void (*host_access)(const void *address, size_t bytes, unsigned kind, const void *instruction);
    void (*call_failed)(cudaError_t error, const sim_grid *refused_launch);  // by <<< >>>
    void (*error_fetched)(void);
    void (*launch)(const sim_grid *grid);  // it is valid, and about to be submitted
    void (*work_submitted)(const sim_work *work, const sim_frontier *follows);
    void (*copy)(void *to, const void *from, size_t bytes);  // one row; a fill has no `from`
    void (*library_access)(const void *address, size_t bytes,
                           unsigned kind);  // by the running work
    void (*program_ends)(void);

    // Who runs
    void (*grid_starts)(sim_grid *grid);
    void (*next_stretch)(const sim_grid *grid, sim_stretch *stretch);  // it may ask for a sample
    void (*grid_ends)(sim_grid *grid);
    void (*block_runs)(sim_block *block, bool starts);
    void (*block_ends)(sim_block *block);
    void (*warp_pauses)(void);  // another warp runs next, or its time slice is over
    void (*thread_starts)(void);
    void (*thread_resumes)(void);
    void (*thread_pauses)(void);  // or ends

    // What the running thread does
    void (*basic_block)(const void *instruction);  // it enters a stretch of code with no branch
    void (*access)(const sim_access *access);      // announced before it is made
    // Optional, and only for speed: a plain read of four bytes may come here instead of to
    // `access`.
    void (*word_read)(const void *address, sim_region *region, uint32_t site);
    void (*local_access)(const void *address, size_t bytes, unsigned kind, const void *instruction);
    void (*atomic)(const sim_access *access);
    void (*operands)(bool are_rare, const void *instruction);  // of a division or a square root
    void (*fence)(bool whole_device);
    void (*signal)(sim_signal_step step, const void *signal, uintptr_t argument);

    // The one event of plain code. Several CPU threads may announce it at once.
    void (*long_loops)(const sim_block *block, const sim_loop_counts *counts);

    // Threads that have waited for each other go on
    void (*lanes_meet)(sim_block *block, sim_warp *warp, uint32_t group);
    void (*barrier_opens)(sim_block *block);
    void (*grid_barrier_opens)(void);

    // What would fail on a GPU. The run goes on unless an observer ends the thread.
    void (*stray_access)(const sim_access *access);  // its region is the nearest, if there is one
    void (*program_read)(const sim_access *access);  // of the executable's own constants
    void (*misaligned)(const sim_access *access, const char *type);
    void (*bad_index)(uint32_t site, long long index, const char *array_type);
    void (*dead_local)(uint32_t site, unsigned kind);
    void (*stack_overflows)(uint32_t site, size_t bytes);
    void (*misuse)(uint32_t site, const char *what, const char *hint);
    void (*device_function_on_host)(uint32_t call, uint32_t function);
    void (*host_frees)(const sim_region *allocation, const void *instruction);  // with free()

    // What would hang a GPU. In a strict run, the engine leaves the report to the observer.
    void (*warp_stuck)(sim_block *block, sim_warp *warp, int lane, int absent_lane);
    void (*threads_spin)(sim_block **blocks, int count);
    void (*grid_stuck)(sim_block **blocks, int count);  // the other blocks have ended
    void (*lone_grid_barrier)(uint32_t site);           // in a launch that is not cooperative

    struct sim_observer *next;
} sim_observer;

extern sim_observer *sim_observers;  // in the order in which they were attached
extern bool sim_observing;           // kernels run as observed code
extern bool sim_strict;              // one of the observers is
void sim_attach(sim_observer *observer);

#define SIM_ANNOUNCE(event, ...)                                                                   \
    do {                                                                                           \
        for (const sim_observer *each = sim_observers; each; each = each->next)                    \
            if (each->event) each->event(__VA_ARGS__);                                             \
    } while (0)

// The commonest events go straight to their observer, if they have only one.
extern void (*sim_on_access)(const sim_access *access);
extern void (*sim_on_word_read)(const void *address, sim_region *region, uint32_t site);
extern void (*sim_on_basic_block)(const void *instruction);  // null if it has none

// The one thing that an observer may ask of the engine.
_Noreturn void sim_end_thread(void);

#endif
