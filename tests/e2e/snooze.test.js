import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ago, bug, check, failing, issue, pull } from '../support/items.js';
import { MONITORS_ON, scenario } from '../support/world.js';

const said = async (w, command = 'run --once') => (await w.monitor(command)).out;
const pass = (w, hours) => w.age(hours / 24);

async function open(w, pr) {
  await w.after('gh pr create -f', w.github.url(w.github.put(pr)));
  return pr;
}

scenario('nothing is told of a snoozed item, and then all that still stands is', async (w) => {
  const pr = await open(w, pull(1, failing()));

  assert.match(await said(w), /failing/);
  assert.match(await said(w, 'snooze acme/app#1 2h'), /^acme\/app#1 is snoozed/);
  pr.mergeable = 'CONFLICTING';
  await open(w, pull(2, failing()));
  assert.match(await said(w), /^[^|]*#2 has[^|]*$/);
  assert.equal(await w.stopTurn(), '');
  assert.match(await said(w, 'status'), /#1 .*\n.*conflict.*\n +snoozed for another 2h\n.*#2/);
  assert.equal(await said(w, 'status --line'), '#2 failing · #1 snoozed\n');
  assert.equal((await w.monitor('check acme/app#1')).status, 1);
  assert.match(
    await said(w, 'history'),
    /snooze +it was snoozed until [^]*conflict.* -- it is snoozed/,
  );
  await w.monitor('untrack acme/app#2');
  pass(w, 1.9);
  assert.equal(await said(w), '');
  pass(w, 0.2);
  assert.match(await w.stopTurn(), /#1 has 1 failing check.* has a conflict/);
  assert.doesNotMatch(await said(w, 'status'), /snoozed|your turn/);
});

scenario('0 ends it, and a merge that it held back is not lost', async (w) => {
  const pr = await open(w, pull(1, { isDraft: true }));

  w.repo();
  assert.equal(await said(w, 'snooze 1 0'), 'acme/app#1 was not snoozed\n');
  await w.once();
  await w.monitor('snooze 1 1d');
  pr.state = 'MERGED';
  assert.equal((await said(w)) + (await said(w)), '');
  assert.equal(await said(w, `snooze ${w.github.url(pr)} 0`), 'acme/app#1 is no longer snoozed\n');
  assert.match(await said(w), /is merged/);
  await w.monitor('snooze 1 1h');
  await w.once();
  pass(w, 2);
  assert.equal(await said(w), '');
});

scenario('no command calls the user until the time is up', async (w) => {
  const calls = async () => {
    const commands = ['status', 'status --all', 'status --line', 'sweep --mine', 'history'];
    const texts = await Promise.all(commands.map((command) => said(w, command)));

    texts.push(texts.pop().split('\n\n').at(-1));
    return texts.filter((text) => /your turn/.test(text)).length;
  };

  w.config(`${MONITORS_ON}prSettlement: { merge: ask }`);
  await open(w, pull(1));
  assert.match(await said(w), /ask the user whether to merge/);
  assert.equal(await calls(), 5);
  await w.monitor('snooze acme/app#1 1h');
  assert.equal(await calls(), 0);
  assert.equal(await w.stopTurn(), '');
  assert.equal(await calls(), 0);

  const [swept] = JSON.parse(await said(w, 'sweep --mine --json')).items;
  assert.deepEqual([swept.turn, Math.round((swept.snoozedUntil - Date.now()) / 60000)], [null, 60]);
  pass(w, 1.1);
  assert.equal(await calls(), 5);
  assert.match(await said(w), /ask the user whether to merge/);
});

scenario('it needs no session, and binds one that takes the item up later', async (w, github) => {
  const pr = github.put(pull(1, { checks: [check('test', 'FAILURE', { startedAt: ago(90) })] }));

  assert.match(await said(w, 'sweep --mine'), /your turn: no agent is on it/);
  await w.monitor('snooze -R acme/app 1 3d', { cwd: w.top });
  assert.doesNotMatch(await said(w, 'sweep --mine'), /your turn/);
  assert.match(await said(w, 'sweep --mine'), /snoozed for another 3d/);
  await open(w, pr);
  assert.equal(await said(w), '');
});

scenario('the Stop hook does not wait for it, nor is a fault of its own told', async (w) => {
  await open(w, pull(1, { checks: [check('test', null)] }));
  w.watch(issue(2, bug()), pull(3));
  w.github.items.delete([...w.github.items.keys()].at(-1));
  await w.monitor('snooze acme/app#1 acme/app#2 acme/app#3 1h');
  assert.equal(await w.stopTurn({}, { env: { GDLC_WAIT: '1h' } }), '');
  await w.monitor('snooze acme/app#2 acme/app#3 0');
  assert.match(await said(w), /#3 cannot be watched[^]*#2 is a bug/);
});

scenario('bad usage is refused, parallel snoozes all count, and old ones go', async (w) => {
  const lines = () =>
    fs.readFileSync(`${w.home}/.local/state/gdlc/watch/snoozed.items.jsonl`, 'utf8').match(/#\d/g);

  for (const [args, message] of [
    ['acme/app#1', /and then a duration/],
    ['acme/app#1 5', /as in 90m/],
    ['acme/app#1 31d', /up to 30 days/],
    ['2h acme/app#1', /as in 90m/],
    ['--mine 1 2h', /no flag '--mine'/],
  ]) {
    const { status, err } = await w.monitor(`snooze ${args}`);

    assert.equal(status, 2);
    assert.match(err, message);
  }
  await Promise.all([1, 2, 3, 4].map((n) => w.monitor(`snooze acme/app#${n} 1h`)));
  assert.equal(lines().length, 4);
  w.age(20);
  await w.monitor('snooze acme/app#5 30d');
  w.age(11);
  await w.monitor('snooze acme/app#6 1h');
  assert.deepEqual(lines(), ['#5', '#6']);
});

scenario("the agent's window does not call the user, even before the next cycle", async (w) => {
  const input = w.event('Notification', { notification_type: 'permission_prompt' });
  const shown = async () => (await w.spawn('gdlc-monitor', ['hook'], { input }).done).out;

  await w.hook('SessionStart', { source: 'startup' });
  await open(w, pull(1, failing()));
  await w.once();
  assert.match(await shown(), /your turn/);
  await w.monitor('snooze acme/app#1 1h');
  assert.equal(await shown(), '');
});

scenario("a new session's brief says only that it is snoozed", async (w) => {
  w.repo();
  await open(w, pull(1, failing()));
  await w.monitor('snooze 1 1h');
  w.session = 's2';

  const input = w.event('SessionStart', { source: 'startup' });
  assert.match((await w.spawn('gdlc-monitor', ['hook'], { input }).done).out, /open: #1 snoozed\./);
});
