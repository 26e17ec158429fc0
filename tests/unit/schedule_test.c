#include "unit.h"

#include "engine/health.h"

#define INTERVAL (90 * SECOND)

TEST(a_day_of_ticks_is_90_s_give_or_take_20)
{
	int64_t least = NEVER, most = 0, ticks = 0;

	for (int64_t now = 0, gap; now < DAY; now += gap, ticks++) {
		gap = schedule_jitter(INTERVAL, draw(UINT32_MAX));
		least = MIN(least, gap);
		most = MAX(most, gap);
	}
	assert_in_range(least, 70 * SECOND, 71 * SECOND);
	assert_in_range(most, 109 * SECOND, 110 * SECOND);
	assert_in_range(ticks, 940, 980);
}

TEST(a_day_of_failures_backs_off_to_15_min_and_is_an_outage_after_15)
{
	static const int64_t minutes[] = { 3, 6, 12, 15 };
	struct troubles t = { 0 };

	for (int64_t now = 0, n = 0; now < DAY; now = schedule_next(&t, NEVER), n++) {
		struct trouble *trouble = schedule_fail(&t, 0, "h", INTERVAL, now);
		struct queue q = { 0 };

		assert_int_equal(trouble->retry_at - now, minutes[MIN(n, 3)] * MINUTE);
		trouble->fault = FAULT_NETWORK;
		health_outage(&q, &arena, trouble, 15 * MINUTE - 1);
		assert_int_equal(q.count, 0);
		health_outage(&q, &arena, trouble, 15 * MINUTE);
		assert_true(q.count == 1 && q.at->finding->once);
		free(q.at);
	}
	assert_null(schedule_find(&t, 1, "h"));
	schedule_prune(&t, 0);
	assert_non_null(schedule_find(&t, 0, "h"));
	schedule_prune(&t, 0);
	assert_int_equal(schedule_next(&t, 5), 5);
	assert_int_equal(t.count, 0);
	free(t.at);
}

TEST(an_item_with_no_verdict_is_told_after_15_min_once_a_cause)
{
	struct queue q = { 0 };

	health_stuck(&q, &arena, "o/r#1", "why", 15 * MINUTE - 1);
	health_stuck(&q, &arena, "o/r#2", "why", 15 * MINUTE);
	health_stuck(&q, &arena, "o/r#3", "why", 15 * MINUTE);
	assert_int_equal(q.count, 1);
	assert_string_equal(q.at->label, "o/r#2");
	free(q.at);
}

TEST(backoff_never_shortens_a_long_interval)
{
	assert_int_equal(schedule_backoff(HOUR, 1), HOUR);
	assert_int_equal(schedule_backoff(365 * DAY, 1000), 365 * DAY);
}

MAIN(CASE(a_day_of_ticks_is_90_s_give_or_take_20),
    CASE(a_day_of_failures_backs_off_to_15_min_and_is_an_outage_after_15),
    CASE(an_item_with_no_verdict_is_told_after_15_min_once_a_cause),
    CASE(backoff_never_shortens_a_long_interval))
