import assert from 'node:assert/strict';
import { bug, failing, issue, pull } from '../support/items.js';
import { scenario, until } from '../support/world.js';

const unreviewed = { reviewDecision: 'REVIEW_REQUIRED', mergeStateStatus: 'BLOCKED' };
const status = async (w, flags = '') => (await w.monitor(`status ${flags}`.trim())).out;
const sessions = async (w, flags = '') => JSON.parse(await status(w, `--json ${flags}`)).sessions;

scenario(
  'status shows each item, its next step and the age of that, with no network',
  async (w, github) => {
    w.watch(pull(7, failing()), pull(9, unreviewed), issue(3));
    await w.once();
    w.watch(pull(11));
    w.passTime(3);
    github.stop();
    assert.equal(
      await status(w),
      `\
Session s1 in ${w.project}: no monitor is running.
ITEM         STATE    STATUS                        NEXT STEP                 AGE
acme/app#7   open     has 1 failing check ("lint")  fix or re-run the checks  3m
acme/app#9   open     waiting for a review          -                         3m
acme/app#11  unknown  not looked at yet             -                         -
acme/app#3   open     no finding                    -                         3m
`,
    );
    assert.equal(
      await status(w, '--line'),
      '#7 failing · #9 waiting for review · #11 not looked at yet\n',
    );
    w.passTime(120);
    assert.match(await status(w, '--line'), / \(2h ago\)\n$/);
    assert.match(await status(w), /#9 +open +2h ago: waiting for a review/);
  },
);

scenario(
  '--json has the documented shape, and says whether a monitor is alive',
  async (w, github) => {
    w.watch(issue(3, bug()));

    const monitor = w.loop('--interval 1h');
    await until(async () => (await w.told()).length);

    const {
      version,
      sessions: [
        {
          items: [{ fetchedAt, ageSeconds, ...item }],
          ...session
        },
      ],
    } = JSON.parse(await status(w, '--json'));
    const finding = {
      summary: 'is a bug with no Severity',
      nextStep: 'triage it and set its Severity',
    };
    assert.deepEqual(
      [version, session],
      [1, { id: 's1', folder: w.project, enabled: true, monitorAlive: true }],
    );
    assert.deepEqual(item, {
      ref: 'acme/app#3',
      host: github.host,
      kind: 'issue',
      monitor: 'bug-triage',
      source: 'recorded',
      state: 'open',
      result: 'work',
      turn: 'agent',
      yourTurn: null,
      snoozedUntil: null,
      status: finding.summary,
      nextStep: finding.nextStep,
      error: null,
      findings: [{ kind: 'no-severity', ...finding, told: true }],
    });
    assert.ok(fetchedAt + ageSeconds * 1000 <= Date.now());
    monitor.kill('SIGKILL');
    await monitor.done;
    assert.equal((await sessions(w))[0].monitorAlive, false);
  },
);

scenario('a fault stands beside the last verdict', async (w, github) => {
  w.watch(pull(7, failing()));
  await w.once();
  github.always = [401, {}];
  await w.once();
  assert.match(await status(w), /failing check.*\n.*was refused.*gh auth login/);
  assert.equal(await status(w, '--line'), '#7 unknown\n');
});

scenario('--all has every live session, and none is no error', async (w) => {
  assert.deepEqual([await sessions(w, '--all'), await status(w, '--line')], [[], '']);
  for (const [number, repo] of [
    [1, 'acme/app'],
    [1, 'acme/lib'],
  ]) {
    w.session = repo.slice(5);
    w.watch(pull(number, failing(), repo));
    await w.once();
  }
  assert.deepEqual(
    (await sessions(w)).map(({ id }) => id),
    ['lib'],
  );
  assert.equal(await status(w, '--all --line'), 'lib#1 failing · app#1 failing\n');
});

scenario('the line stays short', async (w) => {
  w.watch(...Array.from({ length: 30 }, (_, i) => pull(i + 1, unreviewed)));
  await w.once();
  assert.equal(
    await status(w, '--line'),
    '#1 waiting for review · #2 waiting for review · +28 more\n',
  );
});

scenario("the line has the user's turn first, and says so", async (w) => {
  w.watch(pull(1, unreviewed), pull(2, failing()), pull(3, { reviewDecision: null }));
  await w.once();
  assert.match(await status(w, '--line'), /^#3 your turn: unblocked · #2 failing · /);
});

scenario('after a weekend --all has each open item once, by urgency, as old news', async (w) => {
  const look = (session, ...items) => {
    w.session = session;
    w.watch(...items);
    return w.once();
  };

  await look('a', pull(1, unreviewed), pull(2, unreviewed), pull(4, failing()));
  await look(
    'b',
    pull(2, failing()),
    pull(3, { reviewDecision: null }),
    pull(4, { state: 'MERGED' }),
  );
  await look('c', pull(5, { state: 'CLOSED' }));
  w.age(3);

  const all = (await status(w, '--all')).trimEnd().split('\n');
  const lines = all.filter((line) => !line.includes('your turn: '));

  assert.equal(all.length - lines.length, 2);

  assert.deepEqual(
    lines.slice(1, -1).map((line) =>
      line
        .match(/#(\d) +open +3d ago: (\w+)/)
        .slice(1)
        .join(' '),
    ),
    ['2 has', '3 has', '1 waiting'],
  );
  assert.match(lines.at(-1), /^No monitor is running for 3 of these/);
  assert.deepEqual((await sessions(w, '--all')).map(({ id }) => id).sort(), ['a', 'b']);
  assert.equal(await status(w, '--all --line'), '');
});
