#include "complete/method.h"

#define NAMED(name, help)                                                                          \
    {                                                                                              \
        name, name, help                                                                           \
    }

static const Method METHODS[] = {
    {NAMED("mean", "The training subjects' mean, whatever was measured"), complete_by_mean, 0},
    {NAMED("naive-knn", "Interpolates the nearest measured directions"), complete_by_interpolation,
     FEEDS_NAIVE},
    {NAMED("sh", "Fits spherical harmonics to the measurements"), complete_by_harmonics, FEEDS_SH},
    {NAMED("knn", "The mean of the training subjects most like the listener"),
     complete_by_neighbours, FEEDS_KNN},
    {NAMED("best-fit", "The one training subject most like the listener"), complete_by_best_fit, 0},
    {NAMED("lmmse", "The linear estimate of least mean square error, bin by bin"),
     complete_by_lmmse, FEEDS_LMMSE},
    {NAMED("hybrid", "Our method: a mix of stretched heads, then kriging of the rest"),
     complete_by_hybrid, 0},
    {NAMED("lvm", "A latent variable model of the magnitudes, bin by bin"),
     complete_by_latent_variables, FEEDS_LVM},
    {NAMED("lmmse-aic", "lmmse on the measurements that Akaike's criterion selects"),
     complete_by_selection, FEEDS_AIC},
};
G_STATIC_ASSERT(G_N_ELEMENTS(METHODS) <= METHOD_LIMIT);

size_t method_count(void)
{
    return G_N_ELEMENTS(METHODS);
}

const Method *method_at(size_t index)
{
    return &METHODS[index];
}

const Choice *method_choice(size_t index)
{
    return index < method_count() ? &METHODS[index].choice : NULL;
}

size_t method_named(const char *name)
{
    return choice_named(method_choice, name);
}

bool method_is_chosen(const Settings *settings, size_t index)
{
    return settings->methods >> index & 1;
}

Task method_task(size_t index, size_t subject)
{
    return (Task){
        .part = subject, .method = index, .ignores = METHOD_SETTINGS & ~METHODS[index].depends};
}
