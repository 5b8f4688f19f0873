// Limits this process and then becomes the command: the last step into the grader's sandbox.
//
//     confine SECONDS PROCESSES [r|w PATH]... -- COMMAND...
//
// With paths, and a kernel that has Landlock, the command can read or write under those alone.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#endif

static void limit(int resource, rlim_t most) {
    struct rlimit now;
    if (getrlimit(resource, &now) != 0 || now.rlim_max < most) most = now.rlim_max;
    rlim_t warning = resource == RLIMIT_CPU ? most - 1 : most;  // SIGXCPU, which names the cause
    if (setrlimit(resource, &(struct rlimit){warning, most}) == 0) return;
    perror("confine: setrlimit");
    exit(125);
}

// The constants are those of <linux/landlock.h>, which older systems lack.
static void allow_only(char **pairs, int count) {
#ifdef SYS_landlock_create_ruleset
    enum { RUN = 1, WRITE_FILE = 2, READ_FILE = 4, LIST = 8, ALL = (1 << 13) - 1, BENEATH = 1 };
    uint64_t handled = ALL;
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0) return;
    for (char **pair = pairs; pair < pairs + 2 * count; pair += 2) {
        struct __attribute__((packed)) {
            uint64_t access;
            int32_t fd;
        } rule = {*pair[0] == 'w' ? ALL : RUN | READ_FILE | LIST, open(pair[1], O_PATH)};
        struct stat status;
        if (rule.fd < 0 || fstat(rule.fd, &status) != 0) continue;
        if (!S_ISDIR(status.st_mode)) rule.access &= RUN | WRITE_FILE | READ_FILE;
        syscall(SYS_landlock_add_rule, rules, BENEATH, &rule, 0);
        close(rule.fd);
    }
    if (syscall(SYS_landlock_restrict_self, rules, 0) != 0) {
        perror("confine: landlock");
        exit(125);
    }
    close(rules);
#else
    (void)pairs, (void)count;
#endif
}

int main(int argc, char **argv) {
    int end = 3;
    while (end < argc && strcmp(argv[end], "--") != 0) end += 2;
    if (end + 1 >= argc) {
        fprintf(stderr, "usage: confine SECONDS PROCESSES [r|w PATH]... -- COMMAND...\n");
        return 2;
    }
    limit(RLIMIT_CPU, (rlim_t)atol(argv[1]));
    if (atol(argv[2]) > 0) limit(RLIMIT_NPROC, (rlim_t)atol(argv[2]));
    limit(RLIMIT_FSIZE, 256 << 20);
    limit(RLIMIT_NOFILE, 256);
    limit(RLIMIT_CORE, 0);
#ifdef __linux__
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // When memory runs out, the kernel is to take this program rather than the grader.
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) fputs("1000", score), fclose(score);
#endif
    if (end > 3) allow_only(argv + 3, (end - 3) / 2);
    execvp(argv[end + 1], argv + end + 1);
    perror(argv[end + 1]);
    return 127;
}
