/* Dominators, marking and folding, against slow and obvious ways to the same answers. */
#include <stdlib.h>

#include "graph/dominators.h"
#include "graph/fold.h"
#include "graph/mark.h"
#include "random.h"
#include "support.h"

/* ---- Dominators ---- */

enum { MOST_NODES = 60, MOST_ARCS = 4 * MOST_NODES };

static uint64_t bit(size_t number)
{
    return UINT64_C(1) << number;
}

static uint64_t reached_without(const struct arc *arcs, size_t count, uint64_t removed)
{
    uint64_t reached = bit(0) & ~removed;
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (size_t i = 0; i < count; i++)
            reached |= reached & bit(arcs[i].from) ? bit(arcs[i].to) & ~removed : 0;
    }
    return reached;
}

/* Of the nodes whose removal cuts a node off, its immediate dominator cuts off the fewest. */
static void check_dominators(size_t node_count, const struct arc *arcs, size_t arc_count)
{
    const uint64_t all = reached_without(arcs, arc_count, 0);
    uint64_t cut_off[MOST_NODES];
    for (size_t node = 0; node < node_count; node++)
        cut_off[node] = all & ~reached_without(arcs, arc_count, bit(node));

    struct dominators found;
    assert_true(dominators_find(&found, node_count, arcs, arc_count));
    for (uint32_t node = 0; node < node_count; node++) {
        uint32_t nearest = NO_DOMINATOR;
        for (uint32_t other = 0; other < node_count; other++) {
            if (other != node && cut_off[other] & bit(node) &&
                (nearest == NO_DOMINATOR || cut_off[nearest] & bit(other)))
                nearest = other;
        }
        assert_int_equal(found.of[node], nearest);
    }
    uint64_t listed = 0;
    for (size_t i = 0; i < found.reached; i++) {
        const uint32_t node = found.order[i];
        assert_false(listed & bit(node));
        assert_true(node == 0 || listed & bit(found.of[node]));
        listed |= bit(node);
    }
    assert_int_equal(listed, all);
    dominators_free(&found);
}

static void dominators_agree_with_removing_each_node(void **state)
{
    (void)state;
    struct random random = {1};
    struct arc arcs[MOST_ARCS];
    for (int round = 0; round < 1500; round++) {
        const size_t nodes = 1 + random_below(&random, MOST_NODES);
        const size_t count = random_below(&random, 3 * nodes) + nodes - 1;
        /* Short arcs along a spine make the dominator tree deep. */
        const size_t reach = round % 2 == 0 ? nodes : 2 + random_below(&random, 6);
        for (size_t i = 0; i < count; i++) {
            const size_t from = random_below(&random, nodes);
            const size_t to = from + random_below(&random, reach);
            arcs[i] = round % 2 == 1 && i + 1 < nodes
                          ? (struct arc){(uint32_t)i, (uint32_t)i + 1}
                          : (struct arc){(uint32_t)from, (uint32_t)((to - MIN(to, 3)) % nodes)};
        }
        check_dominators(nodes, arcs, count);
    }
}

/* Recursion would overflow on each of these, and a climb step by step would not end in time. */
static void very_deep_graphs_have_the_right_dominators(void **state)
{
    (void)state;
    enum { DEPTH = 300000 };
    enum { CHAIN, DOUBLY_LINKED, ENTERED_AT_BOTH_ENDS, COMB, SHAPES };
    struct arc *arcs = xcalloc(3 * (size_t)DEPTH, sizeof *arcs);
    for (int shape = 0; shape < SHAPES; shape++) {
        size_t count = 0;
        for (uint32_t node = 1; node < DEPTH; node++) {
            arcs[count++] = (struct arc){node - 1, node};
            if (shape == DOUBLY_LINKED || shape == ENTERED_AT_BOTH_ENDS)
                arcs[count++] = (struct arc){node, node - 1};
        }
        if (shape == ENTERED_AT_BOTH_ENDS)
            arcs[count++] = (struct arc){0, DEPTH - 1};
        /* Each tooth hangs from the end of the chain, and from one of its nodes. */
        for (uint32_t node = 0; shape == COMB && node < DEPTH; node++) {
            arcs[count++] = (struct arc){DEPTH - 1, DEPTH + node};
            arcs[count++] = (struct arc){node, DEPTH + node};
        }
        struct dominators found;
        assert_true(dominators_find(&found, 2 * (size_t)DEPTH, arcs, count));
        for (uint32_t node = 1; node < DEPTH; node++) {
            assert_int_equal(found.of[node], shape == ENTERED_AT_BOTH_ENDS ? 0 : node - 1);
            assert_int_equal(found.of[DEPTH + node], shape == COMB ? node : NO_DOMINATOR);
        }
        dominators_free(&found);
    }
    free(arcs);
}

/* ---- Marking and folding ---- */

/* An object's measure is its own bit, so a step's measure says which objects it has. */
enum { MOST_OBJECTS = 30, MOST_EDGES = 3, MOST_ROOTS = 4, MEASURE = 2, FIRST_EDGE = 3 };
enum { OBJECT_WORDS = FIRST_EDGE + MOST_EDGES, NOWHERE = MOST_OBJECTS };

struct model {
    size_t count;
    struct node_type types[MOST_OBJECTS];
    uint32_t type_of[MOST_OBJECTS];
    uint32_t edges[MOST_OBJECTS][MOST_EDGES];
    uint32_t roots[MOST_ROOTS]; /* the label of each is its place, plus one */
    size_t weak_roots;          /* the last ones */
};

static const atomic_bool never;

static struct node_type type_with(enum node_role role, uint8_t appeal)
{
    const bool has_one_edge = role == NODE_INDIRECTION || role == NODE_SELECTOR;
    return (struct node_type){.words = OBJECT_WORDS,
                              .edge_count = has_one_edge ? 1 : MOST_EDGES,
                              .first_edge = FIRST_EDGE,
                              .role = (uint8_t)role,
                              .appeal = appeal,
                              .measure = MEASURE};
}

static uint32_t cell_of(uint32_t object)
{
    return object == NOWHERE ? 0 : FIRST_OBJECT + object * OBJECT_WORDS;
}

static enum node_role role_in(const struct model *model, uint32_t object)
{
    return object == NOWHERE ? NODE_PLAIN : model->types[model->type_of[object]].role;
}

/* With no types to share, each object has its own. */
static struct model random_model(struct random *random, size_t shared_types)
{
    struct model model = {1 + random_below(random, MOST_OBJECTS)};
    const double density = random_between(random, 0.3, 0.8);
    for (uint32_t i = 0; i < MOST_OBJECTS; i++) {
        struct node_type *type = &model.types[i];
        const size_t appeal = random_below(random, 6);
        *type = type_with(random_chance(random, 0.5) ? NODE_RECORD : NODE_PLAIN,
                          (uint8_t)MIN(appeal, APPEALS - 1));
        type->is_connector = appeal == APPEALS;
        type->is_deferred = random_chance(random, 0.2);
        if (type->role == NODE_PLAIN && random_chance(random, 0.5)) {
            type->words = 0;
            type->edge_count = EDGES_TO_END;
        }
        model.type_of[i] = shared_types > 0 ? (uint32_t)random_below(random, shared_types) : i;
        for (size_t at = 0; at < MOST_EDGES; at++)
            model.edges[i][at] = random_chance(random, density)
                                     ? (uint32_t)random_below(random, model.count)
                                     : NOWHERE;
    }
    for (size_t i = 0; i < MOST_ROOTS; i++)
        model.roots[i] = i == 0 || random_chance(random, 0.4)
                             ? (uint32_t)random_below(random, model.count)
                             : NOWHERE;
    return model;
}

static struct object_graph graph_of(const struct model *model)
{
    struct object_graph graph = {&never};
    for (size_t i = 0; i < MOST_OBJECTS; i++)
        graph_add_type(&graph, model->types[i]);
    assert_int_equal(graph_add_cells(&graph, model->count * OBJECT_WORDS), FIRST_OBJECT);
    for (uint32_t i = 0; i < model->count; i++) {
        uint32_t *cells = graph.cells + cell_of(i);
        cells[0] = CELL_HEADER | model->type_of[i];
        cells[1] = OBJECT_WORDS;
        cells[MEASURE] = (uint32_t)bit(i);
        for (size_t at = 0; at < MOST_EDGES; at++)
            cells[FIRST_EDGE + at] = cell_of(model->edges[i][at]);
    }
    return graph;
}

static struct object_graph marked_graph_of(const struct model *model)
{
    struct object_graph graph = graph_of(model);
    for (uint32_t i = 0; i < MOST_ROOTS; i++) {
        assert_true(
            graph_add_root(&graph, (struct root){cell_of(model->roots[i]), i + 1, APPEALS - 1}));
        assert_true(graph_mark(&graph, i >= MOST_ROOTS - model->weak_roots));
    }
    assert_int_equal(graph.unread, 0);
    return graph;
}

static struct steps fold(struct object_graph *graph)
{
    struct steps steps = {0};
    assert_true(graph_fold(graph, &steps));
    return steps;
}

static uint32_t meaning_of(const struct model *model, uint32_t object)
{
    for (uint32_t selector = NOWHERE;;) {
        const enum node_role role = role_in(model, object);
        const uint32_t *edges = model->edges[object % MOST_OBJECTS];
        if (role == NODE_INDIRECTION && edges[0] != NOWHERE &&
            role_in(model, edges[0]) < NODE_WORK) {
            object = edges[0];
        } else if (selector != NOWHERE) {
            const uint32_t field = model->types[model->type_of[selector]].field;
            if (role != NODE_RECORD || edges[field] == NOWHERE)
                return selector;
            object = edges[field];
            selector = NOWHERE;
        } else if (role == NODE_SELECTOR) {
            selector = object;
            object = edges[0];
        } else {
            return object;
        }
    }
}

static uint64_t live_in(const struct model *model, size_t root_count)
{
    uint64_t live = 0;
    for (size_t i = 0; i < root_count; i++)
        live |= bit(meaning_of(model, model->roots[i]));
    for (uint64_t before = 0; before != live;) {
        before = live;
        for (uint32_t i = 0; i < model->count; i++) {
            const size_t count = MIN(model->types[model->type_of[i]].edge_count, MOST_EDGES);
            for (size_t at = 0; at < count && live & bit(i); at++) {
                const uint32_t to = meaning_of(model, model->edges[i][at]);
                live |= role_in(model, to) == NODE_THREAD ? 0 : bit(to);
            }
        }
    }
    return live & ~bit(NOWHERE);
}

static uint64_t count_of(uint64_t objects)
{
    return (uint64_t)__builtin_popcountll(objects);
}

/* The objects of a step and of all below it. */
static uint64_t objects_under(const struct steps *steps, uint32_t top)
{
    uint64_t objects = 0;
    for (uint32_t i = top; i < steps->count; i++)
        objects |= steps_is_within(steps, i, top) ? steps->items[i].measure : 0;
    return objects;
}

static void check_each_is_counted_once(const struct model *model)
{
    struct object_graph graph = marked_graph_of(model);
    struct steps steps = fold(&graph);
    uint64_t counted = 0;
    uint64_t held_strongly = 0;
    for (uint32_t i = 1; i < steps.count; i++) {
        const struct step *step = &steps.items[i];
        assert_int_equal(step->objects, count_of(step->measure));
        assert_int_equal(step->words, step->objects * OBJECT_WORDS);
        assert_int_equal(counted & step->measure, 0);
        assert_true(step->shared_words >= 0);
        for (uint32_t object = 0; object < model->count; object++)
            assert_true(!(step->measure & bit(object)) || model->type_of[object] == step->type);
        counted |= step->measure;
        if (step->parent == 0 && step->label <= MOST_ROOTS - model->weak_roots)
            held_strongly |= objects_under(&steps, i);
    }
    assert_int_equal(counted, live_in(model, MOST_ROOTS));
    assert_int_equal(held_strongly, live_in(model, MOST_ROOTS - model->weak_roots));
    steps_free(&steps);
    object_graph_free(&graph);
}

static void every_live_object_is_counted_once(void **state)
{
    (void)state;
    struct random random = {2};
    for (size_t round = 0; round < 1500; round++) {
        struct model model = random_model(&random, round % 6);
        model.weak_roots = random_below(&random, MOST_ROOTS);
        check_each_is_counted_once(&model);
    }
}

static void only_a_root_keeps_a_thread(void **state)
{
    (void)state;
    struct random random = {3};
    for (size_t round = 0; round < 500; round++) {
        struct model model = random_model(&random, 5);
        model.types[0] = type_with(NODE_THREAD, APPEALS - 1);
        check_each_is_counted_once(&model);
    }
}

/* Only plain objects point backwards, so every chain ends. No selector selects from another. */
static void indirections_and_selectors_stand_for_their_values(void **state)
{
    (void)state;
    static const enum node_role roles[] = {NODE_PLAIN,  NODE_PLAIN,       NODE_RECORD,
                                           NODE_RECORD, NODE_INDIRECTION, NODE_SELECTOR,
                                           NODE_WORK};
    struct random random = {4};
    for (size_t round = 0; round < 1500; round++) {
        struct model model = random_model(&random, 0);
        model.roots[0] = 0;
        for (uint32_t i = (uint32_t)model.count; i-- > 0;) {
            const enum node_role role = roles[random_below(&random, COUNT_OF(roles))];
            model.types[i] = type_with(role, APPEALS - 1);
            model.types[i].field = (uint16_t)random_below(&random, MOST_EDGES);
            for (size_t at = 0; at < MOST_EDGES && role != NODE_PLAIN; at++) {
                const uint32_t to = i + 1 + (uint32_t)random_below(&random, 4);
                model.edges[i][at] = to < model.count ? to : NOWHERE;
            }
            uint32_t selected = model.edges[i][0];
            while (role_in(&model, selected) == NODE_INDIRECTION)
                selected = model.edges[selected][0];
            if (role == NODE_SELECTOR && role_in(&model, selected) == NODE_SELECTOR)
                model.edges[i][0] = NOWHERE;
        }
        check_each_is_counted_once(&model);
    }
}

static void a_circle_of_indirections_or_selectors_ends(void **state)
{
    (void)state;
    struct random random = {5};
    for (size_t round = 0; round < 300; round++) {
        struct model model = random_model(&random, 3);
        model.types[0] = type_with(NODE_INDIRECTION, APPEALS - 1);
        model.types[1] = type_with(NODE_SELECTOR, APPEALS - 1);
        model.types[2] = type_with(NODE_RECORD, APPEALS - 1);
        struct object_graph graph = marked_graph_of(&model);
        struct steps steps = fold(&graph);
        uint64_t objects = 0;
        for (size_t i = 1; i < steps.count; i++)
            objects += steps.items[i].objects;
        assert_true(objects > 0);
        assert_int_equal(objects, count_of(objects_under(&steps, 0)));
        steps_free(&steps);
        object_graph_free(&graph);
    }
}

/* Takes out what struct step says that `shared_words` is measured against. */
static struct model after_letting_go(struct model model, const struct steps *steps,
                                     const struct step *step)
{
    const uint32_t object = step->type;
    const bool is_plain = model.types[object].appeal == APPEALS - 1;
    for (uint32_t i = 0; i < MOST_ROOTS; i++) {
        if (model.roots[i] == object && (!is_plain || (step->parent == 0 && step->label == i + 1)))
            model.roots[i] = NOWHERE;
    }
    for (uint32_t from = 0; from < model.count; from++) {
        for (uint32_t at = 0; at < MOST_EDGES; at++) {
            const bool is_the_way = from == steps->items[step->parent].type &&
                                    (role_in(&model, from) != NODE_RECORD || at == step->label);
            if (model.edges[from][at] == object && (!is_plain || is_the_way))
                model.edges[from][at] = NOWHERE;
        }
    }
    return model;
}

static bool lies_on_a_circle(struct model model, uint32_t object)
{
    memcpy(model.roots, model.edges[object], sizeof model.edges[object]);
    return live_in(&model, MOST_EDGES) & bit(object);
}

/* A way back into an object from below it is taken to depend on it, so the figure can be low. */
static void shared_words_are_what_letting_go_would_leave(void **state)
{
    (void)state;
    struct random random = {6};
    size_t shared_steps = 0;
    for (size_t round = 0; round < 1500; round++) {
        const struct model model = random_model(&random, 0);
        struct object_graph graph = marked_graph_of(&model);
        struct steps steps = fold(&graph);
        for (uint32_t i = 1; i < steps.count; i++) {
            const struct step *step = &steps.items[i];
            if (step->objects == 0)
                continue;
            const struct model without = after_letting_go(model, &steps, step);
            assert_true(memcmp(without.edges, model.edges, sizeof model.edges) != 0 ||
                        memcmp(without.roots, model.roots, sizeof model.roots) != 0);
            const uint64_t left = live_in(&without, MOST_ROOTS) & objects_under(&steps, i);
            const int64_t words = (int64_t)count_of(left) * OBJECT_WORDS;
            assert_that(step->shared_words == words ||
                            (step->shared_words < words && lies_on_a_circle(model, step->type)),
                        "round %zu, object %u: %jd words are shared, and not %jd", round,
                        (unsigned)step->type, (intmax_t)step->shared_words, (intmax_t)words);
            shared_steps += left != 0;
        }
        steps_free(&steps);
        object_graph_free(&graph);
    }
    assert_true(shared_steps > 1000);
}

/* A record whose first field leads to a list of another type. */
static struct model record_with_list(bool is_doubly_linked)
{
    struct model model = {MOST_OBJECTS, .roots = {0, NOWHERE, NOWHERE, NOWHERE}};
    model.types[0] = type_with(NODE_RECORD, 0);
    model.types[1] = type_with(NODE_RECORD, APPEALS - 1);
    for (uint32_t i = 0; i < MOST_OBJECTS; i++) {
        model.type_of[i] = i > 0;
        model.edges[i][0] = i + 1;
        model.edges[i][1] = is_doubly_linked && i > 1 ? i - 1 : NOWHERE;
        model.edges[i][2] = NOWHERE;
    }
    return model;
}

static void check_list(const struct model *model, int64_t shared_objects)
{
    struct object_graph graph = marked_graph_of(model);
    struct steps steps = fold(&graph);
    const struct step *list = &steps.items[2];
    assert_int_equal(list->parent, 1);
    assert_int_equal(list->objects, MOST_OBJECTS - 1);
    assert_int_equal(list->shared_words, shared_objects * OBJECT_WORDS);
    steps_free(&steps);
    object_graph_free(&graph);
}

static void a_list_is_one_step_and_does_not_share_itself(void **state)
{
    (void)state;
    struct model model = record_with_list(true);
    check_list(&model, 0);
    model = record_with_list(false);
    check_list(&model, 0);
    model.edges[MOST_OBJECTS - 1][0] = 1;
    check_list(&model, 0);
}

static void edges_that_lead_to_no_object_are_unread_unless_guessed(void **state)
{
    (void)state;
    for (int is_guessed = 0; is_guessed <= 1; is_guessed++) {
        struct model model = record_with_list(false);
        model.types[0].has_guesses = is_guessed;
        model.edges[0][0] = NOWHERE;
        struct object_graph graph = graph_of(&model);
        graph.cells[cell_of(0) + FIRST_EDGE + 1] = UNREAD;
        graph.cells[cell_of(0) + FIRST_EDGE + 2] = cell_of(1) + 1;
        graph.cells[cell_of(1) + FIRST_EDGE + 1] = UNREAD; /* of a dead object */
        assert_true(graph_add_root(&graph, (struct root){cell_of(0), 1}));
        assert_true(graph_mark(&graph, false));
        assert_int_equal(graph.unread, is_guessed ? 1 : 2);
        object_graph_free(&graph);
    }
}

static void an_abandoned_graph_is_given_up(void **state)
{
    (void)state;
    static const atomic_bool always = true;
    const struct model model = record_with_list(false);
    struct object_graph graph = graph_of(&model);
    graph.is_abandoned = &always;
    assert_true(graph_add_root(&graph, (struct root){cell_of(0), 1}));
    assert_false(graph_mark(&graph, false));
    object_graph_free(&graph);

    struct steps steps = {0};
    graph = marked_graph_of(&model);
    graph.is_abandoned = &always;
    assert_false(graph_fold(&graph, &steps));
    steps_free(&steps);
    object_graph_free(&graph);
}

/* The first edges make one long path, so all is live. There are too many paths to keep. */
static void totals_stay_exact_when_paths_are_left_out(void **state)
{
    (void)state;
    enum { OBJECTS = 200000, TYPES = 500 };
    struct random random = {7};
    struct object_graph graph = {&never};
    uint64_t measures[TYPES] = {0};
    for (size_t i = 0; i < TYPES; i++)
        graph_add_type(&graph, type_with(NODE_RECORD, (uint8_t)(i % APPEALS)));
    const uint32_t first = graph_add_cells(&graph, (size_t)OBJECTS * OBJECT_WORDS);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        uint32_t *cells = graph.cells + first + (size_t)i * OBJECT_WORDS;
        const uint32_t type = (uint32_t)random_below(&random, TYPES);
        cells[0] = CELL_HEADER | type;
        measures[type] += cells[MEASURE] = 1 + (uint32_t)random_below(&random, 1 << 30);
        cells[FIRST_EDGE] = first + (i + 1) % OBJECTS * OBJECT_WORDS;
        if (random_chance(&random, 0.3))
            cells[FIRST_EDGE + 1] = first + (uint32_t)random_below(&random, OBJECTS) * OBJECT_WORDS;
    }
    assert_true(graph_add_root(&graph, (struct root){first, 1}));
    assert_true(graph_mark(&graph, false));
    struct steps steps = fold(&graph);
    size_t elided = 0;
    for (size_t i = 1; i < steps.count; i++) {
        assert_true(steps.items[i].parent < i);
        measures[steps.items[i].type] -= steps.items[i].measure;
        elided += steps.items[i].label == LABEL_ELIDED;
    }
    assert_true(elided > 0);
    for (size_t i = 0; i < TYPES; i++)
        assert_int_equal(measures[i], 0);
    steps_free(&steps);
    object_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dominators_agree_with_removing_each_node),
        cmocka_unit_test(very_deep_graphs_have_the_right_dominators),
        cmocka_unit_test(every_live_object_is_counted_once),
        cmocka_unit_test(only_a_root_keeps_a_thread),
        cmocka_unit_test(indirections_and_selectors_stand_for_their_values),
        cmocka_unit_test(a_circle_of_indirections_or_selectors_ends),
        cmocka_unit_test(shared_words_are_what_letting_go_would_leave),
        cmocka_unit_test(a_list_is_one_step_and_does_not_share_itself),
        cmocka_unit_test(edges_that_lead_to_no_object_are_unread_unless_guessed),
        cmocka_unit_test(an_abandoned_graph_is_given_up),
        cmocka_unit_test(totals_stay_exact_when_paths_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
