// With no person and no monitor, the agent is kept at work until its pull request is settled.
import assert from 'node:assert/strict';
import { check, pull } from '../support/items.js';
import { until } from '../support/world.js';
import { claude, codex, copilot } from './agents.js';
import { inHost } from './host.js';

const running = (databaseId) => ({
  checks: [check('test', null, { databaseId })],
  mergeStateStatus: 'BLOCKED',
});

// The model ends its turn. The check ends only after the Stop hook has seen it running.
function stopsUntil(github, pr, conclusion, mergeStateStatus) {
  const asked = github.requests.length;

  until(() => github.requests.slice(asked).some(({ query }) => /statusCheckRollup/.test(query)))
    .then(() => {
      const [{ databaseId }] = pr.checks;
      Object.assign(pr, { checks: [check('test', conclusion, { databaseId })], mergeStateStatus });
    })
    .catch(console.log);
  return null;
}

for (const agent of [claude, codex, copilot]) {
  inHost(agent, 'a failing check is told, fixed, and told as settled', async (host, w, model) => {
    const pr = pull(7, running(1));
    const told = [];
    // Claude Code quotes each answer a second time, after the hook's command.
    const nudges = (heard) => told.push(heard.match(/(?<!hook": )gdlc pr-settlement: .*/g) ?? []);

    w.env.GDLC_WAIT = '3m';
    host.pushable('fix');
    await host.install();
    await host.headless([
      host.creates(pr),
      () => stopsUntil(w.github, pr, 'FAILURE', 'BLOCKED'),
      (heard) => nudges(heard) && 'git commit --allow-empty -m fix && git push',
      () => {
        Object.assign(pr, running(2), { headRefOid: w.git('rev-parse origin/fix').trim() });
        return stopsUntil(w.github, pr, 'SUCCESS', 'CLEAN');
      },
      (heard) => nudges(heard) && null,
    ]);
    assert.match(told[0].join('\n'), /^[^\n]*acme\/app#7 has 1 failing check[^\n]*$/);
    assert.match(told[1].at(-1), /acme\/app#7 is settled.*merge it/);
    assert.deepEqual([told[1].length, model.turns], [2, 5]);
    assert.equal(w.git('log -1 --format=%s origin/fix'), 'fix\n');
  });

  inHost(
    agent,
    'reminders reach the model, and the commands it is given run',
    async (host, w, model) => {
      const pr = pull(7, running(1));
      const other = w.github.url(w.github.put(pull(8, running(2))));
      const given = (verb) => (heard) => heard.match(new RegExp(`run: (.* ${verb})`))[1];

      w.config('packs: { monitors: true }\nprLifecycle: { enabled: true }');
      host.permit({ more: [[`${host.libexec}/gdlc-hook`, 'track']] });
      await host.install();
      await host.headless([
        host.creates(pr),
        (heard) => `${given('track')(heard)} ${other}`,
        given('status'),
        (heard) => given('status')(heard).replace(/status$/, 'doctor'),
      ]);
      for (const pattern of [
        /need not poll/,
        new RegExp(`^ *ok .*${agent.name}.*Stop hook`, 'm'),
        /wants a local review/,
        /Copilot review of acme\/app#7/,
        /watching pull request acme\/app#8\s[^]*acme\/app#7[^]*acme\/app#8/,
      ]) {
        assert.match(model.heard, pattern);
      }
    },
  );

  inHost(
    agent,
    'a confirmation stops the tool, or reminds where the host cannot ask',
    async (host, w, model) => {
      const pr = pull(7);

      w.config('prLifecycle: { enabled: true, confirmLocalReview: true }');
      await host.install();
      await host.headless([host.creates(pr)]);
      assert.match(model.heard, /wants a local review/);
      assert.equal(model.heard.includes(w.github.url(pr)), agent === codex);
    },
  );
}
