// What the programs leave on the disk, and what they will not take from it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { TOKEN } from '../support/github.js';
import { failing, pull, remark } from '../support/items.js';
import { past, status } from '../support/past.js';
import { scenario } from '../support/world.js';
import { NEEDS_ROOT } from './machine.js';

const files = (w) =>
  [w.home, w.tmp]
    .flatMap((top) => fs.readdirSync(top, { recursive: true }).map((name) => path.join(top, name)))
    .filter((file) => fs.lstatSync(file).isFile());
const holding = (w, text) => files(w).filter((f) => fs.readFileSync(f, 'utf8').includes(text));
const habits = (w) => files(w).find((file) => /\/ledger\/habits\.[0-9a-f]{12}\.json$/.test(file));

// Returns the habits file, rewritten so that a check shows whether it was obeyed.
async function plant(w, github) {
  past(github);
  w.watch(pull(1));
  await w.once();

  const file = habits(w);
  const learned = JSON.parse(fs.readFileSync(file, 'utf8'));

  fs.writeFileSync(file, JSON.stringify({ ...learned, merger: 'planted', mergerIsApp: true }));
  assert.match((await w.monitor('check')).out, /planted/);
  return file;
}

scenario('the commands that look leave no file behind', async (w, github) => {
  const before = files(w);

  past(github);
  github.put(pull(1, failing()));
  for (const command of ['check acme/app#1', 'show acme/app#1', 'sweep --repo acme/app'])
    assert.match((await w.monitor(command)).out, /failing/);
  for (const command of ['doctor', 'status', 'history']) await w.monitor(command);
  assert.deepEqual(files(w), before);
});

scenario("the hooks store no command, output or message of the user's", async (w, github) => {
  const command = 'KEY=PRIVATE gh pr create --title PRIVATE && gh pr comment 1 --body PRIVATE';
  const input = w.event('UserPromptSubmit', { prompt: 'PRIVATE' });

  w.repo();
  await w.before(command);
  await w.after(command, `PRIVATE\n${github.url(github.put(pull(1)))}\n`);
  await w.failed('make test KEY=PRIVATE', 'PRIVATE');
  await w.spawn('gdlc-monitor', ['hook'], { input }).done;
  await w.stopTurn({ last_assistant_message: 'PRIVATE' });
  assert.deepEqual(w.listed('prs'), [1]);
  assert.deepEqual(holding(w, 'PRIVATE'), []);
});

scenario('the habits file is private, has no prose or token, and expires', async (w, github) => {
  past(github, (at) => ({
    title: 'PROSE',
    body: 'PROSE',
    comments: [remark('helper', at - 0.5, { body: 'PROSE' })],
    others: [status(`jenkins ${TOKEN}`, 'SUCCESS', at - 20)],
  }));
  w.watch(pull(1));
  await w.once();
  assert.match(fs.readFileSync(habits(w), 'utf8'), /"helper".*"jenkins \*+"/);
  assert.equal(fs.statSync(habits(w)).mode & 0o777, 0o600);
  assert.deepEqual([...holding(w, 'PROSE'), ...holding(w, TOKEN)], []);
  w.age(31);
  w.session = 's2';
  w.point();
  await w.once();
  assert.equal(habits(w), undefined);
});

scenario(
  'a habits file is not obeyed if it is a link or others may write it',
  async (w, github) => {
    const file = await plant(w, github);
    const text = fs.readFileSync(file, 'utf8');
    const target = w.write('target.json', text, 0o600);

    fs.chmodSync(file, 0o666);
    assert.match((await w.monitor('check')).out, /is settled/);
    fs.rmSync(file);
    fs.symlinkSync(target, file);
    assert.match((await w.monitor('check')).out, /is settled/);
    await w.once();
    assert.equal(fs.readFileSync(target, 'utf8'), text);
  },
);

scenario(
  'a habits file is not obeyed if another user owns it',
  async (w, github) => {
    fs.chownSync(await plant(w, github), 65534, 0);
    assert.match((await w.monitor('check')).out, /is settled/);
  },
  NEEDS_ROOT,
);
