// What the one watcher does for the Stop hook, the relay and check --wait alike.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { failing, pending, pull } from '../support/items.js';
import { scenario, sleep, until } from '../support/world.js';

const relay = (w) =>
  w.spawn('gdlc-monitor', ['run', '--relay', '--interval=30ms', '--initial-delay=0s'], {
    env: { CODEX_SESSION_ID: 's1' },
    input: null,
  });

// A file where a folder should be stops root too.
function block(w, folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  w.write(folder, '');
}

scenario(
  'with no room for the ledger, a relay tells its news once, and names the cause',
  async (w, github) => {
    await w.hook('SessionStart', { source: 'startup' });
    w.watch(pull(1, failing()));
    block(w, path.dirname(w.ledger));

    const first = relay(w);
    await until(() => first.out.endsWith('\n\n'));
    first.stdin.end('y\n');
    assert.match(
      (await first.done).out,
      /cannot be saved in the state folder \(.+\).*#1 has 1 failing/,
    );

    const second = relay(w);
    await w.cycles(6);
    assert.equal(second.out, '');
    fs.rmSync(path.dirname(w.ledger));
    github.put(pull(1, { mergeable: 'CONFLICTING' }));
    await until(() => second.out.endsWith('\n\n'));
    assert.match(second.out, /conflict/);
    second.stdin.end('y\n');
    await second.done;
    assert.equal(w.scratch('gdlc-monitor-scratch/s1-ledger.json'), null);
  },
);

scenario('with no room anywhere, the relay leaves the news to the Stop hook', async (w) => {
  await w.hook('SessionStart', { source: 'startup' });
  w.watch(pull(1, failing()));
  for (const folder of [
    path.dirname(w.ledger),
    `${w.tmp}/gdlc-monitor-scratch`,
    `${w.home}/.cache`,
  ])
    block(w, folder);
  assert.equal((await relay(w).done).out, '');
  assert.match(await w.stopTurn(), /cannot be saved in the state folder.*#1 has 1 failing/);
  assert.equal(await w.stopTurn({ stop_hook_active: true }), '');
});

scenario('a relay that is slow to confirm, beside another run, doubles no line', async (w) => {
  await w.hook('SessionStart', { source: 'startup' });
  w.watch(pull(1, failing()));

  const slow = relay(w);
  await until(() => slow.out.endsWith('\n\n'));

  const other = w.once();
  await sleep(1500);
  slow.stdin.end('y\n');
  assert.equal((await other).out, '');
});

scenario('a Retry-After is kept from one Stop hook to the next', async (w, github) => {
  w.watch(pull(1, failing()));
  github.script = [[403, { message: 'secondary rate limit' }, { 'retry-after': '120' }]];
  await w.stopTurn();
  await w.stopTurn();
  assert.equal(github.requests.length, 1);
  w.passTime(2);
  assert.match(await w.stopTurn(), /failing/);
});

scenario("a wait's end also ends a request that hangs", async (w, github) => {
  w.watch(pull(1, pending()));
  github.always = () => {};

  const began = Date.now();
  await Promise.all([
    w.stopTurn({}, { env: { GDLC_WAIT: '1s' } }),
    w.monitor('check --wait --timeout 1s'),
  ]);
  assert.ok(Date.now() - began < 20000, 'each would otherwise take the 30 s of a request');
});
