/*
 * Every threshold of the leak finder, each with its reason. docs/leak-finder.md has the method.
 * After a change, run `./dev test findings leak leak_benchmark`. A "part" is a part of the judged
 * time, from 0 to 1. "Noise" is a floor's usual fall from one sample to the next.
 */
#ifndef HEAPTOP_LEAKS_THRESHOLDS_H
#define HEAPTOP_LEAKS_THRESHOLDS_H

/* clang-format off */

/* How much data it takes. Messages and the manual quote the first two. */
#define LEAK_MIN_SAMPLES       10    /* With fewer, noise often looks like a rise. */
#define LEAK_MIN_COLLECTIONS   3     /* Two points always lie on a line. */
#define GUESS_MIN_SAMPLES      6     /* This many can raise a doubt, though they clear nothing. */
#define RISE_MIN_POINTS        7     /* An exit may take three of the ten samples. */
#define FLOOR_MIN_SAMPLES      4     /* Finding the exit looks at the last three windows. */

/* Limits that keep the work short, however many bands there are. */
#define GUESS_MAX_BANDS        4000  /* A guess is made within a frame. */
#define MAX_GROWING_BANDS      96    /* Grouping compares every pair. */
#define MAX_SHRINKING_BANDS    200   /* Each needs a floor of its own. */
#define MAX_ALIASED_BANDS      64    /* Each is compared with all the others. */
#define ALIAS_MIN_SHARE        0.01  /* Of the peak. Smaller bands would use up that limit. */

/* The exit, in which a program frees or forces what it has leaked (floor.c). */
#define EXIT_PART              0.03  /* An exit is brief; a longer fall is a phase. */
#define EXIT_SAMPLES           2     /* In a short run, it can still take this many samples. */
#define EXIT_FALL              2     /* Times any recent fall, so that a tooth is no exit. */
#define EXIT_LEVEL             0.75  /* A fall below this share of recent lows is always unusual. */
#define TROUGH_FALL            4     /* Times the noise. Less, in an unfilled window, is chance. */

/* The steady test, in which a rising line must fit better than harmless curves (rise.c). */
#define LEAST_QUARTER_GAIN     1.3   /* Times the noise. Most bands fail this and need no fit. */
#define FIT_MIN_POINTS         4     /* A line with an onset has three parameters. */
#define LATEST_ONSET           0.8   /* A rise that began later could be anything. */
#define ONSET_COST             8     /* An onset is one more parameter, and must earn its place. */
#define END_VARIANCE           0.6   /* Noise grows with a band, but not in full proportion. */
#define LONGEST_STEP           0.08  /* A rise within this part is one event. */
#define WARM_UPS      {0, 0.12, 0.3, 0.5} /* These parts are left out in turn, as a warm-up. */
#define LONG_WARM_UP           0.25  /* Leaving out more can leave only the way up one tooth. */
#define CACHE_LENGTHS {0.3, 0.18, 0.1} /* In this part a cache comes e times closer to full. */
/* A margin is how much better the leak must fit, as twice the log of the likelihood ratio. */
#define LEVEL_MARGIN           18    /* Most bands are level, so chance gets many tries. */
#define FIRM_MARGIN            9     /* Three standard deviations, against steps and ramps. */
#define CACHE_MARGIN           8     /* A slow cache is nearly a line, so this is a little less. */
#define WARM_UP_EXTRA_MARGIN   2     /* Each warm-up that is tried gives noise one more chance. */
#define SAWTOOTH_EXTRA_MARGIN  (-4)  /* One point for each tooth leaves few to prove it with. */
/* A ramp is harmless if it has rested for long enough. */
#define LONG_REST              0.3   /* From this part on, the leak needs the firm margin. */
#define EVEN_REST              0.16  /* Here either could be right, and the better fit wins. */
#define SHORT_REST             0.08  /* A shorter rest may be a leak's pause. */

/* The sawtooth test, which repeats the steady test on blocks of windows (rise.c). */
#define SUDDEN_CHANGE          2     /* Median deviations. A tooth ends in such a drop. */
#define FEWEST_TEETH           3     /* Drops beyond twice the leaps; noise has as many of each. */
#define FEWEST_BLOCKS          6     /* Without visible teeth, it takes more points. */
#define TOOTH_SMOOTHING        2     /* Blocks as long as a tooth are this many times smoother. */
#define NOISE_SMOOTHING        4     /* Without visible teeth, they must be smoother still. */
#define MEAN_SMOOTHING         4     /* Means are smooth anyway, so this is over the block size. */
#define LEAST_TROUGH_GAIN      2     /* Times the noise. Samples that drift over teeth fake less. */
#define TROUGH_SHARE           0.5   /* Of the means' slope. Teeth that only grow leak nothing. */

/* The tests that fit no curve (climb.c). */
#define UNBROKEN_PACE          0.55  /* Last quarter over third. A cache slows down faster. */
#define BURST_PAUSE_AFTER      0.25  /* Of the gain. A pause before that is a late start. */
#define BURST_SPEED_UP         3     /* Times the slowest pace. What fills up never speeds up. */
#define BURST_MIN_GAIN         0.05  /* Of the gain. A smaller burst is a stray allocation. */
#define BURST_MAX_NOISE        0.01  /* Of the gain. With more, noise could make the bursts. */
#define BURST_MIN_RISE         0.002 /* Of the gain. Half of the windows must add this much... */
#define BURST_MAX_LEAP         (1.0 / 3) /* ...and none this much, or they are separate events. */
#define FEWEST_DOUBLINGS       3     /* Two steps may be unrelated. */
#define DOUBLING_LAST_STEP     0.2   /* Of the floor. Other data may share the buffer's band. */
#define DOUBLING_MIN_RATIO     0.25  /* A step over the next is a half if it doubles exactly... */
#define DOUBLING_MAX_RATIO     0.75  /* ...and buffers also grow by other factors. */
#define DOUBLING_REST_RATIO    3     /* Rests double too. After a longer one it has stopped. */
#define DOUBLING_MIN_STEP      10    /* Times the noise, which also comes in steps. */
#define DOUBLING_SINCE         0.4   /* A buffer that still grows has doubled after this part. */
#define WARM_UP_SPEED          3     /* Times the leak's rate. What rose faster was a warm-up. */
#define COLLECTIONS_WARM_UP    0.3   /* In this part, live data rises in any program. */
#define COLLECTIONS_MIN_TAU    0.7   /* Kendall's tau. This allows one pair in seven to fall. */
#define COLLECTIONS_MIN_GAIN   0.05  /* Of the live data, which varies by about that much. */
#define COLLECTIONS_LATE_GAIN  0.25  /* Of the gain, in its later half. Less is a full table. */
#define STOPPED_PART           0.25  /* After this long without a major collection... */
#define STOPPED_PACE           (1.0 / 3) /* ...a heap that grew at under this pace has stopped. */

/* Doubts (growth.c and climb.c). */
#define BRIEF_LIVE_SECONDS     10    /* Many a warm-up takes this long. */
#define BRIEF_STOPPED_SECONDS  3     /* No more is to come, so the user gets an answer sooner. */
#define BRIEF_SAMPLES          150   /* Whoever samples this often means a short run. */
#define SLOWING_FACTOR         1.25  /* It lies between a logarithm's 1 and a square root's 1.4. */
#define SURE_COLLECTIONS       6     /* Six are in rising order by chance once in 720 times. */
#define SURE_TAU               0.85  /* Of six collections, one pair may fall. */
#define SURE_GROWTH            2     /* Noise does not double a heap, so fewer will do then. */
#define COLLECTED_SHARE        0.2   /* Of the gain. The last collection may have tested half. */
#define GARBAGE_FALL           0.2   /* Of the gain. A band that fell so far fills with garbage. */
#define STEADYING_PART         0.2   /* A live finding stays this long, so that none flickers. */

/* How much has grown, and whether it was released or has only moved (growth.c). */
#define GAIN_OVER_TREND        1.1   /* What a floor has gained beyond its trend is a tooth. */
#define BUILDUP_EARLIEST_TOP   0.5   /* What is released sooner belongs to the start-up. */
#define BUILDUP_MIN_PART       (1.0 / 3) /* A shorter rise is one phase among others. */
#define BUILDUP_RELEASED       0.5   /* Of the gain. If less goes, most of it is still held. */
#define BUILDUP_FALL           1.5   /* Times any earlier fall, so that a tooth is no release. */
#define MOVED_WARM_UP          (1.0 / 3) /* Of the rise. In a warm-up every band rises. */
#define MOVED_MIN_LOSS         0.1   /* Of the gain. A band that lost less explains little. */
#define MOVED_EVENNESS         0.2   /* Each half of a steady loss has this share of it. */
#define MOVED_TOLERANCE        1.5   /* Both rates are estimates, and may differ by this factor. */

/* What matters (findings.c). A share is of the peak total, unless another whole is named. */
#define LEAK_MIN_SHARE         0.005 /* A small leak matters, since it goes on. */
#define LEAK_MIN_BYTES         (16 * 1024) /* Constants that are evaluated late add less. */
#define LEAK_AMPLE_BYTES       (64 * 1024 * 1024) /* This much matters in a heap of any size. */
#define LEAK_BESIDE_LARGEST    0.02  /* Of the largest leak, whose by-product it probably is. */
#define SPREAD_MIN_SHARE       0.25  /* A leak without a band is vague, so it must be large. */
#define SPREAD_BANDS           3     /* This many are named, as a start for the search. */
#define BUILDUP_MIN_SHARE      0.1   /* A build-up costs only what it adds to the peak. */
#define BUILDUP_BAND_SHARE     0.02  /* Smaller bands add little even to a joint finding. */
#define ITEMISED_MIN_SHARE     0.2   /* Of the total's gain. Few samples cannot show less. */

/* Causes (causes.c). */
#define COMPANION_MIN_RATIO    0.125 /* A much smaller band is not what holds these list cells. */
#define TELLING_MIN_RATIO      0.25  /* A much smaller band should not name the finding. */

/* Snapshots, which have no garbage in them, and so need fewer samples (climb.c and growth.c). */
#define LEAK_MIN_SNAPSHOTS     3     /* Two points always lie on a line. */
#define SURE_SNAPSHOTS         5     /* Fewer are sure only if they lie on a line. */
#define LINE_TOLERANCE         0.2   /* Of the mean rate. It doubles with each further point. */
#define SNAPSHOTS_LATE_GAIN    0.15  /* Of the gain, in the last third. Less has levelled off. */
#define LEVELLED_REST          2     /* Times any earlier rest. A longer one is no pause. */
#define LEVELLED_PART          0.08  /* A shorter rest says nothing. */
#define FEW_SNAPSHOTS_SHARE    0.05  /* What is in flight can fall in line, but is smaller... */
#define FEW_SNAPSHOTS_BYTES    (1024 * 1024) /* ...also in a small heap. */
#define UNREAD_NEIGHBOURS      4     /* If all of these have unread objects, the next will too. */

/* Owners (owner_findings.c, trail.c and leak_sort.c). */
#define TRAIL_MIN_SHARE        0.3   /* Of a step's gain. A child with less is one of many. */
#define TRAIL_MIN_OBJECTS      4     /* Fewer new objects are a structure that changed shape. */
#define CHAIN_MIN_LINKS        32    /* Any computation has some more closures now than then. */
#define ALSO_MIN_SHARE         0.3   /* Of the gain. A path to less would not keep the leak. */
#define JOIN_MIN_SHARE         0.3   /* Of the smaller gain, which also has its own containers. */
#define LAZY_MIN_SHARE         0.25  /* Of the gain. With less, forcing would change little. */
#define SPREAD_OWNERS_SHARE    0.1   /* A leak without one steady owner must be large. */
#define SLICE_MIN_PARENT       256   /* Bytes. A smaller array is mostly header and padding. */
#define SLICE_MIN_WASTE        4     /* Times the slice. Text's own builders leave up to half. */
#define SLACK_MIN_BYTES        (1024 * 1024) /* Buffers in flight keep some blocks. */
#define SLACK_MIN_SHARE        0.05  /* Slack varies more than live data does. */
#define SLACK_PER_LEAKED_BYTE  4     /* With less, removing the entries is the better cure. */

/* Growth outside the heap (off_heap.c). Gains are those of the later half. */
#define OFF_HEAP_MIN_BYTES     (2 * 1024 * 1024) /* Code and stacks that are paged in add less. */
#define OFF_HEAP_MIN_SHARE     0.02  /* Of resident memory, which varies by about that much. */
#define RESIDENT_PER_LIVE_BYTE 4     /* The heap may double, and a collection then copies it. */
#define OFF_HEAP_WARM_UP       0.25  /* The heap's growth in this part is resident by the half. */
#define BLOCKS_SHARE           0.5   /* Of the gain. Blocks that gain this much account for it. */

/* clang-format on */

#endif
