#include "github/fault.h"

#include "base/text.h"
#include "broker/env.h"
#include "broker/policy.h"
#include "github/server.h"
#include "session/agent.h"

static const struct {
	const char *name;
	bool passes;
	const char *fix, *gh; /* then, if there is one, this gh command for the host */
} faults[FAULT_COUNT] = {
	[FAULT_NONE] = { "none", true, "", NULL },
	[FAULT_HOST] = { "host", false,
	    "check GH_HOST and GDLC_HOSTS, or, if the host is trusted, run", "login" },
	[FAULT_NO_TOKEN] = { "no-token", false, "run", "login" },
	[FAULT_PROXY] = { "proxy", false,
	    "correct HTTPS_PROXY or NO_PROXY, or have the proxy allow the host", NULL },
	[FAULT_PROXY_LOGIN] = { "proxy-login", false,
	    "set HTTPS_PROXY=http://USER:PASSWORD@HOST:PORT (NTLM and Kerberos need a local relay "
	    "such as px)",
	    NULL },
	[FAULT_NETWORK] = { "network", true, "check the network, the VPN and HTTPS_PROXY", NULL },
	[FAULT_CERTIFICATE] = { "certificate", false,
	    "set SSL_CERT_FILE or NODE_EXTRA_CA_CERTS to the CA's PEM file, or have the "
	    "certificate replaced",
	    NULL },
	[FAULT_TLS] = { "tls", false,
	    "have the server or proxy offer TLS 1.2 with ECDHE, and not require Extended Master "
	    "Secret",
	    NULL },
	[FAULT_CUT] = { "network", true, "check the network, the VPN and HTTPS_PROXY", NULL },
	[FAULT_TOO_MUCH] = { "overload", true, "try again later", NULL },
	[FAULT_BAD_TOKEN] = { "bad-token", false, "run", "login" },
	[FAULT_RATE] = { "rate-limit", true, "wait for the rate limit to reset", NULL },
	[FAULT_SERVER] = { "server", true, "try again later", NULL },
	[FAULT_REFUSED] = { "refused", false,
	    "check that the host is GitHub or a supported Enterprise Server", NULL },
	[FAULT_SCOPE] = { "scope", false, NULL, NULL },
	[FAULT_SSO] = { "sso", false, "authorize the token for SSO in GitHub's settings, or run",
	    "refresh" },
	[FAULT_FORBIDDEN] = { "forbidden", false,
	    "give the token read access, or check the account with", "status" },
	[FAULT_GONE] = { "gone", false, "check the reference, and the account with", "status" },
};

const char *
fault_name(enum fault fault)
{
	return faults[fault].name;
}

bool
fault_passes(enum fault fault)
{
	return faults[fault].passes;
}

static const char *
with_gh(struct arena *arena, const char *fix, const char *verb, const char *host)
{
	char name[HOSTNAME_SIZE];

	hostname_bare(name, host);
	return text_keep(arena, "%s gh auth %s --hostname %s", fix, verb, name);
}

/* gh can refresh only the token that it got for itself, and only while no variable overrides it. */
static bool
is_refreshable(const struct server *s)
{
	return *s->token_variable == '\0' && !text_in(s->token_kind, "fine-grained app");
}

const char *
fault_scope_fix(struct arena *arena, const char *host, const char *scope)
{
	const struct server *s = server_for(host);
	const char *permission = text_is(scope, "project") ?
	    "write access to the organization's Projects" :
	    text_is(scope, "read:project") ? "read access to the organization's Projects" :
	    text_is(scope, "read:org")     ? "read access to the organization's Members" :
					     "the permission for that";

	if (text_is(s->token_kind, "fine-grained"))
		return text_keep(
		    arena, "give the fine-grained token %s, in GitHub's settings", permission);
	if (text_is(s->token_kind, "app"))
		return text_keep(arena,
		    "use the token of an app that has %s; a workflow's own cannot have it",
		    permission);
	if (*scope == '\0')
		return with_gh(arena, "check the token's scopes with", "status", host);
	if (!is_refreshable(s))
		return text_keep(
		    arena, "put a token that has the %s scope in %s", scope, s->token_variable);
	return with_gh(arena, "run", text_keep(arena, "refresh -s %s", scope), host);
}

/* Codex's sandbox has no socket, so neither GitHub, a proxy nor gh's keyring can be reached. */
static bool
is_sandboxed(enum fault fault)
{
	return (fault == FAULT_NETWORK || fault == FAULT_PROXY || fault == FAULT_NO_TOKEN) &&
	    *text_env("CODEX_SANDBOX_NETWORK_DISABLED") != '\0';
}

const char *
fault_fix(struct arena *arena, const struct item *item)
{
	const char *fix = faults[item->fault].fix, *gh = faults[item->fault].gh;
	const struct server *s = server_for(item->ref.host);

	if (is_sandboxed(item->fault))
		return text_keep(arena,
		    "Codex's sandbox has no network, so run this outside it; to allow that for "
		    "good, "
		    "the user can %s",
		    agent_codex_rule(arena, env_program()));
	if (item->fault == FAULT_SCOPE)
		return fault_scope_fix(arena, s->host, item->scope ? item->scope : "");
	if (item->fault == FAULT_HOST && text_after(item->detail, POLICY_PATH))
		return "ask the administrator to correct it, and then start a new session";
	if (item->fault == FAULT_PROXY && text_after(item->detail, FAULT_IN_CLOUD))
		return "tell the user that nothing can be watched from here, whatever the token";
	if (item->fault == FAULT_SSO && !is_refreshable(s))
		return "authorize the token for SSO in GitHub's settings";
	if (gh == NULL)
		return fix;
	/* gh will not log in while a variable overrides it. */
	if (*s->token_variable != '\0' && text_is(fix, "run"))
		fix = text_keep(arena, "correct %s, or unset it and run", s->token_variable);
	return with_gh(arena, fix, gh, s->host);
}
