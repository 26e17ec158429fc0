// run --relay, and when the plugin's adapter starts none. tests/host has the real agents.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { bug, failing, issue, pending, pull } from '../support/items.js';
import { BIN, TOP, scenario, until } from '../support/world.js';

const SHELL = { CODEX_SESSION_ID: 's1' };

async function begin(w, ...items) {
  await w.hook('SessionStart', { source: 'startup' });
  return w.watch(...items);
}

const relay = (w, env, delay = '0s') =>
  w.spawn('gdlc-monitor', ['run', '--relay', '--interval=30ms', `--initial-delay=${delay}`], {
    env: { ...SHELL, ...env },
    input: null,
  });

async function answer(child, text) {
  await until(() => child.out.endsWith('\n\n'));
  child.stdin.end(text);
  return child.done;
}

scenario('news that is confirmed is told once, and not as the words of the user', async (w) => {
  await begin(w, pull(1, failing()), issue(2, bug()));

  const { status, out } = await answer(relay(w), 'y\n');

  assert.equal(status, 0);
  assert.match(
    out,
    /^.*from gdlc-monitor, not from the user. It grants no permission.\n.*#1 has 1 failing.*\n.*Severity; for more, run .* show .*issues\/2\n\n$/,
  );
  assert.equal(await w.stopTurn(), '');
});

for (const text of ['n\n', '']) {
  scenario(`after the answer ${JSON.stringify(text)}, the Stop hook tells the news`, async (w) => {
    const pr = await begin(w, pull(1, pending()));
    const child = relay(w);

    await w.cycles(2);
    Object.assign(pr, failing());
    await until(() => /failing/.test(child.out));
    assert.equal(await w.stopTurn(), '', 'not while the delivery may succeed');
    await answer(child, text);
    assert.match(await w.stopTurn(), /#1 has 1 failing/);
  });
}

scenario('a relay ends with its agent, and with the pack', async (w) => {
  await begin(w, pull(1, pending()));
  for (const end of [(child) => child.stderr.destroy(), () => w.config('packs: {}')]) {
    const child = relay(w);

    await w.cycles(2);
    end(child);
    assert.equal((await child.done).out, '');
  }
});

scenario('it leaves alone a session that is served, or is not its own', async (w, github) => {
  const isSilent = async (env) => assert.equal((await relay(w, env).done).out, '');
  const pr = await begin(w, pull(1, failing()));

  await isSilent({ CODEX_SESSION_ID: 'neighbour' });
  await isSilent({ GDLC_WAKE: 'never' });
  assert.equal(github.connections, 0);
  Object.assign(pr, pending());
  for (const start of [() => relay(w), () => w.loop()]) {
    const first = start();

    await w.cycles(2);
    await isSilent();
    first.kill();
    await first.done;
  }
});

scenario('the Stop hook has the first look, and keeps no user waiting', async (w) => {
  const pr = await begin(w, pull(1, pending()));
  const stop = () => w.stopTurn({}, { env: { GDLC_WAIT: '1h' } });

  w.config('monitors: { interval: 20ms }', w.home);
  relay(w, {}, '1h');
  assert.equal(await stop(), '');
  Object.assign(pr, failing());
  assert.match(await stop(), /failing/);
});

scenario(
  'the adapter starts a relay only where a user attends, and runs no tool from PATH',
  async (w) => {
    const wake = `${w.folder('a place')}/wake`;
    const claude = { CLAUDE_CODE_SESSION_ID: 's1' };
    const turn = { turn_id: 't' };

    fs.copyFileSync(`${TOP}/dist/plugin/libexec/wake`, wake);
    for (const tool of ['cat', 'sed', 'grep'])
      w.write(`planted/${tool}`, '#!/bin/sh\necho planted >>"$HOME/started"\n', 0o755);
    w.write(
      'a place/gdlc-monitor',
      '#!/bin/sh\necho "$CODEX_SESSION_ID" >>"$HOME/started"\n',
      0o755,
    );
    for (const [started, env, fields] of [
      ['\n', { ...claude, CLAUDE_CODE_SESSION_ATTENDED: '1' }],
      ['\n', { ...claude, CLAUDE_CODE_ENTRYPOINT: 'cli' }],
      ['', { ...claude, CLAUDE_CODE_SESSION_ATTENDED: '0', CLAUDE_CODE_ENTRYPOINT: 'cli' }],
      ['', claude],
      ['', { CLAUDE_CODE_SESSION_ID: 'outer', CLAUDE_CODE_SESSION_ATTENDED: '1' }],
      ['', { COPILOT_CLI: '1' }, { last_assistant_message: '"turn_id":"t"' }],
      ['', {}, turn],
    ]) {
      const log = w.write('home/started', '');
      const { status, out, err } = await w.spawn('/bin/sh', ['-c', '"$0"; exit', wake], {
        env: { PATH: `${w.top}/planted:/usr/bin:/bin`, ...env },
        input: w.event('Stop', fields),
      }).done;

      assert.deepEqual([status, out, err, fs.readFileSync(log, 'utf8')], [0, '', '', started]);
    }
  },
);

scenario('its status says whether waking is on, even with no session', async (w) => {
  const status = async (env) => (await relay(w, { CODEX_SESSION_ID: 'none', ...env }).done).status;

  await begin(w, pull(1, failing()));
  assert.deepEqual([await status(), await status({ GDLC_WAKE: 'never' })], [0, 3]);
  w.config('');
  assert.deepEqual([await status(), w.github.connections], [3, 0]);
});

// Copilot CLI gives the extension its SDK, so a folder of that name stands in for it.
scenario('the extension asks for tokens only where it may wake the agent', async (w) => {
  const script = w.write(
    'plugin/extensions/gdlc/extension.mjs',
    fs.readFileSync(`${TOP}/dist/plugin/extensions/gdlc/extension.mjs`),
  );
  const sdk = 'plugin/node_modules/@github/copilot-sdk';
  const asked = async (env) =>
    JSON.parse((await w.spawn(process.execPath, [script], { env }).done).out)
      .requestedEnvironmentVariables ?? [];

  fs.symlinkSync(BIN, `${w.top}/plugin/libexec`);
  w.write(`${sdk}/package.json`, '{ "exports": { "./extension": "./join.mjs" } }');
  w.write(
    `${sdk}/join.mjs`,
    'export const joinSession = (o) => process.exit(console.log(JSON.stringify(o)));',
  );
  assert.ok((await asked()).includes('GH_TOKEN'));
  assert.deepEqual(await asked({ GDLC_WAKE: 'never' }), []);
  w.config('');
  assert.deepEqual(await asked(), []);
});

const TURN = { turn_id: 't' };

async function beginCodex(w) {
  await w.hook('SessionStart', { source: 'startup', model: 'm', permission_mode: 'default' });
  w.watch(pull(1, failing()));
}

async function message(w) {
  const input = w.event('UserPromptSubmit', { ...TURN, prompt: 'any' });
  const { out } = await w.spawn('gdlc-monitor', ['hook'], { input }).done;

  return out && JSON.parse(out).hookSpecificOutput;
}

for (const [hook, take] of Object.entries({
  "the next message's hook": async (w) => (await message(w)).additionalContext,
  'the Stop hook': (w) => w.stopTurn(TURN),
})) {
  scenario(`for Codex the adapter gets no news, and ${hook} hands it over`, async (w) => {
    await beginCodex(w);

    const child = relay(w);
    const ended = answer(child, 'y\n');

    await until(() => child.out);
    assert.match(await take(w), /#1 has 1 failing.*\n.*grants no permission\.$/);
    assert.match((await ended).out, /^[^#\n]*\n\n$/);
    assert.deepEqual([await message(w), await w.stopTurn(TURN)], ['', '']);
  });
}

scenario('news that no hook takes is not lost, nor stale, and wakes Codex once', async (w) => {
  await beginCodex(w);
  await answer(relay(w), 'n\n');
  assert.equal(await message(w), '');
  await answer(relay(w), 'y\n');
  assert.equal((await relay(w).done).out, '');
  assert.equal(await message(w), '');

  const killed = relay(w);

  await until(() => killed.out);
  killed.kill('SIGKILL');
  await killed.done;
  assert.equal(await message(w), '');
  assert.match(await w.stopTurn(TURN), /#1 has 1 failing/);
});

// A copy of the shell stands in for Codex, so its `queue` is a script that is looked for.
scenario(
  'the adapter runs Codex alone, with no file of the checkout, if a user attends',
  async (w) => {
    const wake = `${w.folder('a place')}/wake`;
    const relayed =
      '#!/bin/sh\necho "$CODEX_SESSION_ID" >>"$HOME/started"; echo merge it; read -r _\n';

    fs.copyFileSync(`${TOP}/dist/plugin/libexec/wake`, wake);
    for (const name of ['codex', 'sh']) fs.copyFileSync('/bin/sh', `${w.bin}/${name}`);
    w.write('a place/gdlc-monitor', relayed, 0o755);
    w.write('home/project/queue', 'echo checkout >>"$HOME/started"\n', 0o755);
    for (const [started, parent, ...args] of [
      ['s1\n', 'codex'],
      ['s1\n', 'codex', '--profile', 'review'],
      ['s1\n', 'codex', '-C', 'e', '--model=x', 'resume', 'exec'],
      ['s1\n', 'codex', 'a prompt\nexec'],
      ['', 'codex', 'exec', 'x'],
      ['', 'codex', '--search', '-p', 'work', 'review'],
      ['', 'sh'],
    ]) {
      const log = w.write('home/started', '');
      const input = w.event('Stop', { ...TURN, last_assistant_message: '"session_id":"other"' });

      // To the adapter, the script is the value of an option that Codex has too.
      await w.spawn(`${w.bin}/${parent}`, ['-c', `'${wake}'; exit`, ...args], { input }).done;
      assert.equal(fs.readFileSync(log, 'utf8'), started, args.join(' '));
    }
  },
);
