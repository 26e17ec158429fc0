// How each host is pointed at the scripted model, given the plugin, and run with no person.
// permit() gives it a careful user's settings: edits and the given commands, each a list of words,
// and with `shipped` the plugin's own rules.
import fs from 'node:fs';

export const PLUGIN = 'gdlc-monitor@gdlc-monitor';

const quoted = (word) => (word.includes(' ') ? `'${word}'` : word);
const rules = (host, name) => fs.readFileSync(`${host.plugin}/permissions/${name}`, 'utf8');

export const claude = {
  name: 'Claude Code',
  program: 'claude',
  prepare(w, url) {
    const projects = { [w.project]: { hasTrustDialogAccepted: true } };

    w.write('home/.claude.json', JSON.stringify({ hasCompletedOnboarding: true, projects }));
    return {
      CLAUDE_CODE_TMPDIR: w.folder('host-tmp'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: 'dummy',
    };
  },
  permit(host, commands, shipped) {
    const file = `${host.w.home}/.claude/settings.json`;
    const settings = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
    const ours = rules(host, 'claude.json').replaceAll('PROGRAM', quoted(host.monitor));
    const allow = [
      'Edit',
      ...commands.map((words) => `Bash(${words.map(quoted).join(' ')} *)`),
      ...(shipped ? JSON.parse(ours).permissions.allow : []),
    ];

    host.w.write(file, JSON.stringify({ ...settings, permissions: { allow } }));
  },
  install: 'install',
  interactive: ['--permission-mode=default'],
  // What a terminal shows before the first prompt, each with the keys that answer it.
  opening: [['? for shortcuts']],
  headless: ['--permission-mode=default', '-p'],
};

export const codex = {
  name: 'Codex',
  program: 'codex',
  prepare(w, url) {
    w.write(
      'home/.codex/config.toml',
      `model = "scripted"
model_provider = "scripted"

[projects."${w.project}"]
trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    );
    return {};
  },
  permit(host, commands, shipped) {
    const theirs = commands.map((words) => `prefix_rule(pattern=${JSON.stringify(words)})\n`);
    const ours = rules(host, 'codex.rules').replace('PROGRAM', host.monitor);

    host.w.write('home/.codex/rules/default.rules', theirs.join(''));
    host.w.write('home/.codex/rules/gdlc.rules', shipped ? ours : '');
  },
  // It runs a copy of the plugin.
  copy: (w, version) => `${w.home}/.codex/plugins/cache/gdlc-monitor/gdlc-monitor/${version}`,
  install: 'add',
  // With no flag, its sessions run in a server that all terminals share.
  interactive: [],
  opening: [['Trust all and continue', 'Down', 'Enter'], ['? for shortcuts']],
  // The home is empty, so the only hooks to trust are ours.
  headless: ['exec', '--dangerously-bypass-hook-trust'],
};

export const copilot = {
  name: 'Copilot CLI',
  program: 'copilot',
  prepare: (w, url) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'scripted',
  }),
  permit(host, commands, shipped) {
    const text = rules(host, 'copilot.json')
      .replace('PROGRAM', quoted(host.monitor))
      .replace('PROGRAM', host.monitor);
    const ours = shipped ? JSON.parse(text).locations.REPOSITORY : {};
    // It knows a subcommand only of such programs as git.
    const names = commands.map(([name, verb]) => (name === 'git' ? `git ${verb}` : quoted(name)));
    const here = {
      tool_approvals: [
        { kind: 'write' },
        { kind: 'commands', commandIdentifiers: names.map((name) => `${name}:*`) },
        ...(ours.tool_approvals ?? []),
      ],
      allowed_directories: [
        ...commands.map(([name]) => name).filter((name) => name.startsWith('/')),
        ...(ours.allowed_directories ?? []),
      ],
    };

    host.w.write(
      'home/.copilot/permissions-config.json',
      JSON.stringify({ locations: { [host.w.project]: here } }),
    );
  },
  install: 'install',
  interactive: [],
  opening: [['Do you trust the files', 'Enter'], ['? help']],
  headless: ['-p'],
};
