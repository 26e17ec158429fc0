#include "engine/news.h"

#include "base/clock.h"
#include "base/text.h"

#define FIRST_REPEAT (30 * MINUTE)

enum { DOUBLINGS_MAX = 3, SUMMARY_DETAILS = 3 };

static const struct cause *
causes_of(struct arena *arena, const struct finding *f)
{
	struct cause *only = f->causes ? NULL : arena_alloc(arena, sizeof(*only));

	if (only != NULL)
		only->id = f->ending;
	return only ? only : f->causes;
}

static bool
is_untold(const struct entry *e, const struct cause *c)
{
	return !c->is_known && (c->vague ? *e->causes == '\0' : !marks_have(e->causes, c->id));
}

struct news *
news_add(struct queue *q, const char *label, const struct finding *f, enum occasion occasion)
{
	q->at = xgrow(q->at, q->count, sizeof(*q->at));
	q->at[q->count] = (struct news){ label, *f, occasion };
	return &q->at[q->count++];
}

/* A short line has room for one detail, and that should name what is new. */
static void
put_new_details_first(struct finding *f, const struct entry *e)
{
	const struct detail *all = f->details;

	f->details = NULL;
	f->detail_count = 0;
	for (int old = 0; old <= 1; old++) {
		for (const struct detail *d = all; d != NULL; d = d->next) {
			const struct cause *c = f->causes;

			while (c != NULL && !(c->detail == d && is_untold(e, c)))
				c = c->next;
			if ((c == NULL) == old)
				finding_detail(f, d->text)->url = d->url;
		}
	}
}

/* A time in the future mutes nothing. */
static bool
is_due_again(const struct comparison *s, const struct entry *e)
{
	int64_t cooldown = s->cooldown == COOLDOWN_SLOWING ?
	    FIRST_REPEAT << MIN(e->repeats, DOUBLINGS_MAX) :
	    s->cooldown;

	return !e->once && cooldown != NEVER &&
	    (e->told_at > s->now || s->now - e->told_at >= cooldown);
}

static void
queue_finding(
    const struct comparison *s, struct record *r, struct entry *e, const struct finding *f)
{
	enum occasion occasion = NEWS_REPEAT;

	for (const struct cause *c = causes_of(s->arena, f); c != NULL; c = c->next) {
		if (is_untold(e, c))
			occasion = c->again || occasion == NEWS_AGAIN ? NEWS_AGAIN : NEWS_NEW;
	}
	if (occasion == NEWS_REPEAT && !is_due_again(s, e))
		return;

	struct news *news = news_add(s->queue, r->label, f, occasion);

	news->told_at = occasion == NEWS_REPEAT ? e->told_at : 0;
	news->item_told_at = r->told_at;
	news->record = r;
	news->entry = e;
	put_new_details_first(&news->finding, e);
}

static bool
is_unsure(const struct verdict *v, const char *gate)
{
	return (v->result == RESULT_UNKNOWN && v->pull == NULL) ||
	    (v->unsure != NULL && text_in(gate, v->unsure));
}

static const struct finding *
finding_for(const struct verdict *v, const struct entry *e)
{
	const struct finding *lists[] = { v->findings, v->holds, v->all };

	for (size_t i = 0; i < COUNT(lists); i++) {
		EACH_FINDING (f, lists[i]) {
			if (memory_is_of(e, f))
				return f;
		}
	}
	return NULL;
}

static void
note_told(
    struct arena *arena, struct record *r, struct entry *e, const struct finding *f, int64_t time)
{
	const struct cause *causes = causes_of(arena, f);
	struct buf marks = { 0 };

	buf_puts(&marks, e->causes);
	for (const struct cause *c = causes; c != NULL; c = c->next) {
		if (!c->is_known && !marks_have(marks.data, c->id))
			buf_puts(&marks, mark_of(c->id).text);
	}
	e->causes = text_take(arena, &marks);
	e->ending = f->ending;
	e->told_at = r->told_at = time;
	e->first_told_at = e->first_told_at ? e->first_told_at : time;
	if (r->duty.stands && r->duty.told_at == 0 && f->reason->turn == TURN_AGENT)
		r->duty.told_at = time;
}

/*
 * The dedup store has no causes, so it stands for a finding only where that cannot have gained one
 * since. A repeat does less harm than a loss.
 */
static void
adopt(const struct comparison *s, struct record *r, struct entry *e, const struct finding *f)
{
	int64_t told = s->told_before(s->context, r, f);
	size_t causes = 0;

	for (const struct cause *c = f->causes; c != NULL; c = c->next) {
		causes += !c->is_known;
		told = c->since - s->skew > told ? 0 : told;
	}
	if (told != 0 && told < r->first_seen && (causes <= 1 || text_is(f->topic, "threads")))
		note_told(s->arena, r, e, f, told);
}

static struct entry *
take_finding(const struct comparison *s, struct record *r, const struct finding *f)
{
	struct entry **at = &r->entries, *e;
	enum repeat repeat = f->reason->repeat;

	while (*at != NULL && !memory_is_of(*at, f))
		at = &(*at)->next;
	if ((e = *at) == NULL) {
		*at = e = arena_alloc(s->arena, sizeof(*e));
		*e = (struct entry){ f->gate, f->topic, f->reason->kind, .causes = "" };
	}
	e->summary = finding_text(f, SUMMARY_DETAILS);
	e->step = f->step;
	e->holds = true;
	e->once = repeat >= ONCE_A_HEAD;
	e->per_head = finding_is_per_head(f);
	e->lasting = repeat == ONCE_EVER;
	e->is_work = f->reason->turn == TURN_AGENT && f->reason->result == RESULT_WORK;
	if (e->told_at == 0)
		e->ending = f->ending;
	if (e->told_at == 0 && r->adopting)
		adopt(s, r, e, f);
	return e;
}

static void
forget_gone_causes(struct arena *arena, struct entry *e, const struct finding *f)
{
	struct buf kept = { 0 };

	for (const struct cause *c = causes_of(arena, f); c != NULL; c = c->next) {
		if (marks_have(e->causes, c->id))
			buf_puts(&kept, mark_of(c->id).text);
	}
	e->causes = text_take(arena, &kept);
}

/* What a push has made old is forgotten, and so is what complete evidence shows to be gone. */
static void
forget(struct arena *arena, struct record *r, const struct verdict *v, bool pushed)
{
	for (struct entry **at = &r->entries, *e; (e = *at) != NULL;) {
		const struct finding *f = finding_for(v, e);
		bool sure = !e->lasting && !is_unsure(v, e->gate);

		e->holds = false;
		if ((pushed && (f ? finding_is_per_head(f) : e->per_head)) || (f == NULL && sure)) {
			*at = e->next;
			continue;
		}
		if (sure && !causes_of(arena, f)->vague)
			forget_gone_causes(arena, e, f);
		at = &e->next;
	}
}

static void
keep_verdict(const struct comparison *s, struct record *r, const struct verdict *v, bool pushed)
{
	if (pushed) {
		r->head = v->head;
		r->head_since = s->now;
		r->polls = 0;
	}
	r->fetched_at = s->now;
	r->state = v->state;
	r->result = v->result;
	r->turn = v->call ? TURN_AGENT : v->duty.is_put_off ? TURN_USER : v->turn;
	r->duty = v->duty;
	r->status = verdict_status(v);
	r->brief = verdict_brief(v);
	r->rest = MIN(v->rest, 365 * DAY);
	r->gap = v->gap;
	r->busy = v->busy;
	r->soon = v->soon;
	r->fingerprint = v->fingerprint ? v->fingerprint : "";
	r->parent = v->parent;
	r->untold = false;
	r->past = v->pull ? v->past : r->past;
	forget(s->arena, r, v, pushed);
}

void
news_find(const struct comparison *s, struct record *r, const struct verdict *v)
{
	bool pushed = v->head != NULL && !text_is(v->head, r->head);

	if (v->past.lags == 0)
		keep_verdict(s, r, v, pushed);
	r->past.lags = v->past.lags;
	for (const struct finding *f = v->findings; f != NULL && !(pushed && v->past.lags);
	     f = f->next)
		queue_finding(s, r, take_finding(s, r, f), f);
	r->adopting &= v->result == RESULT_UNKNOWN ||
	    (v->unsure != NULL && r->told_at < r->first_seen);
}

void
news_mark(struct arena *arena, const struct news *news, int64_t now)
{
	struct entry *e = news->entry;

	news->record->untold |= !news->delivered;
	if (!news->delivered)
		return;
	e->repeats = news->occasion == NEWS_REPEAT ? e->repeats + 1 : 0;
	note_told(arena, news->record, e, &news->finding, now);
}
