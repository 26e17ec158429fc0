// Claude Code in a terminal, where both the monitor and the Stop hook are at work.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { check, failing, pending, pull, thread } from '../support/items.js';
import { until } from '../support/world.js';
import { claude } from './agents.js';
import { inHost } from './host.js';

const FAILING = /acme\/app#7 has 1 failing/g;
const sessions = (w) =>
  fs.readdirSync(`${w.home}/.local/state/gdlc/sessions`).filter((name) => !/^host-/.test(name));

async function opensPull(host, fields = pending()) {
  const pr = pull(7, fields);

  await host.install();
  host.open([host.creates(pr)], 'Open the pull request.');
  await host.shows('Noted.');
  return pr;
}

inHost(claude, 'each nudge comes once', async (host, w, model) => {
  // While a check still runs, the monitor looks every 10 s.
  const checks = [check('lint', 'FAILURE'), check('test', null)];
  const pr = await opensPull(host, { ...failing(), checks });

  await host.hears(FAILING);
  pr.reviewThreads = [thread('a.c')];
  await host.hears(/unresolved/, 120000);

  // Further cycles of the monitor, and a further turn that ends in the Stop hook.
  const asked = w.github.requests.length;
  await until(() => w.github.requests.length > asked + 1, 'further cycles', 240000);
  model.steps = ['echo last-step'];
  await host.type('Anything else?');
  await host.hears(/last-step[^]*last-step/);
  await host.type('Good.');
  await host.hears(/Good\./);
  assert.deepEqual(
    [model.heard.match(FAILING).length, model.heard.match(/has 1 unresolved/g).length],
    [1, 1],
  );
});

inHost(
  claude,
  "the branch's pull request is watched, though nothing created it here",
  async (host, w) => {
    host.pushable('fix');
    w.github.put(pull(7, { ...failing(), headRefName: 'fix' }));
    await host.install();
    host.open([], 'Good morning.');
    await host.hears(FAILING, 180000);
  },
);

for (const command of ['/clear', '/branch']) {
  inHost(claude, `the watch goes on after ${command}`, async (host, w) => {
    const pr = await opensPull(host);

    await host.type(command);
    await until(() => sessions(w).length === 2, 'a second session', 60000);
    Object.assign(pr, failing());
    await host.hears(FAILING);
  });
}

for (const args of [['--continue'], ['--continue', '--fork-session']]) {
  inHost(claude, `the watch goes on after a reboot and ${args.join(' ')}`, async (host, w) => {
    const pr = await opensPull(host);

    await host.close();
    fs.rmSync(w.tmp, { recursive: true });
    w.folder('tmp');
    Object.assign(pr, failing());
    host.open([], ...args);
    await host.hears(FAILING, 180000);
    assert.equal(sessions(w).length, args.length);
  });
}
