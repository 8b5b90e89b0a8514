/* Short names for bands: what a person would call each. */
#ifndef HEAPTOP_PRESENT_BAND_LABEL_H
#define HEAPTOP_PRESENT_BAND_LABEL_H

#include "model/run.h"

/* A band of one of a run's columns. */
struct named_band {
    const struct run *run;
    size_t column;
    name_id name;
};

/* Appends "recordHit" for a stack, "Map.Bin" for a constructor, "thunk in go" for a closure. */
void band_label(struct named_band band, struct buffer *text);
/* "go" for the label "thunk in go"; empty for one that is not of a closure. */
struct str band_label_function(struct str label);
/* Labels for bands that are seen together, each as long as it must be to differ from the others.
 */
void band_labels(const struct named_band *bands, size_t count, bool are_whole,
                 struct buffer *labels);

#endif
