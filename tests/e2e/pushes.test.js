// Pushes by tools whose words the hook does not know, against a real remote in a folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, pull } from '../support/items.js';
import { recorded } from '../support/record.js';
import { scenario } from '../support/world.js';

const pushed = (w) => recorded(w, 'push').map(({ key }) => key);
const commit = (w, text, cwd) => w.git(`commit --allow-empty -m ${text}`, cwd);

// Returns a colleague's clone. git reaches the folder, and the programs see the stand-in's name.
async function begin(w) {
  const [remote, clone] = [w.folder('remote'), w.folder('clone')];

  w.repo();
  w.git('init --bare', remote);
  w.run = (command, cwd) =>
    w.git(`-c url.${remote}.insteadOf=https://${w.github.host}/acme/app.git ${command}`, cwd);
  w.run('push origin main');
  w.git(`clone ${remote} .`, clone);
  await w.hook('SessionStart', { source: 'startup' });
  return clone;
}

async function call(w, command, ...steps) {
  await w.before(command);
  for (const step of steps) w.run(step);
  await w.after(command);
}

scenario('a stack that any tool pushes is watched, and continues the turn', async (w, github) => {
  await begin(w);
  for (const [number, name] of [
    [1, 'me/one'],
    [2, 'me/deep/two'],
  ]) {
    w.git(`switch -c ${name}`);
    commit(w, name);
    github.put(pull(number, { ...failing(), headRefName: name }));
  }
  w.git('switch main');
  await call(w, './tools/check-and-go', 'fetch origin', 'push origin me/one me/deep/two');
  assert.deepEqual(pushed(w).sort(), ['me/deep/two', 'me/one']);

  const told = await w.stopTurn();

  for (const pattern of [/#1\b/, /#2\b/, /failing/]) assert.match(told, pattern);
});

scenario('a push counts however the branch was moved, and only once', async (w) => {
  await begin(w);
  await call(
    w,
    'jj git push',
    'commit --allow-empty -m a',
    'update-ref refs/remotes/origin/a/a HEAD',
  );
  await call(
    w,
    'make it',
    'commit --allow-empty -m b',
    'push origin HEAD:refs/heads/a/b',
    'reset HEAD~',
  );
  await call(w, 'go', 'push origin HEAD:refs/heads/c', 'fetch origin');
  await w.before('git push origin main:d');
  w.run('push origin main:d');
  await w.after('git push origin main:d');
  await w.mcp('mcp__git__send', {}, {}, 'PreToolUse');
  w.run('push origin main:e');
  await w.mcp('mcp__git__send', {});
  await w.before('sh x.sh');
  w.run('push origin main:f');
  await w.failed('sh x.sh', 'a later step failed');
  assert.deepEqual(pushed(w), ['a/a', 'a/b', 'c', 'd', 'e', 'f']);
});

scenario("a repository's very first push counts", async (w) => {
  w.repo();
  await w.hook('SessionStart', { source: 'startup' });
  await w.before('./publish');
  w.push();
  await w.after('./publish');
  assert.deepEqual(pushed(w), ['main']);
});

scenario("a fetch, a pull and someone else's push are not the session's", async (w) => {
  const clone = await begin(w);
  const theirs = (name) => {
    commit(w, name, clone);
    w.git(`push origin HEAD:refs/heads/${name}`, clone);
    return w.git('rev-parse HEAD', clone).trim();
  };

  w.run('push origin main:mine');
  theirs('a');
  await call(w, 'gt sync', 'fetch origin', 'switch a');
  theirs('a');
  await call(w, './update', 'pull --ff-only');

  const head = theirs('b');

  await call(w, 'jj git fetch', 'fetch origin b', `update-ref refs/remotes/origin/c ${head}`);
  await call(w, './tidy', 'remote rename origin up', 'remote rename up origin');
  w.git(`worktree add -b other ${w.top}/other`);
  commit(w, 'other', `${w.top}/other`);
  await call(w, 'npm test', 'push origin other');
  await call(w, 'sleep 9; ls', 'push origin a:meanwhile');
  await call(w, 'npm test');
  assert.deepEqual(pushed(w), []);
});

scenario(
  'a command that moves no remote branch leaves the stamp, for which git is run, as it is',
  async (w) => {
    await begin(w);

    const pointer = `${w.home}/.local/state/gdlc/sessions/s1.json`;

    await call(w, 'npm test');

    const before = fs.readFileSync(pointer, 'utf8');

    await call(w, 'npm test', 'commit --allow-empty -m a', 'branch b');
    assert.equal(fs.readFileSync(pointer, 'utf8'), before);
  },
);
