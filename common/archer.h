// Settings for the OpenMP race checker, built into the program so that it needs no environment.
// scripts/archer-flags passes this file with -include. It comes before the program's own first
// line, so it includes nothing, and what it exports is weak, as every source file gets a copy.
#ifndef LAB_ARCHER_H
#define LAB_ARCHER_H

#ifdef __cplusplus
extern "C" {
#endif

// ThreadSanitizer cannot see how the OpenMP runtime orders its own accesses, so it ignores them.
#define LAB_TSAN_OPTIONS "ignore_noninstrumented_modules=1:atexit_sleep_ms=0"

// The linker makes this __tsan_default_options. Under that name it would lose to clang's own.
__attribute__((weak, no_sanitize_thread)) const char *lab_tsan_options(void) {
    return LAB_TSAN_OPTIONS;
}

int lab_archer_setenv(const char *name, const char *value, int overwrite) __asm__("setenv");

// Archer tells ThreadSanitizer about barriers, locks and tasks. The runtime loads it at the first
// OpenMP call, and it complains unless it finds the options above in the environment too.
__attribute__((constructor(101))) static void lab_archer_load(void) {
    lab_archer_setenv("OMP_TOOL", "enabled", 1);
    lab_archer_setenv("OMP_TOOL_LIBRARIES", LAB_ARCHER_LIBRARY, 1);
    lab_archer_setenv("TSAN_OPTIONS", LAB_TSAN_OPTIONS, 0);
}

#ifdef __cplusplus
}
#endif

#endif
