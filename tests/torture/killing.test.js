import assert from 'node:assert/strict';
import fs from 'node:fs';
import { check, issue, pull } from '../support/items.js';
import { family, isAlive, proc } from '../support/processes.js';
import { scenario, sleep, until } from '../support/world.js';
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

    w.repo();
    w.activate(issue(2));
    github.keepAlive = false;
    // So that login lives long enough to be hit.
    w.write('home/.config/gh/hosts.yml', `localhost: { padding: [${'a,'.repeat(100000)}] }`);
    for (let round = 0; round < 500; round++) {
      Object.assign(pr, {
        headRefOid: String(round).padEnd(40, 'f'),
        checks: [check(`round ${round}`, 'FAILURE')],
      });

      const monitor = w.loop('--interval 10ms --stale-after 0s');
      const wanted = ['broker', 'worker', 'net', 'dial', 'login', 'git'][round % 6];
      let processes = {};

      await sleep(draw(wanted === 'login' ? 5 : 80));
      for (let look = 0; look < 100 && !processes[wanted]; look++) {
        processes = family(monitor.pid);
        await sleep(0);
      }

      const victim = processes[wanted] ? wanted : 'broker';
      counts[victim] = (counts[victim] ?? 0) + 1;
      kill(processes[victim]);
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
    let kept = [];

    for (let number = 1; number <= 500; number++) {
      const input = w.event('PostToolUse', {
        tool_name: 'Bash',
        tool_input: { command: `gh issue develop ${number} -R a/b; gh pr create` },
        tool_response: { stdout: github.url(pull(number)) },
      });
      const hook = w.spawn('gdlc-hook', [], { input });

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
