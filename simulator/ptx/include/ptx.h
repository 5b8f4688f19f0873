// All that translated PTX needs. What is only declared here is in ../support/.
//
// A `place` is where the instruction came from. Plain code, which announces nothing, passes null.
#ifndef PTX_H
#define PTX_H

#include "ptx_arithmetic.h"
#include "ptx_matrices.h"
#include "ptx_module.h"
#include "ptx_profiling.h"

extern _Thread_local uint3 threadIdx, blockIdx;
extern _Thread_local dim3 blockDim, gridDim;
extern _Thread_local char *sim_shared_window;
extern bool sim_observing;

// What a function begins with. The C compiler drops what it does not use. The buffers are for the
// values of a store, and for a lane's parts of matrices.
#define PTX_PROLOGUE                                                                               \
    char *const shared = sim_shared_window;                                                        \
    const uint3 block = blockIdx;                                                                  \
    const dim3 block_shape = blockDim, grid_shape = gridDim;                                       \
    u128 values[2];                                                                                \
    u32 a_part[16], b_part[16], c_part[16], d_part[PTX_MOST_SUMS_IN_A_LANE];                       \
    u32 carry = 0
#define PTX_THREAD (thread.x + block_shape.x * (thread.y + block_shape.y * thread.z))
#define PTX_LANE (PTX_THREAD % 32)

// For a loop over threads. In a round, each thread runs from one stop to the next: a barrier, or
// its end. If the least and the greatest stop agree, no thread's own needs to be looked at.
enum { PTX_ENDED = -1, PTX_SAVED = 1024 + 16 };  // padding keeps the arrays in different cache sets
#define PTX_FOR_EACH_ROUND                                                                         \
    const long count = block_shape.x * block_shape.y * block_shape.z;                              \
    for (int last_stop = 0, all_agree = true, least = INT32_MAX, greatest = PTX_ENDED;             \
         last_stop != PTX_ENDED; last_stop = greatest, all_agree &= least == greatest,             \
             least = INT32_MAX, greatest = PTX_ENDED)
#define PTX_STOP(where)                                                                            \
    saved->stop[t] = (where), least = (where) < least ? (where) : least,                           \
    greatest = (where) > greatest ? (where) : greatest
void *ptx_room_to_save(size_t bytes);

// blocks.c. A shared address is an offset in the block's window. With 1 + a rank in its top byte,
// it is in the window of that block of the cluster.
enum { PTX_RESERVED_SHARED = 1024, PTX_WINDOW = 1 << 20, PTX_RANK_SHIFT = 24 };
typedef struct {
    dim3 shape;
    u32 size, rank;
    bool is_explicit;
} ptx_position;
__attribute__((pure)) ptx_position ptx_cluster_position(void);
__attribute__((pure)) u32 ptx_dynamic_shared_offset(void);
u32 ptx_dynamic_shared_bytes(void);
u32 ptx_total_shared_bytes(void);
u32 ptx_multiprocessor(void);
u32 ptx_multiprocessors(void);
u64 ptx_grid_number(void);
u64 ptx_grid_workspace(void);
u64 ptx_nanoseconds(void);
void ptx_use_stack(int bytes);  // negative to give them back
void ptx_thread_ends(void);
_Noreturn void ptx_exit(void);

// addresses.c
char *ptx_cluster_pointer(u32 address);
u32 ptx_cluster_address(const char *pointer);
u32 ptx_map_to_rank(u32 address, u32 rank, const sim_place *place);
u32 ptx_rank_of(u32 address);
bool ptx_is_in(unsigned space, u64 pointer);

PTX_INLINE u64 ptx_generic_address(char *shared, u32 address) {
    return (u64)(address >> PTX_RANK_SHIFT ? ptx_cluster_pointer(address) : shared + address);
}

PTX_INLINE u32 ptx_shared_address(const char *shared, u64 pointer) {
    u64 offset = pointer - (u64)shared;
    return offset < PTX_WINDOW ? (u32)offset : ptx_cluster_address((const char *)pointer);
}

// accesses.c. An access is described by these flags, most of them named after PTX's modifiers.
enum {
    PTX_LOAD = 0,
    PTX_STORE = 1 << 0,
    PTX_ATOMIC = 1 << 1,
    PTX_REDUCTION = 1 << 2,
    PTX_TESTS = 1 << 3,
    PTX_REPLACES = 1 << 4,
    PTX_CHANGES = 1 << 5,
    PTX_VOLATILE = 1 << 6,
    PTX_RELAXED = 1 << 7,
    PTX_ACQUIRE = 1 << 8,
    PTX_RELEASE = 1 << 9,
    PTX_ACQ_REL = PTX_ACQUIRE | PTX_RELEASE,
    PTX_CTA = 1 << 10,
    PTX_CLUSTER = 0,  // the checker knows only two scopes: the block, and all
    PTX_GPU = 0,
    PTX_SYS = 0,
    PTX_IN_GENERIC = 0,
    PTX_IN_GLOBAL = 1 << 11,
    PTX_IN_SHARED = 1 << 12,
    PTX_IN_CLUSTER = 1 << 13,
    PTX_IN_LOCAL = 1 << 14,
    PTX_IN_CONST = 1 << 15,
    PTX_IN_PARAM = 1 << 16
};
void ptx_access(const void *at, size_t bytes, unsigned flags, const sim_place *place);
void ptx_store(void *at, const void *values, size_t bytes, unsigned flags, const sim_place *place);
void ptx_check_local(s64 index, size_t bytes, size_t array_bytes, const sim_place *place);
void ptx_vet_atomic(const void *at, size_t bytes, const sim_place *place);
void ptx_move_at_once(void *to, const void *from, size_t bytes);
void ptx_take_turns(const void *at, const sim_place *place);
void ptx_lock_wide_atomics(bool locked);
_Noreturn void ptx_misaligned(void);

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PTX_AT(T, at) (*(unaligned_##T *)(at))
#define PTX_ALIGNED(at, bytes)                                                                     \
    if (__builtin_expect((u64)(at) % (bytes), 0)) ptx_misaligned()

// These replace the value at `at` by a formula in `old`, and leave the old value in `result`.
#define PTX_UPDATE(T, at, result, formula)                                                         \
    PTX_ALIGNED(at, sizeof(T));                                                                    \
    T old = *(volatile T *)(at), next;                                                             \
    do next = (formula);                                                                           \
    while (!__atomic_compare_exchange((T *)(at), &old, &next, true, __ATOMIC_SEQ_CST,              \
                                      __ATOMIC_RELAXED));                                          \
    result = old
#define PTX_UPDATE_BETWEEN(before, after, T, at, result, formula)                                  \
    before;                                                                                        \
    T old = PTX_AT(T, at), next = (formula);                                                       \
    after;                                                                                         \
    result = old
#define PTX_UPDATE_ALONE(T, at, ...)                                                               \
    PTX_UPDATE_BETWEEN(PTX_ALIGNED(at, sizeof(T)), PTX_AT(T, at) = next, T, at, __VA_ARGS__)
#define PTX_UPDATE_WIDE(T, at, ...)                                                                \
    PTX_UPDATE_BETWEEN(PTX_ALIGNED(at, sizeof(T));                                                 \
                       ptx_lock_wide_atomics(true), PTX_AT(T, at) = next;                          \
                       ptx_lock_wide_atomics(false), T, at, __VA_ARGS__)
#define PTX_UPDATE_OBSERVED(T, at, result, formula, flags, place)                                  \
    PTX_UPDATE_BETWEEN(ptx_vet_atomic(at, sizeof(T), place),                                       \
                       ptx_store(at, &next, sizeof(T), flags, place), T, at, result, formula)
// NOLINTEND(bugprone-macro-parentheses)

// Waiting, by way of the engine.
PTX_INLINE void ptx_name_wait(const sim_place *place) {
    if (place) sim_observe_next_wait(place);
}

PTX_INLINE void ptx_barrier(const sim_place *place) {
    ptx_name_wait(place);
    sim_barrier();
}

PTX_INLINE sim_votes ptx_barrier_vote(bool vote, const sim_place *place) {
    ptx_name_wait(place);
    return sim_barrier_vote(vote);
}

PTX_INLINE u64 ptx_meet(sim_warp_operation operation, u32 mask, u64 value, int argument,
                        const sim_place *place) {
    ptx_name_wait(place);
    return sim_warp_meet(operation, mask, value, argument);
}

PTX_INLINE void ptx_poll(const sim_place *place) {
    ptx_name_wait(place);
    sim_poll();
}

// barriers.c
sim_votes ptx_named_barrier(u32 name, u32 threads, bool waits, bool vote, const sim_place *place);
void ptx_cluster_arrive(const sim_place *place);
void ptx_cluster_wait(const sim_place *place);

// mbarrier.c
void ptx_mbarrier_init(char *at, u32 arrivals, const sim_place *place);
void ptx_mbarrier_invalidate(char *at, const sim_place *place);
void ptx_mbarrier_expect(char *at, s32 bytes, const sim_place *place);
void ptx_mbarrier_complete(char *at, s32 bytes, const sim_place *place);
u64 ptx_mbarrier_arrive(char *at, u32 count, bool drops, unsigned flags, const sim_place *place);
bool ptx_mbarrier_test(char *at, u32 parity, const sim_place *place);
u32 ptx_mbarrier_pending(u64 state);

// copies.c and boxes.c
typedef enum { PTX_SMALL_COPIES, PTX_BULK_COPIES } ptx_queue;
typedef enum {
    PTX_OVERWRITE,
    PTX_ADD,
    PTX_MIN,
    PTX_MAX,
    PTX_INC,
    PTX_DEC,
    PTX_AND,
    PTX_OR,
    PTX_XOR
} ptx_reduction;
typedef struct {
    char *mbarrier;  // null if the copy belongs to the thread's bulk group
    bool multicast;
    u16 ranks;  // as bits
    ptx_reduction reduction;
    ptx_element element;
    const sim_place *place;
} ptx_bulk;
void ptx_copy_async(char *to, const char *from, u32 bytes, u32 read, const sim_place *place);
void ptx_copy_bulk(char *to, const char *from, u32 bytes, ptx_bulk how);
void ptx_copy_box(char *box, const void *map, const s32 *corner, int rank, bool loads,
                  ptx_bulk how);
void ptx_commit_copies(ptx_queue queue);
void ptx_wait_for_copies(ptx_queue queue, u32 groups_left);
void ptx_arrive_after_copies(char *mbarrier, bool is_counted, const sim_place *place);

// textures.c
typedef enum { PTX_ZERO, PTX_CLAMP, PTX_TRAP } ptx_boundary;
void ptx_sample(u32 texel[4], u64 texture, f32 x, f32 y, f32 z, int layer, const sim_place *place);
void ptx_fetch(u32 texel[4], u64 texture, int index, const sim_place *place);
void ptx_surface(void *texel, size_t bytes, bool loads, u64 surface, int x, int y, int z,
                 ptx_boundary boundary, const sim_place *place);

#endif
