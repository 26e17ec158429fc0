#include "unit.h"

#include "engine/schedule.h"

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

TEST(a_day_of_failures_backs_off_to_15_min)
{
	static const int64_t minutes[] = { 3, 6, 12, 15 };
	struct backoffs list = { 0 };

	for (int64_t now = 0, n = 0; now < DAY; now = schedule_next(&list, NEVER), n++)
		assert_int_equal(schedule_fail(&list, 1, "h", INTERVAL, now)->retry_at - now,
		    minutes[MIN(n, 3)] * MINUTE);
	assert_null(schedule_find(&list, 2, "h"));
	schedule_prune(&list);
	assert_non_null(schedule_find(&list, 1, "h"));
	schedule_prune(&list);
	assert_int_equal(schedule_next(&list, 5), 5);
	assert_int_equal(list.count, 0);
	free(list.at);
}

TEST(backoff_never_shortens_a_long_interval)
{
	assert_int_equal(schedule_backoff(HOUR, 1), HOUR);
	assert_int_equal(schedule_backoff(365 * DAY, 1000), 365 * DAY);
}

MAIN(CASE(a_day_of_ticks_is_90_s_give_or_take_20), CASE(a_day_of_failures_backs_off_to_15_min),
    CASE(backoff_never_shortens_a_long_interval))
