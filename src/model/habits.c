#include "model/habits.h"

#include "base/text.h"
#include "model/read.h"

struct habits
habits_decode(struct arena *arena, enum fact fact, const cJSON *learned)
{
	struct habits h = { fact, json_true(learned, "unreadable"), json_int(learned, "samples"),
		json_int(learned, "reviewTakes"), json_str(learned, "reader"),
		json_int(learned, "readerTakes"), json_str(learned, "merger"),
		json_true(learned, "mergerIsApp"), json_str(learned, "method") };

	JSON_EACH (robot, learned, "robots")
		*ADD(arena, h.robots) = json_str(robot, "");
	JSON_EACH (check, learned, "checks")
		*ADD(arena, h.checks) = (struct check_habit){ json_str(check, "name"),
			json_str(check, "workflow"), json_true(check, "always"),
			json_true(check, "red"), json_int(check, "takes"),
			json_true(check, "neverEnds") };
	return h;
}

const struct check_habit *
habits_of_run(const struct habits *h, const struct run *run)
{
	EACH (check, h->checks) {
		if (!run->is_workflow && text_is(check->name, run->name) &&
		    text_is(check->workflow, run->workflow))
			return check;
	}
	return NULL;
}
