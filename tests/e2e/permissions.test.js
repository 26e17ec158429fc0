// doctor's row on the agent's permission rules. tests/host shows that the real agents obey them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { TOKEN } from '../support/github.js';
import { pull } from '../support/items.js';
import { freePort } from '../support/servers.js';
import { BIN, TOP, scenario } from '../support/world.js';

const PROGRAM = fs.realpathSync(`${BIN}/gdlc-monitor`);
const shipped = (w, name) =>
  fs
    .readFileSync(`${TOP}/dist/plugin/permissions/${name}`, 'utf8')
    .replaceAll('PROGRAM', PROGRAM)
    .replace('REPOSITORY', w.project);

async function start(w, fields, env) {
  const input = w.event('SessionStart', { source: 'startup', ...fields });

  w.repo();
  await w.spawn('gdlc-hook', [], { input, env }).done;
}

async function row(w, env) {
  const { links } = JSON.parse((await w.monitor('doctor --json', { env })).out);

  return links.find(({ name }) => name === 'prompts');
}

const missing = async (w, env) => (await row(w, env)).detail.match(/found for (.*)/)?.[1] ?? '';
const ALL = 'show, check, status, sweep, doctor';

scenario('Claude Code: doctor names the rules that are missing, as shipped', async (w) => {
  const allow = (...rules) =>
    JSON.stringify({ env: { GH_TOKEN: TOKEN }, permissions: { allow: rules } });

  await start(w);

  const { status, fix } = await row(w);

  assert.equal(status, 'warn');
  assert.deepEqual(
    JSON.parse(`[${fix.replace(/.*?json: /, '')}]`),
    JSON.parse(shipped(w, 'claude.json')).permissions.allow,
  );
  for (const [text, expected] of [
    [shipped(w, 'claude.json'), ''],
    [`\ufeff${shipped(w, 'claude.json').replaceAll('\n', '\r\n')}`, ''],
    [shipped(w, 'claude.json').replace('allow', 'deny'), `${ALL}, the settle-pr skill`],
    [allow('Bash', 'Skill'), ''],
    [allow(`Bash(${PROGRAM}:*)`), 'the settle-pr skill'],
    [allow(`Bash(${PROGRAM} s*)`, 'Skill(gdlc-monitor:*)'), 'check, doctor'],
    [allow('Bash(gdlc-monitor *)', `Bash(X=${TOKEN} ${PROGRAM} *)`, 'Skill'), ALL],
    ['{ "permissions": ', `${ALL}, the settle-pr skill`],
  ]) {
    w.write('home/.claude/settings.json', text);
    assert.equal(await missing(w), expected, text);
  }
  w.write('other/settings.json', allow('Skill'));
  assert.equal(await missing(w, { CLAUDE_CONFIG_DIR: `${w.top}/other` }), ALL);
  fs.symlinkSync(`${w.top}/other`, `${w.project}/.claude`);
  assert.match(await missing(w), /skill/, "a project's link is not followed");
  fs.rmSync(`${w.project}/.claude`);
  w.write('home/project/.claude/settings.local.json', shipped(w, 'claude.json'));
  assert.equal((await row(w)).status, 'ok');
});

scenario('Codex: doctor gives the shipped line, and knows other spellings of it', async (w) => {
  await start(w, { model: 'm', permission_mode: 'default' });
  assert.ok((await row(w)).fix.endsWith(`: ${shipped(w, 'codex.rules').trim()}`));
  for (const [text, expected] of [
    [shipped(w, 'codex.rules'), ''],
    [`# ${shipped(w, 'codex.rules')}`, ALL],
    [shipped(w, 'codex.rules').replace(PROGRAM, '/an/earlier/version/gdlc-monitor'), ALL],
    [`prefix_rule(pattern=["${PROGRAM}"], decision="allow")`, ''],
    [`prefix_rule(pattern=["${PROGRAM}"], decision="prompt")`, ALL],
    [`prefix_rule(\n  pattern = ['${PROGRAM}', 'show'],\n  match = ['check'],\n)`, ALL.slice(6)],
  ]) {
    w.write('home/.codex/rules/default.rules', text);
    assert.equal(await missing(w), expected, text);
  }
});

scenario('Copilot CLI: the rules count for their own repository alone', async (w) => {
  const rules = shipped(w, 'copilot.json');

  await start(w, { source: 'new' }, { COPILOT_CLI: '1' });
  assert.deepEqual(
    JSON.parse(`{${(await row(w)).fix.replace(/.*?json: /, '')}}`),
    JSON.parse(rules).locations[w.project],
  );
  for (const [text, expected] of [
    [rules, ''],
    [rules.replace(w.project, w.home), ALL],
    [rules.replace('allowed_directories', 'x'), "the program's path"],
  ]) {
    w.write('home/.copilot/permissions-config.json', text);
    assert.equal(await missing(w), expected, text);
  }
});

scenario("in Codex's sandbox, show blames that and gives the rule", async (w) => {
  const host = `localhost:${await freePort()}`;
  const show = async (env) =>
    (await w.monitor(`show https://${host}/acme/app/pull/1`, { env: { GH_HOST: host, ...env } }))
      .out;
  const inside = { CODEX_SANDBOX_NETWORK_DISABLED: '1' };
  const out = await show(inside);

  assert.match(out, /Codex's sandbox has no network/);
  assert.ok(out.includes(shipped(w, 'codex.rules').trim()), out);
  assert.doesNotMatch(out, /VPN/);
  assert.match(await show(), /VPN/);
  w.github.put(pull(1));
  assert.equal((await w.monitor('show acme/app#1', { env: inside })).status, 0);
});
