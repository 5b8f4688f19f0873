// A team of threads.
//
// `#pragma omp parallel` starts a team, and every thread of it runs the block that follows. The
// threads differ only in their number, from 0 up. At the closing brace they wait for each other,
// and thread 0 goes on alone.
//
// Expect: one greeting from each thread, in an order that nothing promises.
// Try:    --threads 8, several times. Can you ask for more threads than you have cores?
// Build:  gcc -O2 -fopenmp hello.c -lm
#include "../common/lab.h"

enum { RUNS = 20 };

// seen[t] counts the greetings from thread t. Returns the size of the team.
static int greet(int *seen) {
    int team = 0;
#pragma omp parallel
    {
        int me = omp_get_thread_num();  // declared inside the block, so each thread has its own
        lab_say("Hello from thread %d of %d\n", me, omp_get_num_threads());
        seen[me]++;
        if (me == 0) team = omp_get_num_threads();
    }
    return team;
}

// Each thread takes a ticket as it arrives, and writes its number in that place of the queue.
static int arrive(int *queue) {
    int tickets = 0;
#pragma omp parallel
    {
        int mine;
#pragma omp atomic capture
        mine = tickets++;
        queue[mine] = omp_get_thread_num();
    }
    return tickets;
}

static int not_seen_once(const int *seen, int team) {
    int wrong = 0;
    for (int t = 0; t < team; t++) wrong += seen[t] != 1;
    return wrong;
}

static void team_row(int *seen) {
    if (!lab_row("team", LAB_STEP)) return;
    memset(seen, 0, lab.threads * sizeof *seen);
    int team = greet(seen);
    lab_equal("not_seen_once", not_seen_once(seen, team), 0);
    lab_figure("threads", team);
}

static void order_row(int *seen) {
    if (!lab_row("order", LAB_STEP)) return;
    size_t bytes = lab.threads * sizeof(int);
    int *queue = LAB_ALLOC(int, lab.threads), *before = LAB_ALLOC(int, lab.threads);
    int wrong = 0, changes = 0;
    for (int run = 0; run < RUNS; run++) {
        memset(queue, 0, bytes);
        memset(seen, 0, bytes);
        int team = arrive(queue);
        for (int place = 0; place < team; place++) seen[queue[place]]++;
        wrong += not_seen_once(seen, team);
        changes += run > 0 && memcmp(queue, before, bytes) != 0;
        memcpy(before, queue, bytes);
    }
    lab_equal("not_seen_once", wrong, 0);
    lab_note("In %d runs, the order of arrival changed %d time%s.%s", RUNS, changes,
             changes == 1 ? "" : "s",
             changes ? "" : " A small team can keep step by luck: try --threads 8.");
    free(queue);
    free(before);
}

int main(int argc, char **argv) {
    lab_start("openmp/hello", argc, argv);
    int *seen = LAB_ALLOC(int, lab.threads);
    team_row(seen);
    order_row(seen);
    free(seen);
    return lab_finish("Every thread number appears exactly once, but you cannot count on their "
                      "order.");
}
