#include "unit.h"

#include "base/utf8.h"
#include "render/line.h"

enum { ITEMS_MAX = 40 };

static size_t
occurrences(const char *s, const char *part)
{
	size_t count = 0;

	for (; (s = strstr(s, part)) != NULL; s++)
		count++;
	return count;
}

static struct news
draw_news(size_t item)
{
	struct verdict v = { &arena, "pr-settlement" };
	struct finding *f = verdict_find(&v, R_FAILING, "");

	for (uint32_t n = draw(8); n > 0; n--)
		finding_name(f, "", draw_name(), "");
	return (struct news){ text_keep(&arena, "o/%0*d#%zu", draw(9) ? 1 : 290, 0, item), *f };
}

static void
compose_checked(struct queue *q)
{
	struct buf line = { 0 };
	size_t count = 0;

	assert_true(line_compose(&line, "pr-settlement", q));

	size_t len = line.len;

	EACH_NEWS (news, q) {
		count += news->delivered;
		assert_true(news->delivered ==
		    (strstr(line.data, text_keep(&arena, "%s has", news->label)) != NULL));
	}
	assert_in_range(count, 1, q->count);
	assert_in_range(len, 1, 500);
	assert_int_equal(utf8_scrub(line.data, 500), len);
	assert_int_equal(occurrences(line.data, "next step:"), count);
	assert_int_equal(occurrences(line.data, "|"), count - 1);
	assert_int_equal(occurrences(line.data, "pr-settlement:"), 1);
	buf_free(&line);
}

/* The first item has a new finding at every cycle, and the second is always due again. */
TEST(every_finding_is_told_once_in_a_sound_line_and_none_starves)
{
	for (int round = 0; round < 150; round++) {
		size_t items = 3 + draw(ITEMS_MAX - 3);
		struct news all[ITEMS_MAX];
		int told[ITEMS_MAX] = { 0 };

		for (size_t i = 0; i < items; i++)
			all[i] = draw_news(i);
		all[1].told_at = all[1].item_told_at = 1;
		for (size_t cycle = 0; cycle < items; cycle++) {
			struct queue q = { 0 };

			for (size_t i = 0; i < items; i++) {
				if (i < 2 || told[i] == 0)
					*news_add(&q, "", &all[i].finding, NEWS_NEW) = all[i];
			}
			compose_checked(&q);
			EACH_NEWS (news, &q) {
				int64_t i = text_number(strchr(news->label, '#') + 1);

				told[i] += news->delivered;
				if (news->delivered)
					all[i].item_told_at = (int64_t)cycle + 2;
			}
			free(q.at);
		}
		for (size_t i = 2; i < items; i++)
			assert_int_equal(told[i], 1);
		arena_free(&arena);
	}
}

TEST(details_are_shortened_before_a_finding_is_left_out)
{
	struct queue q = { 0 };
	struct buf line = { 0 };

	for (int i = 0; i < 3; i++) {
		struct verdict v = { &arena, "pr-settlement" };
		struct finding *f = verdict_find(&v, R_FAILING, "");

		f->step = "fix them";
		for (int n = 0; n < 9; n++)
			finding_name(f, "", "a check with a name that is rather long", "");
		news_add(&q, "o/r#1", f, NEWS_NEW);
	}
	assert_true(line_compose(&line, "pr-settlement", &q));
	assert_int_equal(occurrences(line.data, "next step"), 3);
	assert_int_equal(occurrences(line.data, "+6 more"), 1);
	assert_int_equal(occurrences(line.data, "+7 more"), 2);
	buf_free(&line);
	free(q.at);
}

MAIN(CASE(every_finding_is_told_once_in_a_sound_line_and_none_starves),
    CASE(details_are_shortened_before_a_finding_is_left_out))
