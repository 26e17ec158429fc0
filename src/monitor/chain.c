#include "monitor/chain.h"

#include <stdlib.h>

#include "base/text.h"

static const char *const levels[] = {
	[LEVEL_OK] = "ok", [LEVEL_SKIP] = "skip", [LEVEL_WARN] = "warn", [LEVEL_FAIL] = "fail"
};

void
chain_add(struct chain *c, const char *name, enum level level, const char *detail, const char *fix)
{
	struct buf clean = { 0 };

	text_add_clean(&clean, detail, 1000, "");
	c->links = xgrow(c->links, c->count, sizeof(*c->links));
	c->links[c->count++] = (struct chain_link){ name, level, text_take(c->arena, &clean), fix };
	c->broken |= level == LEVEL_FAIL;
}

static void
add_json(struct buf *out, const struct chain *c)
{
	buf_printf(out, "{\"version\": 1, \"ok\": %s, \"links\": [", c->broken ? "false" : "true");
	for (const struct chain_link *link = c->links; link < c->links + c->count; link++) {
		text_add_member(out, link == c->links ? "\n  {" : ",\n  {", "name", link->name);
		text_add_member(out, ", ", "status", levels[link->level]);
		text_add_member(out, ", ", "detail", link->detail);
		text_add_member(out, ", ", "fix", link->fix);
		buf_putc(out, '}');
	}
	buf_puts(out, "\n]}\n");
}

static void
add_lines(struct buf *out, const struct chain *c)
{
	for (const struct chain_link *link = c->links; link < c->links + c->count; link++) {
		buf_printf(out, "%-4s  %-7s  %s", levels[link->level], link->name, link->detail);
		if (link->fix != NULL) {
			buf_puts(out, " -- fix: ");
			text_add_clean(out, link->fix, 1000, "");
		}
		buf_putc(out, '\n');
	}
}

const char *
chain_render(struct chain *c, bool json)
{
	struct buf out = { 0 };

	if (json)
		add_json(&out, c);
	else
		add_lines(&out, c);
	free(c->links);
	return text_take(c->arena, &out);
}
