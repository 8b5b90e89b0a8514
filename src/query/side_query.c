#include "query/side_query.h"

void side_query_begin(struct side_query *side, const struct query *main, size_t column)
{
    struct subject subject = main->subject;
    subject.baseline = NULL;
    *side = (struct side_query){view_new(), {&side->view}};
    side->view.range = main->view->range;
    side->view.window = main->view->window;
    side->view.clock = main->view->clock;
    view_choose_column(&side->view, main->run->columns[column]->spec.name);
    query_update(&side->query, subject);
}

void side_query_end(struct side_query *side)
{
    query_free(&side->query);
    view_free(&side->view);
}
