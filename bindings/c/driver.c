/* The C surface of the conformance suite. tests/conformance/README.md describes the protocol. */

#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <plan.h>

int main(void) {
    PlanWorkspace *plan = NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        char *json = strchr(line, ' ');
        if (!json) return 2;
        *json++ = '\0';
        PlanResult *result = plan ? plan_call(plan, line, json, strlen(json))
                                  : plan_open(json, strlen(json), &plan);
        const char *outcome = plan_result_status(result) == PLAN_OK ? "ok" : "error";
        printf("%s %s\n", outcome, plan_result_json(result, NULL));
        fflush(stdout);
        plan_result_free(result);
    }
    free(line);
    plan_close(plan);
    return 0;
}
