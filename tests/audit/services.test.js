// What the broker does for a worker, driven one message at a time.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import { aid } from '../support/aids.js';
import { scenario, until } from '../support/world.js';
import { CRASHES, firsts, hostile, start } from './hostile.js';
import { NEEDS_MOUNTS } from './machine.js';

const HOUR = '=3600000';
const state = (w, name = '') => `${w.home}/.local/state/gdlc/${name}`;
const results = (child, count) => until(() => firsts(child).length >= count);

scenario('the state folder is private, and a relative XDG_STATE_HOME is ignored', async (w) => {
  const write = 'PEER_HOOK MSG_SCRATCH_WRITE STATE_WATCH a.json x';
  const mode = (name) => fs.statSync(state(w, name)).mode & 0o777;

  await start(w, write, [], { env: { XDG_STATE_HOME: 'here' } }).done;
  assert.deepEqual(['', 'watch', 'watch/a.json'].map(mode), [0o700, 0o700, 0o600]);
  await start(w, write, [], { env: { XDG_STATE_HOME: w.tmp } }).done;
  assert.equal(w.scratch('gdlc/watch/a.json'), 'x');
});

scenario(
  'a lock is seen by others until it is dropped, and is made again once removed',
  async (w) => {
    const ask = async (script) => firsts(await hostile(w, script));

    assert.deepEqual(await ask('PEER_STATUS MSG_LOCK_TEST =1'), [0]);
    assert.ok(!fs.existsSync(state(w)));

    const holder = start(
      w,
      'PEER_RUN MSG_SLEEP =0 =1 =0 -- MSG_LOCK LOCK_SOLE =1 -- MSG_LOCK LOCK_SHARED =2 -- ' +
        'MSG_LOCK LOCK_SOLE =3 -- MSG_LOCK LOCK_DROP =3 -- ' +
        `MSG_SLEEP ${HOUR} =1 =0 -- MSG_LOCK LOCK_SOLE =1 -- MSG_SLEEP ${HOUR} =0 =0`,
    );
    await results(holder, 5);
    assert.deepEqual(
      await ask(
        'PEER_STOP MSG_LOCK LOCK_SHARED =1 -- MSG_LOCK LOCK_SHARED =2 -- MSG_LOCK LOCK_SOLE =2 -- ' +
          'MSG_LOCK_TEST =2 -- MSG_LOCK_TEST =3',
      ),
      [1, 0, 1, 1, 0],
    );
    fs.rmSync(state(w, 'locks'));
    w.write(state(w, 'watch/a.json'), '');
    await results(holder, 7);
    assert.deepEqual(await ask('PEER_STATUS MSG_LOCK_TEST =1'), [1]);
    holder.kill();
    await holder.done;
    assert.deepEqual(await ask('PEER_STATUS MSG_LOCK_TEST =1'), [0]);
  },
);

scenario('a rest ends when the watch changes, even in a folder that was made again', async (w) => {
  const rest = `MSG_SLEEP ${HOUR} =1 =0`;
  const child = start(
    w,
    `PEER_RUN MSG_SLEEP =0 =1 =0 -- ${rest} -- ${rest} -- ${rest} -- MSG_SLEEP =0 =1 =0 -- ${rest}`,
  );

  await results(child, 1);
  w.write(state(w, 'watch/a.json'), '');
  await results(child, 2);
  fs.renameSync(state(w, 'watch'), state(w, 'old'));
  await results(child, 5);
  w.write(state(w, 'watch/a.json'), '');
  await child.done;
  assert.deepEqual(firsts(child), [0, 1, 1, 1, 0, 1]);
});

scenario('a switch of HEAD changes the stamp, and git lists the branches', async (w) => {
  const tree = async () => (await hostile(w, 'PEER_RUN MSG_TREE', '')).err.match(/last: \d+/)[0];

  w.repo();

  const before = await tree();
  assert.equal(await tree(), before);
  w.git('checkout -b topic');
  assert.notEqual(await tree(), before);
  assert.match(
    (await hostile(w, 'PEER_CHECK MSG_GIT_REFS', '')).err,
    /refs\/heads\/main \w{40} +\* refs\/heads\/topic/,
  );
});

const pauses = ({ err }) => [...err.matchAll(/again in (\d+) ms/g)].map(([, ms]) => Number(ms));

scenario(
  'a worker that keeps dying is restarted ever more slowly, and that is told once',
  async (w) => {
    const [on, off] = [1, 0].map((n) =>
      start(w, `loop MSG_OPTED_IN =${n} -- MSG_SLEEP =0 =0 =0 -- escape`),
    );

    await until(() => [on, off].every((child) => pauses(child).length === 6), 'six pauses', 60000);
    assert.deepEqual(pauses(on), [100, 300, 900, 2700, 8100, 24300]);
    assert.match(on.out, /^gdlc health: nothing is being watched.* -- next step: .*\n$/);
    assert.ok(on.out.endsWith(`${aid('hostile')} doctor\n`));
    assert.equal(off.out, '');
  },
  CRASHES,
);

scenario(
  'a cycle that completes clears the pause',
  async (w) => {
    const child = start(w, 'loop MSG_SLEEP =0 =0 =1 -- escape');

    await until(() => pauses(child).length >= 3);
    assert.deepEqual(pauses(child).slice(0, 3), [100, 100, 100]);
  },
  CRASHES,
);

scenario(
  'a probe finds a full disk, and the cache where the temp folder is read-only',
  async (w) => {
    const probe = (options, prepare) => {
      const script =
        `PATH=/usr/bin:/bin; mount -t tmpfs -o ${options} ` +
        `none "$TMPDIR" && ${prepare}; exec "$@"`;
      const via = ['/usr/bin/unshare', '-m', '/bin/sh', '-c', script, 'sh'];

      return start(
        w,
        'PEER_DOCTOR MSG_SCRATCH_PROBE SCRATCH_PRS -- MSG_SCRATCH_PROBE STATE_LEDGER',
        [],
        { via },
      ).done;
    };
    const { ENOSPC } = os.constants.errno;

    assert.deepEqual(firsts(await probe('size=4k', ':')), [0, 0]);
    assert.deepEqual(firsts(await probe('size=4k', 'echo >"$TMPDIR/x"')), [ENOSPC, 0]);
    assert.deepEqual(firsts(await probe('nr_inodes=2', ': >"$TMPDIR/x"')), [ENOSPC, 0]);
    assert.match(
      (await probe('ro', ':')).err,
      /^hostile: first: 0\n.*\.cache\/gdlc\/gdlc-session-prs/,
    );
    assert.deepEqual(fs.readdirSync(w.home), ['project']);
  },
  NEEDS_MOUNTS,
);
