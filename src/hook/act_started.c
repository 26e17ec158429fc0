#include "hook/act_started.h"

#include <string.h>

#include "base/text.h"

/* Steps past the next line that is a branch's address, which gh issue develop prints on success. */
static bool
next_branch(const char **output, struct ref *repo)
{
	char line[400];

	while (text_next(output, "\r\n", line, sizeof(line))) {
		char *end = strstr(line, "/tree/");

		if (end == NULL || strchr(line, ' ') != NULL)
			continue;
		*end = '\0';
		if (ref_parse_repo(repo, line) && repo->host[0] != '\0')
			return true;
	}
	return false;
}

/* Without that line, the way that the command line ended has to show it. */
static bool
must_have_run(const struct event *e, const struct context *c)
{
	return e->kind == EVENT_AFTER && !e->may_have_failed && !e->interrupted &&
	    !json_true(e->input, "run_in_background") && c->branches == 0 &&
	    (c->decisive || *e->output == '\0');
}

void
acts_confirm_started(struct acts *acts, const struct event *e)
{
	const char *output = e->output;

	for (struct act *act = acts->first; act != NULL; act = act->next) {
		struct ref shown = act->ref;

		if (act->kind != ACT_START)
			continue;
		if (!next_branch(&output, &shown))
			act->doubtful = !must_have_run(e, act->context);
		else if (act->ref.owner[0] == '\0' &&
		    strstr(json_str(e->input, "command"), "--branch-repo") == NULL)
			act->ref = shown;
	}
}
