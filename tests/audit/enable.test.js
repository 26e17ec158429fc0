// What the broker does for enable, it does for no other command, and for enable only so far.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { BIN, scenario } from '../support/world.js';
import { CRASHES, REFUSED, hostile } from './hostile.js';
import { NEEDS_MOUNTS, machine } from './machine.js';

const TEXT = 'packs: { setInProgress: false, monitors: false }\n';
const read = (file) => fs.readFileSync(file, 'utf8');
const edit = (w, at, length, text, ...more) =>
  hostile(w, `PEER_ENABLE MSG_SWITCH_READ -- MSG_SWITCH_WRITE =${at} =${length}`, text, ...more);

scenario(
  'no other command can edit a config file or offer a step',
  async (w) => {
    for (const peer of 'RUN STOP CHECK DOCTOR STATUS RECORD HOOK TRACK'.split(' ')) {
      for (const message of [
        'SWITCH_READ',
        'SWITCH_WRITE =0 =0 true',
        'AGENT .claude',
        'OFFER =2 .claude =1 =1',
      ])
        assert.match(
          (await hostile(w, `PEER_${peer} MSG_${message}`)).err,
          /message that is refused/,
        );
    }
    for (const message of ['FLIP h = a b c d', 'SCRATCH_WRITE STATE_WATCH a.json x'])
      assert.match((await hostile(w, `PEER_ENABLE MSG_${message}`)).err, REFUSED);
  },
  CRASHES,
);

scenario(
  "enable's worker can write only the switch, once, and not in the user's file unasked",
  async (w) => {
    const [file, users] = [w.config(TEXT), w.config('# Mine.\n', w.home)];
    const value = TEXT.lastIndexOf('false');

    for (const [at, length, text] of [
      [TEXT.indexOf('false'), 5, 'true'],
      [8, 0, ' hooks: true,'],
      [8, 0, ' monitors: true, hooks: true,'],
      [8, 22, ' monitors: true,'],
      [value, 7, 'true'],
      [TEXT.length + 1, 0, 'monitors: true'],
    ]) {
      assert.match((await edit(w, at, length, text)).err, REFUSED);
      assert.equal(read(file), TEXT);
    }
    assert.match((await hostile(w, `PEER_ENABLE MSG_SWITCH_WRITE =${value} =5 true`)).err, REFUSED);

    const again = ['--', 'MSG_SWITCH_WRITE', '=0', '=0', 'monitors: true'];
    assert.match((await edit(w, value, 5, 'true', ...again)).err, REFUSED);
    assert.deepEqual([read(file), read(users)], [TEXT.replace('false }', 'true }'), '# Mine.\n']);

    fs.rmSync(`${w.project}/.config`, { recursive: true });
    fs.symlinkSync(`${w.home}/.config`, `${w.project}/.config`);
    assert.match((await edit(w, 0, 0, 'monitors: true')).err, REFUSED);
    assert.equal(read(users), '# Mine.\n');
  },
  CRASHES,
);

scenario(
  "enable's worker cannot say yes, see an agent's settings, or name a host or a program",
  async (w) => {
    const settings = w.write('home/.claude/settings.json', '{"env":{"KEY":"SECRET"}}');
    const { out, err } = await hostile(
      w,
      'PEER_ENABLE MSG_AGENT .claude -- MSG_OFFER =2 .claude =63 =1',
    );

    assert.match(out, /Add to /);
    assert.doesNotMatch(out + err, /SECRET/);
    assert.equal(read(settings), '{"env":{"KEY":"SECRET"}}');
    for (const offer of ['=0 elsewhere.test', '=1 .sh', '=2 .ssh', '=9 .claude'])
      assert.match((await hostile(w, `PEER_ENABLE MSG_OFFER ${offer} =1 =1`)).err, REFUSED);
  },
  CRASHES,
);

scenario(
  'the policy binds enable',
  async (w) => {
    const enable = (policy, args = 'enable') => {
      w.write('etc/gdlc/policy', policy);
      return w.monitor(args, { via: machine(w) });
    };
    const file = w.config('');

    assert.match((await enable('GDLC_CONFIG=user')).err, /nothing was changed.*enable --user/);
    assert.match((await enable('nonsense', 'enable --user')).err, /ask the administrator/);
    assert.deepEqual([read(file), fs.existsSync(`${w.home}/.config`)], ['', false]);

    const { status, out } = await enable('GDLC_HOSTS=github.localhost', 'enable --user');
    assert.deepEqual([status, w.github.connections], [0, 0]);
    assert.match(out, /now on for all[^]*GDLC_HOSTS/);
  },
  NEEDS_MOUNTS,
);

test('gdlc-monitor has none of that code', () => {
  const asks = (program) => fs.readFileSync(`${BIN}/${program}`).includes('Do that now?');

  assert.deepEqual([asks('gdlc-hook'), asks('gdlc-monitor')], [true, false]);
});
