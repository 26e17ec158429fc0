// A check fails while the agent is idle, under a careful user's permissions.
import assert from 'node:assert/strict';
import { pending, pull } from '../support/items.js';
import { failedLog, job, serveLogs } from '../support/logs.js';
import { until } from '../support/world.js';
import { claude, codex, copilot } from './agents.js';
import { inHost } from './host.js';

const ERROR = "src/a.c:12:3: error: 'count' undeclared";
const named = (heard) => [...heard.matchAll(/for more, run (.* show https:[\w:/]+)/g)].at(-1)[1];
const status = async (w) => (await w.monitor('status')).out;

// The model takes these steps once it is woken.
async function failsWhileIdle(host, w, steps) {
  const pr = pull(7, pending());

  await serveLogs(w.github, { 70: failedLog('cc -c src/a.c', ERROR) });
  host.pushable('fix');
  await host.install();
  await host.attend([host.creates(pr)], 'Open the pull request.');
  await until(async () => /a monitor is running/.test(await status(w)), 'it is watched', 60000);
  host.model.steps = steps;
  Object.assign(pr, { checks: [job(70, 'test')], mergeStateStatus: 'BLOCKED' });
  await host.hears(/acme\/app#7 has 1 failing/, 180000);
}

for (const agent of [claude, codex, copilot]) {
  inHost(agent, 'one call has the error, and the fix is pushed with no prompt', async (host, w) => {
    let afterOneCall;

    await failsWhileIdle(host, w, [
      ...(agent === claude ? [{ skill: 'gdlc-monitor:settle-pr' }] : []),
      named,
      (heard) => (afterOneCall = heard) && 'git commit --allow-empty -m fix',
      'git push',
      (heard) => named(heard).replace(/show \S+$/, 'doctor'),
    ]);
    await host.hears(/^ok +prompts/m);
    assert.ok(afterOneCall.includes(ERROR));
    if (agent === claude) assert.match(afterOneCall, /Never remove a hold/);
    assert.equal(w.git('log -1 --format=%s origin/fix'), 'fix\n');
    assert.doesNotMatch(await status(w), /your turn/);
  });

  inHost(agent, 'the model does nothing, and the person is called', async (host, w) => {
    w.config('prSettlement: { stalledAfter: 15s }\nmonitors: { interval: 5s }', w.home);
    await failsWhileIdle(host, w, []);
    await host.shows('your turn: acme/app#7');
    assert.match(await status(w), /your turn.*has done nothing/);
    assert.doesNotMatch(host.model.heard, /your turn: /);
    if (agent === claude) assert.ok(host.hasRung());
  });

  inHost(agent, 'a woken agent waits at a prompt, and the person is called', async (host, w) => {
    await failsWhileIdle(host, w, [`rm -rf ${w.top}/elsewhere`]);
    await until(async () => /your turn.*permission prompt/.test(await status(w)), 'status says so');
    if (agent === claude) await until(() => host.hasRung());
    if (agent === codex) await host.shows('your turn: acme/app#7');
  });
}

inHost(claude, 'the model is out of quota, and the person is called', async (host, w) => {
  w.config('prSettlement: { stalledAfter: 0s }', w.home);
  await failsWhileIdle(host, w, Array(9).fill({ refusal: 'Your credit balance is too low' }));
  await until(() => host.hasRung());
});

inHost(codex, 'without its rule, show blames the sandbox and gives the rule', async (host, w) => {
  host.permit({ shipped: false });
  await failsWhileIdle(host, w, [named]);
  await host.hears(/Codex's sandbox has no network/);
  assert.ok(host.model.heard.includes(`prefix_rule(pattern=["${host.monitor}", ["show"`));
});
