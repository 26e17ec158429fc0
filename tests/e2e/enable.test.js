import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, pull } from '../support/items.js';
import { BIN, scenario } from '../support/world.js';

const ON = 'packs:\n  monitors: true\n';
const read = (file) => fs.readFileSync(file, 'utf8');
const own = (folder) => `${folder}/.config/gdlc/config.yml`;
const off = (w) => fs.rmSync(`${w.project}/.config`, { recursive: true });

// A plugin's folder, and agents that note how they are run. Returns the program.
function install(w, ...agents) {
  const libexec = w.folder('a plugin/libexec');

  w.write('a plugin/.claude-plugin/marketplace.json', '{}');
  for (const name of ['gdlc-monitor', 'gdlc-hook'])
    fs.copyFileSync(`${BIN}/${name}`, `${libexec}/${name}`);
  for (const name of agents)
    w.write(`bin/${name}`, `#!/bin/sh\necho "${name} $*$GH_ENTERPRISE_TOKEN" >>~/ran\n`, 0o755);
  return `${libexec}/gdlc-monitor`;
}

// Gives the answers in turn, and then no to the rest.
async function onTerminal(w, program, answers, env) {
  const child = w.spawn('/usr/bin/script', ['-qec', `'${program}' enable`, '/dev/null'], {
    env: { SHELL: '/bin/sh', ...env },
    input: null,
  });
  let asked = 0;

  child.stdout.on('data', () => {
    while (asked < child.out.split('[y/N]').length - 1)
      child.stdin.write(`${answers[asked++] ?? ''}\n`);
  });

  const { status, out } = await child.done;
  assert.equal(status, 0, out);
  return out.replaceAll('\r', '');
}

scenario('enable turns the monitors on at the top of the project, once', async (w) => {
  w.write('home/project/src/a', '');
  off(w);
  w.repo();
  w.watch(pull(1, failing()));
  assert.equal((await w.once()).out, '');

  const first = await w.monitor('enable', { cwd: `${w.project}/src` });
  const { ino } = fs.statSync(own(w.project));

  assert.deepEqual([first.status, first.err, read(own(w.project))], [0, '', ON]);
  assert.match(first.out, /^The monitors are now on for this project.*\nYou are logged in to /);
  assert.match((await w.once()).out, /failing/);
  assert.match((await w.monitor('enable')).out, /^The monitors are already on/);
  assert.equal(fs.statSync(own(w.project)).ino, ino);
});

scenario("it keeps a file's lines and mode, and the link to the user's", async (w) => {
  const kept = w.write(
    'home/dotfiles/gdlc.yml',
    '# Mine.\r\npacks:\r\n  monitors: no # yet\r\n',
    0o640,
  );

  off(w);
  w.folder('home/.config/gdlc');
  fs.symlinkSync(kept, own(w.home));

  const refused = await w.monitor('enable');
  assert.deepEqual([refused.status, fs.existsSync(own(w.project))], [1, false]);
  assert.match(refused.err, /beats a project's file.*enable --user/);
  assert.match((await w.monitor('enable --user')).out, /now on for all your projects/);
  assert.equal(read(kept), '# Mine.\r\npacks:\r\n  monitors: true # yet\r\n');
  assert.equal(fs.statSync(kept).mode & 0o777, 0o640);
  assert.deepEqual(fs.readdirSync(`${w.home}/dotfiles`), ['gdlc.yml']);
  w.config('packs: { monitors: false }');
  assert.match((await w.monitor('enable --user')).out, /stay off in this folder: .* false in /);
});

scenario("in a linked work tree it does not hide the main one's file", async (w) => {
  w.write('home/project/a', '');
  off(w);
  w.repo();
  w.git('worktree add ../linked');
  w.config('prSettlement: { merge: ask }\n');
  assert.equal((await w.monitor('enable', { cwd: `${w.home}/linked` })).status, 0);
  assert.equal(read(own(w.project)), `prSettlement: { merge: ask }\n${ON}`);
  assert.ok(!fs.existsSync(`${w.home}/linked/.config`));
});

for (const [name, [spoil, cause]] of Object.entries({
  broken: [(file) => fs.writeFileSync(file, 'packs:\n\thooks: true\n'), /line 2: a tab/],
  'read-only': [(file) => fs.chmodSync(file, 0o444), /read-only/],
  'open to all': [(file) => fs.chmodSync(file, 0o666), /chmod go-w/],
  'named twice': [(file) => fs.linkSync(file, `${file}.2`), /second name/],
  misnamed: [(file) => fs.renameSync(file, file.replace('yml', 'yaml')), /rename it/],
  'a link': [
    (file) => [fs.renameSync(file, `${file}.2`), fs.symlinkSync(`${file}.2`, file)],
    /link/,
  ],
})) {
  scenario(`a file that is ${name} is refused, with the line to add`, async (w) => {
    const folder = `${w.project}/.config/gdlc`;
    const all = () => fs.readdirSync(folder).map((each) => [each, read(`${folder}/${each}`)]);

    spoil(w.config('# Ours.\n'));

    const before = all();
    const { status, out, err } = await w.monitor('enable');

    assert.deepEqual([status, out, all()], [1, '', before]);
    assert.match(err, cause);
    assert.match(err, /add the line "monitors: true"/);
  });
}

scenario('the home folder is no project, and an unknown word is refused', async (w) => {
  const { status, err } = await w.monitor('enable', { cwd: w.home });

  assert.deepEqual([status, (await w.monitor('enable --usr')).status], [1, 2]);
  assert.match(err, /enable --user/);
  assert.ok(!fs.existsSync(own(w.home)));
});

scenario('with no terminal, no yes, or inside an agent, it only prints the steps', async (w) => {
  const program = install(w, 'claude', 'copilot');
  const env = { GH_ENTERPRISE_TOKEN: '' };
  const piped = await w.spawn(program, ['enable'], { env, input: 'y\n'.repeat(9) }).done;

  assert.deepEqual([piped.status, piped.err], [0, '']);
  assert.match(piped.out, /not logged in to localhost.*\n {2}Run:\n +gh auth login[^]*GH_TOKEN/);
  assert.match(piped.out, /claude plugin marketplace add '.*a plugin'\n +claude plugin install/);
  assert.match(piped.out, /Add to .*settings\.json\n[^]*"Bash\('.*gdlc-monitor' show \*\)"/);
  assert.match(piped.out, /\n6 steps are left/);
  assert.doesNotMatch(piped.out, /Codex|y\/N/);
  assert.doesNotMatch(await onTerminal(w, program, ['y'], { CLAUDE_PID: '1' }), /y\/N/);
  assert.match(await onTerminal(w, program, ['n', '', 'yep', 'no']), /\n5 steps are left/);
  assert.deepEqual(fs.readdirSync(w.home), ['project']);
});

scenario('on a yes it takes each step, and then nothing is left', async (w, github) => {
  const program = install(w, 'claude', 'codex', 'copilot');
  const env = { GH_ENTERPRISE_TOKEN: '' };
  const hosts = `${w.folder('home/.config/gh')}/hosts.yml`;
  const login = `"${github.host}": { oauth_token: ${github.token} }`;
  const plugins = '"enabledPlugins": { "gdlc-monitor@gdlc-monitor": true }';
  const settings = w.write(
    'home/.claude/settings.json',
    '{\n  "env": { "KEY": "SECRET \\" ]}" },\n  "permissions": {\n    "allow": [\n      "Edit"\n    ]\n  }\n}\n',
  );

  w.write('bin/gh', `#!/bin/sh\n[ "$2" = login ] && echo '${login}' >${hosts}\n`, 0o755);

  const out = await onTerminal(w, program, Array(8).fill('y'), env);

  assert.match(out, /not logged in[^]*You are logged in[^]*\nAll is set/);
  assert.doesNotMatch(out, /SECRET/);
  assert.deepEqual(
    read(`${w.home}/ran`).trim().split('\n'),
    ['claude', 'codex', 'copilot'].flatMap((name) => [
      `${name} plugin marketplace add ${w.top}/a plugin`,
      `${name} plugin ${name === 'codex' ? 'add' : 'install'} gdlc-monitor@gdlc-monitor`,
    ]),
  );

  const shipped = (name) => JSON.parse(read(`${BIN}/../dist/plugin/permissions/${name}`));
  const rules = shipped('claude.json').permissions.allow;

  assert.deepEqual(JSON.parse(read(settings)), {
    env: { KEY: 'SECRET " ]}' },
    permissions: { allow: [...rules.map((r) => r.replace('PROGRAM', `'${program}'`)), 'Edit'] },
  });
  assert.deepEqual(JSON.parse(read(`${w.home}/.copilot/permissions-config.json`)).locations, {
    [w.project]: {
      tool_approvals: [{ kind: 'commands', commandIdentifiers: [`'${program}':*`] }],
      allowed_directories: [program],
    },
  });
  assert.match(read(`${w.home}/.codex/rules/gdlc.rules`), /^prefix_rule.*\.codex\/plugins\/cache/);
  assert.equal(fs.realpathSync(`${w.home}/.local/bin/gdlc-monitor`), program);

  // What the real agents write on an install.
  w.write(settings, read(settings).replace('{', `{${plugins},`));
  w.write('home/.copilot/settings.json', `// A comment.\n{${plugins}}`);
  w.write('home/.codex/config.toml', '[plugins."gdlc-monitor@gdlc-monitor"]\nenabled = true\n');
  assert.doesNotMatch(await onTerminal(w, program, [], env), /y\/N|left/);
  w.write('home/.codex/config.toml', '[plugins."gdlc-monitor@gdlc-monitor"]\nenabled = false\n');
  assert.match(await onTerminal(w, program, [], env), /Codex does not have the plugin/);
});

scenario("an agent's settings keep what they had, or are left to the user", async (w) => {
  const program = install(w, 'claude');

  for (const text of [' \n', '{}', '{"a":[{"permissions":1}]}', '{"permissions":{"allow":[]}}']) {
    const file = w.write('home/.claude/settings.json', text);

    await onTerminal(w, program, ['n', 'y']);

    const { permissions, a } = JSON.parse(read(file));
    assert.deepEqual([permissions.allow.length, a], [6, JSON.parse(text.trim() || '{}').a]);
  }
  for (const text of ['{"a":1,}', '[]', '{"permissions":null}', '{"permissions":{"allow":"x"}}']) {
    const file = w.write('home/.claude/settings.json', text);

    assert.match(await onTerminal(w, program, ['n', 'y']), /cannot be edited safely/);
    assert.equal(read(file), text);
  }
});

scenario("a repository's own program is never offered, nor a login at its host", async (w) => {
  const program = install(w);

  w.write('home/project/bin/claude', '#!/bin/sh\necho >~/ran\n', 0o755);
  w.repo('https://elsewhere.test/acme/app.git');

  const out = await onTerminal(w, program, ['y', 'y', 'y'], { PATH: `${w.project}/bin:${w.bin}` });

  assert.match(out, /is on elsewhere\.test, where you have no login/);
  assert.match(out, /plugin install gdlc-monitor@gdlc-monitor\n\n/);
  assert.ok(!fs.existsSync(`${w.home}/ran`));
});
