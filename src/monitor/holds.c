#include "monitor/holds.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "github/fetch.h"
#include "rules/words.h"

static bool
matches_any(const char *entry, const cJSON *repository)
{
	struct arena scratch = { 0 };
	bool matches = false;

	JSON_EACH (label, repository, "labels.nodes")
		matches = matches || words_have(&scratch, json_str(label, "name"), entry);
	arena_free(&scratch);
	return matches;
}

void
holds_check(struct checkup *c, const char *entries, const struct hosts *hosts, const char *folder)
{
	struct item item = { .query = "RepositoryLabels" };
	size_t before = c->count;
	char entry[256];

	if (*entries == '\0' || !hosts_find_repo(hosts, folder, &item.ref))
		return;
	fetch_items(&(struct fetch){ c->arena, NEVER }, &item, 1);

	const char *repository = text_keep(c->arena, "%s/%s", item.ref.owner, item.ref.repo);

	if (!item_list_whole(item.facts, "labels")) {
		checkup_add(c, "labels", LEVEL_SKIP,
		    text_keep(c->arena, "the labels of %s could not all be read", repository),
		    NULL);
		return;
	}
	while (text_next(&entries, "\n", entry, sizeof(entry))) {
		/* "a, b" is followed by its pieces. */
		bool has_pieces = strchr(entry, ',') != NULL && strpbrk(entry, "([") == NULL;

		if (*entry != '\0' && !has_pieces && !matches_any(entry, item.facts))
			checkup_add(c, "labels", LEVEL_WARN,
			    text_keep(c->arena, "holdLabels has %s, which matches no label of %s",
				text_name(c->arena, entry), repository),
			    "correct it, or create the label");
	}
	if (c->count == before)
		checkup_add(c, "labels", LEVEL_OK,
		    text_keep(c->arena, "each of holdLabels matches a label of %s", repository),
		    NULL);
}
