#include "fuzz.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "engine/branch.h"
#include "engine/health.h"
#include "engine/ledger_json.h"
#include "github/answer.h"
#include "render/line.h"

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

/* As a monitor does, and then as show does, with what the first verdict has left. */
static void
judge_twice(
    const struct monitor *m, const struct item *item, const struct config *config, struct queue *q)
{
	struct record *r = ledger_new_record(&arena, "m", &item->ref, 1);

	r->adopting = false;
	for (int i = 0; i < 2; i++) {
		struct verdict v = { &arena, "m" };

		m->judge(&v,
		    &(struct case_file){ &arena, &item->ref, config, item->facts, 20000 * DAY,
			.memory = { .head = i ? r->head : NULL,
			    .past = r->past,
			    .entries = r->entries,
			    .began = 1 },
			.depth = i ? DEPTH_TEXTS : DEPTH_USUAL });
		news_find(&(struct comparison){ &arena, q, 1 }, r, &v);
	}
}

void
fuzz_replies(char *text, size_t len)
{
	struct reply reply = { .status = 200, .body = text, .len = len };
	struct item items[MONITORS];
	struct queue q = { 0 };
	struct answer a;
	struct config config;

	for (size_t i = 0; i < REPLY_TEXTS; i++)
		reply.text[i] = "";
	for (size_t i = 0; i < MONITORS; i++)
		items[i] = (struct item){ .query = monitors[i]->query };
	answer_read(&a, &arena, &reply, 0);
	if (a.fault != FAULT_NONE)
		return;
	answer_share(&a, &arena, items, MONITORS);
	config_resolve(&config, &arena, &(struct frame){ 0 });
	config.board = (struct board){ "acme", 1 };
	for (size_t i = 0; i < MONITORS; i++) {
		if (items[i].facts != NULL)
			judge_twice(monitors[i], &items[i], &config, &q);
	}
	if (line_compose(&out, "m", &q))
		require(utf8_scrub(out.data, LIMIT_LINE) == out.len);
	free(q.at);
}

void
fuzz_ledger(char *text, size_t len)
{
	struct ledger l = { &arena }, again = { &arena };
	struct queue q = { 0 };

	if (ledger_decode(&l, text, len) != LEDGER_READ)
		return;
	health_find(&l, &q, ALL_MONITORS, NULL, 20000 * DAY);
	ledger_encode(&out, &l);
	require(ledger_decode(&again, out.data, out.len) == LEDGER_READ);
	free(q.at);
}

void
fuzz_branches(char *text, size_t len)
{
	struct branch b = branch_parse(&arena, text);

	require(strlen(b.name) <= len && strlen(b.commits) <= len);
}
