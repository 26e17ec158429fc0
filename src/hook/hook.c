#include "hook/hook.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "session/record.h"

#define SKIP_AFTER_HANG (5 * MINUTE)

enum { ANSWER_MAX = 4000 };

const char *
hook_program(const struct hook *h, const char *name)
{
	const char *slash = strrchr(h->program, '/');

	return text_keep(
	    h->arena, "%.*s%s", slash ? (int)(slash - h->program) + 1 : 0, h->program, name);
}

static const struct hosts *
hosts_of(struct hook *h)
{
	if (h->hosts.preferred == NULL)
		hosts_load(&h->hosts, h->arena);
	return &h->hosts;
}

bool
hook_has_host(struct hook *h, const char *host)
{
	char spelt[HOSTNAME_SIZE];

	return hostname_find(spelt, host, hosts_of(h)->configured);
}

bool
hook_locate(struct hook *h, struct act *act)
{
	const struct context *gh = act->context;
	struct ref *ref = &act->ref;

	if (gh == NULL || ref->host[0] != '\0')
		return true;
	if (ref->owner[0] == '\0' && act->card == NULL)
		return gh->folder != NULL && hosts_find_repo(hosts_of(h), gh->folder, ref);

	const char *host = *gh->gh_host ? gh->gh_host : hosts_of(h)->preferred;

	return hostname_parse_github(ref->host, host, strlen(host));
}

const struct item *
hook_item(const struct hook *h, const struct ref *ref, const char *id, const char *query)
{
	for (size_t i = 0; i < h->item_count; i++) {
		const struct item *item = &h->items[i];

		if (text_is(item->query, query) && ref_matches(&item->ref, ref) &&
		    text_is(item->id, id ? id : ""))
			return item;
	}
	return NULL;
}

const cJSON *
hook_facts(const struct hook *h, const struct act *act, const char *query)
{
	const struct item *item = hook_item(h, &act->ref, act->card, query);

	return item ? item->facts : NULL;
}

static const char *
hang_key(const struct hook *h, const char *host)
{
	return text_keep(h->arena, "hung:%s", host);
}

static bool
has_hung(struct hook *h, const char *host)
{
	bool hung = hook_marked_within(h, hang_key(h, host), SKIP_AFTER_HANG);

	if (hung && !h->skipped)
		log_warn("%s is not asked for 5 minutes after it fails to answer in time", host);
	h->skipped |= hung;
	return hung;
}

void
hook_want(struct hook *h, const struct ref *ref, const char *id, const char *query)
{
	if (h->item_count == LIMIT_ITEMS || hook_item(h, ref, id, query) != NULL)
		return;

	struct item item = { .ref = *ref, .id = id ? id : "", .query = query };

	hosts_fill(hosts_of(h), h->session.folder, &item.ref);
	if (h->fetch.deadline != NEVER && has_hung(h, item.ref.host))
		return;
	h->items = xgrow(h->items, h->item_count, sizeof(*h->items));
	h->items[h->item_count++] = item;
}

void
hook_fetch(struct hook *h)
{
	const char *logged = "";

	fetch_items(&h->fetch, h->items, h->item_count);
	for (size_t i = 0; i < h->item_count; i++) {
		const struct item *item = &h->items[i];

		if (item->fault != FAULT_NONE && !text_is(item->detail, logged))
			log_warn("%s: %s", item->ref.host, logged = item->detail);
		if (fetch_has_hung(&h->fetch, item->ref.host) &&
		    !hook_marked_within(h, hang_key(h, item->ref.host), SKIP_AFTER_HANG))
			hook_mark(h, hang_key(h, item->ref.host));
	}
}

void
hook_say(struct hook *h, bool asks, const char *format, ...)
{
	struct buf sentence = { 0 };
	va_list ap;

	va_start(ap, format);
	buf_vprintf(&sentence, format, ap);
	va_end(ap);
	h->asks |= asks;
	if (h->answer.len + sentence.len < ANSWER_MAX &&
	    strstr(buf_str(&h->answer), sentence.data) == NULL) {
		buf_separate(&h->answer, "\n");
		buf_printf(&h->answer, "gdlc: %s", sentence.data);
	}
	buf_free(&sentence);
}

int64_t
hook_marked(struct hook *h, const char *key)
{
	record_forget(&h->session); /* a parallel hook may just have made it */
	return record_time(&h->session, RECORD_NOTE, key);
}

bool
hook_marked_within(struct hook *h, const char *key, int64_t time)
{
	int64_t marked = hook_marked(h, key), age = clock_wall() - marked;

	return age >= 0 && age < time;
}

void
hook_mark(struct hook *h, const char *key)
{
	record_add(&h->session, RECORD_NOTE, key, "");
}

void
hook_free(struct hook *h)
{
	free(h->items);
	buf_free(&h->answer);
}
