// An agent that has ended its turn, in a terminal, with no monitor: a failing check wakes it.
import assert from 'node:assert/strict';
import { failing, pending, pull, thread } from '../support/items.js';
import { sleep, until } from '../support/world.js';
import { claude, codex, copilot } from './agents.js';
import { inHost } from './host.js';

const count = (model, words) => model.heard.split(words).length - 1;
const isServed = async (w) => /a monitor is running/.test((await w.monitor('status')).out);

async function opensPull(host, w, ...args) {
  const pr = pull(7, pending());

  host.dropMonitor();
  await host.install();
  await host.attend([host.creates(pr)], 'Open the pull request.', ...args);
  await until(() => isServed(w), 'a relay runs', 60000);
  return pr;
}

for (const agent of [claude, codex, copilot]) {
  inHost(agent, 'an idle agent is woken, once for each finding', async (host, w, model) => {
    // A wait that held the typing below would last until the test's limit.
    w.env.GDLC_WAIT = '1h';

    const pr = await opensPull(host, w);

    await host.type('Are you there?');
    await host.hears(/Are you there/);
    await sleep(2000);
    Object.assign(pr, failing());
    await host.hears(/acme\/app#7 has 1 failing/, 15000);
    assert.match(model.heard, /grants no permission/);
    assert.doesNotMatch(
      model.heard,
      /^user\ninput_text\n.*\n?.*app#7/m,
      'as the words of the user',
    );

    // The turn that this began has ended, and has left a new relay.
    const asked = w.github.requests.length;

    await until(() => isServed(w), 'a relay runs again', 60000);
    await until(() => w.github.requests.length > asked);
    pr.reviewThreads = [thread('a.c')];
    await host.hears(/has 1 unresolved/, 180000);
    await host.type('Good.');
    await host.hears(/Good\./);
    assert.deepEqual([count(model, 'has 1 failing'), count(model, 'has 1 unresolved')], [1, 1]);
  });

  inHost(agent, 'the relay ends with an agent that is killed', async (host, w) => {
    await opensPull(host, w);
    await host.kill();
    await until(() => host.processes('gdlc-monitor', 'wake').length === 0);
  });
}

inHost(codex, 'it is woken when started with --profile review', async (host, w) => {
  w.write('home/.codex/review.config.toml', '');
  Object.assign(await opensPull(host, w, '--profile', 'review'), failing());
  await host.hears(/acme\/app#7 has 1 failing/);
});

inHost(codex, 'news in the midst of a turn is left to the Stop hook', async (host, w, model) => {
  const pr = await opensPull(host, w);

  model.steps = [
    async () => {
      Object.assign(pr, failing());
      await until(async () => !(await isServed(w)), 'the relay ends', 60000);
      return null;
    },
  ];
  await host.type('Think it over.');
  await host.hears(/has 1 failing/);
  assert.doesNotMatch(model.heard, /grants no permission/);
});

for (const agent of [claude, codex, copilot]) {
  inHost(
    agent,
    'a new session tells the user and the model what was left',
    async (host, w, model) => {
      await w.after('gh pr create', w.github.url(w.github.put(pull(7, failing()))));
      await host.install();
      await host.attend([], 'Good morning.');
      await host.shows('Left open: #7 failing.');
      assert.match(model.heard, /Left open: #7 failing\.\n.*only information/);
      assert.equal(model.turns, 1);
    },
  );
}
