import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { failure } from '../support/graph.js';
import {
  HEAD,
  asked,
  user,
  bug,
  card,
  check,
  commit,
  failing,
  issue,
  pull,
  review,
  thread,
} from '../support/items.js';
import { BOARD, MONITORS_ON, hash, scenario, until } from '../support/world.js';

const said = async (w) => (await w.once()).out;

scenario(
  'a required check that fails after an optional one is told, and named first',
  async (w) => {
    const pr = w.watch(
      pull(1, {
        checks: [check('lint', 'SUCCESS'), check('cov', 'FAILURE', { isRequired: false })],
      }),
    );

    assert.match(await said(w), /optional/);
    pr.checks.push(check('unit', 'FAILURE'));
    assert.match(await said(w), /2 failing checks \("unit", optional "cov"\) -- /);
    pr.checks.push(check('zeta', 'FAILURE'));
    assert.match(await said(w), /3 failing checks \("zeta", /);
  },
);

scenario('a new thread is news whatever the count, and fewer threads are not', async (w) => {
  const pr = w.watch(pull(1, { reviewThreads: [thread('a'), thread('b'), thread('c')] }));

  assert.match(await said(w), /3 unresolved/);
  pr.reviewThreads[0].isResolved = true;
  assert.equal(await said(w), '');
  pr.reviewThreads[1].isResolved = true;
  pr.reviewThreads.push(thread('d'));
  assert.match(await said(w), /2 unresolved review threads \(in "d", "c"\)/);
});

scenario('a second rejection of one head is news', async (w) => {
  const pr = w.watch(
    pull(1, {
      reviewDecision: 'CHANGES_REQUESTED',
      latestOpinionatedReviews: [review('a', 'CHANGES_REQUESTED')],
    }),
  );

  await w.once();
  pr.latestOpinionatedReviews.push(review('b', 'CHANGES_REQUESTED'));
  assert.match(await said(w), /by "b", "a"/);
});

const comebacks = {
  'a conflict': [
    () => pull(1, { mergeable: 'CONFLICTING' }),
    { mergeable: 'MERGEABLE', isInMergeQueue: true },
  ],
  'a settled state': [() => pull(1), { mergeStateStatus: 'BLOCKED' }],
  'a bug with no Severity': [
    () => issue(1, { ...bug(), projectItems: [] }),
    { projectItems: [card('Done', { severity: 'Low' })] },
  ],
  'a card in Todo': [
    () => issue(1, { projectItems: [card('Todo')] }),
    { projectItems: [card('In progress')] },
  ],
};

for (const [name, [make, mended]] of Object.entries(comebacks)) {
  scenario(`${name} that ends and comes back is told again`, async (w) => {
    w.config(MONITORS_ON + BOARD);

    const item = name.includes('card') ? w.activate(make()) : w.watch(make());
    const first = await said(w);
    assert.notEqual(first, '');
    Object.assign(item, mended);
    assert.equal(await said(w), '');
    Object.assign(item, make());
    assert.equal(await said(w), first);
  });
}

scenario(
  'nothing is forgotten after a fault, a failed field or a state being computed',
  async (w, github) => {
    const state = { mergeable: 'CONFLICTING', reviewThreads: [thread('a')] };
    const pr = w.watch(pull(1, state));

    await w.once();
    for (const spoil of [
      { mergeable: 'UNKNOWN' },
      { reviewThreads: failure('SERVICE_UNAVAILABLE') },
    ]) {
      Object.assign(pr, spoil);
      assert.equal(await said(w), '');
      Object.assign(pr, state);
      github.script = [[500, '']];
      assert.equal((await said(w)) + (await said(w)), '');
    }
  },
);

scenario(
  'a check is told three times on a head, and then the user is to be asked, once',
  async (w) => {
    const pr = w.watch(pull(1));
    const lines = [];

    for (let run = 0; run < 6; run++) {
      pr.checks = [check('flaky', 'FAILURE')];
      lines.push((await said(w)).replace(/.*"flaky"\)/, ''));
    }
    assert.deepEqual(
      lines.map((line) => line.replace(/; for more.*/, '')),
      [
        ' -- next step: fix or re-run the checks\n',
        ' again -- next step: fix or re-run the checks\n',
        ' again -- next step: fix or re-run the checks\n',
        ' again -- next step: stop re-running it, and ask the user\n',
        '',
        '',
      ],
    );
    assert.equal((await w.monitor('run --once --cooldown 0s')).out, '');
    pr.headRefOid = 'b'.repeat(40);
    assert.match(await said(w), /"flaky"\) -- next step: fix/);
  },
);

scenario('a red base is told once, however many pull requests it fails', async (w) => {
  const tip = commit('c'.repeat(40), [check('lint', 'FAILURE')]);
  const red = (n) => pull(n, { ...failing(), baseRef: { target: { ...tip, history: [tip] } } });

  w.watch(red(1), red(2));
  assert.match(await said(w), /^[^|]*#1 has 1 check that also fails on its base[^|]*$/);
  w.watch(red(3));
  assert.equal(await said(w), '');
  w.watch({ ...red(4), baseRefName: 'other' });
  assert.match(await said(w), /^[^|]*#4 has[^|]*$/);
});

scenario('a hold is told once, through re-runs and pushes', async (w) => {
  const pr = w.watch(pull(1, { labels: [{ name: 'wip' }] }));

  assert.match(await said(w), /is held/);
  for (const headRefOid of [HEAD, 'b'.repeat(40)]) {
    for (const end of [null, 'SUCCESS']) {
      Object.assign(pr, { headRefOid, checks: [check('test', end)] });
      assert.equal(await said(w), '');
    }
  }
});

scenario('a rejection whose author has been asked again is no news', async (w) => {
  const rejection = review('rev', 'CHANGES_REQUESTED', 'e'.repeat(40));
  const pr = w.watch(pull(1, { latestOpinionatedReviews: [rejection], ...asked(user('rev')) }));

  assert.equal(await said(w), '');
  pr.reviewRequests = [];
  assert.match(await said(w), /re-request the review/);
});

scenario('repeats slow down, unless a cooldown is given', async (w) => {
  w.watch(pull(1, failing()));
  await w.once();
  for (const minutes of [30, 60, 120, 240, 240]) {
    w.passTime(minutes - 1);
    assert.equal(await said(w), '', `${minutes}`);
    w.passTime(1);
    assert.match(await said(w), /failing/);
  }
  w.passTime(10);
  assert.match((await w.monitor('run --once --cooldown 10m')).out, /failing/);
  w.passTime(-600);
  assert.match(await said(w), /failing/, 'a time in the future mutes nothing');
});

scenario("the dedup stores get the Node suite's keys, and nothing else", async (w) => {
  const keys = (monitor) =>
    Object.keys(JSON.parse(w.scratch(`gdlc-monitor-scratch/s1-${monitor}.json`))).sort();
  const head = HEAD.slice(0, 12);

  w.config(MONITORS_ON + BOARD);
  w.watch(
    pull(1, { ...failing(), reviewThreads: [thread('a'), thread('b')] }),
    pull(2, { state: 'MERGED' }),
    pull(3, { state: 'CLOSED' }),
    issue(4, bug()),
  );
  w.activate(issue(5, { projectItems: [card('📋 To Do')] }));
  await w.once();
  assert.deepEqual(['pr-settlement', 'board-hygiene', 'bug-triage'].flatMap(keys), [
    `pr-settlement:acme/app#1:ci-failed:${head}`,
    `pr-settlement:acme/app#1:threads:2:${head}`,
    'pr-settlement:acme/app#2:merged',
    'board-hygiene:acme/app#5:todo:📋 To Do',
    'bug-triage:acme/app#4:no-severity',
  ]);
  assert.equal(fs.readdirSync(`${w.tmp}/gdlc-monitor-scratch`).length, 3);
});

// format1.json has the files that release 1.0.0 left after it had told all of these items.
scenario(
  'an upgrade from format 1 in mid-session repeats nothing, and misses nothing',
  async (w, github) => {
    const { writtenAt, files } = JSON.parse(
      fs.readFileSync(new URL('format1.json', import.meta.url)),
    );
    const shift = Date.now() - writtenAt;
    const here = (text) =>
      text
        .replace(/\b\d{13}\b/g, (time) => Number(time) + shift)
        .replaceAll('HASH', hash(w.project))
        .replaceAll('HOST', github.host)
        .replaceAll('PROJECT', w.project);
    const pr = github.put(
      pull(1, failing()),
      pull(2, { state: 'MERGED' }),
      pull(3, { reviewDecision: null }),
      issue(5, bug()),
      issue(6, { projectItems: [card('Todo')] }),
    );
    const once = async () => (await w.monitor('run --once --stale-after 0s')).out;

    w.config(MONITORS_ON + BOARD);
    w.repo();
    fs.utimesSync(w.write('home/project/new', 'x'), 1e9, 1e9);
    for (const [name, text] of Object.entries(files)) w.write(`tmp/${here(name)}`, here(text));
    assert.equal((await once()) + (await once()), '');
    assert.deepEqual((await w.told()).sort(), [
      'ci-failed',
      'git-dirty',
      'merged',
      'no-severity',
      'todo',
      'unblocked',
    ]);
    pr.checks.push(check('unit', 'FAILURE'));
    assert.match(await once(), /2 failing checks/);
  },
);

scenario('the ledger is private, versioned, and does not grow with each head', async (w) => {
  const pr = w.watch(pull(1, { reviewThreads: [thread('a')] }));
  const sizes = new Set();

  for (const digit of '123456789') {
    pr.headRefOid = digit.repeat(40);
    await w.once();
    if (digit > '6') sizes.add(fs.statSync(w.ledger).size);
  }
  assert.equal(sizes.size, 1);
  assert.equal(JSON.parse(fs.readFileSync(w.ledger)).version, 2);
  assert.deepEqual(
    [w.ledger, path.dirname(w.ledger)].map((file) => fs.statSync(file).mode & 0o777),
    [0o600, 0o700],
  );
});

const spoilt = {
  damaged: (w) => w.write(w.ledger, '{"version":1,"items":[{"ref"'),
  'full of nonsense': (w) =>
    w.write(
      w.ledger,
      '{"version":1,"session":"s1","items":[7,{"ref":"acme/app#1",' +
        '"monitor":"x","findings":[{}]}],"notices":[{"trouble":"outage"}]}',
    ),
  newer: (w) => w.write(w.ledger, '{"version":3}'),
  unwritable: (w) => w.folder(`${w.ledger}/in-the-way`),
};

for (const [name, spoil] of Object.entries(spoilt)) {
  scenario(`a ledger that is ${name} stops nothing, and repeats nothing`, async (w, github) => {
    const pr = w.watch(pull(1, failing()));

    spoil(w);

    const monitor = w.loop();
    await until(() => github.requests.length > 3);
    pr.checks.push(check('unit', 'FAILURE'));
    await until(() => monitor.out.includes('unit'));
    await w.cycles(3);
    assert.equal(monitor.out.match(/\n/g).length, 2);
    if (name === 'newer') assert.equal(fs.readFileSync(w.ledger, 'utf8'), '{"version":3}');
  });
}

scenario('two monitors of one session tell a thing once between them', async (w) => {
  w.watch(pull(1, failing()));

  const results = await Promise.all([1, 2, 3, 4].map(() => w.once()));
  assert.equal(results.filter(({ out }) => out).length, 1);
});

scenario(
  'an outage is told after 15 minutes, and then its end; a fault that returns is told again',
  async (w, github) => {
    w.watch(pull(1, { isDraft: true }));
    github.always = [500, ''];
    await w.once();
    w.passTime(600);
    assert.equal(await said(w), '', 'two failures with a sleep between them are no outage');
    assert.match(await said(w), /localhost:\d+ has had an outage/);
    assert.equal(await said(w), '');
    for (let round = 0; round < 2; round++) {
      github.always = null;
      assert.match(await said(w), round ? /^$/ : /reachable again/);
      github.always = [401, {}];
      assert.match(await said(w), /was refused/);
    }
  },
);

scenario('items with no verdict are told after 15 minutes, once for each cause', async (w) => {
  w.watch(...[1, 2].map((n) => pull(n, { suites: failure('SERVICE_UNAVAILABLE') })));
  for (const minutes of [7, 7, 2]) {
    assert.equal(await said(w), '');
    w.passTime(minutes);
  }
  assert.match(await said(w), /^gdlc pr-settlement: acme\/app#1 has had no verdict[^|]*$/);
  assert.equal(await said(w), '');
});

scenario(
  'a merge state that GitHub never works out is told once, and a slow one is not',
  async (w) => {
    const pr = w.watch(pull(1, { mergeable: 'UNKNOWN', mergeStateStatus: 'UNKNOWN' }));

    for (const minutes of [14, 2, 2, 2]) {
      assert.equal(await said(w), '');
      w.passTime(minutes);
    }
    assert.match(await said(w), /#1 has had no verdict for 15 min \(GitHub does not work out/);
    assert.equal(await said(w), '');
    Object.assign(pr, { mergeable: 'MERGEABLE', mergeStateStatus: 'CLEAN' });
    assert.match(await said(w), /merge it/);
    pr.mergeable = 'UNKNOWN';
    for (let look = 0; look < 4; look++) assert.equal(await said(w), '');
  },
);

scenario(
  'a check that was left to the user is not offered for a re-run with another',
  async (w) => {
    const pr = w.watch(pull(1));

    for (const step of [/fix or/, /fix or/, /fix or/, /stop re-running/]) {
      pr.checks = [check('flaky', 'FAILURE')];
      assert.match(await said(w), step);
    }
    pr.checks = [check('flaky', 'FAILURE'), check('unit', 'FAILURE')];
    assert.match(await said(w), /\("unit", "flaky" left to the user\) -- next step: fix or/);
  },
);
