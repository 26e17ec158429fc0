import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { failing, issue, pull } from '../support/items.js';
import { hash, scenario, until } from '../support/world.js';

const LIST = 'tmp/gdlc-session-prs/s1.jsonl';
const record = (pullNumber) => JSON.stringify({ owner: 'acme', repo: 'app', pullNumber });
const create = (w, number, options) =>
  w.after('gh pr create -f', w.github.url(pull(number)), options);
const notRoot = process.getuid() !== 0 && 'needs root, to own files as another user';

scenario('torn, repeated and invalid records are skipped one by one', async (w, github) => {
  w.watch(pull(1, failing()), pull(2, failing()));
  w.write(
    LIST,
    `${record(1)}\r\n{"owner":"ac\n${record(1)}\n{"owner":"a\\"b",` +
      `"repo":"x","pullNumber":1}\n${record(-1)}\n\0\n${record(2)}\n{"own`,
  );
  assert.deepEqual((await w.once()).out.match(/#\d/g), ['#1', '#2']);
  assert.equal(Object.keys(github.requests[0].variables).length, 6);
  await create(w, 3);
  assert.match(w.scratch(LIST.slice(4)), /\{"own\n\{.*"pullNumber":3/);
});

scenario('a session is found from below or above its folder, for a day', async (w) => {
  const sub = w.folder('home/project/a/b');
  const finds = async (cwd) => (await w.monitor('run --once --cooldown 0s', { cwd })).out !== '';

  w.watch(pull(1, failing()));
  assert.ok(await finds(sub));
  w.point(w.project, Date.now() - 25 * 3600000);
  assert.ok(!(await finds(w.project)));
  w.point(w.folder('home/project-two'));
  assert.ok(!(await finds(w.project)));
  w.point(sub);
  assert.ok(await finds(w.project));
});

scenario('fifty hooks at once lose no record', async (w) => {
  const numbers = Array.from({ length: 50 }, (_, i) => i + 1);

  await Promise.all(numbers.map((number) => create(w, number)));
  assert.deepEqual(
    w.listed('prs').sort((a, b) => a - b),
    numbers,
  );
});

scenario('two sessions in one folder stay apart', async (w, github) => {
  github.put(pull(1, failing()), pull(2, failing()));
  for (const number of [1, 2]) {
    w.session = `s/${number}`;
    await create(w, number, { env: { CLAUDE_PID: `10${number}` } });
  }
  for (const number of [1, 2]) {
    assert.deepEqual((await w.once({ env: { CLAUDE_PID: `10${number}` } })).out.match(/#\d/g), [
      `#${number}`,
    ]);
    assert.deepEqual(w.listed('prs', `s_${number}`), [number]);
  }
});

scenario('/clear is followed, and a merge is not told again', async (w, github) => {
  const pr = github.put(pull(1, { isDraft: true }), pull(2, { state: 'MERGED' }));

  w.env.CLAUDE_PID = '77';
  await create(w, 1);
  await create(w, 2);
  await w.after('gh issue develop 3 -R acme/app');

  const monitor = w.loop();
  await until(() => monitor.out);
  w.session = 's2';
  await w.hook('SessionStart', { source: 'clear' });
  assert.deepEqual(w.listed('prs'), [1, 2]);
  assert.match(w.scratch(w.activeFile()), /"number":3/);
  Object.assign(pr, failing());
  await until(() => w.scratch('gdlc-monitor-scratch/s2-pr-settlement.json'));
  assert.deepEqual(monitor.out.match(/#\d/g), ['#2', '#1']);
  w.session = 's3';
  await w.hook('SessionStart', { source: 'startup' });
  assert.deepEqual(w.listed('prs'), []);
});

scenario('a pointer is rewritten only if it differs or is a minute old', async (w) => {
  const pointer = () => JSON.parse(w.scratch(`gdlc-session-pointer/${hash(w.project)}.json`));
  const recent = Date.now() - 5000;

  w.point(w.project, recent);
  await w.before('ls');
  assert.deepEqual(pointer(), { sessionId: 's1', cwd: w.project, updatedAt: recent });
  w.point(w.project, recent - 60000);
  await w.before('ls');
  assert.ok(pointer().updatedAt > recent);
});

scenario('links and special files are neither read nor written through', async (w, github) => {
  const [list, victim] = [path.join(w.top, LIST), w.write('victim', `${record(1)}\n`)];

  w.watch(pull(1, failing()));
  for (const plant of [
    () => fs.symlinkSync(victim, list),
    () => fs.linkSync(victim, list),
    () => execFileSync('mkfifo', [list]),
  ]) {
    fs.rmSync(list);
    plant();
    assert.match((await w.once()).err, /s1\.jsonl/);
    assert.match((await create(w, 2, { args: ['--track-only'] })).err, /s1\.jsonl/);
    fs.rmSync(`${w.home}/.local/state`, { recursive: true });
  }
  assert.deepEqual(
    [github.requests.length, fs.readFileSync(victim, 'utf8')],
    [0, `${record(1)}\n`],
  );
});

scenario(
  "another user's folders are left alone for the cache folder",
  async (w, github) => {
    const folders = ['gdlc-session-pointer', 'gdlc-session-prs', 'gdlc-monitor-scratch'];

    for (const name of folders) fs.chownSync(w.folder(`tmp/${name}`), 65534, 65534);
    github.put(pull(1, failing()));
    await create(w, 1);
    assert.match((await w.once()).out, /failing/);
    assert.equal((await w.once()).out, '');
    assert.deepEqual(
      folders.flatMap((name) => fs.readdirSync(path.join(w.tmp, name))),
      [],
    );
    assert.deepEqual(fs.readdirSync(path.join(w.home, '.cache/gdlc')).sort(), folders.sort());
    fs.rmdirSync(path.join(w.tmp, 'gdlc-session-prs'));
    await create(w, 2);
    assert.equal(JSON.parse((await w.monitor('check --json')).out).items.length, 2);
  },
  { skip: notRoot },
);

scenario(
  "another user's .git does not lead to a config",
  async (w) => {
    const cwd = w.folder('shared/job');
    const isOn = async () => /monitors is on/.test((await w.monitor('doctor', { cwd })).out);

    w.repo();
    w.write('shared/.git/HEAD', '');

    const planted = w.write('shared/.git/commondir', `${w.project}/.git`);
    assert.ok(await isOn());
    fs.chownSync(planted, 65534, 65534);
    assert.ok(!(await isOn()));
  },
  { skip: notRoot },
);

scenario(
  "another user's config and list are ignored",
  async (w) => {
    w.watch(pull(1, failing()));
    for (const file of [path.join(w.top, LIST), path.join(w.project, '.config/gdlc/config.yml')]) {
      fs.chownSync(file, 65534, 65534);
      assert.equal((await w.once()).out, '');
      fs.chownSync(file, 0, 0);
    }
    assert.match((await w.once()).out, /failing/);
  },
  { skip: notRoot },
);

scenario("each program sweeps its own week-old files, but no live session's", async (w) => {
  const names = [
    'gdlc-session-prs/old.jsonl',
    'gdlc-monitor-scratch/old-bug-triage.json',
    'gdlc-session-issues/s1.jsonl',
    'gdlc-session-prs/notes.txt',
  ];
  const left = () => names.map((name) => w.scratch(name) !== null);

  w.activate(issue(1));
  for (const name of names) fs.utimesSync(w.write(`tmp/${name}`, ''), 1, 1);
  await w.once();
  assert.deepEqual(left(), [true, false, true, true]);
  w.session = 's2';
  await w.hook('SessionStart', { source: 'startup', cwd: w.home });
  assert.deepEqual(left(), [false, false, true, true]);
});

scenario('a store that cannot be written is kept in memory', async (w, github) => {
  w.watch(pull(1, failing()));
  w.folder('tmp/gdlc-monitor-scratch/s1-pr-settlement.json/in-the-way');

  const monitor = w.loop();
  await until(() => github.requests.length > 4);
  assert.equal(monitor.out.match(/\n/g).length, 1);
  assert.match(monitor.err, /s1-pr-settlement\.json/);
});
