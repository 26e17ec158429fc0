import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { failing, pull } from '../support/items.js';
import { MONITORS_ON, scenario, until } from '../support/world.js';
import { assertWhole, stateOf } from './whole.js';

const lines = ({ out }) => out.split('\n').length - 1;

scenario(
  'a full disk: a finding is told once, and stored when there is room',
  async (w, github) => {
    const disks = [w.tmp, w.folder(stateOf(w))];

    for (const disk of disks)
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64k', 'tmpfs', disk]);
    try {
      w.watch(pull(1, failing()));
      for (const disk of disks)
        assert.throws(() => w.write(`${disk}/filler`, Buffer.alloc(1 << 20)), /ENOSPC/);

      const monitor = w.loop();
      await until(() => github.requests.length > 5);
      assert.match(monitor.err, /No space left/);
      assert.match((await w.after('gh issue develop 1 -R a/b')).err, /No space left/);
      for (const disk of disks) fs.rmSync(`${disk}/filler`);
      await until(() => w.scratch('gdlc-monitor-scratch/s1-pr-settlement.json'));
      await until(() => fs.existsSync(w.ledger));
      monitor.kill('SIGKILL');
      await monitor.done;
      assertWhole(w);
      assert.equal(lines(monitor), 1);
    } finally {
      execFileSync('umount', ['-l', ...disks]);
    }
  },
);

scenario(
  'scratch and state that are removed mid-run repeat nothing, and are made again',
  async (w, github) => {
    const first = w.watch(pull(1, failing()));
    const monitor = w.loop();

    await until(() => github.requests.length > 2);
    for (const folder of [w.tmp, stateOf(w)]) fs.renameSync(folder, `${folder}.gone`);
    w.watch(first, pull(2, failing()));
    await until(() => w.scratch('gdlc-monitor-scratch/s1-pr-settlement.json'));
    await until(() => /#2/.test(monitor.out) && fs.existsSync(w.ledger));
    await w.cycles(3);
    assert.deepEqual(monitor.out.match(/#\d/g), ['#1', '#2'], monitor.out);
  },
);

scenario(
  'a server that drips bytes is given up on at the limit, and asked again',
  async (w, github) => {
    w.watch(pull(1, failing()));
    github.script = [
      (response) => {
        const drip = setInterval(() => response.write(' '), 200);
        response.on('close', () => clearInterval(drip));
      },
    ];

    const monitor = w.loop();
    await until(() => monitor.out, 'the finding', 60000);
    assert.match(monitor.err, /30 s/);
  },
);

const CAP = { via: ['/bin/sh', '-c', 'ulimit -v 131072 && exec "$@"', 'sh'] };
const filled = (unit, bytes) => unit.repeat(Math.floor(bytes / unit.length));
const MIB = 1 << 20;

// The limit, the words of its refusal, and a function that feeds in an input of some size.
const limits = {
  'a config file': [
    MIB / 4,
    /256 KiB/,
    async (w, size) => {
      w.config(
        MONITORS_ON +
          filled('k: [a,b]\n', size)
            .replace(/k/g, (_, at) => at.toString(36))
            .slice(0, size)
            .replace(/[^\n]*$/, ''),
      );
      return w.once(CAP);
    },
  ],
  'hosts.yml': [
    MIB / 4,
    /256 KiB/,
    async (w, size) => {
      w.write('home/.config/gh/hosts.yml', filled('#\n', size));
      return w.monitor('doctor', CAP);
    },
  ],
  'a scratch file': [
    MIB,
    /1 MiB/,
    async (w, size) => {
      w.write(
        'tmp/gdlc-session-prs/s1.jsonl',
        filled('{"owner":"acme","repo":"app","pullNumber":1}\n', size),
      );
      return w.once(CAP);
    },
  ],
  // A scan to the end from each of these URLs would never finish. One pass is far inside the 5 s.
  'an event': [
    16 * MIB,
    /16 MiB/,
    (w, size) => w.after('gh pr create', filled('https://'.padEnd(80, 'a'), size), CAP),
  ],
  "an event's values": [
    250000,
    /250,000/,
    (w, size) => w.hook('Stop', { list: Array(size).fill(0) }, CAP),
  ],
  'a command': [20000, /20,000/, (w, size) => w.before(filled('a ', 2 * size), CAP)],
  'a reply': [
    8 * MIB,
    /8 MiB/,
    async (w, size) => {
      w.github.always = [200, { data: { i0: { it: { state: 'CLOSED', x: filled('x', size) } } } }];
      return w.monitor('check acme/app#1', CAP);
    },
  ],
  "a reply's values": [
    250000,
    /250,000/,
    async (w, size) => {
      w.github.always = [
        200,
        { data: { i0: { it: { state: 'CLOSED', x: Array(size).fill(0) } } } },
      ];
      return w.monitor('check acme/app#1', CAP);
    },
  ],
};

for (const [name, [limit, refusal, feed]] of Object.entries(limits)) {
  scenario(`in 128 MiB, ${name} is taken below its limit and refused above it`, async (w) => {
    w.watch(pull(1));

    const below = await feed(w, limit - 1000);
    const above = await feed(w, limit + 1000);
    assert.equal(below.err, '');
    assert.doesNotMatch(below.out, refusal);
    assert.match(above.err + above.out, refusal);
  });
}

scenario('in 128 MiB, 500 pull requests are watched', async (w) => {
  w.watch(...Array.from({ length: 500 }, (_, i) => pull(i + 1, failing())));

  const result = await w.once(CAP);
  assert.deepEqual([result.status, result.err, lines(result)], [0, '', 1]);
});
