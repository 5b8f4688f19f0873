// The CPU threads that share a grid's blocks. The host thread that waits is one of them.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "observed.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER, all_left = PTHREAD_COND_INITIALIZER;
static sim_grid *open_grid;
static int places, working;  // for more helpers, and the helpers that are at it

static int cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// A worker's stacks and its share of malloc's arenas take up to 256 MB of address space.
static int worker_count(void) {
    size_t affordable = sim_address_space() >> 30, count = cores();
    return (int)sim_setting("SIM_THREADS", 1, 1024,
                            (long)(count < affordable ? count : affordable));
}

static void *help(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!places) pthread_cond_wait(&posted, &lock);
        sim_grid *grid = open_grid;
        places--;
        working++;
        pthread_mutex_unlock(&lock);
        sim_work_on(grid);
        pthread_mutex_lock(&lock);
        if (--working == 0) pthread_cond_signal(&all_left);
    }
    return unused;
}

static void work_together(sim_grid *grid) {
    static int helpers, wanted = -1;
    if (wanted < 0) wanted = worker_count() - 1;
    for (pthread_t thread; helpers < wanted && (uint64_t)helpers + 1 < grid->block_count; helpers++)
        if (pthread_create(&thread, NULL, help, NULL) != 0) wanted = helpers--;

    pthread_mutex_lock(&lock);
    open_grid = grid;
    places = grid->block_count <= (uint64_t)helpers ? (int)grid->block_count - 1 : helpers;
    pthread_cond_broadcast(&posted);
    pthread_mutex_unlock(&lock);

    sim_work_on(grid);

    pthread_mutex_lock(&lock);
    places = 0;
    while (working) pthread_cond_wait(&all_left, &lock);
    pthread_mutex_unlock(&lock);
}

// Waking the helpers takes longer than a brief kernel does.
static void run_stretch(sim_grid *grid, uint64_t end) {
    uint64_t threads = (end - grid->next_block) * grid->thread_count;
    grid->stretch_end = end;
    if (sim_observing || grid->cooperative || (grid->kernel->is_brief && threads <= 16384))
        sim_work_on(grid);
    else
        work_together(grid);
}

// An observer may want only a sample of the blocks. The others then run as plain code, if the
// kernel has both kinds. All blocks of a cooperative grid must run together.
static void run_observed(sim_grid *grid) {
    do {
        sim_stretch stretch = {.manner = SIM_OBSERVED, .end = grid->block_count};
        if (!grid->cooperative) SIM_ANNOUNCE(next_stretch, grid, &stretch);
        sim_observing = stretch.manner != SIM_PLAIN || !grid->kernel->ptx;
        sim_usual_runs = stretch.usual_runs ? stretch.usual_runs : UINT64_MAX;
        grid->has_gaps |= stretch.manner == SIM_SKIPPED;
        if (stretch.manner == SIM_SKIPPED)
            grid->next_block = stretch.end;
        else
            run_stretch(grid, stretch.end);
        sim_observing = true;
    } while (grid->next_block < grid->end_block && !sim_fault && !sim_strict);
}

void sim_run_grid(sim_work *work) {
    sim_grid *grid = (sim_grid *)work;
    int device = sim_device;
    double start = sim_seconds();
    if (sim_observing) {
        sim_dynamic_shared_region.size = grid->shared_bytes;
        sim_note_progress();
        SIM_ANNOUNCE(grid_starts, grid);
        run_observed(grid);
        SIM_ANNOUNCE(grid_ends, grid);
    } else {
        run_stretch(grid, grid->block_count);
    }
    grid->kernel->is_brief = sim_seconds() - start < 1e-4;
    sim_device = device;
}
