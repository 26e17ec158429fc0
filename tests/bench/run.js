// make bench. docs/performance.md has the method. It exits 1 where a figure misses its goal.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { aid } from '../support/aids.js';
import { bug, card, check, issue, pull, review, thread } from '../support/items.js';
import { certificate } from '../support/pki.js';
import { family, field, proc } from '../support/processes.js';
import { BIN, BOARD, MONITORS_ON, World, sleep, until } from '../support/world.js';

const sum = (list) => list.reduce((a, b) => a + b, 0);
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
const pids = (child) => Object.values(family(child.pid));
const megabytes = (child) =>
  (sum(pids(child).map((pid) => field(pid, 'smaps_rollup', 'Pss'))) * 1024) / 1e6;
const descriptors = (child) =>
  sum(pids(child).map((pid) => fs.readdirSync(`/proc/${pid}/fd`).length));
const wakeUps = (child) =>
  sum(pids(child).map((pid) => Number(proc(pid, 'schedstat').split(' ')[2])));

// Time on a processor, in ms: the living processes' own, and that of reaped children.
const cpu = (child) =>
  sum(pids(child).map((pid) => Number(proc(pid, 'schedstat').split(' ')[0]))) / 1e6 +
  10 * sum(proc(child.pid, 'stat').split(') ')[1].split(' ').slice(13, 15).map(Number));

function show(name, value, unit, goal) {
  const missed = value > goal;

  console.log(
    `${name.padEnd(62)}${String(Number(value.toPrecision(3))).padStart(7)} ${unit.padEnd(4)}${goal === undefined ? '' : `goal ${goal}`}${missed ? '  MISSED' : ''}`,
  );
  if (missed) process.exitCode = 1;
}

// As github.com's: a P-256 leaf and intermediate under a P-384 root, among the machine's own roots.
const top = certificate({ key: 'P-384', digest: 'sha384' });
const middle = certificate({ issuer: top, ca: true, digest: 'sha384' });
const leaf = certificate({ issuer: middle });

async function inWorld(pulls, body) {
  const w = await World.start({ cert: leaf.pem + middle.pem, key: leaf.key });
  const answers = new Map();

  w.env.SSL_CERT_FILE = w.write(
    'bundle.pem',
    fs.readFileSync('/etc/ssl/certs/ca-certificates.crt') + top.pem,
  );
  w.config(MONITORS_ON + BOARD);
  w.repo();
  w.watch(
    ...many(pulls, (n) =>
      pull(n, {
        checks: many(8, (i) => check(`job ${i}`, i > 1 ? 'SUCCESS' : 'FAILURE')),
        reviewThreads: many(4, (i) => thread(`src/file${i}.c`, true)),
        latestOpinionatedReviews: [review('reviewer', 'APPROVED')],
      }),
    ),
    issue(1001, bug()),
    issue(1002),
  );
  w.activate(issue(1003, { projectItems: [card('In progress')] }));
  w.github.requests = { push: () => {} };
  Object.assign(w, { cycles: 0, queries: new Map() });
  // bug-triage asks last, so its answer ends the cycle, and the connection.
  w.github.always = (_, record) => {
    const key = record.query + record.variables?.number0;
    const last = record.query.includes('labels');

    if (!answers.has(key)) answers.set(key, JSON.stringify(w.github.answer(record)[1]));
    w.queries.set(key, record);
    w.cycles += last;
    w.resumed = record.resumed;
    return [
      200,
      answers.get(key),
      { 'content-type': 'application/json', connection: last ? 'close' : 'keep-alive' },
    ];
  };
  try {
    await body(w);
    assert.deepEqual([w.github.faults, w.children.map(({ err }) => err).join('')], [[], '']);
  } finally {
    await w.stop();
  }
}

const reach = (w, cycles) => until(() => w.cycles >= cycles, `${cycles} cycles`, 1200000);

// The interval is read at each cycle, so a long one in the user's file brings the monitor to rest.
async function rest(w) {
  w.config('monitors: { interval: 3s }', w.home);
  await sleep(1200);
}

async function hurry(w, cycles) {
  w.config('monitors: { interval: 10ms }', w.home);
  await reach(w, w.cycles + cycles);
}

async function cycleCost(w, cycles, more = '') {
  w.config('monitors: { interval: 10ms }', w.home);

  const monitor = w.spawn('gdlc-monitor', `run --initial-delay 0s ${more}`.trim().split(' '));
  await reach(w, w.cycles + 3);
  await rest(w);

  const [before, start] = [cpu(monitor), w.cycles];
  await hurry(w, cycles);
  await rest(w);
  return { monitor, ms: (cpu(monitor) - before) / (w.cycles - start) };
}

async function measure(w, runs, input, ...command) {
  const { status, out, err } = await w.spawn(aid('measure'), [
    String(runs),
    w.write('input', input),
    ...command,
  ]).done;

  assert.equal(status, 0, err);
  return JSON.parse(out);
}

const which = (name) =>
  execFileSync('sh', ['-c', `command -v ${name}`])
    .toString()
    .trim();
const version = (name) => execFileSync(name, ['--version']).toString().split('\n')[0];
console.log(
  `${os.cpus()[0].model}, ${os.cpus().length} cores; Linux ${os.release()}; node ${process.version}; ${version('gh')}\n`,
);

for (const program of ['gdlc-monitor', 'gdlc-hook'])
  show(`size of ${program}`, fs.statSync(`${BIN}/${program}`).size / 1024, 'KiB', 768);

await inWorld(5, async (w) => {
  const event = (stdout) =>
    w.event('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'cd src && ls -l | head' },
      tool_response: { stdout },
    });
  const floor = await measure(w, 500, '', aid('nothing'));
  const node = await measure(w, 50, '', process.execPath, '-e', '');
  const hook = await measure(w, 500, event('a line of output\n'.repeat(10)), `${BIN}/gdlc-hook`);

  show('a static program that does nothing', floor.time, 'ms');
  show("node -e ''", node.time, 'ms');
  show('hook, on an event that concerns no rule', hook.time, 'ms', 2);
  show('  as a share of node', hook.time / node.time, '', 0.05);
  for (const size of [1, 10]) {
    const large = await measure(
      w,
      20,
      event('a line of output\n'.repeat((size * 1e6) / 18)),
      `${BIN}/gdlc-hook`,
    );

    show(`hook, on an event of ${size} MB`, large.time, 'ms');
    show('  its peak memory', (large.peak * 1024) / 1e6, 'MB');
  }
});

await inWorld(5, async (w) => {
  const idle = w.spawn(aid('nothing'), ['pause']);

  w.config('');

  const off = w.spawn('gdlc-monitor', 'run --initial-delay 0s'.split(' '));
  await sleep(500);
  show('memory of a static program that does nothing', megabytes(idle), 'MB');
  show('memory with the pack off', megabytes(off), 'MB', 0.6);
});

await inWorld(5, async (w) => {
  const { monitor, ms } = await cycleCost(w, 300);
  let gh = 0;

  assert.equal(w.resumed, false);
  monitor.kill();
  for (const { query, variables } of [...w.queries.values()]) {
    gh += (
      await measure(
        w,
        10,
        JSON.stringify({ query, variables }),
        which('gh'),
        'api',
        'graphql',
        '--input',
        '-',
      )
    ).cpu;
  }
  show('CPU of gh, sending the same three queries', gh, 'ms');
  show('CPU a cycle, with a full handshake', ms, 'ms', 20);
  show('  as a share of gh', ms / gh, '', 0.1);
  show(
    'CPU of a first cycle, which also reads the roots and runs git',
    (await measure(w, 20, '', `${BIN}/gdlc-monitor`, 'run', '--once')).cpu,
    'ms',
  );
});

let resumed;
await inWorld(5, async (w) => {
  w.github.allowResumption();

  const { monitor, ms } = await cycleCost(w, 300);
  const [memory, open, woken] = [megabytes(monitor), descriptors(monitor), wakeUps(monitor)];

  assert.equal(w.resumed, true);
  resumed = ms;
  await sleep(1000);
  show('CPU a cycle, with the TLS session resumed', ms, 'ms', 5);
  show('wake-ups between cycles', wakeUps(monitor) - woken, '', 0);
  show('resting memory, all three monitors', memory, 'MB', 1.25);
  await hurry(w, Number(process.env.BENCH_CYCLES ?? 10000));
  await rest(w);
  show(`  after ${w.cycles} cycles`, megabytes(monitor), 'MB', 1.25);
  show('  descriptors gained', descriptors(monitor) - open, '', 0);
});

await inWorld(5, async (w) => {
  w.github.allowResumption();
  show(
    'CPU of one look by git, in a small tree',
    (await cycleCost(w, 300, '--stale-after 0s')).ms - resumed,
    'ms',
  );
});

for (const pulls of [50, 500]) {
  await inWorld(pulls, async (w) => {
    w.github.allowResumption();

    const { monitor, ms } = await cycleCost(w, 5000 / pulls);

    show(`CPU a cycle, with ${pulls} pull requests`, ms, 'ms');
    show(
      '  peak memory of the worker',
      (field(family(monitor.pid).worker, 'status', 'VmHWM') * 1024) / 1e6,
      'MB',
    );
    show('  resting memory afterwards', megabytes(monitor), 'MB');
  });
}
