#include "broker/policy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "broker/env.h"
#include "broker/file.h"
#include "sandbox/sandbox.h"

#define FOLDER "/etc/gdlc"
#define ROOTS "SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS"
#define BYPASS "NO_PROXY no_proxy"
#define PROXY "HTTPS_PROXY https_proxy " BYPASS
#define BLANK " \t\r"

/* A setting also clears the user's variables that could get round it. */
static const struct {
	const char *names, *clears;
	enum { ANY, SOME, PATHS } value;
} keys[] = {
	{ "GDLC_WRITE GDLC_WAKE GDLC_LOGS GDLC_MERGE GDLC_CONFIG", "", SOME },
	{ "GDLC_REQUIRE_LANDLOCK GDLC_HOSTS GH_HOST", "", SOME },
	{ "GDLC_ALLOW_NO_SANDBOX", "", ANY },
	{ "GH_PATH GDLC_GIT_PATH", "", PATHS },
	{ ROOTS, ROOTS, PATHS },
	{ "HTTPS_PROXY https_proxy", PROXY, ANY },
	{ BYPASS, BYPASS, ANY },
};

static struct buf summary, problem, names;
static bool needs_landlock;

/* Cuts off white space, and then a pair of quotes. */
static char *
trim(char *s)
{
	size_t len = strlen(s += strspn(s, BLANK));

	while (len > 0 && strchr(BLANK, s[len - 1]) != NULL)
		s[--len] = '\0';
	if (len < 2 || (*s != '"' && *s != '\'') || s[len - 1] != *s)
		return s;
	s[len - 1] = '\0';
	return s + 1;
}

/* Returns NULL, or what is wrong in words that do not quote the line: it may hold a password. */
static const char *
apply(char *line)
{
	size_t key = 0;
	char other[32];
	const char *end = line + strcspn(line, "\r");

	if (end[strspn(end, BLANK)] != '\0')
		return "it has a carriage return inside it; end each line with a newline";

	/* A # inside a word, as in a password, begins no comment. */
	char *hash = strchr(line, '#');

	while (hash != NULL && hash != line && strchr(BLANK, hash[-1]) == NULL)
		hash = strchr(hash + 1, '#');
	if (hash != NULL)
		*hash = '\0';

	const char *name = trim(strsep(&line, "="));

	if (line == NULL)
		return *name ? "it is not KEY=VALUE" : NULL;

	const char *value = trim(line), *login_end = strrchr(value, '@');

	while (!text_in(name, keys[key].names)) {
		if (++key == COUNT(keys))
			return "there is no such setting; each is in capitals, as GDLC_HOSTS is";
	}
	if (text_in(name, buf_str(&names)))
		return "the setting is given twice";
	if (*value == '"' || *value == '\'')
		return "a quote is not closed";
	if (strchr(value + strcspn(value, BLANK), '=') != NULL)
		return "each setting needs a line of its own";
	if (keys[key].value != ANY &&
	    (*value == '\0' || (keys[key].value == PATHS && *value != '/')))
		return keys[key].value == PATHS ? "the value is not an absolute path" :
						  "the value is empty";
	for (const char *list = keys[key].clears; text_next(&list, " ", other, sizeof(other));) {
		if (!text_in(other, buf_str(&names)))
			env_set(other, "");
	}
	env_set(name, value);
	needs_landlock |= text_is(name, "GDLC_REQUIRE_LANDLOCK") && !text_is(value, "0");
	buf_printf(&names, "%s ", name);
	buf_separate(&summary, ", ");
	buf_printf(
	    &summary, "%s=%s", name, login_end && keys[key].value == ANY ? login_end + 1 : value);
	return NULL;
}

static void
apply_all(struct buf *text)
{
	char *rest = text->data + (text_after(text->data, "\xef\xbb\xbf") ? 3 : 0);
	bool whole = strlen(text->data) == text->len;

	for (size_t number = 1; rest != NULL; number++) {
		char *line = strsep(&rest, "\n");
		const char *why = rest || whole ? apply(line) :
						  "it has a NUL byte; save it as UTF-8";

		if (why != NULL && problem.len == 0)
			buf_printf(&problem, POLICY_PATH ", line %zu: %s", number, why);
	}
}

/* Whoever may write the folder may remove the file, unless the folder is sticky. */
static bool
is_roots_alone(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && st.st_uid == 0 &&
	    ((st.st_mode & 022) == 0 || (S_ISDIR(st.st_mode) && st.st_mode & S_ISVTX));
}

/*
 * What could not be read may have forbidden anything. Those who ask policy_problem() do the rest:
 * no host is reached, neither git nor gh is run, and no project's config counts.
 */
static void
be_strictest(void)
{
	env_set("GDLC_WRITE", "never");
	env_set("GDLC_WAKE", "never");
	env_set("GDLC_LOGS", "never");
	env_set("GDLC_MERGE", "ask");
	log_warn("%s; the network is not used", problem.data);
}

void
policy_load(void)
{
	struct buf text = { 0 };
	struct stat st;

	if (lstat(FOLDER, &st) == -1 && errno == ENOENT)
		return;

	int error = file_read(AT_FDCWD, POLICY_PATH, FILE_OWN_ROOT, LIMIT_CONFIG, &text);

	/* The file may be missing only from a folder that no one else could have emptied. */
	if (lstat(POLICY_PATH, &st) == -1 && errno == ENOENT && stat(FOLDER, &st) == 0)
		error = is_roots_alone(FOLDER) ? 0 : EPERM;
	else if (error == 0 && !(is_roots_alone(FOLDER) && is_roots_alone(POLICY_PATH)))
		error = EPERM;
	if (error == EPERM)
		buf_puts(&problem,
		    POLICY_PATH ": it and its folder must be root's, and writable by no one else");
	else if (error != 0)
		buf_printf(&problem, POLICY_PATH " cannot be read (%s)",
		    error == EINVAL    ? "not a regular file" :
			error == EFBIG ? "past the limit of 256 KiB" :
					 strerror(error));
	else if (text.len > 0)
		apply_all(&text);
	buf_free(&text);
	if (problem.len == 0 && needs_landlock && !sandbox_narrows_reads())
		buf_puts(&problem, POLICY_PATH " requires Landlock, which this kernel lacks");
	if (problem.len > 0 || needs_landlock)
		env_set("GDLC_ALLOW_NO_SANDBOX", "");
	if (problem.len > 0)
		be_strictest();
}

const char *
policy_summary(void)
{
	return buf_str(&summary);
}

const char *
policy_problem(void)
{
	return buf_str(&problem);
}
