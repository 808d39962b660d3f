#include "tui/learn/lessons.h"

/* tests/lessons.c computes what each step claims. */
static const Step ISOMAP[] = {
    {"A rolled-up sheet",
     "These points lie on a flat sheet that has been rolled up. Turn it with the arrows. A method "
     "sees only the distances between the points, and not the colour.",
     .page = PAGE_POINTS},
    {"Trust only short distances",
     "The Euclidean distance is along a straight line, and a short one stays on the sheet. So "
     "Isomap joins each point to its K nearest by an edge. This sheet has few points, so that you "
     "can see the edges.",
     .page = PAGE_GRAPH, .settings = "shape=uneven points=50 k=3", .yaw_deg = 8},
    {"Measure along the sheet",
     "The shortest path along the edges is the geodesic. It goes round the roll, not through it.",
     .page = PAGE_GEODESICS, .yaw_deg = 8},
    {"From distances to a map",
     "Multidimensional scaling (MDS) finds coordinates whose Euclidean distances match the table "
     "of geodesics. Each eigenvalue is the variance along one of them.",
     .page = PAGE_MDS},
    {"Why PCA fails",
     "PCA is MDS of the Euclidean distances. It can only cast a shadow: here the sheet stays "
     "wound, and its width is lost.",
     .page = PAGE_EMBEDDING},
    {"Too many neighbours",
     "With a high K, some edges jump between the layers, and the roll stays folded. "
     "Trustworthiness and continuity, above each plot, are 1 if neighbours are kept.",
     .page = PAGE_EMBEDDING, .settings = "k=40 beside=isomap", .versus = "k=10"},
    {"Too few neighbours",
     "With a low K the graph falls apart. Paths must then go round through the joins.",
     .page = PAGE_GRAPH, .settings = "k=2", .yaw_deg = 8},
};

static const Step LOCAL_AND_GLOBAL[] = {
    {"Keep only the neighbourhoods",
     "Isomap is global: it fits every geodesic. Local tangent space alignment (LTSA) flattens each "
     "neighbourhood and lines the patches up. It finds the sheet, but not its proportions.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve beside=ltsa"},
    {"The scale of the axes is lost",
     "Each dot is a pair of points. Locally linear embedding (LLE) gives each axis the same "
     "variance, so a long sheet comes out square. That is what scatters its dots.",
     .page = PAGE_SHEPARD, .settings = "shape=s-curve beside=lle distances=geodesic"},
    {"A hole misleads the global method",
     "Paths must go round the hole, so Isomap takes its sides to be farther apart than they are, "
     "and widens it. LTSA never measures across it.",
     .page = PAGE_EMBEDDING, .settings = "shape=holed-roll points=2000 beside=ltsa"},
    {"Noise misleads the local ones",
     "A little noise tilts every patch, and LTSA loses the sheet's width. Isomap keeps it.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve noise=0.8 beside=ltsa"},
    {"Long and thin",
     "Laplacian eigenmaps are the slowest vibrations of the graph. On a long sheet the two slowest "
     "both run along it, so the width is lost in a horseshoe.",
     .page = PAGE_EMBEDDING, .settings = "beside=laplacian"},
    {"No map is right",
     "A sphere curves both ways, so no flat picture keeps its geodesics. Each method stretches or "
     "tears it in its own way.",
     .page = PAGE_ALL, .settings = "shape=severed-sphere"},
};

static const Step MISLEADING[] = {
    {"Three clusters",
     "Two of these clusters are tight and close together. The third has as many points, but is "
     "wide and far away.",
     .page = PAGE_POINTS, .settings = "shape=clusters", .yaw_deg = 8},
    {"Sizes and gaps mean little",
     "t-SNE gives every point about the same room, so the wide cluster shrinks and the close ones "
     "part. PCA shows them as they are.",
     .page = PAGE_EMBEDDING, .settings = "shape=clusters method=tsne"},
    {"UMAP does the same",
     "UMAP also measures each point by its own nearest neighbours. No edge runs between the "
     "clusters, so their gaps mean little.",
     .page = PAGE_EMBEDDING, .settings = "shape=clusters method=umap"},
    {"Density is hidden",
     "Half of these points crowd on a seventh of the sheet. Isomap shows the crowd, and t-SNE "
     "spreads it out.",
     .page = PAGE_EMBEDDING, .settings = "shape=uneven method=tsne beside=isomap"},
    {"Clusters that are not there",
     "Perplexity is about how many neighbours count. These points lie evenly on one sheet, but a "
     "low perplexity breaks it into clumps. Try several before you believe a cluster.",
     .page = PAGE_EMBEDDING, .settings = "shape=s-curve method=tsne perplexity=3 beside=tsne",
     .versus = "perplexity=30"},
    {"Near is kept, and far is not",
     "Each dot is a pair of points. t-SNE keeps the close pairs close, but its long distances say "
     "less than those of PCA.",
     .page = PAGE_SHEPARD, .settings = "shape=clusters method=tsne"},
};

static const Step PICTURES[] = {
    {"A picture is a point",
     "Each point is a picture, with a coordinate for each of its 256 pixels. Move the cursor with "
     "the arrows: points that are near are similar pictures.",
     .page = PAGE_POINTS, .settings = "shape=pictures", .shows_item = true},
    {"A manifold of pictures",
     "The figure only turns and shifts, so the pictures lie on a surface. Isomap finds both from "
     "the pixels alone.",
     .page = PAGE_EMBEDDING, .settings = "shape=pictures", .shows_item = true},
    {"How many dimensions?",
     "Pictures of one moving spot lie on a surface of exactly 2 dimensions, and Isomap's curve "
     "shows that. PCA needs many more, because the surface is curved.",
     .page = PAGE_CURVE, .settings = "shape=spot"},
    {"Where is the plot wrong?",
     "Now the colour is the share of a point's 10 true neighbours that the plot has taken from it. "
     "PCA's shadow lays distant pictures on each other.",
     .page = PAGE_EMBEDDING, .settings = "shape=spot colour=misplacement"},
};

static const Step NEW_POINTS[] = {
    {"Placing new points",
     "To test a model, we hold some points out of its training. Isomap was fitted on the left "
     "ones. Each new point is placed by its geodesics to those, and moves none of them.",
     .page = PAGE_PLACING},
    {"Fitting on test points is a leak",
     "These pictures are noisy. If t-SNE is fitted on the test points too, it moves the "
     "others to suit them. The test then promises more than new points will get.",
     .page = PAGE_PLACING, .settings = "shape=spot method=tsne noise=3 points=400"},
    {"PCA leaks too",
     "With few points and many coordinates, PCA fits their noise. New points have other noise, so "
     "they fall nearer the middle. Fit every step on the training data alone.",
     .page = PAGE_PLACING, .settings = "shape=spot method=pca noise=5 points=100"},
};

static const Step HRTFS[] = {
    {"HRTFs by nearness alone",
     "Now each point is one ear's spectrum from one direction. Different directions can sound "
     "alike, "
     "so the nearest neighbours are full of short circuits.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=none"},
    {"Criterion 3: neighbouring directions",
     "Edges between neighbouring directions give each ear a sheet of its own, with nothing to line "
     "the sheets up.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=3"},
    {"Criterion 1: other subjects",
     "Edges between subjects, at the same direction, stack the sheets: the left ears in one pile "
     "and the right in another.",
     &EARS_GRAPH, .settings = "conditions=intra-iso criteria=1,3"},
    {"Criterion 2: the mirrored ear",
     "Edges from each ear to the mirror image of the other lay the piles together. The graph was "
     "told the directions, so it finds them.",
     &EARS_GRAPH, .settings = "conditions=intra-iso"},
    {"From a picture to a prediction",
     "A network learns where body measurements put an ear on the manifold, and the spectra nearby "
     "are blended. Each subject is predicted by a model that never saw them.",
     &EARS_ERRORS, .settings = "conditions=intra-iso,intra-pca"},
    {"Where the error comes from",
     "A perfect regressor would put each spectrum at its own place, and PCA would then win. "
     "Isomap's space has little room for the individual, so its network has little to get wrong.",
     &EARS_BUDGET, .settings = "conditions=intra-iso,intra-pca budget=on"},
};

static const Step FOOLING[] = {
    {"A picture without data",
     "On the right every edge has the same length, so no spectrum went into the picture. What the "
     "two have in common was put there by the graph.",
     &EARS_GRAPH, .settings = "conditions=intra-iso", .versus = "lengths=equal"},
    {"Always show the mean",
     "Beating a weak rival proves little. Only the population mean shows whether body measurements "
     "helped at all.",
     &EARS_ERRORS, .settings = "conditions=intra-iso,intra-pca,ridge"},
    {"The best SD is not the best ear",
     "Spectral distortion (SD) rewards blur, and blur wipes out the notches that tell front from "
     "back. Restoring natural contrast gives them back their depth.",
     &EARS_HEARING, .settings = "conditions=ridge metrics=sd,localization",
     .versus = "contrast=natural"},
    {"Too good to be true",
     "Here a listener's set is completed from a few measured directions, with that listener left "
     "in the training data. With enough of them, the method only recognizes the listener.",
     &EARS_COMPLETION, .settings = "methods=mean,lmmse leak=on"},
    {"The same without the leak",
     "With the listener held out, the same method is worst where the measured directions are about "
     "as many as the training subjects.",
     &EARS_COMPLETION, .settings = "methods=mean,lmmse"},
};

#define STEPS(steps) steps, G_N_ELEMENTS(steps)

static const Lesson LESSONS[] = {
    {"Isomap", "Edges, geodesics and MDS unroll a sheet", STEPS(ISOMAP)},
    {"Local against global", "What each kind keeps, and what breaks it", STEPS(LOCAL_AND_GLOBAL)},
    {"How t-SNE and UMAP mislead", "Sizes, gaps, density and false clusters", STEPS(MISLEADING)},
    {"Pictures", "A manifold of images, and its dimension", STEPS(PICTURES)},
    {"New points", "Why to fit on the training data alone", STEPS(NEW_POINTS)},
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
