// To count what a kernel does takes ten times as long as to run it. That is nothing at a lesson's
// own size, but minutes at a size that a student may well type. So a counted lesson that is heading
// for more than ten seconds' worth of steps starts again, as a build of itself that does not count.
//
// make defines LAB_RUN_UNCOUNTED as the path from the program's folder to scripts/run-uncounted.
#ifndef LAB_UNCOUNTED_H
#define LAB_UNCOUNTED_H

#include "gpu.h"

#include <limits.h>
#include <unistd.h>

#ifndef LAB_COUNTED_STEPS
#define LAB_COUNTED_STEPS 500000000
#endif

static char **lab_uncounted_command;

// If that fails, the lesson just goes on counting.
static inline void lab_restart_uncounted(void) {
    fflush(stdout);
    execv(lab_uncounted_command[0], lab_uncounted_command);
}

static inline void lab_limit_counting(int argc, char **argv) {
    static char program[PATH_MAX], script[2 * PATH_MAX];
    if (!realpath(argv[0], program)) return;
    int folder = (int)(strrchr(program, '/') - program);
    snprintf(script, sizeof script, "%.*s/%s", folder, program, LAB_RUN_UNCOUNTED);

    char **command = lab_uncounted_command = LAB_ALLOC(char *, argc + 2);
    command[0] = script;
    command[1] = program;
    for (int i = 1; i <= argc; i++) command[i + 1] = argv[i];  // with the NULL at the end
    simAfterSteps(LAB_COUNTED_STEPS, lab_restart_uncounted);
}

#endif
