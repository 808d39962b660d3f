#include "hrtf/responses.h"

#include <string.h>

Responses *responses_new(Direction *directions, size_t direction_count, size_t length,
                         double rate_hz)
{
    Responses *responses = g_new(Responses, 1);
    *responses = (Responses){rate_hz,
                             direction_count,
                             directions,
                             matrix_new(EAR_COUNT * direction_count, length),
                             g_new0(float, (EAR_COUNT * direction_count)),
                             NULL};
    return responses;
}

void responses_free(Responses *responses)
{
    g_free(responses->directions);
    matrix_clear(&responses->samples);
    g_free(responses->delays);
    g_free(responses->remark);
    g_free(responses);
}

void responses_add_remark(Responses *responses, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *earlier = responses->remark, *later = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    responses->remark = earlier ? g_strconcat(earlier, "; ", later, NULL) : g_steal_pointer(&later);
}

KERNEL static float energy(const float *samples, size_t stride)
{
    Vec sum = {0};
    for (size_t i = 0; i < stride; i += VEC_LANES)
        sum += vec_load(samples + i) * vec_load(samples + i);
    return vec_sum(sum);
}

double responses_energy(const Responses *responses, Ear ear, size_t direction)
{
    return energy(responses_at(responses, ear, direction), responses->samples.stride);
}

Responses *responses_select(const Responses *responses, const uint32_t *directions, size_t count)
{
    Responses *chosen =
        responses_new(g_new(Direction, count), count, responses->samples.cols, responses->rate_hz);
    for (size_t i = 0; i < count; i++) {
        chosen->directions[i] = responses->directions[directions[i]];
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            memcpy(responses_at(chosen, ear, i), responses_at(responses, ear, directions[i]),
                   responses->samples.cols * sizeof(float));
            chosen->delays[ear * count + i] =
                responses->delays[ear * responses->direction_count + directions[i]];
        }
    }
    return chosen;
}

bool responses_check(const Responses *responses, const char *source, GError **error)
{
    for (size_t row = 0; row < responses->samples.rows; row++) {
        const float total = energy(matrix_row(responses->samples, row), responses->samples.stride);
        if (!(total > 0 && total < 1e30F))
            return fail(error, ERROR_DATA,
                        "%s: response %zu of the %s ear %s; replace or remove the file", source,
                        row % responses->direction_count + 1,
                        EAR_NAMES[row / responses->direction_count],
                        total == 0 ? "is silent" : "holds a value that is not a finite number");
    }
    return true;
}
