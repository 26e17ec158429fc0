#include "engine/branch.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "session/files.h"

enum { MARK, NAME, COMMIT, TARGET, UPSTREAM, TREE, COLUMNS };
enum { REMOTES_MAX = 5 };

struct listing {
	struct arena *arena;
	const char *(*rows)[COLUMNS];
	size_t count;
};

/* "b" from "refs/remotes/origin/b", else "". */
static const char *
name_on_remote(const char *ref)
{
	const char *rest = text_after(ref, "refs/remotes/"),
		   *slash = rest ? strchr(rest, '/') : NULL;

	return slash ? slash + 1 : "";
}

/* A remote that was added, and not cloned from, does not say which its default is. */
static bool
is_default(const struct listing *l, const char *name)
{
	bool any_says = false;

	for (size_t i = 0; i < l->count; i++) {
		any_says |= *l->rows[i][TARGET] != '\0';
		if (text_is(name_on_remote(l->rows[i][TARGET]), name))
			return true;
	}
	return !any_says && text_in(name, "main master");
}

static bool
is_local(const struct listing *l, const char *name)
{
	for (size_t i = 0; i < l->count; i++) {
		const char *own = text_after(l->rows[i][NAME], "refs/heads/");

		if (own != NULL && text_is(own, name))
			return true;
	}
	return false;
}

static struct branch
branch_named(const struct listing *l, const char *name)
{
	struct buf remotes = { 0 }, commits = { 0 };

	for (size_t i = 0; i < l->count; i++) {
		const char *remote = text_after(l->rows[i][NAME], "refs/remotes/");

		if (remote != NULL && text_is(name_on_remote(l->rows[i][NAME]), name)) {
			buf_printf(&remotes, "%.*s ", (int)strcspn(remote, "/"), remote);
			buf_puts(&commits, l->rows[i][COMMIT]);
		}
	}
	bool is_pushed = remotes.len > 0;

	return (struct branch){ !is_default(l, name), is_pushed, name,
		text_take(l->arena, &remotes), text_take(l->arena, &commits) };
}

/*
 * A clone of one branch has no remote-tracking branch for another, nor has a remote that is a URL.
 */
static bool
merges_namesake(const struct listing *l, const char *name)
{
	const char *setting = text_keep(l->arena, "branch.%s.merge refs/heads/%s", name, name);

	for (size_t i = 0; i < l->count; i++) {
		if (text_is(l->rows[i][MARK], setting))
			return true;
	}
	return false;
}

/* Free its rows. */
static struct listing
list(struct arena *arena, const char *refs)
{
	struct listing l = { arena };
	char *text = text_keep(arena, "%s", refs);

	for (char *line; (line = strsep(&text, "\n")) != NULL; l.count++) {
		l.rows = xgrow(l.rows, l.count, sizeof(*l.rows));
		for (size_t i = 0; i < COLUMNS; i++)
			l.rows[l.count][i] = line ? strsep(&line, "\t") : "";
	}
	return l;
}

static struct listing
list_folder(struct arena *arena, const char *folder)
{
	struct buf refs = { 0 };

	files_git_refs(folder, &refs);
	return list(arena, text_take(arena, &refs));
}

struct branch
branch_parse(struct arena *arena, const char *refs)
{
	struct listing l = list(arena, refs);
	struct branch b = { false, false, "", "", "" };
	const char *name = NULL, *upstream = "";

	for (size_t i = 0; i < l.count; i++) {
		if (text_is(l.rows[i][MARK], "*")) {
			name = text_after(l.rows[i][NAME], "refs/heads/");
			upstream = name_on_remote(l.rows[i][UPSTREAM]);
		}
	}
	if (name != NULL)
		b = branch_named(&l, name);
	b.is_pushed |= name != NULL && *upstream == '\0' && merges_namesake(&l, name);
	/*
	 * It may have been pushed under another name; but an upstream is often just where it began.
	 */
	if (b.may_have_pull && !b.is_pushed && *upstream != '\0' && !is_default(&l, upstream) &&
	    !is_local(&l, upstream))
		b = branch_named(&l, upstream);
	free(l.rows);
	return b;
}

bool
branch_read(struct branch *b, struct arena *arena, const char *folder)
{
	struct buf refs = { 0 };
	bool answered = files_git_refs(folder, &refs);

	*b = branch_parse(arena, buf_str(&refs));
	buf_free(&refs);
	return answered;
}

struct branch
branch_read_pushed(struct arena *arena, const char *folder, const char *name)
{
	struct branch b;

	if (*name == '\0') {
		branch_read(&b, arena, folder);
	} else {
		struct listing l = list_folder(arena, folder);

		b = branch_named(&l, name);
		free(l.rows);
	}
	b.is_pushed = true;
	return b;
}

struct checkout
branch_checkout(struct arena *arena, const char *folder, const struct ref *pull, const char *name)
{
	struct checkout found = { "", "", "", "origin" };
	struct hosts hosts;
	struct remote remote;

	hosts_load(&hosts, arena);
	if (!hosts_find_remote(hosts.configured, hosts_list_remotes(arena, folder), pull, &remote))
		return found;

	struct listing l = list_folder(arena, folder);
	const char *local = text_keep(arena, "refs/heads/%s", name),
		   *tracking = text_keep(arena, "refs/remotes/%s/%s", remote.name, name);

	/* Local branches are listed first. One from a fork has its upstream on another remote. */
	for (size_t i = 0; i < l.count; i++) {
		if (text_is(l.rows[i][NAME], local)) {
			found.folder = l.rows[i][TREE];
			found.local = l.rows[i][COMMIT];
			if (text_is(name_on_remote(l.rows[i][UPSTREAM]), name))
				tracking = l.rows[i][UPSTREAM];
		} else if (text_is(l.rows[i][NAME], tracking)) {
			found.pushed = l.rows[i][COMMIT];
		}
	}
	free(l.rows);
	if (*remote.name != '-')
		found.remote = text_keep(arena, "%s", remote.name);
	return found;
}

bool
branch_lacks(const struct checkout *clone, const char *head, const char *earlier_heads,
    const char *last_head)
{
	if (*clone->local == '\0' || text_is(clone->local, head))
		return false;
	return (*clone->pushed != '\0' && !text_is(clone->pushed, head)) ||
	    (earlier_heads != NULL && text_in(clone->local, earlier_heads)) ||
	    (last_head != NULL && text_is(clone->local, last_head));
}

/* No pull request leads from one host to another, so another need not hear the branch's name. */
static bool
is_on_host_of(const struct ref *repo, const struct item *holders, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (text_is(repo->host, holders[i].ref.host))
			return true;
	}
	return false;
}

/* One request for each repository, with those that hold the branch first. Returns how many do. */
static size_t
list_requests(struct item *items, size_t *count, const struct branch *b, struct arena *arena,
    const char *folder)
{
	struct hosts hosts;
	struct remote remote;
	size_t holders = 0;

	hosts_load(&hosts, arena);

	const char *listing = hosts_list_remotes(arena, folder);

	for (int others = 0; others < 2; others++) {
		for (const char *rest = listing;
		     hosts_next_placed(&rest, hosts.configured, &remote);) {
			bool holds = *b->remotes == '\0' || text_in(remote.name, b->remotes);
			size_t i = 0;

			while (i < *count && ref_compare(&items[i].ref, &remote.repo) != 0)
				i++;
			if (holds == others || i < *count || i == REMOTES_MAX ||
			    (others && !is_on_host_of(&remote.repo, items, holders)))
				continue;
			items[(*count)++] = (struct item){ remote.repo, "BranchPulls",
				.text = b->name };
		}
		holders = others ? holders : *count;
	}
	return holders;
}

/* By the name that GitHub gives the repository now, which a remote may not have. */
static bool
is_from(const cJSON *pull, const struct item *holders, size_t count)
{
	const char *head = json_str(pull, "headRepository.nameWithOwner");

	for (size_t i = 0; i < count; i++) {
		if (*head != '\0' &&
		    strcasecmp(head, json_str(holders[i].facts, "nameWithOwner")) == 0)
			return true;
	}
	return false;
}

const struct item *
branch_find_pulls(
    struct refs *out, const struct branch *b, struct fetch *f, const char *folder, bool anyones)
{
	static const char *const lists[] = { "pullRequests", "parent.pullRequests" };
	struct item *items = arena_alloc(f->arena, REMOTES_MAX * sizeof(*items));
	size_t count = 0, holders = list_requests(items, &count, b, f->arena, folder);
	size_t before = out->count;
	struct ref ref;

	if (holders == 0)
		return NULL;
	fetch_items(f, items, count);
	for (size_t i = 0; i < count * COUNT(lists); i++) {
		const struct item *item = &items[i / COUNT(lists)];

		JSON_EACH (pull, json_get(item->facts, lists[i % COUNT(lists)]), "nodes") {
			bool own = json_true(pull, "viewerDidAuthor");
			/*
			 * Where no remote shows the branch, it may be in a fork that is no remote.
			 */
			bool fits = is_from(pull, items, holders) ||
			    (own && b->is_pushed && *b->remotes == '\0');

			if (!(anyones || own) || !fits || !ref_from_node(&ref, pull))
				continue;
			text_set(ref.host, sizeof(ref.host), item->ref.host);
			ref.kind = REF_PR;
			refs_add(out, &ref);
		}
	}
	refs_drop_repeats(out);
	for (size_t i = 0; i < count * COUNT(lists) && items->fault == FAULT_NONE; i++) {
		const cJSON *facts = items[i / COUNT(lists)].facts;
		const char *list = lists[i % COUNT(lists)];

		if (out->count == before && json_get(facts, list) && !item_list_whole(facts, list))
			item_blame(items,
			    &(struct item){ .fault = FAULT_TOO_MUCH,
				.detail =
				    "not every pull request from such a branch could be read" });
	}
	return items;
}
