// releases/ has the files that each release's own programs left of one session. It had created pull
// requests 1 to 3 and issue 4, flipped issue 5, untracked 3, and heard of 1 failing and 2 merged.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { card, check, failing, issue, pull } from '../support/items.js';
import { BOARD, hash, scenario } from '../support/world.js';

function restore(w, release) {
  const text = fs
    .readFileSync(new URL(`releases/${release}.json`, import.meta.url), 'utf8')
    .replaceAll('@PROJECT@', w.project)
    .replaceAll('@HASH@', hash(w.project))
    .replaceAll('@HOST@', w.github.host);
  const { writtenAt, files } = JSON.parse(text);
  const checks = [check('lint', 'FAILURE', { id: 'R7', databaseId: 7 })];
  const since = Date.now() - writtenAt;

  for (const [name, content] of Object.entries(files))
    w.write(
      name,
      content.replace(/\b\d{13}\b/g, (time) => Number(time) + since),
    );
  w.env.CLAUDE_PID = '77';
  w.config(BOARD);
  w.config('packs: { monitors: true, hooks: true, setInProgress: true }', w.home);
  w.repo();
  return w.github.put(
    ...[pull(1, { ...failing(), checks }), pull(2, { state: 'MERGED' }), pull(3, failing())],
    ...[issue(4), issue(5, { projectItems: [card('Todo')] })],
  );
}

async function watched(w) {
  const { out } = await w.monitor('status --json');
  return [...new Set(out.match(/(?<=acme\/app#)\d/g))].sort().join(' ');
}

for (const release of ['0112743', '70dc446', 'dbe1ee5']) {
  scenario(`a session of release ${release} goes on where it was`, async (w, github) => {
    const pr = restore(w, release);

    assert.equal(await watched(w), '1 2 4 5');
    assert.doesNotMatch((await w.once()).out, /#[123]/);
    await w.after('git push -q');
    assert.equal((await w.failed('npm test', 'FAIL src/a.test.js\nAssertionError')).out, '');
    assert.match((await w.failed('make', 'FAIL src/a.test.js\nAssertionError')).out, /a bug/);
    await w.after('gh issue develop 5 -R acme/app');
    assert.deepEqual(github.mutations, []);
    pr.state = 'MERGED';
    assert.deepEqual((await w.once()).out.match(/#[123]/g), ['#1']);
  });
}

scenario('the state folder of release 70dc446 is enough, and moves into the record', async (w) => {
  const watch = `${w.home}/.local/state/gdlc/watch`;

  restore(w, '70dc446');
  fs.rmSync(w.tmp, { recursive: true });
  w.folder('tmp');
  assert.equal(await watched(w), '1 2 4 5');
  await w.after('git switch main');
  for (const name of fs.readdirSync(watch)) if (name !== 's1.jsonl') fs.rmSync(`${watch}/${name}`);
  await w.failed('gh pr create -f', `a pull request already exists:\n${w.github.url(pull(3))}`);
  assert.equal(await watched(w), '1 2 4 5');
  await w.after('gh issue develop 5 -R acme/app');
  assert.deepEqual(w.github.mutations, []);
});

scenario('history has what a ledger of release dbe1ee5 knew, and keeps it', async (w) => {
  const pr = restore(w, 'dbe1ee5');
  const told = async () =>
    JSON.parse((await w.monitor('history --json')).out)
      .events.filter(({ event }) => /told|gap/.test(event))
      .map(({ ref, text }) => `${ref} ${text}`)
      .sort();
  const known = ['acme/app#1 has 1 failing check ("lint")', 'acme/app#2 is merged'];

  assert.deepEqual(await told(), known);
  Object.assign(pr, { checks: [check('lint', null)], headRefOid: 'b'.repeat(40) });
  await w.once();
  assert.deepEqual(await told(), known);
});
