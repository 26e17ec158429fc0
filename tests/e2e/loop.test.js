import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { failing, pending, pull } from '../support/items.js';
import { family, field, isAlive } from '../support/processes.js';
import { MONITORS_ON, scenario, sleep, until } from '../support/world.js';

const STORE = 'gdlc-monitor-scratch/s1-pr-settlement.json';
const KEY = 'pr-settlement:acme/app#1:ci-failed:a1b2c3d4e5f6';

scenario('a finding is told once, and again for a new head', async (w, github) => {
  const pr = w.watch(pull(1, failing()));
  const monitor = w.loop();

  await w.cycles(4);
  assert.equal(monitor.out.match(/\n/g).length, 1);
  pr.headRefOid = 'b'.repeat(40);
  await w.cycles(4);
  assert.equal(monitor.out.match(/\n/g).length, 2);
  assert.deepEqual([monitor.err, github.connections], ['', 1]);
});

scenario(
  'with no ledger, the store says when a finding was told, unless in the future',
  async (w) => {
    w.watch(pull(1, failing()));
    for (const [minutes, told] of [
      [-29, false],
      [-31, true],
      [600, true],
    ]) {
      fs.rmSync(w.ledger, { force: true });
      w.write(`tmp/${STORE}`, JSON.stringify({ [KEY]: Date.now() + minutes * 60000 }));
      assert.equal((await w.once()).out !== '', told, `${minutes} min`);
      assert.equal((await w.once()).out, '');
    }
  },
);

scenario('the store is private, and keeps the 200 newest keys of the last day', async (w) => {
  const old = Object.fromEntries(
    Array.from({ length: 300 }, (_, i) => [`k${i}`, Date.now() - 1000 - i]),
  );

  w.watch(pull(1, failing()));
  w.write(`tmp/${STORE}`, JSON.stringify(old));
  await w.once();
  assert.deepEqual(Object.keys(JSON.parse(w.scratch(STORE))), [
    KEY,
    ...Object.keys(old).slice(0, 199),
  ]);
  w.write(`tmp/${STORE}`, JSON.stringify({ old: Date.now() - 25 * 3600000 }));
  await w.monitor('run --once --cooldown 0s');
  assert.deepEqual(Object.keys(JSON.parse(w.scratch(STORE))), [KEY]);
  assert.equal(fs.statSync(path.join(w.tmp, STORE)).mode & 0o777, 0o600);
  assert.equal(fs.statSync(path.join(w.tmp, 'gdlc-monitor-scratch')).mode & 0o777, 0o700);
});

scenario('the opt-in is read at every cycle', async (w, github) => {
  w.config('packs: { monitors: false }');
  w.watch(pull(1, pending()));
  w.loop('--interval 20ms --idle-interval 20ms');
  await sleep(200);
  assert.equal(github.connections, 0);
  w.config(MONITORS_ON);
  await w.cycles(2);
  w.config('');
  await sleep(200);

  const count = github.requests.length;
  await sleep(200);
  assert.equal(github.requests.length, count);
});

scenario('the first cycle waits, and nothing to watch means no request', async (w, github) => {
  w.point();
  assert.deepEqual(await w.once(), { status: 0, signal: null, out: '', err: '' });
  w.watch(pull(1));
  w.spawn('gdlc-monitor', ['run', '--interval', '10ms']);
  await sleep(300);
  assert.equal(github.connections, 0);
});

scenario('failures back off, say why on stderr, and lose nothing', async (w, github) => {
  w.watch(pull(1, failing()));
  github.script = [
    [502, { data: 'null' }],
    (response) => {
      response.destroy();
    },
    (response) => {
      response.destroy();
    },
    ...Array(4).fill([200, 'x'.repeat(9 << 20)]), // each retry asks for fewer comments
  ];

  const monitor = w.loop('--interval 50ms');
  await until(() => monitor.out);
  assert.match(monitor.out, /failing/);
  assert.match(monitor.err, /502[^]*connection[^]*8 MiB/);
  assert.ok(
    github.requests[7].at - github.requests[6].at >= 400,
    'three failures are followed by 8 intervals',
  );
});

scenario('a stall is followed by one cycle, not a burst', async (w, github) => {
  w.watch(pull(1, pending()));

  const monitor = w.loop('--interval 100ms');
  await w.cycles(1);
  monitor.kill('SIGSTOP');
  await sleep(600);
  monitor.kill('SIGCONT');
  await w.cycles(4);
  github.requests
    .slice(-2)
    .forEach(({ at }, i) => assert.ok(at - github.requests.at(i - 3).at >= 70));
});

for (const [how, end] of [
  ['its reader leaves', (child) => child.stdout.destroy()],
  ['it gets SIGTERM', (child) => child.kill()],
  ['it is killed', (child) => child.kill('SIGKILL')],
]) {
  scenario(`every process ends when ${how}, even in a request`, async (w, github) => {
    w.watch(pull(1));
    github.always = () => {};

    const monitor = w.loop();
    await w.cycles(1);

    const processes = family(monitor.pid);
    assert.deepEqual(Object.keys(processes).sort(), ['broker', 'net', 'worker']);
    assert.deepEqual(
      [processes.worker, processes.net].map((pid) => field(pid, 'status', 'Seccomp')),
      [2, 2],
    );
    end(monitor);
    await until(() => !Object.values(processes).some(isAlive));
  });
}

for (const victim of ['worker', 'net']) {
  scenario(
    `all start again when ${victim} dies, and nothing is told twice`,
    async (w) => {
      w.watch(pull(1, failing()));

      const monitor = w.loop('--interval 1h');
      await until(() => w.scratch(STORE));
      process.kill(family(monitor.pid)[victim], 'SIGKILL');
      await w.cycles(1);
      await sleep(50);
      assert.equal(monitor.out.match(/\n/g).length, 1);
      assert.match(monitor.err, /starting again/);
    },
    { crashes: true },
  );
}

scenario('a line that could not be written is not marked told', async (w) => {
  w.watch(pull(1, failing()));

  const full = await w.once({ via: ['/bin/sh', '-c', 'exec "$@" >/dev/full', 'sh'] });
  assert.deepEqual([full.status, w.scratch(STORE)], [1, null]);
  assert.match(full.err, /cannot write/);
});

scenario('bad usage gets one line that names it', async (w) => {
  for (const [args, word] of [
    ['walk', 'walk'],
    ['run --fast', '--fast'],
    ['run nope', 'nope'],
    ['run --interval 5', "'5'"],
    ['run --interval', '--interval'],
    ['check acme/app', 'acme/app'],
    ['check --once', '--once'],
    ['check --timeout 1s', '--wait'],
    ['doctor x', "'x'"],
  ]) {
    const { status, out, err } = await w.monitor(args);
    assert.deepEqual(
      [status, out, err.split('\n').length, err.includes(word)],
      [2, '', 2, true],
      args,
    );
  }
  assert.equal((await w.spawn('gdlc-monitor', []).done).status, 2);
  for (const program of ['gdlc-monitor', 'gdlc-hook']) {
    assert.match(
      (await w.spawn(program, ['--version']).done).out,
      /^gdlc-\w+ \d+\.\d+\.\d+\n.*bearssl.*cjson.*curl.*libyaml.*musl/,
    );
    assert.match((await w.spawn(program, ['--help']).done).out, /^usage: /);
  }
});

scenario('a session whose pack is turned off leaves its pull request to another', async (w) => {
  const pr = w.watch(pull(1, pending()));

  w.loop('--interval 30ms --idle-interval 1h');
  await w.cycles(2);
  w.config('packs: { monitors: false }');
  await until(async () => /no monitor is running/.test((await w.monitor('status')).out));
  Object.assign(pr, failing());
  [w.session, w.project] = ['s2', w.folder('home/other')];
  w.config('packs: { monitors: true }');
  w.repo();
  w.git('switch -c branch-1');
  w.push();
  await w.after('git push');
  assert.match(await w.stopTurn(), /#1 has 1 failing/);
});
