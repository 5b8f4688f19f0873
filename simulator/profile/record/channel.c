// The program tells scripts/profile of each launch and copy, in one line of JSON, and is told how
// long it would take. SIM_RECORDS names the file to write. SIM_TIMES names the one to read, if any.
#include <inttypes.h>
#include "record.h"

static FILE *records, *times;

static FILE *open_named(const char *variable, const char *mode) {
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, mode) : NULL;
    if (path && !file) sim_fatal("cannot open %s, which %s names", path, variable);
    unsetenv(variable);  // a program that this one starts is not profiled
    return file;
}

FILE *sim_channel_open(void) {
    if (!records) {
        records = open_named("SIM_RECORDS", "w");
        times = open_named("SIM_TIMES", "r");
    }
    return records;
}

static void end_line(void) {
    fputc('\n', records);
    if (fflush(records)) sim_fatal("cannot write the profile's records");
}

// The answer is a whole number of picoseconds, which reads the same in every locale.
double sim_channel_send(void) {
    char answer[32] = "0";
    end_line();
    if (times && !fgets(answer, sizeof answer, times)) _Exit(1);  // it will say why it gave up
    return (double)strtoll(answer, NULL, 10) * 1e-12;
}

void sim_channel_text(FILE *to, const char *text) {
    fputc('"', to);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(to, "\\u%04x", *c);
        else
            fputc(*c, to);
    }
    fputc('"', to);
}

// A module's text is sent once. Returns its number, or -1 if there is none.
int sim_channel_module(const char *ptx) {
    static LIST(const char *) sent;
    if (!ptx) return -1;
    FOR_EACH(text, sent) {
        if (*text == ptx) return (int)(text - sent.items);
    }
    *APPEND(sent) = ptx;
    fputs("{\"kind\":\"module\",\"ptx\":", records);
    sim_channel_text(records, ptx);
    fputs("}", records);
    sim_channel_send();
    return (int)sent.count - 1;
}

void sim_channel_place(FILE *to, uint32_t site) {
    const sim_place *place = sim_sites[site].place;
    const sim_site *source = sim_source_of(site);
    fprintf(to, "{\"ptx_line\":%" PRIu32 ",\"line\":%d,\"file\":", place ? place->number : 0,
            source->line);
    sim_channel_text(to, source->file ? source->file : "");
}
