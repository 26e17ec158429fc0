/*
 * Random lives of a pull request go through the real engine, on simulated time, and an oracle says
 * what had to be told. LIVES=N in the environment runs more of them.
 */
#include "life/chance.h"
#include "life/github.h"
#include "life/oracle.h"

#include "engine/cycle.h"

enum { LIVES = 56, LOOKS = 60 };

static struct score {
	int due, missed, wrong, needless, turns_due, turns_spent, seen[KINDS];
} score;

static const char *heard[KINDS];
static bool turn_was_spent;
static struct engine engine;

static void
fault(int *count, const char *what, const char *text)
{
	++*count;
	if (!ledger_is_lost)
		print_error("# %s at %s: %s\n", what, spelt(time_now), text);
}

static void
hear_finding(const struct news *news)
{
	struct buf line = { 0 };
	enum kind kind = KINDS;

	finding_add_text(&line, &news->finding, CAUSES);
	buf_printf(
	    &line, "%s -- %s", news->occasion == NEWS_AGAIN ? " again" : "", news->finding.step);
	for (enum kind i = 0; i < KINDS; i++)
		kind = strstr(line.data, kinds[i].words) ? i : kind;
	if (kind == KINDS || heard[kind] != NULL)
		fault(&score.wrong, "wrong", text_take(&arena, &line));
	else
		heard[kind] = text_take(&arena, &line);
	turn_was_spent = true;
}

/* Lines about the watch's own health have their own tests. */
static bool
hear(struct queue *q)
{
	EACH_NEWS (news, q) {
		news->delivered = true;
		if (news->occasion != NEWS_HEALTH)
			hear_finding(news);
	}
	return true;
}

static bool
is_true(enum kind kind)
{
	const struct claim *c = &claims[kind];
	/* This step speaks of the user, whoever gave the feedback. */
	const char *step = strstr(heard[kind], "-- answer it, or ask the user");
	const char *text = step ? arena_copy(&arena, heard[kind], (size_t)(step - heard[kind])) :
				  heard[kind];
	bool is = holds(kind);

	for (const struct phrase *p = c->phrases; p < c->phrases + c->phrase_count; p++)
		is &= (strstr(text, p->text) != NULL) == p->is_there;
	return is;
}

static void
keep_score(void)
{
	int due_before = score.due;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		bool due = is_due(kind);

		score.due += due;
		score.seen[kind] += heard[kind] != NULL;
		if (heard[kind] == NULL && due)
			fault(&score.missed, "missed", kinds[kind].words);
		else if (heard[kind] != NULL && !is_true(kind))
			fault(&score.wrong, "wrong", heard[kind]);
		else if (heard[kind] != NULL && !due)
			fault(&score.needless, "needless", heard[kind]);
	}
	score.turns_due += score.due > due_before;
	score.turns_spent += turn_was_spent;
}

static void
restart(void)
{
	buf_free(&engine.file.copy);
	free(engine.backoffs.at);
	engine = (struct engine){ 1, hear, "gdlc-monitor" };
}

/* The engine's own schedule has a jitter that is not seeded, so the time is ours to choose. */
static void
look_after(int64_t gap, bool lags)
{
	struct config config;
	int answers = served.answers;

	time_now += gap;
	engine.tick = 0;
	if (engine.backoffs.count > 0)
		engine.backoffs.at->retry_at = 0;
	arena_free(&arena);
	memset(heard, 0, sizeof(heard));
	turn_was_spent = false;
	config_resolve(&config, &arena, &(struct frame){ 0 });
	config.packs.monitors = config.cadence.is_fixed = true;
	config.pulls.review_bots = logins[LISTED_BOT];
	cycle_run(
	    &engine, our_session(), &config, &(struct fetch){ &arena, NEVER, .thrifty = true });
	if (served.answers == answers && !life.outage && told[MERGED].at == 0)
		fault(&score.missed, "missed", "a look");
	oracle_look(served.answers > answers && !lags);
	keep_score();
}

/* A replica that is behind shows an earlier state, or a run that has failed as still running. */
static void
look_at_a_replica(const struct life *earlier)
{
	struct life truly = life;
	bool is_older = earlier->updated_at < life.updated_at;

	if (is_older)
		life = *earlier;
	else if (life.head.checks[DOCS].result == FAILED)
		life.head.checks[DOCS].result = RUNNING;
	look_after(10 * SECOND, is_older);
	life = truly;
	look_after(10 * SECOND, false);
}

static void
begin(void)
{
	restart();
	oracle_begin();
	open_pull_request();
}

static void
live_one(enum temper temper, enum team team)
{
	begin();
	life.team = team;
	life.needs_resolution = draw(2);
	life.doomed = temper == RED ? (int)draw(CHECKS) : CHECKS;
	for (int i = 0; i < LOOKS && !life.merged && has_room(); i++) {
		struct life earlier = life;

		do
			something_happens(temper);
		while (draw(3) == 0 && !life.merged && has_room());
		the_weather_changes();
		if (ledger_is_lost || draw(20) == 0)
			restart();
		look_after(draw(10) == 0 ? draw(5) * HOUR : draw(10) * MINUTE, false);
		if (draw(12) == 0 && !life.outage && !life.merged)
			look_at_a_replica(&earlier);
	}
	look_after(5 * HOUR, false);
}

static void
say_nothing(__attribute__((unused)) const char *message)
{
}

static void
live(int64_t lives)
{
	log_divert(say_nothing);
	score = (struct score){ 0 };
	while (lives-- > 0)
		live_one((enum temper)(lives % TEMPERS), (enum team)(lives % TEAMS));
}

TEST(no_nudge_is_missed_wrong_or_needless)
{
	live(MAX(text_number(text_env("LIVES")), LIVES));
	print_message("# %d nudges were due: %d missed, %d wrong, %d needless\n", score.due,
	    score.missed, score.wrong, score.needless);
	print_message("# %d turns were due, and %d spent\n", score.turns_due, score.turns_spent);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		if (score.seen[kind] == 0)
			fault(&score.missed, "never reached", kinds[kind].words);
	}
	assert_int_equal(score.missed, 0);
	assert_int_equal(score.wrong, 0);
	assert_int_equal(score.needless, 0);
}

/* This shows that the oracle can tell. */
TEST(with_no_ledger_and_no_memory_turns_are_wasted)
{
	ledger_is_lost = true;
	live(TEMPERS);
	ledger_is_lost = false;
	assert_true(score.needless > 0 && score.turns_spent > score.turns_due);
}

TEST(twelve_hours_in_which_nobody_acts_are_six_nudges)
{
	score = (struct score){ 0 };
	begin();
	time_now += MINUTE;
	finish(&life.head.checks[LEG_A], FAILED);
	for (int64_t end = time_now + 12 * HOUR; time_now < end;)
		look_after(10 * MINUTE, false);
	assert_int_equal(score.seen[FAILING], 6);
	assert_int_equal(score.turns_spent, 6);
}

MAIN(CASE(no_nudge_is_missed_wrong_or_needless),
    CASE(with_no_ledger_and_no_memory_turns_are_wasted),
    CASE(twelve_hours_in_which_nobody_acts_are_six_nudges))
