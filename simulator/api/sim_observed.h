// What observed code calls, from either front end. The engine makes observer.h's events of it.
#ifndef SIM_API_OBSERVED_H
#define SIM_API_OBSERVED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Called before main by each file that has observed code.
bool sim_start_observers(bool check);

// An `instruction` below is an address in machine code, whose line the debug information gives, or
// else the address of a place. A table of places is in the order of the code.
typedef struct sim_place {
    const char *file;
    int line;
    uint32_t number;                     // the front end's own, such as a line of the PTX
    const struct sim_place *inlined_at;  // the call whose inlined body this is in
} sim_place;
void sim_add_places(const sim_place *table, size_t count);

typedef enum {
    SIM_READ = 0,
    SIM_WRITE = 1,  // of an atomic: it stores, or it changes the value
    SIM_VOLATILE = 2,
    SIM_ATOMIC = 4,  // also a load or a store with a memory order; a release has a fence first
    SIM_ASYNC = 8,
    SIM_UNALIGNED = 16,  // it takes several narrow instructions
    // Of an atomic:
    SIM_STORES = 32,     // it is a plain store, rather than a read-modify-write
    SIM_REPLACES = 64,   // the new value does not depend on the old one
    SIM_TESTS = 128,     // it compares, so a plain read before it may be a first guess
    SIM_DISCARDS = 256,  // nothing uses the value that it returns
    SIM_IN_BLOCK = 512   // its scope is the block
} sim_access_kind;

// Call these before the deed. Accesses to the thread's own stack are ignored.
void sim_observe_basic_block(const void *instruction);
void sim_observe_access(const void *address, size_t bytes, unsigned kind, const void *instruction);
void sim_observe_next_wait(const void *instruction);  // names the coming barrier, meeting or poll
void sim_observe_call(const void *instruction);
void sim_observe_return(void);
void sim_kernel_end(void);  // the thread got to the closing brace, rather than to a `return`

// Of a division or a square root: whether a GPU needs its slow path for them.
void sim_observe_operands(bool are_rare, const void *instruction);

// Plain code that runs beside a sample may call this, for a thread that has run more basic blocks
// in loops than is usual. `late_runs` has the runs of each of them after that number was passed.
typedef struct {
    uint64_t runs;
    size_t count;
    const uint32_t *names;  // the front end's own, as in a place
    const uint64_t *late_runs;
} sim_loop_counts;
extern uint64_t sim_usual_runs;
void sim_observe_long_loops(const sim_loop_counts *counts);

// A signal is anything but __syncthreads that threads wait on, known by an address: an mbarrier, a
// named or cluster barrier, or a thread's queue of asynchronous copies. It goes through phases.
typedef enum {
    SIM_SIGNAL_STARTS,     // it is initialised; one that is not starts at its first use
    SIM_SIGNAL_ARRIVE,     // what the thread has done so far belongs to the open phase
    SIM_SIGNAL_ATTACH,     // so do the accesses under way on another signal, which is the argument
    SIM_SIGNAL_NEW_PHASE,  // the open phase is complete, or the open group of copies is committed
    SIM_SIGNAL_AWAITED     // the thread has waited for all but the last `argument` phases
} sim_signal_step;
void sim_observe_signal(sim_signal_step step, const void *signal, uintptr_t argument);

// Call this when the access is issued. It belongs to the open phase of the signal.
void sim_observe_async_access(const void *address, size_t bytes, unsigned kind, const void *signal,
                              const void *instruction);

// Faults that only a front end can see.
void sim_observe_misaligned(const void *address, const char *type, const void *instruction);
void sim_observe_dead_local(unsigned kind, const void *instruction);
void sim_observe_misuse(const char *what, const char *hint,
                        const void *instruction);  // "waits on…"
void sim_observe_stack(size_t bytes);  // that the thread needs on a GPU, after a recursive call

#ifdef __cplusplus
}
#endif
#endif
