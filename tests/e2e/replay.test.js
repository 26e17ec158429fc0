// check --record and --replay, and the recorded cases of tests/verdicts.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { TOKEN } from '../support/github.js';
import { failure } from '../support/graph.js';
import { ago, asked, bug, card, check, failing, issue, pull, user } from '../support/items.js';
import { branch, green, red, story } from '../support/story.js';
import { BOARD, MONITORS_ON, TOP, scenario } from '../support/world.js';

const CASES = `${TOP}/tests/verdicts`;
const NAMES = /acme|secret|\brev\b|passer|lint|127\.0|localhost|ci\.example|\/tmp/i;
let files = 0;

const annotation = (message) => ({
  annotationLevel: 'FAILURE',
  path: 'secret.c',
  location: { start: { line: 1 } },
  message,
});

// It has no token, no config and no state, and nothing on its PATH.
function replay(w, args) {
  const env = Object.fromEntries(Object.keys(w.env).map((name) => [name, undefined]));

  return w.monitor(args, { cwd: '/', env: { ...env, HOME: '/nonexistent', PATH: '/nonexistent' } });
}

const reasons = ({ status, out }) => ({
  status,
  items: JSON.parse(out).items.map(({ state, result, gates, findings }) => ({
    state,
    result,
    gates,
    findings: findings.map((f) => [f.kind, f.nextStep.replace(/".*?"/g, ''), f.details.length]),
  })),
});

// Records it both ways, and shows that each replay agrees. Returns the two files' paths.
async function roundTrip(w, pattern, refs = 'acme/app#1') {
  const [plain, anonymous] = [0, 1].map(() => `${w.top}/case${files++}.json`);
  const live = await w.monitor(`check ${refs} --json --record ${plain}`);

  assert.equal(live.err, '');
  assert.match(live.out, pattern);
  assert.equal((await w.monitor(`check ${refs} --record ${anonymous} --anonymize`)).err, '');

  const requests = w.github.requests.length;

  assert.deepEqual(await replay(w, `check --json --replay ${plain}`), live);
  assert.deepEqual(reasons(await replay(w, `check --json --replay ${anonymous}`)), reasons(live));
  for (const file of [plain, anonymous]) {
    const shown = await replay(w, `show --json --replay ${file}`);

    assert.deepEqual([shown.err, reasons(shown).items], ['', reasons(live).items]);
    assert.ok(!fs.readFileSync(file, 'utf8').includes(TOKEN));
    assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /PROSE|A remark|A finding|[$`]/);
  }
  assert.equal(w.github.requests.length, requests);
  assert.doesNotMatch(fs.readFileSync(anonymous, 'utf8'), NAMES);
  return [plain, anonymous];
}

scenario('each recorded case gives the answer that is beside it', async (w) => {
  const words = (text) => text.trim().split(/\s+/).join(' ');
  const names = fs.readdirSync(CASES).filter((name) => name.endsWith('.json'));

  assert.ok(names.length > 0);
  for (const name of names) {
    const { out, err } = await replay(w, `check --replay ${CASES}/${name}`);
    const answer = fs.readFileSync(`${CASES}/${name.replace(/json$/, 'txt')}`, 'utf8');

    assert.deepEqual([name, err, words(out)], [name, '', words(answer)]);
  }
});

story('a recording is private, has a version, and holds no prose', async (s, w) => {
  const job = check('lint $(id) `id`', 'FAILURE', {
    title: 'PROSE',
    summary: 'PROSE',
    annotations: [annotation(`PROSE ${TOKEN}`)],
    startedAt: ago(10),
    completedAt: ago(10),
  });

  s.set({ title: 'PROSE', headRefName: 'secret/plan', ...red(job) });
  s.thread('rev', 'PROSE');
  s.comment('rev', 'PROSE');

  const [file] = await roundTrip(w, /failing check/);
  const state = () => execFileSync('find', [w.top, '-printf', '%p %T@\n']).toString();
  const before = state();

  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  assert.equal(JSON.parse(fs.readFileSync(file)).version, 1);
  assert.match((await w.monitor(`show --replay ${file}`)).out, /GATE[^]*secret\/plan[^]*no log/);
  assert.equal(state(), before);
});

story('what a body means outlasts its words', async (s, w) => {
  for (const [login, body, pattern] of [
    ['rev', '/retest', /merge it/],
    ['rev', '@codex review', /merge it/],
    ['agent', '<!-- PROSE -->\nPROSE', /merge it/],
    ['rev', '/hold PROSE', /"result": "work"/],
    ['rev', '> PROSE\nPROSE', /"result": "work"/],
  ]) {
    s.comment(login, body);
    await roundTrip(w, pattern);
  }
});

story('what a session remembers is recorded, under the aliases too', async (s, w) => {
  w.config(`${MONITORS_ON}prSettlement: { maxRounds: 2 }\n`);
  for (let i = 0; i < 2; i++) {
    s.push(red(check('SecretLint', 'FAILURE')));
    await s.next();
  }
  await roundTrip(w, /on 2 pushes in a row/);
});

story('names that mean something to a rule or a setting keep their meaning', async (s, w) => {
  w.config(
    `${MONITORS_ON}prSettlement: { holdLabels: [secret-freeze], ignoreChecks: ["sec*"], reviewBots: [Passer] }\n`,
  );
  for (const name of ['Do not merge', 'SecretDoNotMerge', 'Secret Freeze']) {
    s.set({ labels: [{ name }] });
    await roundTrip(w, /it has the label/);
  }
  s.set({ labels: [], ...red(check('secretive', 'FAILURE', { isRequired: false })) });
  s.pr.mergeStateStatus = 'UNSTABLE';
  await roundTrip(w, /only the project's config ignores/);
  s.set(red(check('AcmeCla', 'FAILURE')));
  await roundTrip(w, /agreement/);
  s.set({ ...red(check('lint', 'FAILURE')), baseRef: branch([check('lint', 'FAILURE')]) });
  await roundTrip(w, /also fails on its base/);
  s.set(green());
  s.pr.mergeStateStatus = 'CLEAN';
  s.comment('passer[bot]');
  await roundTrip(w, /passer/);
});

story('jobs that never started are so in a replay, however many', async (s, w) => {
  const message = 'The job was not started because PROSE payments have failed.';
  const unstarted = (name) =>
    check(`secret ${name}`, 'FAILURE', {
      startedAt: ago(10),
      completedAt: ago(10),
      steps: [],
      annotations: [annotation(message)],
    });

  s.set(red(...[...'zyxwvusrqpo'].map(unstarted)));
  await roundTrip(w, /11 checks that GitHub never started, because of billing/);
});

story('a merged pull request replays', async (s, w) => {
  await s.next();
  s.merge([check('test', 'FAILURE')]);
  await roundTrip(w, /"state": "merged"/);
});

scenario('several items replay, and so do issues and what could not be read', async (w, github) => {
  w.config(MONITORS_ON + BOARD);
  github.put(
    pull(1, failing()),
    pull(2, {
      reviewDecision: 'REVIEW_REQUIRED',
      latestOpinionatedReviews: [],
      ...asked(user('rev')),
    }),
    issue(3, bug()),
    issue(4, { projectItems: [card('✅ Done')] }),
    pull(5, { labels: failure('FORBIDDEN') }),
  );
  await roundTrip(
    w,
    /failing[^]*a review[^]*no-severity[^]*done-but-open[^]*"forbidden"[^]*"gone"/,
    [1, 2, 3, 4, 5, 99].map((n) => `acme/app#${n}`).join(' '),
  );
});

scenario('a file can be anonymized later', async (w, github) => {
  github.put(pull(1, failing()));

  const [plain] = await roundTrip(w, /failing/);
  const later = `${w.top}/later.json`;

  assert.equal((await replay(w, `check --replay ${plain} --record ${later} --anonymize`)).err, '');
  assert.doesNotMatch(fs.readFileSync(later, 'utf8'), NAMES);
  assert.match((await replay(w, `check --replay ${later}`)).out, /has 1 failing check/);
});

scenario('--record replaces no file, and follows no link', async (w, github) => {
  github.put(pull(1));
  fs.writeFileSync(`${w.top}/mine`, 'mine');
  fs.symlinkSync(`${w.top}/elsewhere`, `${w.top}/link`);
  for (const [name, why] of [
    ['mine', /exists/],
    ['link', /exists/],
    ['no/folder', /No such file/],
  ]) {
    const { status, out, err } = await w.monitor(`check acme/app#1 --record ${w.top}/${name}`);

    assert.equal(status, 3);
    assert.match(out, /merge it/);
    assert.match(err, why);
  }
  assert.equal(fs.readFileSync(`${w.top}/mine`, 'utf8'), 'mine');
  assert.ok(!fs.existsSync(`${w.top}/elsewhere`));
});

scenario('--record makes no hidden file, and none in a hidden folder', async (w, github) => {
  const record = (name) => w.monitor(`check acme/app#1 --record ${name}`);

  github.put(pull(1));
  for (const name of ['.mcp.json', `${w.home}/.bash_profile`, '.config/a.json', '../home/..a']) {
    assert.match((await record(name)).err, /makes no hidden file/);
    assert.ok(!fs.existsSync(name.startsWith('/') ? name : `${w.project}/${name}`));
  }
  assert.equal((await record('./../a.b.json')).status, 0);
});

scenario('a file that is no recording is refused, with the cause', async (w, github) => {
  github.put(pull(1, failing()));

  const [plain] = await roundTrip(w, /failing/);
  const good = fs.readFileSync(plain, 'utf8');
  const file = `${w.top}/bad.json`;
  const [item] = JSON.parse(good).recording;
  const of = (...recording) => JSON.stringify({ version: 1, recording });

  for (const [text, why] of [
    ['', /empty/],
    [good.slice(0, -9), /not valid JSON/],
    ['{"version": 1, "items": []}', /not a file that check --record has made/],
    [good.replace('"version":1', '"version":2'), /later release/],
    [of(), /no item/],
    [of({ ...item, owner: 'a b' }), /damaged/],
    [of({ ...item, cases: [] }), /damaged/],
    [of(...Array(501).fill({})), /limit of 500 items/],
    ['['.repeat(100), /limit of 64 levels/],
    [good + ' '.repeat(8 << 20), /limit of 8 MiB/],
  ]) {
    fs.writeFileSync(file, text);
    for (const command of ['check', 'show']) {
      const { status, out, err } = await replay(w, `${command} --replay ${file}`);

      assert.deepEqual([status, out], [3, '']);
      assert.match(err, why);
    }
  }
  execFileSync('mkfifo', [`${w.top}/fifo`]);
  assert.match((await replay(w, `check --replay ${w.top}/fifo`)).err, /not a regular file/);
  assert.match((await replay(w, `check --replay ${w.top}/none`)).err, /No such file/);

  fs.writeFileSync(
    file,
    `\ufeff${JSON.stringify(JSON.parse(good), null, 2).replaceAll('\n', '\r\n')}`,
  );
  assert.deepEqual(
    await replay(w, `check --replay ${file}`),
    await replay(w, `check --replay ${plain}`),
  );

  fs.writeFileSync(
    file,
    of({ ...item, cases: [{ monitor: 'pr-settlement' }], detail: 'a\nb <c>' }),
  );
  assert.doesNotMatch((await replay(w, `check --replay ${file}`)).out, /^b|<c>/m);
});

scenario('flags that cannot go together are refused', async (w) => {
  for (const args of [
    'check --anonymize',
    'check --record',
    'check --record --anonymize',
    'check --wait --record a',
    'check --wait --replay a',
    'check acme/app#1 --replay a',
    'show --record a',
  ])
    assert.equal((await w.monitor(args)).status, 2, args);
});
