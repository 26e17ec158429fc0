// A further request that fails gives no order. Once it is answered, the true one is told.
import assert from 'node:assert/strict';
import { ago, bot, check, oid, pull } from '../support/items.js';
import { branch, red, story } from '../support/story.js';
import { sleep } from '../support/world.js';

// What follows from habits that cannot be read is tested with them.
const isMain = ({ query }) => /reviewDecision|pullRequests\(last: 20/.test(query);
const faults = {
  'a 502': () => [502, ''],
  'an error': () => [200, { errors: [{ message: 'No.' }] }],
  'a reset': (response) => void response.destroy(),
};

const redOnBase = (s) =>
  s.set({ ...red(check('test', 'FAILURE')), baseRef: branch([check('test', 'FAILURE')]) });

// What happens, what is certain meanwhile, and what is told once all can be read.
const situations = {
  'a review bot that is reading': [
    (s) => {
      const reactors = [{ ...bot('chatgpt-codex-connector'), reactedAt: ago(-1) }];
      s.comment('rev', '@codex review', { reactionGroups: [{ content: 'EYES', reactors }] });
    },
    null,
    /^$/,
  ],
  'a check that also fails on the base': [redOnBase, /1 failing check/, /also fails on its base/],
  'a job that never started': [
    (s) => {
      const annotations = [
        {
          message: 'The job was not started because of your spending limit.',
          path: '.github',
          location: { start: { line: 1 } },
        },
      ];
      s.set(red(check('test', 'FAILURE', { startedAt: ago(1), completedAt: ago(1), annotations })));
    },
    /1 failing check/,
    /never started, because of billing/,
  ],
  "a stranger's thread": [
    (s) => s.thread('passer'),
    /1 unresolved/,
    /outside the project.*merge it/,
  ],
  'a thread that was answered': [(s) => s.agentReplies(s.thread('rev')), /1 unresolved/, /^$/],
  'a pull request that is stacked on it': [
    (s) => {
      s.w.github.put(pull(2, { baseRefName: s.pr.headRefName }));
      for (let n = 3; n < 40; n++) s.w.github.put(pull(n));
    },
    /is settled/,
    /merge it, keeping its branch/,
  ],
  'a conflict after a squashed parent': [
    (s) => {
      s.w.github.put(pull(9, { state: 'MERGED', headRefOid: oid('9') }));
      s.event('BaseRefChangedEvent', { previousRefName: 'branch-9' });
      s.set({ mergeable: 'CONFLICTING', mergeStateStatus: 'DIRTY' });
    },
    /has a conflict/,
    /rebase it off/,
  ],
};

const fail = (github, fault) => {
  github.always = (response, record) => (isMain(record) ? github.answer(record) : fault(response));
};

for (const [name, [happen, certain, truth]] of Object.entries(situations)) {
  story(`${name}, where further requests fail`, async (s, w) => {
    await happen(s);
    for (const fault of Object.values(faults)) {
      fail(w.github, fault);

      const { status, out } = await w.monitor('check');
      assert.equal(status, 3);
      assert.match(out, /could not be/);
    }
    await s.isSilent(1, 1);
    if (certain) await s.tells(new RegExp(`cannot be judged .*${certain.source}.*could not be`));
    else await s.tells(/no verdict for 15 min.*could not be/, 15);
    await s.isSilent(1, 1);
    w.github.always = null;
    await s.tells(truth);
  });
}

story('the Stop hook finishes a look that it has begun', async (s, w) => {
  redOnBase(s);
  w.github.always = (response, record) =>
    void sleep(2200).then(() => response.end(JSON.stringify(w.github.answer(record)[1])));
  assert.match(await w.stopTurn(), /also fails on its base/);
});

story('the Stop hook names a red check, though its base cannot be read', async (s, w) => {
  redOnBase(s);
  fail(w.github, faults['a 502']);
  assert.match(
    await w.stopTurn(),
    /1 failing check \("test"\), but the checks of its base could not/,
  );
  assert.equal(await w.stopTurn(), '');
});

story('the reserve withholds no part of a look that has begun', async (s, w) => {
  redOnBase(s);
  w.github.quota = { remaining: 550, limit: 5000, reset: Math.round(Date.now() / 1000) + 600 };
  await s.tells(/also fails on its base/);
});
