#include "tui/learn/lessons.h"

static const Step ISOMAP[] = {
    {"A rolled-up sheet",
     "These points lie on a flat sheet that has been rolled up; turn it with the arrows. A method "
     "sees only the distances between them, and not the colour.",
     .page = PAGE_POINTS},
    {"Trust only short distances",
     "Close by, a straight line stays on the sheet, so Isomap links each point to its K nearest.",
     .page = PAGE_GRAPH},
    {"Measure along the sheet",
     "The shortest path through those links is the geodesic. It goes round the roll, not through "
     "it.",
     .page = PAGE_GEODESICS},
    {"From distances to a map",
     "Multidimensional scaling (MDS) squares and centres the table of geodesics. Its eigenvectors "
     "are then coordinates whose straight distances match the table.",
     .page = PAGE_MDS},
    {"Why PCA fails",
     "PCA is MDS of the straight distances. It can only cast a shadow, so the layers stay wound, "
     "where Isomap unrolls them.",
     .page = PAGE_EMBEDDING},
    {"Too many neighbours",
     "With a high K some links jump between layers, and the roll folds back on itself. Above each "
     "picture are trustworthiness and continuity, which are 1 if neighbours are kept, and residual "
     "variance, 0 if distances are.",
     .page = PAGE_EMBEDDING, .settings = "k=40 beside=isomap", .versus = "k=10"},
    {"Too few neighbours",
     "With a low K the graph falls apart, and paths must detour through the joins.",
     .page = PAGE_GRAPH, .settings = "k=2"},
};

static const Step LOCAL_AND_GLOBAL[] = {
    {"Keep only the neighbourhoods",
     "Isomap is global: it fits every distance. Local tangent space alignment (LTSA) flattens each "
     "neighbourhood and "
     "lines the patches up, so it finds the sheet but not its proportions.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve beside=ltsa"},
    {"What a local method gives up",
     "Each dot is a pair of points. Isomap's lie on a line, while locally linear embedding (LLE) "
     "keeps each point the "
     "same mix of its neighbours, and promises nothing of distant pairs.",
     .page = PAGE_SHEPARD, .settings = "shape=s-curve beside=lle distances=geodesic"},
    {"A hole misleads the global method",
     "Paths must go round the hole, so Isomap takes its sides for farther apart than they are, and "
     "rounds it out. LTSA never measures across it, and keeps it square.",
     .page = PAGE_EMBEDDING, .settings = "shape=holed-roll points=2000 beside=ltsa"},
    {"Noise misleads the local ones",
     "A little scatter tilts every patch, and the errors add up along the sheet. A geodesic "
     "averages many links, and holds.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve noise=0.8 beside=ltsa"},
    {"Long and thin",
     "Laplacian eigenmaps are the slowest vibrations of the graph. On a long sheet the two slowest "
     "both run along it, so the width is lost in a horseshoe.",
     .page = PAGE_EMBEDDING, .settings = "beside=laplacian"},
    {"No map is right",
     "A sphere curves both ways, so every flat picture stretches or tears it, and each method "
     "chooses where.",
     .page = PAGE_ALL, .settings = "shape=severed-sphere"},
};

static const Step MISLEADING[] = {
    {"Three clusters",
     "Two of these clusters are tight and close together. The third has as many points, but is "
     "wide and far away.",
     .page = PAGE_POINTS, .settings = "shape=clusters"},
    {"Sizes and gaps mean little",
     "t-SNE gives every point about the same room, so the wide cluster shrinks and the close ones "
     "part. PCA shows them as they are.",
     .page = PAGE_EMBEDDING, .settings = "shape=clusters method=tsne"},
    {"UMAP does the same",
     "UMAP also measures each point by its own nearest neighbours. No link joins the clusters, so "
     "the data hardly sets their gaps.",
     .page = PAGE_EMBEDDING, .settings = "shape=clusters method=umap"},
    {"Density is hidden",
     "Half of these points crowd on a seventh of the sheet. Isomap shows the crowd, and t-SNE "
     "spreads it out.",
     .page = PAGE_EMBEDDING, .settings = "shape=uneven method=tsne beside=isomap"},
    {"Clusters that are not there",
     "The points lie evenly on one sheet, but a low perplexity, which is about how many neighbours "
     "count, breaks it into clumps. Try several "
     "before you believe a cluster.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve method=tsne perplexity=3 beside=tsne",
     .versus = "perplexity=30"},
    {"Near is kept, and far is not",
     "Each dot is a pair of points. t-SNE keeps the close pairs close, but its long distances say "
     "less than those of PCA.",
     .page = PAGE_SHEPARD, .settings = "shape=clusters method=tsne"},
};

static const Step HRTFS[] = {
    {"HRTFs by nearness alone",
     "Now each point is one ear's spectrum from one direction. Unlike directions can sound alike, "
     "so the nearest neighbours are full of short circuits.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=none"},
    {"Criterion 3: neighbouring directions",
     "Linking only neighbouring directions gives each ear a sheet of its own, with nothing to line "
     "the sheets up.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=3"},
    {"Criterion 1: other subjects",
     "Linking the same direction across subjects stacks the sheets, the left ears in one pile and "
     "the right in another.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=1,3"},
    {"Criterion 2: the mirrored ear",
     "Linking each ear to the mirror image of the other lays the piles together. The graph was "
     "told the directions, so it finds them.",
     &EARS_GRAPH, .settings = "conditions=intra-iso"},
    {"From a picture to a prediction",
     "A network learns where body measures put an ear on the manifold, and the spectra nearby are "
     "blended. Each subject is predicted by a model that never saw them.",
     &EARS_ERRORS, .settings = "conditions=intra-iso,intra-pca"},
};

static const Step FOOLING[] = {
    {"A picture without data",
     "On the right every link has the same length, so no spectrum went into the picture. What the "
     "two have in common was put there by the graph.",
     &EARS_GRAPH, .settings = "conditions=intra-iso", .versus = "lengths=equal"},
    {"Always show the mean",
     "Beating a weak rival proves little. Only the population mean shows whether body measures "
     "helped at all.",
     &EARS_ERRORS, .settings = "conditions=intra-iso,intra-pca,ridge"},
    {"The best SD is not the best ear",
     "Spectral distortion rewards blur, and blur wipes out the notches that tell front from back. "
     "Restoring natural contrast gives them back their depth.",
     &EARS_HEARING, .settings = "conditions=ridge metrics=sd,localization",
     .versus = "contrast=natural"},
    {"Too good to be true",
     "Here a listener's set is completed from a few measurements, with that listener left in the "
     "training data. Enough measurements then just look the listener up.",
     &EARS_COMPLETION, .settings = "methods=mean,lmmse leak=on"},
    {"The same without the leak",
     "Held out, the same method is worst where the measurements are about as many as the training "
     "subjects.",
     &EARS_COMPLETION, .settings = "methods=mean,lmmse"},
};

#define STEPS(steps) steps, G_N_ELEMENTS(steps)

static const Lesson LESSONS[] = {
    {"Isomap", "Links, geodesics and MDS unroll a sheet", STEPS(ISOMAP)},
    {"Local against global", "What each kind keeps, and what breaks it", STEPS(LOCAL_AND_GLOBAL)},
    {"How t-SNE and UMAP mislead", "Sizes, gaps, density and false clusters", STEPS(MISLEADING)},
    {"HRTFs", "A graph from what we know of ears", STEPS(HRTFS)},
    {"How to fool yourself", "No data, no baseline, blur, and a leak", STEPS(FOOLING)},
};

const Lesson *lesson_at(size_t index)
{
    return CHOICE_AT(LESSONS, index);
}

size_t lesson_count(void)
{
    return G_N_ELEMENTS(LESSONS);
}

Settings step_settings(Settings settings, SettingList list, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " =", 0);
    for (char **pair = words; *pair; pair += 2)
        settings = settings_with(settings, setting_named(list, pair[0]), pair[1]);
    return settings;
}
