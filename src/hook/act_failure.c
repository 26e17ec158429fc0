#include "hook/act_failure.h"

#include <string.h>

#include "base/text.h"

/* In a sign, a leading "\n" is the start of a line, and a leading "#" is a number above 0. */
static const struct {
	const char *symptom, *signs[20];
} symptoms[] = {
	{ "a failed test",
	    { "\nFAIL ", "\nFAIL\t", "\nFAIL:", "\n FAIL ", "\nFAILED ", "\n--- FAIL", "\nnot ok ",
		"[  FAILED  ]", "test result: FAILED", "AssertionError",
		"The following tests FAILED", "# failed", "# failing", "# test failed",
		"# tests failed", "# failure" } },
	{ "a compiler error",
	    { "#: error:", "#: fatal error:", "#: undefined: ", "error TS", "\nerror[E",
		"): error C", "undefined reference to",
		"\nSyntaxError:", "\nerror: could not compile", "COMPILATION ERROR" } },
	{ "a crash",
	    { "Segmentation fault", "(core dumped)", "\npanic: ", " panicked at ",
		"ERROR: AddressSanitizer", "Traceback (most recent call last)",
		"\nException in thread ", "\nfatal error: ", "\nNode.js v", "\nExit code 134",
		"\nExit code 139" } },
};

static bool
follows_number(const char *text, const char *at)
{
	bool above_zero = false;

	for (; at > text && strchr(TEXT_DIGITS, at[-1]) != NULL; at--)
		above_zero |= at[-1] != '0';
	return above_zero;
}

static bool
shows(const char *output, const char *sign)
{
	if (*sign != '#')
		return strstr(output, sign) != NULL ||
		    (*sign == '\n' && text_after(output, sign + 1));
	for (const char *at = output; (at = strstr(at, sign + 1)) != NULL; at++) {
		/* Not "port 5432 failed: ..." */
		if (follows_number(output, at) && !text_after(at, " failed:"))
			return true;
	}
	return false;
}

static const char *
symptom_of(const char *output)
{
	for (size_t i = 0; i < COUNT(symptoms); i++) {
		for (const char *const *sign = symptoms[i].signs; *sign != NULL; sign++) {
			if (shows(output, *sign))
				return symptoms[i].symptom;
		}
	}
	return NULL;
}

void
acts_of_failure(struct acts *acts, const struct event *e)
{
	const struct invocation *call = acts->script;

	/* What these print is someone else's failure. */
	while (call != NULL &&
	    (call->context.captured || script_only_shows(call->program) ||
		text_in(call->program, "git gh")))
		call = call->next;

	const char *symptom = call ? symptom_of(e->output) : NULL;

	if (symptom != NULL) {
		struct act *act = acts_add(acts, ACT_FAILURE);

		act->symptom = symptom;
		act->program = call->program;
	}
}
