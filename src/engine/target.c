#include "engine/target.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"

struct target *
targets_add(struct targets *list, const struct ref *ref, enum source source, unsigned chosen)
{
	list->at = xgrow(list->at, list->count, sizeof(*list->at));
	list->at[list->count] = (struct target){ *ref, source, chosen, .memory.source = source,
		.witnesses = "" };
	return &list->at[list->count++];
}

void
targets_copy(struct targets *list, const struct target *t)
{
	*targets_add(list, &t->ref, t->source, t->monitors) = *t;
}

void
target_keep_memory(struct target *t, struct arena *arena)
{
	const struct memory *m = &t->memory;

	t->memory = (struct memory){ m->source, m->head ? text_keep(arena, "%s", m->head) : NULL,
		m->head_since, t->verdict.head ? t->verdict.past : past_copy(arena, &m->past),
		.pushed = m->pushed };
	t->witnesses = "";
	t->config = NULL;
}

static bool
has_namesake(const struct targets *list, const struct ref *ref)
{
	struct ref anywhere = *ref;

	anywhere.host[0] = '\0';
	EACH_TARGET (other, list) {
		if (ref_matches(&other->ref, &anywhere) && !text_is(other->ref.host, ref->host))
			return true;
	}
	return false;
}

void
targets_resolve(
    struct targets *list, struct arena *arena, const struct hosts *hosts, const char *folder)
{
	bool mixed = false;

	EACH_TARGET (t, list) {
		hosts_fill(hosts, folder, &t->ref);
		mixed |= !text_is(t->ref.host, list->at->ref.host);
	}
	EACH_TARGET (t, list) {
		t->label = ref_label(arena, &t->ref);
		if (mixed && !text_is(t->ref.host, hosts->preferred) && has_namesake(list, &t->ref))
			t->label = text_keep(arena, "%s/%s", t->ref.host, t->label);
	}
}

static int
by_item_then_place(const void *a, const void *b)
{
	const struct target *x = *(struct target *const *)a, *y = *(struct target *const *)b;
	int order = ref_compare(&x->ref, &y->ref);

	return order ? order : (x > y) - (x < y);
}

void
targets_drop_repeats(struct targets *list, bool apart)
{
	struct target **sorted = xcalloc(list->count, sizeof(void *)), *first = NULL;
	unsigned seen = 0;
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		sorted[i] = &list->at[i];
	qsort(sorted, list->count, sizeof(void *), by_item_then_place);
	for (size_t i = 0; i < list->count; i++) {
		struct target *t = sorted[i];

		if (first == NULL || ref_compare(&first->ref, &t->ref) != 0) {
			first = t;
			seen = 0;
		}
		t->monitors &= ~seen;
		seen |= t->monitors;
		if (!apart) {
			t->monitors = 0;
			first->monitors = seen;
		}
	}
	EACH_TARGET (t, list) {
		if (t->monitors != 0)
			list->at[kept++] = *t;
	}
	list->count = kept;
	free(sorted);
}

bool
target_has_fault(const struct target *t)
{
	return t->verdict.result == RESULT_UNKNOWN && t->item.fault != FAULT_NONE;
}

const struct monitor *
target_monitor(const struct target *t)
{
	return monitors[ffs((int)t->monitors) - 1];
}

bool
target_is_watchers(const struct target *t)
{
	return t->memory.session != NULL && t->config == NULL;
}
