#include "hook/args.h"

#include <string.h>

#include "base/text.h"

enum { CLUSTER_MAX = 16 };

/* Returns whether the flag took the next word as its value. */
static bool
add_flag(struct arena *arena, struct args *args, const char *name, const char *attached,
    const char *next, const char *valued)
{
	struct flag *flag = arena_alloc(arena, sizeof(*flag));
	bool takes = attached == NULL && next != NULL && text_in(name, valued);

	*flag = (struct flag){ name, attached ? attached : takes ? next : "", args->flags };
	args->flags = flag;
	return takes;
}

static bool
read_flags(
    struct arena *arena, struct args *args, const char *word, const char *next, const char *valued)
{
	if (word[1] == '-') {
		size_t len = strcspn(word, "=");

		return add_flag(arena, args, arena_copy(arena, word, len),
		    word[len] ? word + len + 1 : NULL, next, valued);
	}
	for (size_t i = 1; word[i] != '\0' && i < CLUSTER_MAX; i++) {
		const char *name = text_keep(arena, "-%c", word[i]), *rest = word + i + 1;

		if (text_in(name, valued))
			return add_flag(
			    arena, args, name, *rest ? rest + (*rest == '=') : NULL, next, valued);
		add_flag(arena, args, name, NULL, NULL, valued);
	}
	return false;
}

struct args
args_read(struct arena *arena, const char **words, const char *valued)
{
	struct args args = { 0 };
	size_t total = 0;
	bool ended = false;

	while (words[total] != NULL)
		total++;
	args.operands = arena_alloc(arena, (total + 1) * sizeof(*args.operands));
	for (; *words != NULL; words++) {
		if (ended || **words != '-' || text_is(*words, "-"))
			args.operands[args.count++] = *words;
		else if (text_is(*words, "--"))
			ended = true;
		else
			words += read_flags(arena, &args, *words, words[1], valued);
	}
	return args;
}

const char *
args_get(const struct args *args, const char *names)
{
	for (const struct flag *flag = args->flags; flag != NULL; flag = flag->next) {
		if (text_in(flag->name, names))
			return flag->value;
	}
	return NULL;
}

bool
args_only(const struct args *args, const char *names)
{
	const struct flag *flag = args->flags;

	while (flag != NULL && text_in(flag->name, names))
		flag = flag->next;
	return flag == NULL;
}

const char *
args_operand(const struct args *args, size_t index)
{
	return index < args->count ? args->operands[index] : "";
}
