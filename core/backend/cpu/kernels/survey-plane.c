#include "core/backend/primitives/survey-plane.h"
#include "core/backend/cpu/simd/isa.h"

static void survey_cell(const void *job, WpRect team, float *scratch)
{
    wp_survey_cell(job, team.x, (WpSurveyCell *)scratch);
}

void WP_KERNEL(survey_plane)(WpBackend *self, const WpTask *task)
{
    const WpSurveyJob *job = task->args.data;
    wp_cpu_run_teams(self, job->columns * job->rows, sizeof(WpSurveyCell), survey_cell, job);
}
