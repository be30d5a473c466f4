/* What plan.h promises about NULLs, bad UTF-8, lifetimes and threads.
 * Compiles as C and as C++. Run it in a copy of tests/conformance/project. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <plan.h>

#define TEXT(literal) literal, sizeof(literal) - 1
#define CHECK(condition) check(__LINE__, condition, #condition)
#define OK(result, needle) expect(__LINE__, result, PLAN_OK, needle)
#define FAILS(result, needle) expect(__LINE__, result, PLAN_ERROR, needle)

enum { THREADS = 2, EDITS = 8 };

static void check(int line, int passed, const char *what) {
    if (passed) return;
    fprintf(stderr, "test.c:%d: failed: %s\n", line, what);
    exit(1);
}

/* Checks a result's status and that its JSON contains `needle`, and frees it. */
static void expect(int line, PlanResult *result, int32_t status, const char *needle) {
    size_t len = 0;
    const char *json = plan_result_json(result, &len);
    check(line, result && plan_result_status(result) == status && strstr(json, needle), json);
    check(line, len == strlen(json), "the length is that of the JSON");
    plan_result_free(result);
}

static PlanWorkspace *open_workspace(const char *options) {
    PlanWorkspace *plan = NULL;
    OK(plan_open(options, strlen(options), &plan), "{}");
    return plan;
}

static PlanWorkspace *open_in_memory(void) {
    PlanWorkspace *plan = open_workspace("{\"files\": {}}");
    const char text[] = "{% work id=\"WORK-001\" status=\"ready\" %}\n# Caf\xC3\xA9\n{% /work %}\n";
    OK(plan_set_file(plan, "plan/work/WORK-001.md", TEXT(text)), "{}");
    return plan;
}

static void nulls(PlanWorkspace *plan) {
    PlanWorkspace *other = plan;
    FAILS(plan_open(NULL, 2, &other), "`options_json` is NULL");
    CHECK(other == NULL);
    FAILS(plan_open(TEXT("{\"files\": {}}"), NULL), "`out` is NULL");
    FAILS(plan_call(NULL, "list", TEXT("{}")), "`ws` is NULL");
    FAILS(plan_call(plan, NULL, TEXT("{}")), "`op` is NULL");
    FAILS(plan_call(plan, "list", NULL, 2), "`json` is NULL");
    OK(plan_call(plan, "list", NULL, 0), "WORK-001");
    FAILS(plan_set_file(NULL, "plan/a.md", TEXT("a")), "`ws` is NULL");
    FAILS(plan_set_file(plan, NULL, TEXT("a")), "`path` is NULL");
    FAILS(plan_set_file(plan, "plan/a.md", NULL, 1), "`text` is NULL");
    FAILS(plan_remove_file(NULL, "plan/a.md"), "`ws` is NULL");
    FAILS(plan_remove_file(plan, NULL), "`path` is NULL");
    CHECK(plan_result_status(NULL) == PLAN_ERROR);
    CHECK(strstr(plan_result_json(NULL, NULL), "INVALID_INPUT") != NULL);
    plan_result_free(NULL);
    plan_close(NULL);
}

static void bad_text(PlanWorkspace *plan) {
    PlanWorkspace *other;
    FAILS(plan_open(TEXT("{\"dir\": \"\xFF\"}"), &other), "`options_json` is not UTF-8 at byte 9");
    FAILS(plan_call(plan, "li\xC3", TEXT("{}")), "`op` is not UTF-8 at byte 2");
    FAILS(plan_call(plan, "show", TEXT("{\"id\": \"\xED\xA0\x80\"}")), "`json` is not UTF-8");
    FAILS(plan_set_file(plan, "plan/\xE9.md", TEXT("a")), "`path` is not UTF-8");
    FAILS(plan_set_file(plan, "plan/a.md", TEXT("\xE9")), "`text` is not UTF-8");
    FAILS(plan_call(plan, "list", TEXT("{\0}")), "INVALID_INPUT");
    FAILS(plan_call(plan, "list", "{}", (size_t)-1), "too large");
    FAILS(plan_call(plan, "no_such_operation", TEXT("{}")), "no_such_operation");
}

static void bad_options(void) {
    PlanWorkspace *plan;
    FAILS(plan_open(TEXT("plan"), &plan), "bad options");
    FAILS(plan_open(TEXT("{}"), &plan), "one of `dir`, `discover` and `files`");
    FAILS(plan_open(TEXT("{\"dir\": \"plan\", \"files\": {}}"), &plan), "one of `dir`, `discover` and `files`");
    FAILS(plan_open(TEXT("{\"folder\": \"plan\"}"), &plan), "unknown field `folder`");
    FAILS(plan_open(TEXT("{\"dir\": \"no-such-folder\"}"), &plan), "no-such-folder");
    FAILS(plan_open(TEXT("{\"files\": {}, \"today\": \"soon\"}"), &plan), "`today`");
}

static void lifetimes(void) {
    PlanWorkspace *plan = open_in_memory();
    /* Exactly as long as the input, so that valgrind sees any read past `len`. */
    char *input = (char *)malloc(17);
    memcpy(input, "{\"id\":\"WORK-001\"}", 17);
    PlanResult *result = plan_call(plan, "show", input, 17);
    free(input);
    OK(plan_remove_file(plan, "plan/work/WORK-001.md"), "true");
    OK(plan_remove_file(plan, "plan/work/WORK-001.md"), "false");
    FAILS(plan_call(plan, "show", TEXT("{\"id\": \"WORK-001\"}")), "WORK-001");
    plan_close(plan);
    OK(result, "Caf\xC3\xA9");
}

typedef struct {
    PlanWorkspace *plan;
    int first;
} Share;

static void *add_notes(void *argument) {
    const Share *share = (const Share *)argument;
    for (int n = share->first; n < share->first + EDITS; n++) {
        char input[64];
        int len = snprintf(input, sizeof input, "{\"id\": \"WORK-001\", \"note\": \"note %d.\"}", n);
        OK(plan_call(share->plan, "update", input, (size_t)len), "revision");
        OK(plan_call(share->plan, "list", NULL, 0), "WORK-001");
    }
    return NULL;
}

/* Threads edit one item through one handle, and no edit is lost. */
static void threads(PlanWorkspace *plan) {
    pthread_t thread[THREADS];
    Share share[THREADS];
    for (int n = 0; n < THREADS; n++) {
        share[n].plan = plan;
        share[n].first = n * EDITS;
        CHECK(pthread_create(&thread[n], NULL, add_notes, &share[n]) == 0);
    }
    for (int n = 0; n < THREADS; n++) CHECK(pthread_join(thread[n], NULL) == 0);
    for (int n = 0; n < THREADS * EDITS; n++) {
        char note[32];
        snprintf(note, sizeof note, "note %d.", n);
        OK(plan_call(plan, "show", TEXT("{\"id\": \"WORK-001\"}")), note);
    }
}

static void unsaved_text_and_events(void) {
    PlanWorkspace *plan = NULL;
    PlanWatcher *watcher = NULL;
    OK(plan_open(TEXT("{\"discover\": \"plan/work\"}"), &plan), "\"root\"");
    FAILS(plan_watch(plan, NULL), "`out` is NULL");
    FAILS(plan_watch_next(NULL, 0), "`watcher` is NULL");
    OK(plan_watch(plan, &watcher), "{}");
    OK(plan_watch_next(watcher, 0), "{\"event\":null}");

    OK(plan_set_file(plan, "plan/a.md", TEXT("{% work id=\"WORK-009\" /%}")), "{}");
    FAILS(plan_call(plan, "update", TEXT("{\"id\": \"WORK-009\", \"status\": \"ready\"}")), "UNSAVED_TEXT");
    plan_close(plan);
    OK(plan_watch_next(watcher, 60000), "\"added\":[\"WORK-009\"]");
    plan_watch_close(watcher);
    plan_watch_close(NULL);

    plan = open_in_memory();
    FAILS(plan_watch(plan, &watcher), "only a folder");
    CHECK(watcher == NULL);
    plan_close(plan);
}

int main(void) {
    CHECK(plan_abi_version() == PLAN_ABI_VERSION);
    bad_options();
    lifetimes();

    PlanWorkspace *memory = open_in_memory();
    nulls(memory);
    bad_text(memory);
    threads(memory);
    plan_close(memory);

    PlanWorkspace *folder = open_workspace("{\"dir\": \"plan\"}");
    threads(folder);
    plan_close(folder);

    unsaved_text_and_events();

    puts("test.c: every check passed");
    return 0;
}
