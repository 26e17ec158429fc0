// run --relay, and when the plugin's adapter starts none. tests/host has the real agents.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { bug, failing, issue, pending, pull } from '../support/items.js';
import { TOP, scenario, until } from '../support/world.js';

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
    for (const [started, env, fields, ...args] of [
      ['\n', { ...claude, CLAUDE_CODE_SESSION_ATTENDED: '1' }],
      ['\n', { ...claude, CLAUDE_CODE_ENTRYPOINT: 'cli' }],
      ['', { ...claude, CLAUDE_CODE_SESSION_ATTENDED: '0', CLAUDE_CODE_ENTRYPOINT: 'cli' }],
      ['', claude],
      ['', { CLAUDE_CODE_SESSION_ID: 'outer', CLAUDE_CODE_SESSION_ATTENDED: '1' }],
      ['', { COPILOT_CLI: '1' }, { last_assistant_message: '"turn_id":"t"' }],
      ['s1\n', {}, { ...turn, last_assistant_message: '"session_id":"other"' }, 'resume'],
      ['', {}, turn, 'exec'],
    ]) {
      const log = w.write('home/started', '');
      const { status, out, err } = await w.spawn('/bin/sh', ['-c', '"$0"; exit', wake, ...args], {
        env: { PATH: `${w.top}/planted:/usr/bin:/bin`, ...env },
        input: w.event('Stop', fields),
      }).done;

      assert.deepEqual([status, out, err, fs.readFileSync(log, 'utf8')], [0, '', '', started]);
    }
  },
);
