#include "monitor/learned.h"

#include "base/text.h"
#include "engine/habit_cache.h"
#include "model/habits.h"
#include "render/age.h"

enum { LIST_MAX = 400 }; /* bytes of names in one row */

static void
add_name(struct buf *list, const char *name)
{
	if (list->len > LIST_MAX)
		return;
	buf_separate(list, ", ");
	text_add_name(list, name);
	buf_puts(list, list->len > LIST_MAX ? " and more" : "");
}

static void
add_list(struct checkup *c, const char *title, struct buf *list)
{
	if (list->len > 0)
		checkup_add(
		    c, "habits", LEVEL_OK, text_keep(c->arena, "%s: %s", title, list->data), NULL);
	buf_free(list);
}

void
learned_check(struct checkup *c, struct fetch *f, const struct ref *repository)
{
	struct item item = habit_cache_get(f, repository, HABITS_BORROW);
	struct habits h = habits_decode(c->arena, FACT_READ, item.facts);
	const char *name = text_keep(c->arena, "%s/%s", repository->owner, repository->repo);
	struct buf robots = { 0 }, always = { 0 }, red = { 0 }, pending = { 0 };
	bool is_tool = h.merger_is_app;

	if (item.facts == NULL || h.are_unreadable) {
		checkup_add(c, "habits", LEVEL_WARN,
		    text_keep(c->arena, "%s: its merged pull requests could not be read", name),
		    NULL);
		return;
	}
	checkup_add(c, "habits", LEVEL_OK,
	    text_keep(c->arena, "%s: learned from %lld merged pull request%s", name,
		(long long)h.samples, text_plural(h.samples)),
	    NULL);
	EACH (robot, h.robots) {
		add_name(&robots, *robot);
		is_tool |= text_is(*robot, h.merger);
	}
	EACH (check, h.checks) {
		if (check->always)
			add_name(&always, check->name);
		if (check->is_red)
			add_name(&red, check->name);
		if (check->never_ends)
			add_name(&pending, check->name);
	}
	if (is_tool)
		checkup_add(c, "habits", LEVEL_OK,
		    text_keep(c->arena, "%s usually merges here", text_name(c->arena, h.merger)),
		    NULL);
	if (*h.method != '\0')
		checkup_add(c, "habits", LEVEL_OK,
		    text_keep(
			c->arena, "the usual way to merge is %s", text_name(c->arena, h.method)),
		    NULL);
	add_list(c, "robots", &robots);
	if (h.review_takes != 0)
		checkup_add(c, "habits", LEVEL_OK,
		    text_keep(c->arena, "a first review comes within %s",
			age_text(c->arena, h.review_takes)),
		    NULL);
	if (h.reader_takes != 0)
		checkup_add(c, "habits", LEVEL_OK,
		    text_keep(c->arena, "%s reviews within %s", text_name(c->arena, h.reader),
			age_text(c->arena, h.reader_takes)),
		    NULL);
	add_list(c, "checks on every pull request", &always);
	add_list(c, "optional checks that usually fail", &red);
	add_list(c, "optional checks that stay pending", &pending);
}
