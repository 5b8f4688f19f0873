#include "../watch.h"
bool sim_watching, sim_checking; char sim_watched_dynamic_shared[1];
void __tsan_init(void) {}
void watch_region_added(sim_region *region) {}
void watch_region_freed(sim_region *region) {}
void watch_region_removed(sim_region *region) {}
void watch_shared(char *start, size_t bytes, const char *name) {}
void watch_work(const sim_work *work, const sim_frontier *follows) {}
void watch_transfer(void *to, const void *from, size_t bytes) {}
void watch_grid_starts(sim_grid *grid) {}
void watch_grid_ends(void) {}
void watch_block_runs(sim_block *block) {}
void watch_warp_pauses(void) {}
void watch_thread_starts(const sim_stack *stack) {}
void watch_thread_pauses(void) {}
void watch_thread_resumes(void) {}
void watch_thread_waits(const void *caller) {}
void watch_thread_polls(const void *caller) {}
void watch_fence(bool whole_device) {}
void watch_lanes_meet(sim_block *block, sim_warp *warp, uint32_t group) {}
void watch_barrier_opens(sim_block *block) {}
void watch_grid_barrier_opens(void) {}
void watch_stuck_warp(sim_block *block, sim_warp *warp) {}
void watch_stuck_grid(sim_block **blocks, int count) {}
void watch_lone_grid_barrier(const void *caller) {}
bool watch_nothing_moves(sim_block **blocks, int count) { return 0; }
void __tsan_read1(void) {}
void __tsan_write1(void) {}
void __tsan_unaligned_read1(void) {}
void __tsan_unaligned_write1(void) {}
void __tsan_volatile_read1(void) { sim_poll(); }
void __tsan_volatile_write1(void) { sim_poll(); }
void __tsan_read2(void) {}
void __tsan_write2(void) {}
void __tsan_unaligned_read2(void) {}
void __tsan_unaligned_write2(void) {}
void __tsan_volatile_read2(void) { sim_poll(); }
void __tsan_volatile_write2(void) { sim_poll(); }
void __tsan_read4(void) {}
void __tsan_write4(void) {}
void __tsan_unaligned_read4(void) {}
void __tsan_unaligned_write4(void) {}
void __tsan_volatile_read4(void) { sim_poll(); }
void __tsan_volatile_write4(void) { sim_poll(); }
void __tsan_read8(void) {}
void __tsan_write8(void) {}
void __tsan_unaligned_read8(void) {}
void __tsan_unaligned_write8(void) {}
void __tsan_volatile_read8(void) { sim_poll(); }
void __tsan_volatile_write8(void) { sim_poll(); }
void __tsan_read16(void) {}
void __tsan_write16(void) {}
void __tsan_unaligned_read16(void) {}
void __tsan_unaligned_write16(void) {}
void __tsan_volatile_read16(void) { sim_poll(); }
void __tsan_volatile_write16(void) { sim_poll(); }
void __tsan_read_range(void) {}
void __tsan_write_range(void) {}
void __tsan_func_entry(void) {}
void __tsan_func_exit(void) {}
void __tsan_vptr_update(void) {}
void __tsan_vptr_read(void) {}
void __tsan_atomic_thread_fence(void){__sync_synchronize();}
uint8_t __tsan_atomic8_load(uint8_t*p){return __atomic_load_n(p,5);} void __tsan_atomic8_store(uint8_t*p,uint8_t v){__atomic_store_n(p,v,5);} uint8_t __tsan_atomic8_fetch_add(uint8_t*p,uint8_t v){return __atomic_fetch_add(p,v,5);} int __tsan_atomic8_compare_exchange_weak(uint8_t*p,uint8_t*e,uint8_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} int __tsan_atomic8_compare_exchange_strong(uint8_t*p,uint8_t*e,uint8_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} uint8_t __tsan_atomic8_compare_exchange_val(uint8_t*p,uint8_t e,uint8_t v){__atomic_compare_exchange_n(p,&e,v,0,5,5);return e;}
uint16_t __tsan_atomic16_load(uint16_t*p){return __atomic_load_n(p,5);} void __tsan_atomic16_store(uint16_t*p,uint16_t v){__atomic_store_n(p,v,5);} uint16_t __tsan_atomic16_fetch_add(uint16_t*p,uint16_t v){return __atomic_fetch_add(p,v,5);} int __tsan_atomic16_compare_exchange_weak(uint16_t*p,uint16_t*e,uint16_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} int __tsan_atomic16_compare_exchange_strong(uint16_t*p,uint16_t*e,uint16_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} uint16_t __tsan_atomic16_compare_exchange_val(uint16_t*p,uint16_t e,uint16_t v){__atomic_compare_exchange_n(p,&e,v,0,5,5);return e;}
uint32_t __tsan_atomic32_load(uint32_t*p){return __atomic_load_n(p,5);} void __tsan_atomic32_store(uint32_t*p,uint32_t v){__atomic_store_n(p,v,5);} uint32_t __tsan_atomic32_fetch_add(uint32_t*p,uint32_t v){return __atomic_fetch_add(p,v,5);} int __tsan_atomic32_compare_exchange_weak(uint32_t*p,uint32_t*e,uint32_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} int __tsan_atomic32_compare_exchange_strong(uint32_t*p,uint32_t*e,uint32_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} uint32_t __tsan_atomic32_compare_exchange_val(uint32_t*p,uint32_t e,uint32_t v){__atomic_compare_exchange_n(p,&e,v,0,5,5);return e;}
uint64_t __tsan_atomic64_load(uint64_t*p){return __atomic_load_n(p,5);} void __tsan_atomic64_store(uint64_t*p,uint64_t v){__atomic_store_n(p,v,5);} uint64_t __tsan_atomic64_fetch_add(uint64_t*p,uint64_t v){return __atomic_fetch_add(p,v,5);} int __tsan_atomic64_compare_exchange_weak(uint64_t*p,uint64_t*e,uint64_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} int __tsan_atomic64_compare_exchange_strong(uint64_t*p,uint64_t*e,uint64_t v){return __atomic_compare_exchange_n(p,e,v,0,5,5);} uint64_t __tsan_atomic64_compare_exchange_val(uint64_t*p,uint64_t e,uint64_t v){__atomic_compare_exchange_n(p,&e,v,0,5,5);return e;}
