// The harness behind every lesson: options, timing, checks and the table. docs/harness.md is its
// reference. A lesson uses it in this order:
//
//     lab_count("--n", &n, limit, "items");     declare the options
//     lab_start("openmp/name", argc, argv);     read the command line
//     if (lab_row("name", LAB_STEP)) {          for each way of doing the job:
//         while (lab_repeat()) sum = work(n);       warm up, then time it
//         lab_equal("sum", sum, closed_form);       prove the answer
//     }
//     return lab_finish("What to notice.");     print the table or the JSON
//
// In C, include it before any other header: it asks the C library for its POSIX functions.
#ifndef LAB_H
#define LAB_H

#include "harness/checks.h"
#include "harness/hash.h"
#include "harness/timing.h"

// What only prints runs once, and to optimise it would take half of a lesson's build.
#if defined(__GNUC__) && !defined(__clang__)
#define LAB_GCC_PRAGMA(text) _Pragma(#text)
#else
#define LAB_GCC_PRAGMA(text)
#endif
LAB_GCC_PRAGMA(GCC push_options)
#if defined(__NVCC__) && defined(__CUDACC__)
#pragma nv_diag_suppress 1675  // nvcc does not know the next pragma, but hands it on to gcc
#endif
LAB_GCC_PRAGMA(GCC optimize("O0"))
#include "harness/json.h"
#include "harness/progress.h"
#include "harness/table.h"
LAB_GCC_PRAGMA(GCC pop_options)
#ifdef LAB_RUN_UNCOUNTED
#include "harness/uncounted.h"
#endif

// Ends a lesson that cannot run on this machine. The reason says why, and what to do about it.
LAB_NORETURN static inline void lab_unavailable(const char *reason) {
    if (lab.json)
        lab_print_json(LAB_SKIPPED, reason);
    else
        printf("%s is skipped: %s\n", lab.lesson, reason);
    exit(LAB_EXIT_UNAVAILABLE);
}

// Reads the command line and finds the device. Declare the lesson's own options before it.
static inline void lab_start(const char *lesson, int argc, char **argv) {
    lab.lesson = lesson;
    lab.own_options = lab_option_total;
    lab_flag("--json", &lab.json, "print one JSON object in place of the table");
    lab_text("--only", &lab.only, "run only these rows, as ROW[,ROW]");
    lab_range("--reps", &lab.reps, 1, LAB_MAX_REPS, "timed runs of each row");
#ifdef LAB_RUN_UNCOUNTED
    static bool count_all;
    lab_flag("--count-all", &count_all, "count what the kernels do, however long that takes");
#endif
#ifdef _OPENMP
    static int64_t threads;
    lab_range("--threads", &threads, 1, 1024, "OpenMP threads to ask for");
#endif
    lab_parse(lesson, argc, argv);
#ifdef LAB_RUN_UNCOUNTED
    if (!count_all && !lab.json) lab_limit_counting(argc, argv);
#endif
    lab.threads = 1;
#ifdef _OPENMP
    if (threads) omp_set_num_threads((int)threads);
    lab.threads = omp_get_max_threads();
    if (lab.threads > omp_get_thread_limit()) lab.threads = omp_get_thread_limit();
#endif
    lab_cpu_name(lab.device, sizeof lab.device);
#ifdef CHECKER_MISSING
    lab_unavailable(CHECKER_MISSING);
#endif
#if LAB_CUDA
    const char *problem = lab_find_gpu(lab.device, sizeof lab.device);
    if (problem) lab_unavailable(problem);
#endif
    lab_print_title();
    lab_so_far.start = lab_now();
    lab.between_rows = lab_print_ended_rows;
}

// Prints the results, then one sentence on what to notice. Returns the exit status for main.
static inline int lab_finish(const char *notice) {
    lab_refuse_unknown_rows();
    const lab_record *worst = lab_worst_row();
    lab_status status = worst ? lab_row_status(worst) : LAB_OK;
    lab.notice = notice;
    if (lab.json)
        lab_print_json(status, worst ? worst->note : "");
    else
        lab_print_table();
    if (status == LAB_SKIPPED && !lab.only) return LAB_EXIT_UNAVAILABLE;
    return status == LAB_WRONG ? LAB_EXIT_FAILED : 0;
}

#endif
