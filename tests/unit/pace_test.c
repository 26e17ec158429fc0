/* How often GitHub is asked, on simulated time. */
#include "life/github.h"
#include "life/work.h"

#include "engine/cycle.h"
#include "github/server.h"

static struct engine engine;
static struct config config;
static int64_t told_at;

static bool
hear(struct queue *q)
{
	EACH_NEWS (news, q)
		news->delivered = true;
	told_at = time_now;
	return true;
}

static void
begin(const char *remaining)
{
	buf_free(&engine.file.copy);
	engine = (struct engine){ 1, hear, "gdlc-monitor" };
	server_for("github.com")->pace.limit = 0;
	served.remaining = remaining;
	open_pull_request();
	config_resolve(&config, &arena, &(struct frame){ 0 });
	config.packs.monitors = true;
}

/* Returns how many requests were made. */
static int
pass(int64_t time)
{
	int before = served.requests;

	for (int64_t end = time_now + time; time_now < end; arena_free(&arena)) {
		cycle_run(&engine, &(struct session){ &arena, "s", "/" }, &config,
		    &(struct fetch){ &arena, NEVER, .thrifty = true });
		time_now = MIN(end, cycle_next(&engine));
	}
	return served.requests - before;
}

TEST(running_checks_are_looked_at_every_10_s_for_30_min_a_head)
{
	begin(NULL);
	assert_in_range(pass(30 * MINUTE), 180, 205);
	pass(5 * MINUTE);
	assert_in_range(pass(30 * MINUTE), 16, 26);
	push();
	pass(2 * MINUTE);
	assert_in_range(pass(10 * MINUTE), 60, 70);
}

TEST(a_failure_or_an_end_is_told_within_10_s)
{
	begin(NULL);
	for (int round = 0; round < 40; round++) {
		push();
		life.opinion = ++life.serial;
		life.said[0] = (struct saying){ life.opinion, .head = life.head.oid, LEAD, APPROVED,
			"", time_now };
		life.said_count = 1;
		pass(2 * MINUTE + draw(MINUTE));

		int64_t at = time_now;

		life.head.checks[LEG_A].result = round % 2 ? FAILED : PASSED;
		life.head.checks[LEG_B].result = life.head.checks[DOCS].result = round % 2 ?
		    RUNNING :
		    PASSED;
		pass(20 * SECOND);
		assert_in_range(told_at - at, 0, 10 * SECOND);
	}
}

TEST(the_queue_is_watched_closely_and_a_wait_for_a_person_is_not)
{
	begin(NULL);
	for (int i = 0; i < CHECKS; i++)
		life.head.checks[i].result = PASSED;
	assert_in_range(pass(30 * MINUTE), 16, 26);
	life.queued = true;
	pass(2 * MINUTE);
	assert_in_range(pass(10 * MINUTE), 60, 70);
}

TEST(a_given_interval_or_a_low_quota_slows_it)
{
	begin(NULL);
	config.cadence.is_fixed = true;
	assert_in_range(pass(30 * MINUTE), 16, 26);
	begin("2499");
	assert_in_range(pass(30 * MINUTE), 16, 26);
	begin("1249");
	assert_in_range(pass(30 * MINUTE), 4, 7);
	begin("499");
	assert_int_equal(pass(59 * MINUTE), 1);
	assert_int_equal(pass(4 * MINUTE), 2); /* an hour of checks calls for the habits */
}

MAIN(CASE(running_checks_are_looked_at_every_10_s_for_30_min_a_head),
    CASE(a_failure_or_an_end_is_told_within_10_s),
    CASE(the_queue_is_watched_closely_and_a_wait_for_a_person_is_not),
    CASE(a_given_interval_or_a_low_quota_slows_it))
