/* Whether a label says not to merge. */
#include "rules/gate.h"
#include "rules/words.h"

gate_function gate_labels;

static const char built_in[] = "do not merge\ndon't merge\nno merge\nnever merge\nDNM\nWIP\nwork "
			       "in progress\nhold\non hold\nblocked\nnot ready";

/* Phrases that contain one from built_in, but do not mean "do not merge". */
static const char harmless[] = "not blocked\nno longer blocked\nnot on hold\nno longer on hold\n"
			       "off hold\nno merge conflict\nno merge conflicts\nno merge commits";

static bool
says(struct arena *arena, const char *label, const char *phrase, const char *exceptions)
{
	char longer[40];
	bool has = words_have(arena, label, phrase);

	while (has && text_next(&exceptions, "\n", longer, sizeof(longer)))
		has = !(words_have(arena, longer, phrase) && words_have(arena, label, longer));
	return has;
}

static bool
is_among(struct arena *arena, const char *label, const char *phrases, const char *exceptions)
{
	char phrase[200];

	while (text_next(&phrases, "\n", phrase, sizeof(phrase))) {
		if (*phrase != '\0' && says(arena, label, phrase, exceptions))
			return true;
	}
	return false;
}

/* GitHub knows nothing of the labels, and will merge over them. */
static struct finding *
warn(const struct case_file *c, const struct finding *holds)
{
	const struct queue_state *queue = pull_queue(c->view);

	if (!queue->is_queued && !queue->is_armed)
		return NULL;

	struct finding *f = gate_find(c, queue->is_queued ? R_LABEL_QUEUED : R_LABEL_ARMED);

	f->ending = gate_text(c, "held:auto:%.12s", c->head);
	EACH_FINDING (hold, holds)
		finding_cause(f, hold->causes->id, finding_detail(f, hold->details->text));
	return f;
}

struct finding *
gate_labels(const struct case_file *c)
{
	struct finding *holds = NULL;

	EACH (name, pull_labels(c->view)->names) {
		if (is_among(c->scratch, *name, built_in, harmless) ||
		    is_among(c->scratch, *name, c->settings->hold_labels, ""))
			holds = finding_join(holds,
			    gate_hold(c, R_LABEL,
				gate_text(c, "it has the label %s", gate_quote(c, *name))));
	}
	return holds ? finding_join(warn(c, holds), holds) : NULL;
}
