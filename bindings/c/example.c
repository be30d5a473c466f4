#include <stdio.h>
#include <string.h>

#include <plan.h>

/* Opens a workspace, runs one operation and prints its output. */
int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s OPTIONS OPERATION INPUT\n", argv[0]);
        return 2;
    }

    PlanWorkspace *plan;
    PlanResult *result = plan_open(argv[1], strlen(argv[1]), &plan);
    if (plan_result_status(result) == PLAN_OK) {
        plan_result_free(result);
        result = plan_call(plan, argv[2], argv[3], strlen(argv[3]));
    }

    int failed = plan_result_status(result) != PLAN_OK;
    fprintf(failed ? stderr : stdout, "%s\n", plan_result_json(result, NULL));
    plan_result_free(result);
    plan_close(plan);
    return failed;
}
