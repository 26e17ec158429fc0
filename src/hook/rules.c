#include "hook/rules.h"

#include "base/text.h"
#include "hook/record.h"

#define ON(value) (1U << (value))
#define START ON(EVENT_START)
#define BEFORE ON(EVENT_BEFORE)
#define AFTER_TOOL ON(EVENT_AFTER)
#define EITHER_END (ON(EVENT_AFTER) | ON(EVENT_FAILED))
#define RECORDED (ON(ACT_NEW_PULL) | ON(ACT_NEW_ISSUE) | ON(ACT_START))

enum toggle {
	MONITORS,
	THREAD_GATE,
	LOCAL_REVIEW,
	COPILOT,
	PROMPT,
	FLIP,
	HYGIENE,
	DIAGNOSTICS,
	PULL_RECORDS,
	ISSUE_RECORDS,
	ALWAYS,
	TOGGLES
};

/* clang-format off */
static const struct rule {
	enum toggle	toggle;
	unsigned	events, acts;
	void		(*want)(struct hook *h, struct act *act);
	void		(*apply)(struct hook *h, const struct act *act);
} rules[] = {
	{ MONITORS,      START,      ON(ACT_SESSION),   NULL,             introduce },
	{ THREAD_GATE,   BEFORE,     ON(ACT_BRANCH),    thread_gate_want, thread_gate },
	{ LOCAL_REVIEW,  BEFORE,     ON(ACT_NEW_PULL),  NULL,             local_review },
	{ PROMPT,        BEFORE,     ON(ACT_PLAN),      NULL,             planning_prompt },
	{ PULL_RECORDS,  AFTER_TOOL, ON(ACT_NEW_PULL),  NULL,             track_hint },
	{ ISSUE_RECORDS, AFTER_TOOL, ON(ACT_NEW_ISSUE), NULL,             track_hint },
	{ ALWAYS,        EITHER_END, ON(ACT_MAYBE_NEW), NULL,             maybe_hint },
	{ ALWAYS,        EITHER_END, RECORDED,          NULL,             record_failed },
	{ FLIP,          EITHER_END, ON(ACT_START),     flip_want,        flip },
	{ FLIP,          AFTER_TOOL, ON(ACT_EDIT),      flip_want,        flip },
	{ COPILOT,       EITHER_END, ON(ACT_NEW_PULL),  NULL,             copilot_review },
	{ HYGIENE,       EITHER_END, ON(ACT_NEW_PULL),  new_pull_want,    in_review },
	{ HYGIENE,       EITHER_END, ON(ACT_NEW_PULL),  new_pull_want,    closing_list },
	{ HYGIENE,       AFTER_TOOL, ON(ACT_CLOSE) | ON(ACT_REOPEN) | ON(ACT_SET_FIELD),
						lifecycle_comment_want, lifecycle_comment },
	{ DIAGNOSTICS,   EITHER_END, ON(ACT_FAILURE),   NULL,             diagnostic_capture },
};
/* clang-format on */

static bool
concerns(const struct hook *h, const struct rule *rule, const struct act *act)
{
	const struct packs *packs = &h->config.packs;
	const struct lifecycle *life = &h->config.lifecycle;
	const bool on[TOGGLES] = {
		[MONITORS] = packs->monitors,
		[THREAD_GATE] = life->enabled && life->gate,
		[LOCAL_REVIEW] = life->enabled && life->local_review,
		[COPILOT] = life->enabled && life->copilot_review,
		[PROMPT] = !packs->skip_confirm,
		[FLIP] = packs->set_in_progress && h->config.board.number != 0 &&
		    *text_env("GDLC_WRITE") == '\0',
		[HYGIENE] = packs->monitors || life->enabled,
		[DIAGNOSTICS] = packs->hooks,
		[PULL_RECORDS] = record_is_used(h, ACT_NEW_PULL),
		[ISSUE_RECORDS] = record_is_used(h, ACT_NEW_ISSUE),
		[ALWAYS] = true,
	};

	return on[rule->toggle] && (rule->events & ON(h->event->kind)) &&
	    (rule->acts & ON(act->kind));
}

void
rules_apply(struct hook *h)
{
	for (const struct rule *rule = rules; rule < rules + COUNT(rules); rule++) {
		for (struct act *act = h->acts.first; act != NULL; act = act->next) {
			if (rule->want != NULL && concerns(h, rule, act))
				rule->want(h, act);
		}
	}
	hook_fetch(h);
	for (const struct rule *rule = rules; rule < rules + COUNT(rules); rule++) {
		for (const struct act *act = h->acts.first; act != NULL; act = act->next) {
			if (concerns(h, rule, act))
				rule->apply(h, act);
		}
	}
}
