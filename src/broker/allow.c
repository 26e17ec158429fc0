#include "broker/allow.h"

#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/child.h"
#include "broker/rewrite.h"
#include "helper/parse_permissions.h"
#include "helper/parse_settings.h"

/* Adds the lines of values to the list that the keys lead to, and makes what is missing of those.
 */
static bool
add_to_list(struct allowance *r, const char *const *keys, int count, const struct buf *values)
{
	struct buf added = { 0 };
	struct frame f = { 0 };

	if (buf_str(&r->file)[strspn(buf_str(&r->file), " \t\r\n")] == '\0')
		buf_puts(&r->file, "{}\n");
	frame_put_bytes(&f, r->file.data, r->file.len);
	buf_puts(&r->words, "\n    under");
	for (int i = 0; i < count; i++) {
		frame_put_str(&f, keys[i]);
		buf_putc(&r->words, ' ');
		text_add_json(&r->words, keys[i]);
	}
	buf_printf(&r->words, ":\n      %s", values->data);

	int status = child_call(
	    PEER_PARSE, parse_place_main, &f, MSG_PARSED, clock_steady() + LIMIT_TOOL_MS);
	size_t at = status == 0 ? (size_t)frame_int(&f) : 0;
	int depth = frame_enum(&f, count + 1);
	bool is_empty = frame_int(&f);
	const char *eol = strstr(r->file.data, "\r\n") ? "\r\n" : "\n";

	for (int i = depth; i < count; i++) {
		buf_printf(&added, "%s%*s", eol, 2 * i + 2, "");
		text_add_json(&added, keys[i]);
		buf_puts(&added, i + 1 < count ? ": {" : ": [");
	}
	for (const char *s = values->data; *(s += strspn(s, "\n ")) != '\0'; s += strcspn(s, "\n"))
		buf_printf(&added, "%s%*s%.*s", eol, 2 * count + 2, "", (int)strcspn(s, "\n"), s);
	for (int i = count; i > depth; i--)
		buf_printf(&added, "%s%*s%c", eol, 2 * i, "", i == count ? ']' : '}');
	buf_printf(&added, "%s%*s", is_empty ? eol : ",", is_empty ? 2 * depth : 0, "");

	bool ok = at != 0 && rewrite_splice(&r->file, at, 0, added.data);

	buf_free(&added);
	frame_free(&f);
	return ok;
}

/* The program, as the agent would type it, between two runs of text. */
static void
add_rule(struct buf *values, const char *before, const char *program, const char *name,
    const char *after)
{
	struct buf rule = { 0 };

	buf_puts(&rule, before);
	text_add_shell(&rule, program);
	buf_printf(&rule, "%s%s%s", *name ? " " : "", name, after);
	text_add_json(values, rule.data);
	buf_free(&rule);
}

bool
allow_for_claude(struct allowance *r)
{
	const char *list = PERMIT_COMMAND_NAMES;
	struct buf values = { 0 };
	char name[8];

	if (r->missing & PERMIT_SKILL)
		text_add_json(&values, PERMIT_SKILL_RULE);
	for (unsigned bit = 1; text_next(&list, " ", name, sizeof(name)); bit <<= 1) {
		if (r->missing & bit) {
			buf_separate(&values, ",\n      ");
			add_rule(&values, "Bash(", r->program, name, " *)");
		}
	}

	bool ok = values.len > 0 &&
	    add_to_list(r, (const char *[]){ "permissions", "allow" }, 2, &values);

	buf_free(&values);
	return ok;
}

bool
allow_for_codex(struct allowance *r)
{
	const char *list = PERMIT_COMMAND_NAMES;
	struct buf rule = { 0 };
	char name[8];

	buf_puts(&rule, "prefix_rule(pattern=[");
	text_add_json(&rule, r->program);
	for (const char *before = ", ["; text_next(&list, " ", name, sizeof(name)); before = ", ")
		buf_printf(&rule, "%s\"%s\"", before, name);
	buf_printf(&r->words, "\n    %s]])", rule.data);
	buf_printf(&r->file, "%s%s]])\n", r->file.len && !text_ends(r->file.data, "\n") ? "\n" : "",
	    rule.data);
	buf_free(&rule);
	return true;
}

bool
allow_for_copilot(struct allowance *r)
{
	struct buf command = { 0 }, path = { 0 };
	bool ok = true;

	buf_puts(&command, "{ \"kind\": \"commands\", \"commandIdentifiers\": [");
	add_rule(&command, "", r->program, "", ":*");
	buf_puts(&command, "] }");
	text_add_json(&path, r->program);
	if (r->missing & PERMIT_COMMANDS)
		ok &= add_to_list(
		    r, (const char *[]){ "locations", r->top, "tool_approvals" }, 3, &command);
	if (r->missing & PERMIT_PATH)
		ok &= add_to_list(
		    r, (const char *[]){ "locations", r->top, "allowed_directories" }, 3, &path);
	buf_free(&command);
	buf_free(&path);
	return ok;
}
