#include "pipeline/save.h"

#include "core/threads.h"
#include "formats/run/run_write.h"
#include "report/report.h"
#include "throng/results.h"

bool throng_save(ThrongRun *run, ThrongOutput *output, ThrongError *error) {
    double started_s = throng_process_cpu_s();
    if (throng_run_has(run, THRONG_STAGE_REPORT) && !throng_report_write(run, output, error))
        return false;
    run->stages[THRONG_STAGE_REPORT].cpu_s += throng_process_cpu_s() - started_s;
    if (run->partial)
        throng_output_divert(output, ".partial");
    if (!throng_run_write(run, output, error) || !throng_output_commit(output, error))
        return false;
    g_free(run->folder);
    run->folder = g_strdup(throng_output_name(output));
    return true;
}

bool throng_run_save(ThrongRun *run, const char *folder, bool force, ThrongError *error) {
    g_autoptr(ThrongOutput) output = throng_output_folder(folder, THRONG_RUN_FILE, force, error);
    return output && throng_save(run, output, error);
}
