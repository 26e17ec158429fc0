import assert from 'node:assert/strict';
import fs from 'node:fs';
import { check, issue, pull } from '../support/items.js';
import { isAlive, proc } from '../support/processes.js';
import { scenario, sleep, until } from '../support/world.js';
import { progress } from './progress.js';
import { assertWhole } from './whole.js';

let seed = 7;
const draw = (below) => (seed = (seed * 48271) % 2147483647) % below;

// By their folder, since an orphan has a new parent.
const survivors = (w) =>
  fs.readdirSync('/proc').filter((pid) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`) === w.project && isAlive(pid);
    } catch {
      return false;
    }
  });

// Reads only the processes that are new, since a child may live for a millisecond.
async function findChild(parent, name, older) {
  const pattern = new RegExp(`^\\d+ \\((gdlc-)?${name}\\) \\S ${parent} `);

  for (const end = Date.now() + 2000; Date.now() < end; await sleep(0)) {
    const found = fs
      .readdirSync('/proc')
      .find((pid) => !older.has(pid) && pattern.test(proc(pid, 'stat')));

    if (found) return Number(found);
  }
  return null;
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    assert.equal(error.code, 'ESRCH');
  }
}

scenario(
  '500 SIGKILLs of a monitor: our files are whole, no finding is lost, no orphan is left',
  async (w, github, t) => {
    const pr = w.watch(pull(1));
    const counts = {};
    const show = progress('kills of a monitor', 500);

    w.repo();
    w.activate(issue(2));
    github.keepAlive = false;
    for (let round = 0; round < 500; round++) {
      show(round);
      Object.assign(pr, {
        headRefOid: String(round).padEnd(40, 'f'),
        checks: [check(`round ${round}`, 'FAILURE')],
      });

      const wanted = ['broker', 'worker', 'net', 'dial', 'login', 'git'][round % 6];
      // So that login lives long enough to be hit.
      const padding = 'a,'.repeat(wanted === 'login' ? 100000 : 1);
      const older = new Set(fs.readdirSync('/proc'));

      w.write('home/.config/gh/hosts.yml', `localhost: { padding: [${padding}] }`);
      github.requests = [];

      const monitor = w.loop('--interval 10ms --stale-after 0s');

      await sleep(draw(wanted === 'login' ? 5 : 80));

      const child = wanted === 'broker' ? null : await findChild(monitor.pid, wanted, older);
      const victim = child ? wanted : 'broker';

      counts[victim] = (counts[victim] ?? 0) + 1;
      kill(child ?? monitor.pid);
      if (victim !== 'broker')
        await until(
          () => monitor.out.includes(`"round ${round}"`),
          `round ${round} recovers: ${proc(monitor.pid, 'comm')}`,
        );
      monitor.kill('SIGKILL');
      await monitor.done;
      await until(() => survivors(w).length === 0);
      assertWhole(w);
      assert.match(monitor.out + (await w.once()).out, new RegExp(`"round ${round}"`));
    }
    t.diagnostic(JSON.stringify(counts));
    assert.equal(Object.keys(counts).length, 6);
  },
  { crashes: true, timeout: 1800000 },
);

scenario(
  '500 SIGKILLs of a hook: our files are whole, no earlier record is lost, no orphan is left',
  async (w, github, t) => {
    const show = progress('kills of a hook', 500);
    let kept = [];

    for (let number = 1; number <= 500; number++) {
      const input = w.event('PostToolUse', {
        tool_name: 'Bash',
        tool_input: { command: `gh issue develop ${number} -R a/b; gh pr create` },
        tool_response: { stdout: github.url(pull(number)) },
      });
      const hook = w.spawn('gdlc-hook', [], { input });

      show(number);
      await sleep(draw(8));
      hook.kill('SIGKILL');
      await hook.done;
      await until(() => survivors(w).length === 0);
      assertWhole(w);
      assert.deepEqual(w.listed('prs').slice(0, kept.length), kept);
      kept = w.listed('prs');
    }
    assert.ok(kept.length > 0 && kept.length < 500);
    t.diagnostic(`${kept.length} had written their record`);
  },
  { crashes: true, timeout: 1800000 },
);
