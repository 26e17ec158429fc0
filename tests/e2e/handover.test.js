// The user is called when the agent is not on it, by every command that a user looks at.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ago, check, pull } from '../support/items.js';
import { red, story } from '../support/story.js';
import { scenario, until } from '../support/world.js';

const json = async (w, command) => JSON.parse((await w.monitor(`${command} --json`)).out);

// Why it is the user's turn, or null. Each command must say the same.
async function called(w) {
  const swept = (await json(w, 'sweep --mine')).items[0];
  const known = (await json(w, 'status')).sessions[0].items[0];

  assert.deepEqual([known.turn, known.yourTurn], [swept.turn, swept.yourTurn]);
  for (const command of ['sweep --mine', 'status', 'status --all', 'status --line'])
    assert.equal(/your turn/.test((await w.monitor(command)).out), swept.turn === 'user', command);
  assert.doesNotMatch((await w.monitor('sweep --mine')).out, /your turn.* -$/m);
  return swept.yourTurn;
}

async function fail(s) {
  s.push(red(check('test', 'FAILURE')));
  await s.tells(/fix or re-run/);
}

function pass(s, minutes) {
  const file = `${s.w.home}/.local/state/gdlc/sessions/s1.json`;

  s.pass(minutes);
  s.w.write(
    file,
    fs.readFileSync(file, 'utf8').replace(/\b\d{13}\b/g, (time) => time - minutes * 60000),
  );
}

story('an agent that was told, and has done nothing for an hour', async (s, w) => {
  await fail(s);
  pass(s, 31);
  await s.tells(/fix or re-run/, 0);
  assert.equal(await called(w), null);
  pass(s, 30);
  assert.match(
    await called(w),
    /was told, and has done nothing since; go to session s1 in .*project/,
  );
  await s.tells(/fix or re-run/, 35);
  assert.match(await called(w), /done nothing/);
  await w.after('ls');
  assert.equal(await called(w), null);
});

story('a reply or a push takes the turn back', async (s, w) => {
  await fail(s);
  pass(s, 61);
  s.comment('agent', '@rev Looking.');
  await s.next();
  assert.equal(await called(w), null);
  pass(s, 61);
  assert.match(await called(w), /done nothing/);
  await fail(s);
  assert.equal(await called(w), null);
});

story('an agent that waits at a prompt after a nudge', async (s, w) => {
  await fail(s);
  await w.hook('Notification', { notification_type: 'permission_prompt' });
  assert.match(await called(w), /waiting at a permission prompt; go to session s1/);
});

story('an agent that was told to stop trying', async (s, w) => {
  for (let i = 0; i < 4; i++) await fail(s);
  s.push(red(check('test', 'FAILURE')));
  await s.tells(/stop trying/);
  assert.match(await called(w), /needs your decision; go to session s1/);
});

scenario('work that no session watches, once nothing has moved for an hour', async (w, github) => {
  const startedAt = ago(30);
  const pr = github.put(pull(1, { checks: [check('test', 'FAILURE', { startedAt })] }));
  const watch = w.spawn('gdlc-monitor', ['sweep', '--watch', '--mine', '--interval=30ms']);

  await until(() => watch.out);
  assert.match(watch.out, /^acme\/app#1 has 1 failing check/);
  pr.checks[0].startedAt = ago(61);
  await until(() =>
    /^your turn: acme\/app#1 has 1 failing check.*no agent is on it/m.test(watch.out),
  );

  const [{ turn, findings }] = (await json(w, 'sweep --mine')).items;
  assert.equal(turn, 'user');
  assert.match(findings[0].nextStep, /fix or re-run/);
});
