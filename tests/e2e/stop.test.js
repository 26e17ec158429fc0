import assert from 'node:assert/strict';
import { ago, asked, bug, failing, issue, pending, pull, thread, user } from '../support/items.js';
import { scenario, until } from '../support/world.js';

const continued = { stop_hook_active: true };
const waiting = { env: { GDLC_WAIT: '1h' } };
const hurry = (w, more = '') => w.config(`monitors: { interval: 20ms, ${more} }`, w.home);

scenario('news continues the turn once, in the ledger that the loop uses', async (w) => {
  const pr = w.watch(pull(1, failing()), issue(2, bug()));

  assert.match(
    await w.stopTurn(),
    /^gdlc pr-settlement: acme\/app#1 has 1 failing.*\ngdlc bug-triage: .*Severity; for more, run .*$/,
  );
  assert.equal((await w.stopTurn(continued)) + (await w.once()).out, '');
  pr.reviewThreads = [thread('a')];
  assert.match((await w.once()).out, /thread/);
  w.passTime(600);
  assert.equal(await w.stopTurn(), '', 'a repeat does not block');
});

scenario('all the news comes in one answer', async (w) => {
  w.watch(...Array.from({ length: 12 }, (_, i) => pull(i + 1, failing())));
  assert.equal((await w.stopTurn()).match(/next step/g).length, 12);
});

scenario(
  'it is silent and asks nothing with the pack off, nothing watched, or a live monitor',
  async (w, github) => {
    const task = { type: 'monitor', status: 'running', command: 'exec "/x/gdlc-monitor" run' };

    w.repo();
    assert.equal(await w.stopTurn(), '');
    w.watch(pull(1, failing()));
    assert.equal(await w.stopTurn({ background_tasks: [task] }), '');

    const monitor = w.spawn('gdlc-monitor', ['run']);
    await until(async () => /a monitor is running/.test((await w.monitor('status')).out));
    assert.equal(await w.stopTurn(), '');
    monitor.kill();
    await monitor.done;
    w.config('');
    assert.deepEqual([await w.stopTurn(), github.connections], ['', 0]);
    w.config('packs: { monitors: true }');
    assert.match(
      await w.stopTurn({ background_tasks: [{ ...task, command: 'tail -f log' }] }),
      /failing/,
    );
  },
);

scenario("it finds the branch's pull request, from the event's folder", async (w) => {
  await onPushedBranch(w);
  assert.match(await w.stopTurn({}, { cwd: w.top }), /#1 has 1 failing/);
});

scenario(
  "a branch's pull request that this session never pushed to continues no turn",
  async (w, github) => {
    await onPushedBranch(w, 'git status');
    assert.deepEqual([await w.stopTurn(), github.requests.length], ['', 0]);
    await w.after('git push origin other');
    assert.equal(await w.stopTurn(), '');
    await w.after('git push origin branch-1');
    assert.match(await w.stopTurn(), /#1 has 1 failing/);
  },
);

scenario(
  'a health line blocks once, and not a turn that is already continued',
  async (w, github) => {
    w.watch(pull(1));
    github.always = [401, {}];
    assert.equal(await w.stopTurn(continued), '');
    assert.match(await w.stopTurn(), /was refused/);
    assert.equal(await w.stopTurn(), '');
  },
);

scenario(
  'a host that hangs is given up on, and is then left alone for a while',
  async (w, github) => {
    w.watch(pull(1, failing()));
    github.always = () => {};
    assert.equal((await w.stopTurn()) + (await w.stopTurn()), '');
    assert.equal(github.requests.length, 1);
    github.always = null;
    w.passTime(3);
    assert.match(await w.stopTurn(), /failing/);
  },
);

for (const [how, setting, options] of [
  ['GDLC_WAIT', '', waiting],
  ['waitAtStop', 'waitAtStop: 1h', {}],
]) {
  scenario(
    `with ${how} it waits through a fault for the first news, and a second copy does not`,
    async (w, github) => {
      const pr = w.watch(pull(1, pending()));

      hurry(w, setting);
      github.script = [[500, '']];

      const first = w.stopTurn({}, options);
      await w.cycles(3);
      assert.equal(await w.stopTurn({}, options), '');
      Object.assign(pr, failing());
      assert.match(await first, /failing/);
    },
  );
}

scenario('it does not wait by default, for a person, or past the time given', async (w, github) => {
  const pr = w.watch(pull(1, pending()));

  hurry(w);
  w.config('packs: { monitors: true }\nmonitors: { waitAtStop: 1h }');
  assert.deepEqual([await w.stopTurn(), github.requests.length], ['', 1]);
  assert.equal(await w.stopTurn({}, { env: { GDLC_WAIT: '200ms' } }), '');
  Object.assign(
    pr,
    pull(1, {
      reviewDecision: 'REVIEW_REQUIRED',
      mergeStateStatus: 'BLOCKED',
      autoMergeRequest: {},
    }),
  );
  assert.equal(await w.stopTurn({}, waiting), '');
});

for (const fields of [{ isInMergeQueue: true }, { autoMergeRequest: {} }]) {
  scenario(`it waits with ${Object.keys(fields)}`, async (w) => {
    const pr = w.watch(pull(1, fields));

    hurry(w);

    const answer = w.stopTurn({}, waiting);
    await w.cycles(3);
    pr.state = 'MERGED';
    assert.match(await answer, /is merged/);
  });
}

scenario('endless news cannot trap an agent, and what was held back is told later', async (w) => {
  const pr = w.watch(pull(1, failing()));
  let blocks = 0;

  while (await w.stopTurn({ stop_hook_active: blocks > 0 })) {
    pr.headRefOid = String(++blocks).padEnd(40, 'f');
    pr.checks[0].name = `check ${blocks}`;
    assert.ok(blocks < 20);
  }
  assert.equal(blocks, 7);
  assert.match(await w.stopTurn(), /failing/);
});

scenario('nor can a machine where nothing can be remembered', async (w) => {
  w.watch(pull(1, failing()));
  for (const file of [w.ledger, 'tmp/gdlc-monitor-scratch/s1-pr-settlement.json'])
    w.folder(`${file}/in-the-way`);
  assert.match(await w.stopTurn(), /failing/);
  assert.equal(await w.stopTurn(continued), '');
});

scenario('bad input and bad flags exit 0, with no answer', async (w) => {
  w.watch(pull(1, failing()));
  for (const [args, input] of [
    [[], ''],
    [[], '[]'],
    [[], w.event('SubagentStop')],
    [[], w.event('Stop', { cwd: 'x' })],
    [['--typo'], w.event('Stop')],
  ]) {
    const { status, out } = await w.spawn('gdlc-monitor', ['hook', ...args], { input }).done;
    assert.deepEqual([status, out], [0, '']);
  }
});

async function onPushedBranch(w, command = 'git push') {
  w.github.put(pull(1, failing()));
  w.repo();
  w.git('switch -c branch-1');
  w.push();
  await w.after(command);
}

scenario(
  "a failed search for the branch's pull request is tried at the next Stop",
  async (w, github) => {
    await onPushedBranch(w);
    github.script = [[500, '']];
    assert.equal(await w.stopTurn(), '');
    assert.match(await w.stopTurn(), /#1 has 1 failing/);
  },
);

scenario('a wait outlasts such a failure', async (w, github) => {
  await onPushedBranch(w);
  hurry(w);
  github.script = [[500, '']];
  assert.match(await w.stopTurn({}, waiting), /#1 has 1 failing/);
});

scenario('a search that hung is not made again at the next Stop', async (w, github) => {
  await onPushedBranch(w);
  github.always = () => {};
  assert.deepEqual([await w.stopTurn(), await w.stopTurn(), github.requests.length], ['', '', 1]);
});

scenario('it does not wait for auto-merge that waits for a reviewer', async (w) => {
  const armed = { autoMergeRequest: { enabledAt: ago(0) }, mergeStateStatus: 'BLOCKED' };

  w.watch(pull(1, { ...armed, reviewDecision: null, ...asked(user('reviewer')) }));
  assert.equal(await w.stopTurn({}, waiting), '');
  assert.match((await w.monitor('status --line')).out, /waiting for review/);
});

scenario('a config file that breaks before the first Stop is told, once', async (w, github) => {
  await w.after('gh pr create -f', github.url(github.put(pull(1, failing()))));
  w.config('packs: { monitors: true\n');
  assert.match(await w.stopTurn(), /nothing is being watched any more \(.*config\.yml/);
  assert.equal(await w.stopTurn(), '');
});

scenario('a wait ends when the pack is turned off', async (w) => {
  w.watch(pull(1, pending()));
  hurry(w);

  const answer = w.stopTurn({}, waiting);
  await w.cycles(2);
  w.config('packs: { monitors: false }');
  assert.equal(await answer, '');
});
