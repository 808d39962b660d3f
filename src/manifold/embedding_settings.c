#include "manifold/embedding_settings.h"

#include "manifold/embedding.h"

const Setting SETTING_K = {.name = "k",
                           .kind = &KIND_NUMBER,
                           .initial = "auto",
                           .label = "Neighbours",
                           .help = "Neighbours of each point in the graph",
                           .min = 1,
                           .max = 500,
                           .zero_word = "auto"};
const Setting SETTING_DIMS = {.name = "dims",
                              .kind = &KIND_NUMBER,
                              .initial = "5",
                              .section = "Model",
                              .label = "Dimensions",
                              .help = "Dimensions of the embedding",
                              .min = 1,
                              .max = EMBEDDING_DIMS};
const Setting SETTING_LANDMARKS = {
    .name = "landmarks",
    .kind = &KIND_DOUBLING,
    .initial = "256",
    .label = "Landmarks",
    .help = "Points that geodesics are measured from; all is exact Isomap",
    .min = 4,
    .max = 4096,
    .zero_word = "all"};
const Setting SETTING_PICTURE_DIMS = {.name = "dims",
                                      .kind = &KIND_NUMBER,
                                      .initial = "2",
                                      .label = "Dimensions",
                                      .help = "Dimensions of the embedding",
                                      .min = 1,
                                      .max = EMBEDDING_DIMS};
const Setting SETTING_PAUSE = {
    .name = "pause", .kind = &KIND_NUMBER, .initial = "0", .max = G_MAXINT};
