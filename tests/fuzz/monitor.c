#include "fuzz.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "engine/judge.h"
#include "engine/line.h"
#include "github/answer.h"

void
fuzz_config(char *text, size_t len)
{
	struct frame f = { 0 };
	struct config c;

	frame_put_str(&f, "config.yml");
	frame_put_int(&f, (int64_t)(len % 2));
	frame_put_int(&f, 0);
	frame_put_bytes(&f, text, len);
	config_resolve(&c, &arena, &f);
	require(c.broken == NULL || !c.packs.monitors);
	require(c.board.number == 0 || ref_is_owner(c.board.owner));
	frame_free(&f);
}

void
fuzz_replies(char *text, size_t len)
{
	struct reply reply = { .status = 200, .body = text, .len = len };
	struct item items[MONITORS];
	struct queue q = { 0 };
	struct answer a;

	for (size_t i = 0; i < REPLY_TEXTS; i++)
		reply.text[i] = "";
	for (size_t i = 0; i < MONITORS; i++)
		items[i] = (struct item){ .query = monitors[i]->query };
	answer_read(&a, &arena, &reply, 0);
	if (a.fault != FAULT_NONE)
		return;
	answer_share(&a, items, MONITORS);
	for (size_t i = 0; i < MONITORS; i++) {
		struct verdict v = { .arena = &arena };

		if (items[i].facts != NULL)
			monitors[i]->judge(&v,
			    &(struct rule_case){
				items[i].facts, NULL, &(struct board){ "acme", 1 }, 20000 * DAY });
		for (const struct finding *f = v.findings; f != NULL; f = f->next)
			line_enqueue(&q, (struct news){ "o/r#1", "", f });
	}
	if (line_compose(&out, "m", &q) > 0)
		require(utf8_scrub(out.data, LIMIT_LINE) == out.len);
	free(q.at);
}
