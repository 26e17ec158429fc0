// What gdlc-monitor hook shows the person in the agent's own window. tests/host has the real ones.
import assert from 'node:assert/strict';
import { failing, pull } from '../support/items.js';
import { scenario } from '../support/world.js';

const PROMPT = ['Notification', { notification_type: 'permission_prompt' }];
const HOUR = 1 / 24;

async function send(w, name, fields, env) {
  const { out } = await w.spawn('gdlc-monitor', ['hook'], { input: w.event(name, fields), env })
    .done;

  return out && JSON.parse(out);
}

async function begin(w, pr, start, env) {
  const input = w.event('SessionStart', { source: 'startup', ...start });

  await w.spawn('gdlc-hook', [], { input, env }).done;
  w.watch(pr);
}

scenario('a prompt calls the user, but only once the agent has been told of work', async (w) => {
  await begin(w, pull(1, failing()));
  assert.equal(await send(w, ...PROMPT), '');
  await w.once();

  const asked = w.github.requests.length;
  const { systemMessage, ...rest } = await send(w, ...PROMPT);

  assert.match(systemMessage, /^your turn: acme\/app#1 has 1 failing.*at a permission prompt$/);
  assert.deepEqual(rest, { terminalSequence: `\x1b]9;gdlc: ${systemMessage}\x07\x07` });
  assert.equal(await send(w, 'Notification', { notification_type: 'idle_prompt' }), '');
  assert.equal(await send(w, 'PermissionRequest'), '');
  assert.equal(await send(w, ...PROMPT, { CLAUDE_CODE_SESSION_ATTENDED: '0' }), '');
  assert.equal(w.github.requests.length, asked);
  await w.hook(...PROMPT);
  assert.equal(await w.stopTurn(), '', 'a turn that has ended waits at no prompt');
});

scenario('Codex and Copilot CLI get the line in their own forms', async (w) => {
  await begin(w, pull(1, failing()), { model: 'm', permission_mode: 'default' });
  await w.once();
  assert.deepEqual(Object.keys(await send(w, 'PermissionRequest', { turn_id: 't' })), [
    'systemMessage',
  ]);
  w.session = 's2';
  await begin(w, pull(2, failing()), {}, { COPILOT_CLI: '1' });
  await w.once();

  const { message, ...rest } = await send(w, PROMPT[0], {
    ...PROMPT[1],
    session_id: undefined,
    sessionId: 's2',
  });

  assert.match(message, /^your turn: acme\/app#2 /);
  assert.deepEqual(rest, { type: 'progress' });
});

for (const end of ['Stop', 'StopFailure']) {
  scenario(`an agent that does nothing is reminded, and the user called at ${end}`, async (w) => {
    await begin(w, pull(1, failing()));
    await w.once();
    w.age(0.75 * HOUR);
    assert.match((await w.once()).out, /failing/);
    assert.equal(await send(w, end), '');
    w.age(0.5 * HOUR);
    assert.match((await w.once()).out, /failing/, 'sooner than the next reminder was due');
    assert.match((await send(w, end)).systemMessage, /^your turn: acme\/app#1 .*has done nothing/);
    assert.deepEqual([await send(w, end), (await w.once()).out], ['', '']);
  });
}

scenario('an agent that is at work calls nobody', async (w) => {
  await begin(w, pull(1, failing()));
  await w.once();
  w.age(2 * HOUR);
  await w.after('ls');
  assert.equal(await send(w, 'Stop'), '');
});

scenario('where the agent is told to ask, the user is called when its turn ends', async (w) => {
  w.config('prSettlement: { merge: ask }', w.home);
  await begin(w, pull(1));
  assert.match(await w.stopTurn(), /ask the user/);
  assert.match(
    (await send(w, 'Stop')).systemMessage,
    /^your turn: acme\/app#1 is settled.*your decision$/,
  );
  assert.equal(await send(w, 'Stop'), '');
});

scenario('a config that breaks while nothing is watched is shown to the user once', async (w) => {
  await w.hook('SessionStart', { source: 'startup' });
  w.config('packs: [');
  assert.match((await send(w, 'Stop')).systemMessage, /config\.yml:\d/);
  assert.equal(await send(w, 'Stop'), '');
});
