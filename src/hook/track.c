#include "hook/track.h"

#include <strings.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "hook/args.h"
#include "hook/rules.h"
#include "ipc/ask.h"
#include "session/snooze.h"
#include "session/watch.h"

static bool
refuse(const char *why)
{
	log_warn("%s; see --help", why);
	return false;
}

/* Takes the last operand. */
static bool
read_duration(struct track *t, struct args *args)
{
	if (args->count < 2)
		return refuse(
		    "snooze takes a pull request or issue, and then a duration such as 2d");
	t->snooze = clock_parse_duration(args->operands[--args->count]);
	args->operands[args->count] = NULL;
	return (t->snooze >= 0 && t->snooze <= SNOOZE_MAX) ||
	    refuse("a snooze lasts up to 30 days, as in 90m, 8h or 2d, and 0 ends it");
}

bool
track_parse(struct track *t, char **words)
{
	static struct arena arena;
	struct args args = args_read(&arena, (const char **)words + 1, "-R --repo");
	const char *repo = args_get(&args, "-R --repo");
	bool snoozes = text_is(*words, "snooze");

	*t = (struct track){ text_is(*words, "untrack"), args_get(&args, "--mine") != NULL,
		args_get(&args, "--no-start") != NULL, .snooze = -1 };
	for (const struct flag *flag = args.flags; flag != NULL; flag = flag->next) {
		if (!text_in(flag->name,
			snoozes        ? "-R --repo" :
			    t->untrack ? "-R --repo --mine" :
					 "-R --repo --mine --no-start"))
			return refuse(text_keep(&arena, "there is no flag '%s'", flag->name));
	}
	if (snoozes && !read_duration(t, &args))
		return false;
	if (repo != NULL && !ref_parse_repo(&t->repo, repo))
		return refuse("--repo takes [HOST/]OWNER/REPO");
	if (args.count > LIMIT_ITEMS || (args.count == 0 && !t->mine))
		return refuse("name 1 to 500 pull requests or issues, or give --mine");
	for (const char **word = args.operands; *word != NULL; word++) {
		struct ref ref = { 0 };

		if (!ref_set_number(&ref, text_number(*word + (**word == '#'))) &&
		    !ref_parse(&ref, *word))
			return ref_refuse(*word);
		refs_add(&t->refs, &ref);
	}
	return true;
}

/* As gh chooses it: by -R, then GH_REPO, then the remotes of the folder that we run in. */
static bool
find_repo(struct hook *h, struct ref *repo)
{
	const char *named = text_env("GH_REPO");
	struct act act = { .ref = *repo, .context = &(struct context){ "", named, "" } };

	if (repo->owner[0] == '\0' && *named != '\0' && !ref_parse_repo(&act.ref, named))
		log_warn("GH_REPO names no repository");
	else if (!hook_locate(h, &act))
		log_warn("this folder has no remote on a configured host; give -R OWNER/REPO");
	else
		*repo = act.ref;
	return repo->host[0] != '\0';
}

static bool
add_mine(struct hook *h, const struct ref *repo, struct refs *out)
{
	size_t before = out->count;
	struct ref ref;

	hook_want(h, repo, NULL, "MyPulls");
	hook_want(h, repo, NULL, "RepositoryName");
	hook_fetch(h);

	const struct item *mine = hook_item(h, repo, NULL, "MyPulls");
	const char *name = json_str(
	    hook_item(h, repo, NULL, "RepositoryName")->facts, "nameWithOwner");

	if (*name == '\0' || !item_list_whole(mine->facts, "pullRequests")) {
		log_warn(
		    "your pull requests in %s/%s could not be listed", repo->owner, repo->repo);
		return false;
	}
	JSON_EACH (pull, mine->facts, "pullRequests.nodes") {
		if ((strcasecmp(name, json_str(pull, "repository.nameWithOwner")) == 0 ||
			strcasecmp(name, json_str(pull, "headRepository.nameWithOwner")) == 0) &&
		    ref_from_node(&ref, pull)) {
			text_set(ref.host, sizeof(ref.host), mine->ref.host);
			ref.kind = REF_PR;
			refs_add(out, &ref);
		}
	}
	if (out->count == before)
		ask_print(text_keep(
		    h->arena, "you have no open pull request in %s/%s", repo->owner, repo->repo));
	h->item_count = 0;
	return true;
}

/* Gives each number its repository, and adds what --mine stands for. */
static bool
complete_refs(struct hook *h, struct track *t)
{
	for (struct ref *ref = t->refs.at; ref < t->refs.at + t->refs.count; ref++) {
		int number = ref->number;

		if (ref->owner[0] != '\0')
			continue;
		if (!find_repo(h, &t->repo))
			return false;
		*ref = t->repo;
		ref->number = number;
	}
	if (t->mine && !(find_repo(h, &t->repo) && add_mine(h, &t->repo, &t->refs)))
		return false;
	refs_drop_repeats(&t->refs);
	return true;
}

/* OWNER/REPO#N does not say which it is. */
static bool
learn_kind(struct hook *h, struct ref *ref)
{
	const struct item *item = hook_item(h, ref, NULL, "Kind");

	if (item != NULL && item->facts != NULL)
		ref->kind = item_kind_of(item->facts);
	if (ref->kind == REF_ANY)
		log_warn(
		    "GitHub did not say whether %s is a pull request or an issue; give its URL",
		    ref_label(h->arena, ref));
	return ref->kind != REF_ANY;
}

static bool
track_one(struct hook *h, struct ref ref, bool start)
{
	if (!learn_kind(h, &ref) || !watch_track(&h->session, &ref))
		return false;
	if (ref.kind == REF_ISSUE && start) {
		struct act *act = acts_add(&h->acts, ACT_START);

		act->ref = ref;
		if (!(act->recorded = watch_set_active(&h->session, &ref)))
			return false;
	}
	ask_print(text_keep(h->arena, "watching %s %s",
	    ref.kind == REF_PR ? "pull request" :
		start          ? "the active issue" :
				 "issue",
	    ref_label(h->arena, &ref)));
	return true;
}

static bool
track_all(struct hook *h, const struct refs *refs, bool start)
{
	bool ok = true;

	config_load_for(&h->config, &h->session);
	for (size_t i = 0; i < refs->count; i++) {
		if (refs->at[i].kind == REF_ANY)
			hook_want(h, &refs->at[i], NULL, "Kind");
	}
	hook_fetch(h);
	for (size_t i = 0; i < refs->count; i++)
		ok &= track_one(h, refs->at[i], start);
	if (h->config.packs.monitors)
		watch_wake(&h->session, false);
	h->item_count = 0;
	rules_apply(h);
	ask_print(buf_str(&h->answer));
	if (!h->config.packs.monitors)
		log_warn("packs.monitors is off, so no monitor will look at it");
	return ok;
}

/* Only the monitor knows the branch's pull request, so one with no record may yet be that. */
static bool
untrack_one(const struct session *s, const struct ref *ref)
{
	const char *label = ref_label(s->arena, ref);
	bool had = watch_has(s, ref);

	if (!watch_remove(s, ref)) {
		log_warn("%s may still be watched; run this where the state folder or the temp "
			 "folder can be written",
		    label);
		return false;
	}
	if (had)
		ask_print(text_keep(s->arena, "no longer watching %s", label));
	else
		ask_print(text_keep(s->arena, "%s was not watched%s", label,
		    ref->kind == REF_ISSUE ?
			"" :
			" by name, and will not be watched as the branch's pull request"));
	return true;
}

static bool
snooze_one(struct arena *arena, const struct ref *ref, int64_t duration)
{
	const char *label = ref_label(arena, ref);

	if (duration == 0 && snooze_until(snooze_read(arena), ref, clock_wall()) == 0) {
		ask_print(text_keep(arena, "%s was not snoozed", label));
	} else if (snooze_add(arena, ref, duration)) {
		ask_print(text_keep(arena,
		    duration ? "%s is snoozed; what still stands is told when the time is up" :
			       "%s is no longer snoozed",
		    label));
	} else {
		log_warn(
		    "nothing has changed for %s; run this where the state folder can be written",
		    label);
		return false;
	}
	return true;
}

int
track_run(struct track *t)
{
	struct arena arena = { 0 };
	struct hook h = { &arena, "", &(struct event){ .kind = EVENT_AFTER },
		{ &arena, NULL, &h.acts.first }, .fetch = { &arena, NEVER } };
	bool found = t->snooze >= 0 || session_find_own(&h.session, &arena, clock_wall());
	bool ok = false;

	if (!found) {
		log_warn("no session was found that is surely this one; run this inside a session "
			 "that has the plugin's hook");
	} else if ((ok = complete_refs(&h, t)) && t->snooze >= 0) {
		for (size_t i = 0; i < t->refs.count; i++)
			ok &= snooze_one(&arena, &t->refs.at[i], t->snooze);
	} else if (ok && !t->untrack) {
		ok = track_all(&h, &t->refs, !t->no_start);
	} else if (ok) {
		for (size_t i = 0; i < t->refs.count; i++)
			ok &= untrack_one(&h.session, &t->refs.at[i]);
	}
	hook_free(&h);
	arena_free(&arena);
	return !ok;
}
