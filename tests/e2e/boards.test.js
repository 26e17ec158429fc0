// What an issue cannot show of its boards.
import assert from 'node:assert/strict';
import { bug, card, issue } from '../support/items.js';
import { BOARD, MONITORS_ON, scenario } from '../support/world.js';

const foreign = (number, ...args) =>
  issue(number, { ...bug(), foreignCards: [card(...args)] }, 'other/lib');

async function judged(w, ref) {
  const [item] = JSON.parse((await w.monitor(`check --json ${ref}`)).out).items;
  return item.error?.message ?? item.findings.map(({ kind }) => kind).join(' ');
}

for (const lacks of [[], ['query']]) {
  scenario(
    `another owner's board is asked, on a server that lacks [${lacks}]`,
    async (w, github) => {
      w.config(MONITORS_ON + BOARD);
      github.lacks = lacks;
      github.put(foreign(1, 'Done', { severity: 'High' }), foreign(2, 'In progress'));
      assert.equal(await judged(w, 'other/lib#1'), 'done-but-open');
      assert.equal(await judged(w, 'other/lib#2'), 'no-severity');
    },
  );
}

scenario('a board is read to 1,000 cards, and past that is unknown', async (w, github) => {
  w.config(MONITORS_ON + BOARD);
  for (let number = 1; number <= 1200; number++) github.put(foreign(number, 'Done'));
  assert.equal(await judged(w, 'other/lib#1000'), 'done-but-open no-severity');
  assert.ok(github.requests.length <= 22, github.requests.length);
  assert.match(await judged(w, 'other/lib#1001'), /could not all be read/);
});

scenario('a token that sees no boards finds nothing, and says so', async (w, github) => {
  w.config(MONITORS_ON + BOARD);
  github.seesBoards = false;
  w.watch(issue(1, { ...bug(), projectItems: [card('Done', { number: 2 })] }));
  assert.match(await judged(w, 'acme/app#1'), /the configured board/);

  const { out } = await w.once();
  assert.match(out, /the configured board/);
  assert.doesNotMatch(out, /no Severity/);
  github.seesBoards = true;
  assert.equal(await judged(w, 'acme/app#1'), 'no-severity');
});

scenario(
  "with no board set, a workflow's token cannot say that there is no Severity",
  async (w, github) => {
    github.put(issue(1, bug()));
    github.token = 'ghs_0123456789abcdefghij';

    const env = { GH_ENTERPRISE_TOKEN: github.token };
    const { status, out } = await w.monitor('check acme/app#1', { env });
    assert.deepEqual([status, /may not see its boards/.test(out)], [3, true]);
  },
);
