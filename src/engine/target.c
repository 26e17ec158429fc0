#include "engine/target.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "session/watch.h"

struct target *
targets_add(struct targets *list, const struct ref *ref, enum source source, unsigned chosen)
{
	list->at = xgrow(list->at, list->count, sizeof(*list->at));
	list->at[list->count] = (struct target){ *ref, source, chosen, .memory.source = source };
	return &list->at[list->count++];
}

void
targets_copy(struct targets *list, const struct target *t)
{
	*targets_add(list, &t->ref, t->source, t->monitors) = *t;
}

void
target_recall(struct target *t, const struct session *s, const struct record *r)
{
	struct watch_times times = watch_times(s, &t->ref);
	struct memory *m = &t->memory;

	*m = (struct memory){ t->source, .began = times.began, .tracked = times.tracked,
		.session = s, .is_served = true };
	t->created_at = times.tracked ? 0 : times.began;
	if (r == NULL)
		return;
	t->seen_at = r->fetched_at;
	m->head = *r->head ? r->head : NULL;
	m->head_since = r->head_since;
	m->entries = r->entries;
	m->past = r->past;
	m->past.is_merged &= !r->untold; /* so that all of the merge is read again */
	m->began = times.began ? times.began : r->first_seen;
	m->pushed = watch_pushed_to(s, r->past.branch);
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
