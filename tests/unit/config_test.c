#include "unit.h"

#include <stdio.h>

#include "config/config.h"

#define HOLDS "prSettlement:\n  holdLabels: "
#define BOARD(number) "\nboard: {projectOwnerLogin: a, projectNumber: " #number "}"

static void
put_file(struct frame *f, const char *path, bool users, const char *text)
{
	frame_put_str(f, path);
	frame_put_int(f, users);
	frame_put_int(f, 0);
	frame_put_bytes(f, text, strlen(text));
}

static struct config
resolve(const char *users, const char *projects)
{
	struct frame f = { 0 };
	struct config c;

	put_file(&f, "/p.yml", false, projects);
	put_file(&f, "/u.yml", true, users);
	config_resolve(&c, &arena, &f);
	frame_free(&f);
	return c;
}

/* All that the programs act on. */
static const char *
effect(struct config c)
{
	const struct lifecycle *l = &c.lifecycle;
	const struct pulls *p = &c.pulls;
	const struct cadence *t = &c.cadence;

	return text_keep(&arena,
	    "%d%d%d%d %d %d%d%d%d%d%d %s %d%d %u %s|%s|%s %ld %ld %ld %ld %ld %ld %d %s",
	    c.packs.monitors, c.packs.hooks, c.packs.set_in_progress, c.packs.skip_confirm,
	    c.board.number, l->enabled, l->gate, l->confirm_gate, l->local_review,
	    l->confirm_local_review, l->copilot_review, l->reviewer, p->asks_to_merge,
	    p->watch_branch, p->also_tell, p->hold_labels, p->ignore_checks, p->review_bots,
	    p->stalled_after, p->max_rounds, t->interval, t->cooldown, t->stale_after,
	    t->wait_at_stop, t->is_fixed, t->disabled);
}

TEST(a_project_cannot_loosen)
{
	static const char *const cases[][3] = {
		{ "packs: {monitors: no}", "packs: {monitors: yes}", "packs.monitors" },
		{ "packs: {hooks: no}", "packs: {hooks: yes}", "packs.hooks" },
		{ "", "packs: {setInProgress: true}", "packs.setInProgress" },
		{ "", "packs: {skipMutationConfirm: true}", "packs.skipMutationConfirm" },
		{ "", "prSettlement: {maxRounds: 6}", "prSettlement.maxRounds" },
		{ "", "prLifecycle: {localReviewer: sh tools/x.sh}", "prLifecycle.localReviewer" },
		{ "", "prLifecycle: {localReviewer: /bin/sh x}", "prLifecycle.localReviewer" },
		{ "", "prLifecycle: {localReviewer: /a;sh}", "prLifecycle.localReviewer" },
		{ "", "prLifecycle: {localReviewer: /$(x)}", "prLifecycle.localReviewer" },
		{ "", "monitors: {interval: 1s}", "monitors.interval" },
		{ "", "monitors: {disable: bug-triage}", "monitors.disable" },
		{ "prSettlement: {merge: ask}", "prSettlement: {merge: tell}",
		    "prSettlement.merge" },
		{ "prSettlement: {stalledAfter: 2h}", "prSettlement: {stalledAfter: 3h}",
		    "prSettlement.stalledAfter" },
		{ "prSettlement: {watchBranch: no}", "prSettlement: {watchBranch: yes}",
		    "prSettlement.watchBranch" },
		{ "prLifecycle: {enabled: yes}", "prLifecycle: {enabled: no}",
		    "prLifecycle.enabled" },
		{ "prLifecycle: {enabled: yes}", "prLifecycle: {requireLocalReview: no}",
		    "prLifecycle.requireLocalReview" },
		{ "prLifecycle: {confirmLocalReview: yes}", "prLifecycle: {confirmLocalReview: no}",
		    "prLifecycle.confirmLocalReview" },
		{ "prLifecycle: {localReviewer: /a}", "prLifecycle: {localReviewer: /b}",
		    "prLifecycle.localReviewer" },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct config c = resolve(cases[i][0], cases[i][1]);

		assert_string_equal(effect(c), effect(resolve(cases[i][0], "")));
		assert_int_equal(c.note_count, 1);
		assert_non_null(text_after(
		    c.notes[0], text_keep(&arena, "/p.yml:1: %s is set aside", cases[i][2])));
		assert_true(text_ends(c.notes[0], "put it in /u.yml"));
	}
}

TEST(the_files_combine_key_by_key_and_lists_add_up)
{
	/* The user's, the project's, and one file of the user's that says the same. */
	static const char *const cases[][3] = {
		{ "packs: {setInProgress: yes}", "packs: {monitors: yes}",
		    "packs: {setInProgress: yes, monitors: yes}" },
		{ "packs: {setInProgress: yes}", "packs: {setInProgress: no}", "" },
		{ "packs: {skipMutationConfirm: yes}", "packs: {skipMutationConfirm: flase}", "" },
		{ "packs: {monitors: yes}", "packs: {monitors: no}", "" },
		{ "prSettlement: {merg: ask}", "prSettlement: {merge: tell}",
		    "prSettlement: {merge: ask}" },
		{ "prSettlement: {merge: aks}", "prSettlement: {merge: tell}",
		    "prSettlement: {merge: ask}" },
		{ "prLifecycle: {enabled: yes, requireLocalReview: ture}",
		    "prLifecycle: {requireLocalReview: no}", "prLifecycle: {enabled: yes}" },
		{ "", "prLifecycle: {localReviewer: /team:review and run x.sh}",
		    "prLifecycle: {localReviewer: /team:review}" },
		{ "packs: {setInProgress: yes}", BOARD(2), "packs: {setInProgress: yes}" BOARD(2) },
		{ "packs: {setInProgress: yes}" BOARD(2), BOARD(2),
		    "packs: {setInProgress: yes}" BOARD(2) },
		{ "packs: {setInProgress: yes}" BOARD(1), BOARD(2), BOARD(2) },
		{ "prSettlement: {holdLabels: a}", "prSettlement: {ignoreChecks: b}",
		    "prSettlement: {holdLabels: a, ignoreChecks: b}" },
		{ "prSettlement: {holdLabels: a, alsoTell: drafts}",
		    "prSettlement: {holdLabels: b, alsoTell: closed}",
		    "prSettlement: {holdLabels: [a, b], alsoTell: [drafts, closed]}" },
		{ "prSettlement: {maxRounds: 9, stalledAfter: 1d}",
		    "prSettlement: {maxRounds: 7, stalledAfter: 2h}",
		    "prSettlement: {maxRounds: 7, stalledAfter: 2h}" },
		{ "prSettlement: {reviewBots: ann}",
		    "prSettlement: {reviewBots: [eve, 'x[bot]', 'y[']}",
		    "prSettlement: {reviewBots: [ann, 'eve[bot]', app/x, app/y]}" },
		{ "prLifecycle: {confirmNewWorkGate: yes}",
		    "prLifecycle: {enabled: yes, requireLocalReview: no}",
		    "prLifecycle: {confirmNewWorkGate: yes, enabled: yes, requireLocalReview: "
		    "no}" },
		{ "packs: {setInProgress: yes}\nprLifecycle: {enabled: yes}", "[",
		    "prLifecycle: {enabled: yes}\nprSettlement: {merge: ask}" },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		assert_string_equal(
		    effect(resolve(cases[i][0], cases[i][1])), effect(resolve(cases[i][2], "")));
}

TEST(a_project_cannot_loosen_a_no_that_was_mistyped)
{
	static const char *const users[] = { "packs: {monitors: flase}", "packs: {monitor: false}",
		"monitors: false", "packs:\n  monitors:false", "pack: {monitors: false}",
		"packs.monitors: false", "packs:\n\tmonitors: false", "monitors false" };
	const char *on = "packs: {monitors: true}";

	for (size_t i = 0; i < COUNT(users); i++) {
		struct config c = resolve(users[i], on);

		assert_false(c.packs.monitors);
		assert_null(c.switched_in);
		assert_non_null(text_after(c.refused, "/u.yml:"));
	}
	assert_true(resolve("prSettlement: {merg: ask}", on).packs.monitors);
	assert_true(resolve("monitor: {interval: 2m}", on).packs.monitors);
	assert_string_equal(resolve("packs: {monitors: no}", on).switched_in, "/u.yml");
	assert_string_equal(resolve("packs: {monitors: no}", "[").switched_in, "/u.yml");
}

TEST(the_users_ignored_checks_are_kept_apart)
{
	const char *projects = "prSettlement: {ignoreChecks: '*'}";
	struct pulls p = resolve("prSettlement: {ignoreChecks: lint}", projects).pulls;

	assert_string_equal(p.ignore_checks, "\nlint\n*");
	assert_string_equal(p.users_ignore_checks, "\nlint");
	assert_string_equal(resolve("", projects).pulls.users_ignore_checks, "");
}

TEST(a_slip_is_named_and_leaves_the_merge_to_the_user)
{
	static const char *const cases[][2] = {
		{ "prSettlement:\n  merg: ask",
		    "2: \"merg\" is not a key here; the nearest is \"merge: \" indented under "
		    "prSettlement" },
		{ "prSettlement:\n  Merge: ask", "nearest is \"merge: " },
		{ "prSettlement:\n  holdlabels: a", "nearest is \"holdLabels: " },
		{ "prSettlement:\n  hold_label: a", "nearest is \"holdLabels: " },
		{ "prSettlement: {merge:ask }", "nearest is \"merge: " },
		{ "prSettlement:\nmerge: ask", "2: \"merge\" is not a key here" },
		{ "prSettlement:\n  merge:ask", "1: prSettlement does not hold" },
		{ "prSettlement:\n  - merge: ask", "1: prSettlement does not hold" },
		{ "pr-settlement:\n  merge: ask", "nearest is \"prSettlement: " },
		{ "prSetlements:\n  merge: ask", "nearest is \"prSettlement: " },
		{ "prSettlement.merge: ask", "nearest is \"prSettlement: " },
		{ "pullRequests:\n  merge: ask", "indented under prSettlement" },
		{ "prLifecycle:\n  merge: ask", "indented under prSettlement" },
		{ "targeting:\n  prSettlement: {merge: ask}", "at the start of a line" },
		{ "packs:\n  prSettlement: {merge: ask}", "at the start of a line" },
		{ "packs: {monitor: true}", "nearest is \"monitors: \" indented under packs" },
		{ "prSettlement: {merge: aks}", "merge is not tell or ask" },
		{ "prSettlement: {maxRounds: 0}", "maxRounds is not a number" },
		{ "prSettlement:\n  holdLabels:\n    - status: held",
		    "3: holdLabels is not a list" },
		{ HOLDS "\n    -needs qa", "begins with a dash" },
		{ HOLDS "|\n    - a\n    - b", "begins with a dash" },
		{ HOLDS "\u2013 a", "begins with a dash" },
		{ HOLDS "\n    needs qa\n    on ice", "runs over several lines" },
		{ HOLDS "\n    - a\n      - b", "runs over several lines" },
		{ HOLDS "\n    - a\n      b", "runs over several lines" },
		{ HOLDS ">\n    a\n    b", "runs over several lines" },
		{ HOLDS "[a\n    b]", "runs over several lines" },
		{ HOLDS "\u2022 a \u2022 b", "U+2022" },
		{ HOLDS "a; b", "U+003B" },
		{ HOLDS "a | b", "U+007C" },
		{ HOLDS "a\tb", "U+0009" },
		{ HOLDS "a\uff0cb", "U+FF0C" },
		{ HOLDS "[\u201ca\u201d \u201cb\u201d]", "U+201C" },
		{ HOLDS "[bloque\u0301]", "an accent that is apart" },
		{ HOLDS "[\u1107\u1169]", "U+1107" },
		{ HOLDS "[ho\u200bld]", "U+200B" },
		{ HOLDS "!hold", "is empty" },
		{ HOLDS "one two three four five six seven eight nine ten eleven",
		    "longer than 50" },
		{ "merge ask", "does not have sections" },
	};

	for (size_t i = 0; i < 2 * COUNT(cases); i++) {
		const char *text = cases[i / 2][0];
		struct config c = i % 2 ? resolve(text, "") : resolve("", text);

		assert_int_equal(c.note_count, 1);
		if (strstr(c.notes[0], cases[i / 2][1]) == NULL)
			fail_msg("%s", c.notes[0]);
		assert_true(c.pulls.asks_to_merge);
		assert_non_null(c.pulls.ask_cause);
	}
}

TEST(what_is_plain_is_read_as_it_was_meant)
{
	struct config c = resolve("prSettlement:\n"
				  "  holdLabels: a , on ice\n"
				  "  ignoreChecks: test (linux, 3.12), lint\n"
				  "  reviewBots:\n    - @Ann\n    - '@bob'\n    - @cy, @di\n"
				  "  alsoTell: Drafts, closed\n",
	    "targeting: {allowOrgs: [a]}\ndestination: {repo: a/b}\nx: 1\nnotes: a\n"
	    "packs: {triage-skills: true, mcp-integration: false, gh-aw: false}\n"
	    "prLifecycle: {requireCleanCodeScanning: true}\n"
	    "prSettlement: {ignoreChecks: ['build, test']}");

	assert_string_equal(c.pulls.hold_labels, "\na , on ice\na\non ice");
	assert_string_equal(c.pulls.ignore_checks,
	    "\ntest (linux, 3.12), lint\ntest (linux, 3.12)\nlint\nbuild, test");
	assert_string_equal(c.pulls.review_bots, "\nann\nbob\ncy\ndi");
	assert_int_equal(c.pulls.also_tell, TELL_DRAFTS | TELL_CLOSED);
	assert_int_equal(c.note_count, 0);
	assert_false(c.pulls.asks_to_merge);
	c = resolve("",
	    text_keep(&arena, "x: &x a%0100000d\nprSettlement: {ignoreChecks: [*x, *x, *x]}", 0));
	assert_true(text_ends(c.notes[0], "ignoreChecks is not within the limit of 256 KiB"));
}

TEST(labels_as_projects_name_them_are_no_mistake)
{
	static const char *const lists[] = { "", "[]", "a,", ">\n    a, b\n", "|\n    a\n    b\n",
		"['status: on-hold', do-not-merge/hold, S - blocked, '[WIP]', \"don't merge!\"]",
		"[bloqu\u00e9, \u0436\u0434\u0451\u043c, \u4fdd\u7559, \ubcf4\ub958]",
		"[\U0001f6a7, \u26a0\ufe0f wait, \u0938\u094d\u0925\u0917\u093f\u0924]",
		"one two three four five six, seven eight nine ten eleven twelve" };

	for (size_t i = 0; i < COUNT(lists); i++) {
		struct config c = resolve(text_keep(&arena, HOLDS "%s", lists[i]), "");

		assert_null(c.broken);
		if (c.note_count > 0)
			fail_msg("%s", c.notes[0]);
	}
}

TEST(the_manuals_defaults_change_nothing)
{
	static char page[16384];
	FILE *file = fopen("docs/configuration.md", "r");

	assert_non_null(file);
	assert_in_range(fread(page, 1, sizeof(page) - 1, file), 1, sizeof(page) - 2);
	fclose(file);

	char *block = strstr(page, "```yaml\n") + 8;

	*strstr(block, "```") = '\0';
	assert_non_null(strstr(block, "interval: "));
	assert_string_equal(effect(resolve(block, "")), effect(resolve("", "")));
	assert_string_equal(effect(resolve("", block)), effect(resolve("", "")));
	assert_int_equal(resolve(block, block).note_count, 0);
	assert_true(resolve("monitors: {interval: 2m}", "").cadence.is_fixed);
}

MAIN(CASE(a_project_cannot_loosen), CASE(the_files_combine_key_by_key_and_lists_add_up),
    CASE(a_project_cannot_loosen_a_no_that_was_mistyped),
    CASE(the_users_ignored_checks_are_kept_apart),
    CASE(a_slip_is_named_and_leaves_the_merge_to_the_user),
    CASE(what_is_plain_is_read_as_it_was_meant), CASE(labels_as_projects_name_them_are_no_mistake),
    CASE(the_manuals_defaults_change_nothing))
