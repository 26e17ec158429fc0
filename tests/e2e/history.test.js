import assert from 'node:assert/strict';
import fs from 'node:fs';
import { check, commit, failing, pull } from '../support/items.js';
import { green, red, story } from '../support/story.js';
import { scenario } from '../support/world.js';

const file = (w, n = 1) => w.ledger.replace(/json$/, `history${n}.jsonl`);
const text = async (w, args = '', options) =>
  (await w.monitor(`history ${args}`.trim(), options)).out;
const json = async (w, args = '') => JSON.parse(await text(w, `--json ${args}`.trim()));
const only = async (w, kind, args) =>
  (await json(w, args)).events.filter(({ event }) => event === kind);
const minutes = ({ at, until }) => Math.round((until - at) / 60000);
const pass = (w, time) => w.age(time / 1440);

async function open(w, pr) {
  await w.after('gh pr create -f', w.github.url(w.github.put(pr)));
  return pr;
}

scenario('a night is told in order, with no request', async (w, github) => {
  const pr = await open(w, pull(1, { checks: [check('a', null), check('b', null)] }));

  await w.once();
  pr.checks = [check('a', 'SUCCESS'), check('b', null)];
  await w.once();
  pr.checks = [check('a', 'SUCCESS'), check('b', 'FAILURE')];
  await w.once();
  await w.after(`git push origin ${pr.headRefName}`);
  Object.assign(pr, { headRefOid: 'b'.repeat(40), checks: [check('b', 'SUCCESS')] });
  await w.once();
  pr.state = 'MERGED';
  await w.once();
  github.stop();
  assert.deepEqual(
    (await json(w)).events.map((e) => `${e.event}: ${e.text.replace(/( \(|,).*/, '')}`),
    [
      'watch: a session took it up',
      'verdict: waiting for 2 checks',
      'verdict: has 1 failing check',
      'told: has 1 failing check',
      'push: the agent pushed bbbbbbb',
      'verdict: is settled',
      'told: is settled',
      'merge: it was merged',
      'told: is merged',
    ],
  );
  assert.match(
    await text(w),
    /^\w{3} +\d+ \d\d:\d\d {2}acme\/app#1 +told +has 1 failing check \("b"\) -- next step: fix or/m,
  );
  assert.match(await text(w), /\n\nNothing needs you now.*\n$/);
});

scenario('a look that finds no change writes nothing, and a reader changes nothing', async (w) => {
  await open(w, pull(1, failing()));
  await w.once();

  const [before, { mode }] = [fs.readFileSync(file(w), 'utf8'), fs.statSync(file(w))];

  await w.once();
  await w.stopTurn();
  await text(w);
  assert.deepEqual([fs.readFileSync(file(w), 'utf8'), mode & 0o777], [before, 0o600]);
});

story('it holds no title or comment', async (s, w) => {
  s.set({ title: 'PROSE', body: 'PROSE' });
  s.thread('rev', 'PROSE');
  s.comment('rev', 'PROSE?');
  await s.tells(/thread/);
  assert.match(fs.readFileSync(file(w), 'utf8'), /thread/);
  assert.doesNotMatch(fs.readFileSync(file(w), 'utf8'), /PROSE/);
});

story('the handover is there, and it ends with what needs the user', async (s, w) => {
  for (let i = 0; i < 5; i++) {
    s.push(red(check('test', 'FAILURE')));
    await s.next();
  }
  assert.equal((await only(w, 'push')).length, 4);
  assert.match((await only(w, 'push'))[0].text, /^its head is now /);
  assert.match((await only(w, 'handover'))[0].text, /needs your decision; go to session s1/);
  assert.match(await text(w), /Needs you now:\n {2}acme\/app#1 .*stop trying.*\n.*session s1.*\n$/);
  assert.equal((await json(w)).needsYou[0].folder, w.project);
  s.push(green());
  await s.next();
  assert.deepEqual((await json(w)).needsYou, []);
});

const tip = commit('c'.repeat(40), [check('lint', 'FAILURE')]);
const onRed = { ...failing(), baseRef: { target: { ...tip, history: [tip] } } };

for (const [name, [fields, finding, why]] of Object.entries({
  'a draft': [{ isDraft: true, mergeable: 'CONFLICTING' }, /conflict/, /the draft to be marked/],
  'other work': [
    { mergeable: 'CONFLICTING', labels: [{ name: 'wip' }] },
    /is held/,
    /nothing else is left/,
  ],
  'a neighbour': [onRed, /also fails on its base/, /told of another pull request/],
})) {
  scenario(`a finding that ${name} holds back says why, once`, async (w) => {
    await open(w, pull(1, onRed));
    await open(w, pull(2, fields));
    await w.once();
    await w.once();

    const [held, ...more] = await only(w, 'held');
    assert.deepEqual([held.ref, more], ['acme/app#2', []]);
    assert.match(held.text, finding);
    assert.match(held.why, why);
    pass(w, 120);
    assert.deepEqual(await only(w, 'held', '--since 1h'), []);
    assert.match(await text(w, '--since 1h acme/app#2'), /still so:\n[^]* held [^]*\nSince /);
  });
}

scenario('a look that fails says why, and a login is among what needs the user', async (w) => {
  await open(w, pull(1));
  w.github.always = [401, {}];
  await w.once();
  await w.once();
  assert.deepEqual(
    (await only(w, 'problem')).map(({ why }) => /was refused/.test(why)),
    [true],
  );
  assert.match((await only(w, 'told'))[0].text, /^localhost:\d+ cannot be watched/);
  assert.match((await json(w)).needsYou[0].nextStep, /gh auth login/);
});

scenario('times when nothing was watching are gaps, whichever session went on', async (w) => {
  const pr = await open(w, pull(1, { isDraft: true }));
  const gaps = async (args) => (await only(w, 'gap', args)).map(minutes);

  pass(w, 30);
  assert.deepEqual(await gaps(), [30]);
  for (const time of [5, 5, 5, 200]) {
    await w.once();
    pass(w, time);
  }
  assert.match(await text(w), /gap +nothing was watching for 3h, until now\n/);
  await w.once();
  pass(w, 60);
  w.session = 's2';
  await w.after('ls');
  await w.monitor(`track ${w.github.url(pr)}`);
  await w.once();
  assert.deepEqual(await gaps(), [30, 200, 60]);
  assert.deepEqual(await gaps('--since 90m'), [200, 60]);
  assert.equal((await only(w, 'verdict')).length, 1);
  pr.state = 'MERGED';
  await w.once();
  pass(w, 300);
  assert.deepEqual(await gaps(), [30, 200, 60]);
});

scenario('a slow pace is no gap, nor is the time after an untrack', async (w) => {
  await open(w, pull(1, { isDraft: true }));
  for (let i = 0; i < 3; i++) {
    await w.monitor('run --once --interval 1h');
    pass(w, i < 2 ? 70 : 1);
  }
  await w.monitor('untrack acme/app#1');
  await w.once();
  pass(w, 600);
  assert.deepEqual(await only(w, 'gap'), []);
  assert.equal((await only(w, 'untrack')).length, 1);
});

scenario('it covers a day, or what --since, a REF and TZ say', async (w) => {
  const refs = async (args) => (await only(w, 'told', args)).map(({ ref }) => ref.at(-1)).join('');

  assert.match(await text(w), /^Since .* UTC.*, nothing was recorded\.\n/);
  w.repo();
  await open(w, pull(1, { state: 'MERGED' }));
  await w.once();
  pass(w, 25 * 60);
  await open(w, pull(2, failing()));
  await w.once();
  assert.deepEqual(
    [await refs(), await refs('--since 2d'), await refs('--since 2d 1'), await refs('a/b#2')],
    ['2', '12', '1', ''],
  );

  const there = new Date((await only(w, 'told'))[0].at + 330 * 60000).toISOString().slice(11, 16);
  assert.match(
    await text(w, '', { env: { TZ: 'IST-5:30' } }),
    new RegExp(`UTC\\+05:30:[^]* ${there}  acme/app#2 +told`),
  );
  assert.equal((await w.monitor('history --since yesterday')).status, 2);
});

scenario('its size is bounded, and what was dropped is said and is no gap', async (w) => {
  const pr = await open(w, pull(1));
  const counts = () =>
    Promise.all(['cut', 'told', 'gap'].map(async (kind) => (await only(w, kind)).length));
  const full = (ledger) => ledger.replace(/(?<="historyBytes":)\d+/, 2 ** 17);

  pass(w, 600);
  for (const [digit, expected] of [
    ['1', [0, 1, 1]],
    ['2', [0, 2, 1]],
    ['3', [1, 2, 0]],
    ['4', [1, 2, 0]],
  ]) {
    pr.headRefOid = digit.repeat(40);
    await w.once();
    assert.deepEqual(await counts(), expected);
    assert.equal(
      JSON.parse(fs.readFileSync(w.ledger)).historyBytes,
      fs.statSync(file(w, 2 - (digit % 2))).size,
    );
    w.write(w.ledger, full(fs.readFileSync(w.ledger, 'utf8')));
  }
});

scenario('a torn line is skipped, and a file that cannot be read is said', async (w) => {
  const pr = await open(w, pull(1, failing()));

  w.write(file(w), '{"at":1,"is":"to', 0o600);
  await w.once();
  assert.equal((await only(w, 'told')).length, 1);
  fs.rmSync(file(w));
  w.folder(file(w));
  pr.mergeable = 'CONFLICTING';
  assert.match((await w.once()).out, /conflict/);

  const { status, out } = await w.monitor('history');
  assert.deepEqual([status, /^Not seen: /m.test(out)], [3, true]);
});
