#include "broker/offer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hostname.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/allow.h"
#include "broker/child.h"
#include "broker/credentials.h"
#include "broker/env.h"
#include "broker/file.h"
#include "broker/output.h"
#include "broker/rewrite.h"
#include "broker/switch.h"
#include "broker/tool.h"
#include "helper/locate.h"
#include "helper/parse_settings.h"

/* clang-format off */
static const struct agent_row {
	const char	*folder, *variable;	/* its own, in the home folder; and what moves that */
	const char	*install;		/* the verb, after "plugin" */
	const char	*settings, *managed, *rules;
	const char	*copy;			/* of the plugin, where it runs one */
	bool		(*allow)(struct allowance *r);
} agents[] = {
	{ ".claude", "CLAUDE_CONFIG_DIR", "install", "settings.json", "/etc/claude-code/managed-settings.json",
	    "settings.json", NULL, allow_for_claude },
	{ ".codex", "CODEX_HOME", "add", "config.toml", "", "rules/gdlc.rules",
	    "plugins/cache/gdlc-monitor/gdlc-monitor/" VERSION "/libexec/gdlc-monitor", allow_for_codex },
	{ ".copilot", "COPILOT_HOME", "install", "settings.json", "", "permissions-config.json",
	    NULL, allow_for_copilot },
};
/* clang-format on */

struct scene {
	struct tree tree;
	struct tool gh;
	const char *safe_path; /* the folders of PATH that no repository or other user can change */
	char libexec[PATH_MAX];
	bool may_ask;
};

static int
look_round(struct scene *s)
{
	tree_find(&s->tree, "");
	text_set(s->libexec, sizeof(s->libexec), env_program());
	text_climb(s->libexec);
	if (tool_find(&s->gh, locate_gh, &s->tree) == -1)
		return -1;
	s->safe_path = frame_str(&s->gh.found);
	return 0;
}

static bool
find_program(char path[PATH_MAX], const char *list, const char *name)
{
	char dir[PATH_MAX];

	while (text_next(&list, ":", dir, sizeof(dir))) {
		if (text_format(path, PATH_MAX, "%s/%s", dir, name) && access(path, X_OK) == 0)
			return true;
	}
	path[0] = '\0';
	return false;
}

static const struct agent_row *
agent_in(const char *folder)
{
	for (const struct agent_row *a = agents; a < agents + COUNT(agents); a++) {
		if (text_is(a->folder, folder))
			return a;
	}
	return NULL;
}

static void
find_monitor(char path[PATH_MAX], const struct scene *s, const struct agent_row *a)
{
	if (a->copy != NULL)
		env_path(path, PATH_MAX, a->variable, a->folder, a->copy);
	else
		text_format(path, PATH_MAX, "%s/gdlc-monitor", s->libexec);
}

static int
serve_agent(struct frame *request, struct frame *result)
{
	const struct agent_row *a = agent_in(frame_str(request));
	struct scene s = { 0 };
	struct frame f = { 0 };
	char path[PATH_MAX];

	if (a == NULL || look_round(&s) == -1)
		return -1;
	env_path(path, sizeof(path), a->variable, a->folder, a->settings);
	for (int managed = 0; managed <= 1; managed++) {
		struct buf text = { 0 };

		file_read(AT_FDCWD, managed ? a->managed : path, FILE_SHARED, LIMIT_SCRATCH, &text);
		frame_put_bytes(&f, buf_str(&text), text.len);
		buf_free(&text);
	}

	int status = child_call(
	    PEER_PARSE, parse_plugin_main, &f, MSG_PARSED, clock_steady() + LIMIT_TOOL_MS);

	frame_put_int(result, find_program(path, text_env("PATH"), a->folder + 1));
	frame_put_int(result, frame_int(&f) != 0);
	find_monitor(path, &s, a);
	frame_put_str(result, path);
	frame_free(&f);
	frame_free(&s.gh.found);
	return status;
}

/* Shows the step, and frees its words. Anything but a yes is a no. */
static bool
is_wanted(const struct scene *s, struct buf *words, bool can)
{
	bool asks = can && s->may_ask && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
	char answer[256] = "";

	buf_puts(words, asks ? "\n  Do that now? [y/N] " : "\n");
	asks &= output_print(words->data) == 0;
	buf_free(words);
	if (asks && read(STDIN_FILENO, answer, sizeof(answer) - 1) <= 0)
		output_print("\n");
	return strcasecmp(answer, "y\n") == 0 || strcasecmp(answer, "yes\n") == 0;
}

static void
add_command(struct buf *words, const char *const *argv)
{
	buf_puts(words, words->len ? "\n   " : "  Run:\n   ");
	for (; *argv != NULL; argv++) {
		buf_putc(words, ' ');
		text_add_shell(words, *argv);
	}
}

/* It has the terminal and all the time that the user needs, but no token. */
static bool
run(const struct scene *s, const char *path, const char *const *argv, const char *proxy)
{
	siginfo_t info;
	pid_t pid = child_fork(argv[0]);

	if (pid == 0) {
		os_close_from(STDERR_FILENO + 1);
		signal(SIGPIPE, SIG_DFL);
		env_set("PATH", s->safe_path);
		env_set("HTTPS_PROXY", proxy);
		if (chdir("/") == 0)
			execv(path, (char *const *)argv);
		log_warn("cannot run %s: %s", path, strerror(errno));
		_exit(1);
	}
	return pid != -1 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) == 0 &&
	    child_reap(pid) == 0;
}

/* Only to a host that is configured, which the policy has a say in. */
static int
log_in(const struct scene *s, const char *host)
{
	char name[HOSTNAME_SIZE];
	const char *argv[] = { "gh", "auth", "login", "--hostname", name, NULL };
	struct buf words = { 0 }, proxy = { 0 };
	struct frame hosts = { 0 };
	bool is_known = credentials_list_hosts(&hosts) == 0;

	frame_int(&hosts);
	frame_str(&hosts);
	is_known = is_known && text_in(host, frame_str(&hosts));
	frame_free(&hosts);
	if (!is_known)
		return -1;
	hostname_bare(name, host);
	add_command(&words, argv);
	if (*s->gh.path == '\0')
		buf_puts(&words,
		    "\n  That needs gh, from https://cli.github.com. A token in GH_TOKEN will do "
		    "instead.");
	if (!is_wanted(s, &words, *s->gh.path != '\0'))
		return false;
	buf_puts(&proxy, env_secret("HTTPS_PROXY")); /* a child inherits only a copy */

	bool is_done = run(s, s->gh.path, argv, buf_str(&proxy));

	buf_free(&proxy);
	return is_done;
}

/* A marketplace that is there already is an error to some agents, so the second command decides. */
static int
add_plugin(const struct scene *s, const struct agent_row *a)
{
	char path[PATH_MAX], folder[PATH_MAX];
	const char *name = a->folder + 1;
	const char *add[] = { name, "plugin", "marketplace", "add", folder, NULL },
		   *install[] = { name, "plugin", a->install, PLUGIN_ID, NULL };
	struct buf words = { 0 };

	text_set(folder, sizeof(folder), s->libexec);
	if (!text_climb(folder) ||
	    !text_format(path, sizeof(path), "%s/.claude-plugin/marketplace.json", folder) ||
	    access(path, F_OK) == -1) {
		buf_puts(&words,
		    "  This program is in no plugin's folder. Run make install, and then enable "
		    "again.");
		return is_wanted(s, &words, false);
	}
	add_command(&words, add);
	add_command(&words, install);
	if (!is_wanted(s, &words, find_program(path, s->safe_path, name)))
		return false;
	run(s, path, add, "");
	return run(s, path, install, "");
}

static int
add_rules(const struct scene *s, const struct agent_row *a, unsigned missing)
{
	char path[PATH_MAX], program[PATH_MAX];
	struct allowance r = { program, *s->tree.top ? s->tree.top : s->tree.folder, missing };
	struct buf old = { 0 };
	int error = env_path(path, sizeof(path), a->variable, a->folder, a->rules) ?
	    rewrite_read(path, &old) :
	    ENOENT;

	find_monitor(program, s, a);
	buf_add(&r.file, buf_str(&old), old.len);
	buf_puts(&r.words, "  Add to ");
	text_add_shell(&r.words, path);

	bool can = a->allow(&r) && error == 0;

	if (!can)
		buf_puts(
		    &r.words, "\n  That file cannot be edited safely, so this is left to you.");

	bool is_done = is_wanted(s, &r.words, can) &&
	    (error = rewrite_file(path, &old, &r.file, 0600)) == 0;

	if (can && error != 0)
		log_warn("cannot write %s: %s", path, strerror(error));
	buf_free(&old);
	buf_free(&r.file);
	return is_done;
}

/* The other program is found beside this one, so one link is enough. Nothing is replaced. */
static int
add_link(const struct scene *s)
{
	char program[PATH_MAX], link[PATH_MAX], found[PATH_MAX];
	struct buf words = { 0 };

	if (find_program(found, text_env("PATH"), "gdlc-monitor") ||
	    !text_format(program, sizeof(program), "%s/gdlc-monitor", s->libexec) ||
	    !env_path(link, sizeof(link), "", ".local/bin", "gdlc-monitor") ||
	    access(link, F_OK) == 0)
		return true;
	buf_puts(&words,
	    "\ngdlc-monitor is not on your PATH. Most shells look in ~/.local/bin.\n  Run:\n  "
	    "  mkdir -p ~/.local/bin");
	add_command(&words, (const char *[]){ "ln", "-s", program, link, NULL });
	if (!is_wanted(s, &words, true))
		return false;
	file_make_parents(link, 0755);
	if (symlink(program, link) == 0)
		return true;
	log_warn("cannot make %s: %s", link, strerror(errno));
	return false;
}

static int
serve_step(struct frame *request, struct frame *result)
{
	int64_t step = frame_int(request);
	const char *subject = frame_str(request);
	const struct agent_row *a = agent_in(subject);
	unsigned missing = (unsigned)frame_int(request);
	struct scene s = { .may_ask = frame_int(request) };
	int done = -1;

	if (look_round(&s) == -1)
		return -1;
	if (step == OFFER_LOGIN)
		done = log_in(&s, subject);
	else if (step == OFFER_PLUGIN && a != NULL)
		done = add_plugin(&s, a);
	else if (step == OFFER_RULES && a != NULL)
		done = add_rules(&s, a, missing);
	else if (step == OFFER_LINK)
		done = add_link(&s);
	frame_put_int(result, done);
	frame_free(&s.gh.found);
	return done == -1 ? -1 : 0;
}

int
offer_serve(bool for_user, struct frame *request, struct frame *result)
{
	if (request->type == MSG_AGENT)
		return serve_agent(request, result);
	return request->type == MSG_OFFER ? serve_step(request, result) :
					    switch_serve(for_user, request, result);
}
