#include "github/fault.h"

#include "base/text.h"
#include "github/server.h"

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
	[FAULT_TLS] = { "tls", false, "have the server or proxy offer TLS 1.2 with ECDHE", NULL },
	[FAULT_TOO_MUCH] = { "overload", true, "try again later", NULL },
	[FAULT_BAD_TOKEN] = { "bad-token", false, "run", "login" },
	[FAULT_RATE] = { "rate-limit", true, "wait for the rate limit to reset", NULL },
	[FAULT_SERVER] = { "server", true, "try again later", NULL },
	[FAULT_REFUSED] = { "refused", false,
	    "check that the host is GitHub or a supported Enterprise Server", NULL },
	[FAULT_SCOPE] = { "scope", false, "run", "refresh -s read:project" },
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

const char *
fault_fix(struct arena *arena, const struct item *item)
{
	const char *fix = faults[item->fault].fix, *gh = faults[item->fault].gh;
	const char *variable = server_for(item->ref.host)->token_variable;
	char host[HOSTNAME_SIZE];

	if (gh == NULL)
		return fix;
	/* gh will not log in while a variable overrides it. */
	if (*variable != '\0' && text_is(fix, "run"))
		fix = text_keep(arena, "correct %s, or unset it and run", variable);
	hostname_bare(host, item->ref.host);
	return text_keep(arena, "%s gh auth %s --hostname %s", fix, gh, host);
}
