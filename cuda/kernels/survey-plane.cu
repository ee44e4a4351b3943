#include "core/backend/primitives/survey-plane.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

__global__ void __launch_bounds__(WP_SURVEY_TEAM)
    survey_cell(Tiles tiles, const __grid_constant__ WpSurveyJob job)
{
    __shared__ WpSurveyCell shares[WP_SURVEY_TEAM];
    wp_survey_cell(&job, tiles.column(), shares);
}

} // namespace

void survey_plane(Gpu &gpu, const WpTask *task)
{
    const WpSurveyJob job = WP_ARGS(WpSurveyJob, task);
    const int pixels =
        wp_divide_up(job.plane.width, job.columns) * wp_divide_up(job.plane.height, job.rows);
    launch(gpu, survey_cell, {job.columns * job.rows, 1, WP_SURVEY_TEAM, pixels}, job);
}

} // namespace wp
