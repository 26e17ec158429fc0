#include "broker/env.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hostname.h"
#include "base/mem.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

static const char secret_names[] =
    "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN HTTPS_PROXY https_proxy";

static const char kept_names[] =
    "HOME PATH USER LOGNAME TMPDIR TMP TEMP TERM NO_COLOR "
    "CLAUDE_PID CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_CODE_SESSION_ID "
    "CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED "
    "CODEX_SESSION_ID COPILOT_AGENT_SESSION_ID COPILOT_CLI GDLC_GIT_PATH GDLC_WAIT GDLC_WAKE "
    "GDLC_WRITE GDLC_LOGS GDLC_MERGE "
    "CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME CODEX_SANDBOX_NETWORK_DISABLED "
    "XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME "
    "XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS DISPLAY " /* how gh reaches the keyring */
    "GH_CONFIG_DIR GH_HOST GH_PATH GH_REPO GDLC_CONFIG GDLC_HOSTS GDLC_ALLOW_NO_SANDBOX "
    "NO_PROXY no_proxy SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS "
    "GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM";

/* NAME=VALUE strings, one after another, up to an empty one. */
static const char *secrets = "";
static char program[PATH_MAX];

static bool
listed(const char *entry, const char *names)
{
	char name[32];

	return text_copy(name, sizeof(name), entry, strcspn(entry, "=")) && text_in(name, names);
}

void
env_set(const char *name, const char *value)
{
	for (char **entry = environ; *entry != NULL; entry++) {
		char *old = (char *)text_after(*entry, name);

		if (old != NULL && *old == '=')
			explicit_bzero(old + 1, strlen(old + 1));
	}
	if (unsetenv(name) == -1 || (*value != '\0' && setenv(name, value, 1) == -1))
		fatal("out of memory");
}

static void
take_strictly(const char *name, const char *understood, const char *strict)
{
	if (*text_env(name) == '\0' || text_in(text_env(name), understood))
		return;
	log_warn("%s has a value that is not understood, so it is taken as %s", name, strict);
	env_set(name, strict);
}

/* A slip in a setting never loosens it, and a relative folder would be the repository's to fill. */
static void
normalise(void)
{
	const char *folders =
	    "HOME TMPDIR TMP TEMP GH_CONFIG_DIR XDG_CONFIG_HOME XDG_CACHE_HOME "
	    "XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM";
	char word[HOSTNAME_SIZE], host[HOSTNAME_SIZE];

	take_strictly("GDLC_CONFIG", "user", "user");
	take_strictly("GDLC_LOGS", "never", "never");
	take_strictly("GDLC_MERGE", "ask", "ask");
	take_strictly("GDLC_WAKE", "never", "never");
	take_strictly("GDLC_WRITE", "never", "never");
	take_strictly("GDLC_ALLOW_NO_SANDBOX", "0 1", "0");
	for (const char *list = text_env("GDLC_HOSTS");
	     text_next(&list, HOSTNAME_SEPARATORS, word, sizeof(word));) {
		if (!hostname_parse(host, word, strlen(word)))
			log_warn(
			    "GDLC_HOSTS has an entry that is not a host name, and allows nothing");
	}
	while (text_next(&folders, " ", word, sizeof(word))) {
		if (*text_env(word) != '\0' && *text_env(word) != '/') {
			log_warn("%s is ignored, as it is not an absolute path", word);
			env_set(word, "");
		}
	}
}

void
env_seal(void)
{
	size_t count = 0, room = 0, kept = 0;

	os_program_path(program, sizeof(program));
	normalise();
	for (; environ[count] != NULL; count++)
		room += listed(environ[count], secret_names) ? strlen(environ[count]) + 1 : 0;

	char **allowed = xcalloc(count + 1, sizeof(*allowed));
	char *vault = room ? os_private_memory(room + 1) : NULL;

	if (room > 0 && vault == NULL)
		fatal("cannot set memory aside for the token");
	secrets = vault ? vault : "";
	for (char **entry = environ; *entry != NULL; entry++) {
		size_t len = strlen(*entry);

		if (vault != NULL && listed(*entry, secret_names))
			vault = (char *)memcpy(vault, *entry, len) + len + 1;
		else if (listed(*entry, kept_names))
			allowed[kept++] = xstrdup(*entry);
		explicit_bzero(*entry, len);
	}
	environ = allowed;
}

const char *
env_secret(const char *name)
{
	for (const char *entry = secrets; *entry != '\0'; entry += strlen(entry) + 1) {
		const char *rest = text_after(entry, name);

		if (rest != NULL && rest[0] == '=' && rest[1] != '\0')
			return rest + 1;
	}
	return text_is(name, "HTTPS_PROXY") ? env_secret("https_proxy") : "";
}

bool
env_path(char *out, size_t size, const char *variable, const char *in_home, const char *rest)
{
	const char *base = text_env(variable), *home = text_env("HOME");

	if (*base == '/')
		return text_format(out, size, "%s/%s", base, rest);
	out[0] = '\0';
	return *home == '/' && text_format(out, size, "%s/%s/%s", home, in_home, rest);
}

const char *
env_program(void)
{
	return program;
}
