// A lesson that does what --case says, so that the tests can watch the harness react.
#include "../../common/lab.h"

#include <time.h>

enum { NAN_VALUE, INFINITE, NO_CHECK, BUG, SKIP, UNCHECKED, SLEEP, RESTART, WIDE, MEMORY, PARSE };

static void sleep_ms(long ms) {
    struct timespec span = {0, ms * 1000000};
    nanosleep(&span, NULL);
}

static void parse_lines(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        int64_t count = 0;
        line[strcspn(line, "\n")] = 0;
        printf("%" PRId64 "\n", lab_parse_count(line, &count) ? count : -1);
    }
}

static void fill_row(int which, int64_t n) {
    int runs = 0;
    switch (which) {
    case NAN_VALUE: lab_near("x", NAN, 2, 1e300); break;
    case INFINITE: lab_near("x", INFINITY, 2, INFINITY); break;
    case BUG: lab_equal("x", n, 2); break;
    case UNCHECKED: lab_unchecked("x", 0.1, "No reference."); break;
    case SLEEP:
        while (lab_repeat()) sleep_ms(200 * (runs++ > 0));
        lab_equal("runs", runs, 2);
        break;
    case RESTART:
        while (lab_repeat()) {
            lab_timer.start -= 1000;  // as if restoring the input had taken that long
            lab_restart_clock();
            sleep_ms(1);
        }
        lab_equal("x", 1, 1);
        break;
    case WIDE:
        lab_equal_unsigned("all ones", UINT64_MAX, UINT64_MAX);
        lab_equal("one apart", INT64_MAX, INT64_MAX - 1);
        break;
    case MEMORY:
        free(LAB_ALLOC(double, n));
        lab_equal("bytes", n * (int64_t)sizeof(double), 2147483648);
        break;
    default: break;
    }
}

int main(int argc, char **argv) {
    int which = BUG;
    int64_t n = 2;
    const char *text = NULL;
    lab_choice("--case", &which,
               "nan|infinite|no_check|bug|skip|unchecked|sleep|restart|wide|memory|parse", "what");
    lab_count("--n", &n, INT64_MAX, "a count");
    lab_text("--text", &text, "any text");
    lab_start("tests/probe", argc, argv);
    if (which == PARSE) {
        parse_lines();
        return 0;
    }
    if (which == SKIP)
        lab_skip_row("row", LAB_STEP, "It needs something.");
    else if (lab_row("row", which == BUG ? LAB_BUG : LAB_STEP))
        fill_row(which, n);
    return lab_finish("Nothing to notice.");
}
