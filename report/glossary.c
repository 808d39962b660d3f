#include "report/glossary.h"

static const Term TERMS[] = {
    {"Head-related transfer function (HRTF)", "HRTF|head-related transfer function",
     "How a person's head and outer ears filter a sound from one direction on its way to the "
     "eardrum. The brain uses this filter to tell where the sound is. Everybody's is different, "
     "and it is slow to measure, so earmap tests ways to predict it."},
    {"Spectrum", "spectrum|spectra",
     "The level of an HRTF, in decibels (dB), at each frequency. There is one for each ear and "
     "direction."},
    {"Notch", "notch|notche",
     "A deep, narrow dip in a spectrum, made by the outer ear. Its frequency tells a listener how "
     "high a sound is, and whether it is in front or behind."},
    {"Azimuth and elevation", "azimuth|elevation",
     "The angles of a direction, in degrees. Azimuth is 0 ahead and 90 on the left. Elevation is 0 "
     "at the height of the ears and 90 above."},
    {"Interaural angles", "interaural (azimuth|elevation|angle)|cone",
     "Angles round the line through both ears. Interaural azimuth picks a cone round that line, "
     "from -90 on the right to 90 on the left. Interaural elevation goes round the cone: 0 in "
     "front, 90 above, 180 behind."},
    {"Lateral and polar angle", "lateral angle|polar angle|lateral error",
     "The names that listening tests use for interaural azimuth and interaural elevation."},
    {"Median plane", "median plane",
     "The directions that are equally far from both ears: ahead, above and behind."},
    {"Interaural time difference (ITD)", "ITD|time difference|delay between",
     "How much later a sound reaches one ear than the other, in microseconds."},
    {"Interaural level difference (ILD)", "ILD|level difference",
     "How much louder a sound is in one ear than in the other, in dB."},
    {"Subject", "subject", "One person, or dummy head, whose HRTFs are in a database."},
    {"Database", "database|CIPIC|HUTUBS|SONICOM",
     "The measured HRTFs of many subjects from one laboratory. CIPIC, HUTUBS and SONICOM are "
     "public ones."},
    {"Simulated ears", "simulated ear",
     "Subjects made by a simple model of a head. They are for trying the program, and prove "
     "nothing about real ears."},
    {"SOFA", "SOFA",
     "The standard file format for HRTFs: Spatially Oriented Format for Acoustics."},
    {"Anthropometry", "anthropometry|body measurement",
     "Body measurements: the sizes of a subject's head, torso and outer ears."},
    {"Study 1 and study 2", "study 1|study 2",
     "Study 1 predicts HRTFs from body measurements, after Grijalva and others. Study 2 predicts "
     "them from a few measured directions, after Romigh."},
    {"Mean", "the mean|population mean|^mean",
     "The average HRTF of the training subjects. It is the same for every listener, so a useful "
     "method must have less error than it."},
    {"Training and test subjects", "training|test subject|held out|held-out",
     "A method learns from the training subjects. It is scored on other people, the test subjects, "
     "who are held out: it has never seen their HRTFs."},
    {"Fold", "fold",
     "One of the groups into which the subjects are split. Each fold in turn is the test subjects, "
     "and the other folds are the training subjects."},
    {"Leak", "leak|leaked",
     "Letting a test subject into the training set. It makes a method look better than it is."},
    {"Seed", "seed|seed noise",
     "The number that fixes every random choice. A difference is seed noise if other seeds alone "
     "could have made it."},
    {"Spectral distortion (SD)", "SD|spectral distortion",
     "The root mean square difference in dB between a predicted spectrum and the measured one, "
     "from 0.2 to 15 kHz, averaged over directions and ears. Lower is better."},
    {"Level offset", "level offset",
     "The part of an error that is the same at every frequency and direction, as from a "
     "microphone's gain. It adds to spectral distortion, but only makes the sound louder or "
     "softer."},
    {"Directional transfer function (DTF)", "DTF|directional",
     "An HRTF minus that ear's mean spectrum over all directions. Directional SD compares these, "
     "so it ignores a laboratory's level and equipment."},
    {"Log-spectral distance (LSD)", "LSD|log-spectral distance",
     "Spectral distortion over a wider band, from 86 Hz to 20 kHz."},
    {"Middlebrooks' metric", "Middlebrooks",
     "The variance over frequency of the difference between two spectra, in dB squared."},
    {"Quadrant error", "quadrant",
     "Hearing a sound 90 degrees or more from where it is, such as front for back. The tables give "
     "how often a model of hearing makes this error; they are not results from listeners."},
    {"Polar error", "polar error",
     "The error of the model of hearing up or down, in degrees, over the answers that are not "
     "quadrant errors."},
    {"Contrast", "contrast",
     "How much spectra vary with direction, relative to real ears, which have 1. Averaging lowers "
     "it. Natural contrast scales a prediction back up."},
    {"Colouration", "colouration",
     "How much an HRTF changes the timbre of a sound from the front, in dB."},
    {"Own ears and other's ears", "own ears|other's ears|stranger",
     "Two reference points for the model of hearing: listening through one's own measured HRTFs, "
     "and through those of another subject."},
    {"Interval", "interval",
     "The range, written with +/-, that contains the true average with 95% confidence."},
    {"Paired test", "paired|p-value|significant",
     "A comparison of two methods on the same subjects. Its p-value is the chance of so large a "
     "difference if they were equally good. A star marks p below 0.05."},
    {"Holm's correction", "Holm",
     "Among many tests, some give a small p-value by chance. This correction raises the p-values "
     "to make up for that."},
    {"Intraconic part", "intraconic|intra",
     "A spectrum minus the mean spectrum of its cone: the directions with the same interaural "
     "azimuth. It has the cues for up, down, front and back. Full spectra are the spectra with "
     "nothing subtracted."},
    {"Manifold", "manifold",
     "A smooth surface of few dimensions that lies curved in a space of many, like a rolled-up "
     "sheet."},
    {"Embedding", "embedding|embed|component|dimension",
     "A few coordinates, called components, for each point, such that similar points lie close "
     "together. In study 1 a point is one spectrum."},
    {"Graph", "graph|edge|neighbour",
     "Points joined by edges. Each point is joined to its K nearest neighbours."},
    {"Criteria", "criteria|criterion|rule",
     "The paper's three rules for edges between spectra: 1, the same direction in other subjects; "
     "2, the mirrored direction in the other ear; 3, the next directions in the same ear."},
    {"Connected component", "connected component", "A part of a graph with no edge to the rest."},
    {"Geodesic", "geodesic", "The shortest path between two points along the edges of the graph."},
    {"Short circuit", "short circuit",
     "An edge that joins two distant parts of a manifold, such as two layers of a roll. It makes "
     "geodesics too short."},
    {"Principal component analysis (PCA)", "PCA",
     "The embedding that projects points on the straight axes along which they vary most."},
    {"Multidimensional scaling (MDS)", "MDS",
     "The embedding that finds coordinates whose distances best match a table of distances."},
    {"Isomap", "Isomap|ISO",
     "Multidimensional scaling of the geodesics. It can unroll a curved manifold."},
    {"Landmark", "landmark",
     "One of a sample of points from which Isomap measures geodesics, to save time."},
    {"Locally linear embedding (LLE)", "LLE",
     "The embedding that writes each point as a weighted sum of its neighbours, and finds "
     "coordinates in which the same weights fit."},
    {"Local tangent space alignment (LTSA)", "LTSA",
     "The embedding that flattens each neighbourhood, and then aligns the flat patches."},
    {"Laplacian eigenmaps", "Laplacian|Lapl",
     "The embedding that keeps the ends of each edge as close together as it can."},
    {"Kernel PCA", "kernel PCA|kPCA",
     "PCA that starts from a measure of similarity between points, the kernel, so that its axes "
     "can curve."},
    {"Diffusion map", "diffusion",
     "The embedding in which two points are close if random walks from them along the graph reach "
     "the same places."},
    {"t-SNE and UMAP", "t-SNE|UMAP|perplexity",
     "Embeddings that move points until neighbours are together. They show clusters well, but not "
     "their sizes or gaps. Perplexity is roughly the number of neighbours that t-SNE uses for each "
     "point."},
    {"Residual variance", "residual variance",
     "The share of the variation in distances that an embedding fails to keep. 0 is perfect."},
    {"Trustworthiness and continuity", "trustworthiness|continuity",
     "Both are 1 if an embedding keeps neighbours. Trustworthiness falls when it brings far points "
     "together, and continuity when it separates near ones."},
    {"Shepard diagram", "Shepard",
     "A dot for each pair of points: their distance in the data against that in the embedding."},
    {"Correlation", "correlation",
     "Pearson's r, from -1 to 1: how closely two values follow a straight line. 0 is not at all."},
    {"Condition", "condition",
     "A method of study 1. Most are a kind of spectra with an embedding, such as Intra-ISO: "
     "intraconic spectra and Isomap."},
    {"Regressor", "regressor|network|hidden unit",
     "The model that predicts a place in the embedding from body measurements and a direction. The "
     "paper's is a neural network with one layer of hidden units."},
    {"Validation", "validation",
     "Training subjects that are set aside, to choose a method's settings and to stop its training "
     "in time."},
    {"Reconstruction", "reconstruction|rebuild",
     "The step from a place in the embedding back to a spectrum, as a weighted sum of the nearest "
     "training spectra."},
    {"Ridge regression", "ridge",
     "Regression with a penalty that keeps it from fitting noise. As a condition, it predicts "
     "spectra with no embedding."},
    {"Error budget", "budget",
     "Where a condition's error comes from: its error with a perfect regressor, and with one that "
     "ignores the listener."},
    {"Representation", "representation",
     "In the error budget: the error if the embedded part of the spectra were predicted "
     "perfectly."},
    {"Own place", "own place",
     "In the error budget: the error if the regressor predicted exactly the place that the "
     "embedding gives to each test spectrum."},
    {"Direction only", "direction only",
     "In the error budget: the error if the listener is ignored, and each direction gets the "
     "training subjects' mean place."},
    {"Equivalent rectangular bandwidth (ERB)", "ERB",
     "The width of one of the inner ear's filters. Finer detail of a spectrum is hardly heard."},
    {"Layout", "layout", "The set of directions at which a listener is measured in study 2."},
    {"LAP challenge", "LAP",
     "The Listener Acoustic Personalisation challenge of 2024: a public contest with fixed layouts "
     "and scores."},
    {"LMMSE", "LMMSE",
     "Linear minimum mean square error: the best linear estimate of the directions that were not "
     "measured, from how directions vary together among the training subjects."},
    {"Spherical harmonics", "spherical harmonic",
     "Smooth patterns on a sphere, whose weighted sum can fill the gaps between measured "
     "directions."},
    {"Sweep", "sweep|cell",
     "A study that is run once for each value of one or two settings. Each of those runs is a "
     "cell."},
    {"Baseline", "baseline",
     "A saved run that you mark (pin), so that other runs are tested against it."},
    {"Plug-in", "plug-in", "Your own program, which earmap runs and scores as one more method."},
};

const Term *glossary_term_at(size_t index)
{
    return index < G_N_ELEMENTS(TERMS) ? &TERMS[index] : NULL;
}

/* -1 if the text does not use it. */
static int first_use(const Term *term, const char *text)
{
    g_autofree char *pattern = g_strdup_printf("\\b(%s)s?\\b", term->pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = -1;
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return start;
}

static int by_first_use(const void *a, const void *b, void *uses)
{
    const int *starts = uses;
    return starts[*(const Term *const *)a - TERMS] - starts[*(const Term *const *)b - TERMS];
}

GPtrArray *glossary_terms_in(const char *text)
{
    GPtrArray *terms = g_ptr_array_new();
    int starts[G_N_ELEMENTS(TERMS)];
    for (size_t i = 0; i < G_N_ELEMENTS(TERMS); i++) {
        starts[i] = first_use(&TERMS[i], text);
        if (starts[i] >= 0)
            g_ptr_array_add(terms, (void *)&TERMS[i]);
    }
    g_ptr_array_sort_with_data(terms, by_first_use, starts);
    return terms;
}
