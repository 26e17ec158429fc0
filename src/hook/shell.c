#include "hook/shell.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define WORD_ENDS " \t\r\n;&|()<>"

enum { HEREDOCS_MAX = 16 };

struct parser {
	struct arena *arena;
	const char *s;
	struct shell_step **tail;
	size_t *budget;
	int depth;
	bool failed;
	struct {
		const char *end;
		bool indented;
	} heredocs[HEREDOCS_MAX]; /* whose bodies begin at the next line */
	size_t heredoc_count;
};

struct words {
	const char **at;
	size_t count;
	enum joint joint; /* that came before them */
};

static void read_list(struct parser *p, char closer);

static void
fail(struct parser *p)
{
	p->failed = true;
	p->s = "";
}

static bool
take(struct parser *p, const char *text)
{
	const char *rest = text_after(p->s, text);

	if (rest != NULL)
		p->s = rest;
	return rest != NULL;
}

static void
spend(struct parser *p)
{
	if (*p->budget == 0)
		fail(p);
	else
		--*p->budget;
}

static struct shell_step *
add_step(struct parser *p, unsigned kind)
{
	struct shell_step *step = arena_alloc(p->arena, sizeof(*step));

	spend(p);
	step->kind = kind;
	*p->tail = step;
	p->tail = &step->next;
	return step;
}

static void
read_subshell(struct parser *p, unsigned kind, char closer)
{
	add_step(p, kind);
	if (++p->depth > LIMIT_DEPTH)
		fail(p);
	else
		read_list(p, closer);
	p->depth--;
	add_step(p, SHELL_CLOSE);
}

/* Steps past arithmetic, an array or ${...}, given how many brackets are open. */
static void
skip_brackets(struct parser *p, char open, char close, size_t depth)
{
	for (; depth > 0 && *p->s != '\0'; p->s++) {
		if (*p->s == '\\' && p->s[1] != '\0')
			p->s++;
		else if (*p->s == open)
			depth++;
		else if (*p->s == close)
			depth--;
	}
	if (depth > 0)
		fail(p);
}

/* At a "$" or a "`". */
static void
read_expansion(struct parser *p, struct buf *word)
{
	size_t name = *p->s == '$' ? strspn(p->s + 1, TEXT_ALNUM "_") : 0;

	if (take(p, "`")) {
		read_subshell(p, SHELL_CAPTURE, '`');
	} else if (take(p, "$((")) {
		skip_brackets(p, '(', ')', 2);
	} else if (take(p, "$(")) {
		read_subshell(p, SHELL_CAPTURE, ')');
	} else if (take(p, "${")) {
		skip_brackets(p, '{', '}', 1);
	} else if (name > 0 || (p->s[1] != '\0' && strchr("@*#?$!-", p->s[1]) != NULL)) {
		p->s += 1 + MAX(name, 1);
	} else {
		buf_putc(word, *p->s++);
		return;
	}
	buf_puts(word, SHELL_UNKNOWN);
}

static void
copy_until(struct parser *p, struct buf *word, const char *stops)
{
	size_t len = strcspn(p->s, stops);

	buf_add(word, p->s, len);
	p->s += len;
}

/* At a backslash, which stays unless what follows is in escapable, or that is NULL. */
static void
read_escape(struct parser *p, struct buf *word, const char *escapable)
{
	if (take(p, "\\\n") || *++p->s == '\0')
		return;
	if (escapable != NULL && strchr(escapable, *p->s) == NULL)
		buf_putc(word, '\\');
	buf_putc(word, *p->s++);
}

/* stops is the closing quote, then what is special inside. */
static void
read_quoted(struct parser *p, struct buf *word, const char *stops)
{
	for (copy_until(p, word, stops); *p->s != '\0' && *p->s != stops[0];
	     copy_until(p, word, stops)) {
		if (*p->s == '\\')
			read_escape(p, word, stops);
		else
			read_expansion(p, word);
	}
	if (*p->s == '\0')
		fail(p);
	else
		p->s++;
}

static const char *
read_word(struct parser *p, char closer)
{
	struct buf word = { 0 };

	spend(p);
	for (;;) {
		copy_until(p, &word, WORD_ENDS "'\"\\$`");
		if (take(p, "'")) {
			read_quoted(p, &word, "'");
		} else if (take(p, "$'")) {
			read_quoted(p, &word, "'\\");
		} else if (take(p, "\"")) {
			read_quoted(p, &word, "\"\\$`");
		} else if (*p->s == '\\') {
			read_escape(p, &word, NULL);
		} else if (*p->s == '$' || (*p->s == '`' && closer != '`')) {
			read_expansion(p, &word);
		} else if (take(p, "<(") || take(p, ">(")) {
			read_subshell(p, SHELL_CAPTURE, ')');
			buf_puts(&word, SHELL_UNKNOWN);
		} else if (word.len > 0 && word.data[word.len - 1] == '=' && take(p, "(")) {
			skip_brackets(p, '(', ')', 1);
			buf_puts(&word, SHELL_UNKNOWN);
		} else {
			return text_take(p->arena, &word);
		}
	}
}

static bool
read_redirection(struct parser *p, char closer)
{
	static const char *const marks[] = { "<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", "<&",
		">|", "<>", "<", ">" };
	const char *start = p->s + strspn(p->s, TEXT_DIGITS), *rest = NULL, *mark = NULL;

	for (size_t i = 0; i < COUNT(marks) && rest == NULL; i++)
		rest = text_after(start, mark = marks[i]);
	if (rest == NULL || *rest == '(')
		return false;
	p->s = rest + strspn(rest, " \t");

	const char *target = read_word(p, closer);

	if (!text_in(mark, "<< <<-"))
		return true;
	if (p->heredoc_count == HEREDOCS_MAX) {
		fail(p);
		return true;
	}
	p->heredocs[p->heredoc_count].end = target;
	p->heredocs[p->heredoc_count++].indented = text_is(mark, "<<-");
	return true;
}

static void
skip_heredocs(struct parser *p, char closer)
{
	for (size_t i = 0; i < p->heredoc_count; i++) {
		while (*p->s != '\0') {
			const char *rest = text_after(
			    p->s + (p->heredocs[i].indented ? strspn(p->s, "\t") : 0),
			    p->heredocs[i].end);

			if (rest != NULL && (*rest == '\0' || *rest == '\n' || *rest == closer)) {
				p->s = rest + (*rest == '\n');
				break;
			}
			p->s += strcspn(p->s, "\n");
			take(p, "\n");
		}
	}
	p->heredoc_count = 0;
}

/* One that feeds a pipe or runs in the background has a shell of its own. */
static void
end_command(struct parser *p, struct words *words, bool apart)
{
	if (words->count == 0)
		return;
	if (apart)
		add_step(p, SHELL_OPEN);

	const char **list = arena_alloc(p->arena, (words->count + 1) * sizeof(*list));

	memcpy(list, words->at, words->count * sizeof(*list));
	struct shell_step *step = add_step(p, SHELL_COMMAND);

	step->words = list;
	step->joint = words->joint;
	if (apart)
		add_step(p, SHELL_CLOSE);
	free(words->at);
	*words = (struct words){ .joint = JOINT_OTHER };
}

/* A "(" after any other word defines a function, whose body may never run. */
static bool
may_open(const struct words *words)
{
	return words->count == 0 ||
	    text_in(words->at[words->count - 1], "if then elif else while until do for time ! {");
}

static void
read_list(struct parser *p, char closer)
{
	struct words words = { 0 };

	while (*(p->s += strspn(p->s, " \t\r")) != '\0' && *p->s != closer) {
		if (take(p, "\\\n") || read_redirection(p, closer))
			continue;
		if (*p->s == '#') {
			p->s += strcspn(p->s, "\n");
		} else if (take(p, "\n")) {
			end_command(p, &words, false);
			skip_heredocs(p, closer);
		} else if (text_after(p->s, ";;") || *p->s == ')' ||
		    (*p->s == '(' && !may_open(&words))) {
			fail(p);
		} else if (take(p, "&&") || take(p, "||") || take(p, ";")) {
			end_command(p, &words, false);
			words.joint = p->failed || p->s[-1] == ';' ? JOINT_OTHER :
			    p->s[-1] == '&'                        ? JOINT_AND :
								     JOINT_OR;
		} else if (take(p, "|") || take(p, "&")) {
			end_command(p, &words, true);
		} else if (take(p, "((")) {
			skip_brackets(p, '(', ')', 2);
		} else if (take(p, "(")) {
			end_command(p, &words, false);
			read_subshell(p, SHELL_OPEN, ')');
		} else {
			const char *word = read_word(p, closer);

			words.at = xgrow(words.at, words.count, sizeof(*words.at));
			words.at[words.count++] = word;
		}
	}
	end_command(p, &words, false);
	if (*p->s != closer)
		fail(p);
	else if (closer != '\0')
		p->s++;
}

bool
shell_parse(struct shell_step **steps, struct arena *arena, const char *text, size_t *budget)
{
	struct parser p = { arena, text, steps, budget };

	*steps = NULL;
	read_list(&p, '\0');
	return !p.failed;
}
