// Simulated time for programs that are linked with skipping.c. It passes as real time does while
// any of them works, and jumps ahead when all of them rest.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { aid } from '../support/aids.js';
import { sleep, until } from '../support/world.js';

export const MINUTE = 60000;
const BOARD_BYTES = 512;

export class Clock {
  skipped = 0;
  monitors = [];

  constructor(w) {
    this.w = w;
    w.github.now = () => this.now();
    w.env.SKIPPING = w.write('clock', Buffer.alloc(BOARD_BYTES));
  }

  now() {
    return Date.now() + this.skipped;
  }

  // For each monitor, in how many ms it wakes, or null while it works.
  rests() {
    const board = fs.readFileSync(this.w.env.SKIPPING);
    const steady = Number(process.hrtime.bigint() / 1000000n) + this.skipped;

    return this.monitors.map((_, seat) => {
      const end = Number(board.readBigInt64LE(8 + 8 * seat));
      return end === 0 ? null : end - steady;
    });
  }

  skip(ms) {
    this.skipped += ms;
    fs.writeFileSync(this.w.env.SKIPPING, BigInt64Array.of(BigInt(this.skipped)), { flag: 'r+' });
  }

  async runTo(time) {
    for (let moved = Date.now(); this.now() < time; await sleep(1)) {
      const rests = this.rests();

      if (rests.every((ms) => ms > 0)) {
        this.skip(Math.min(...rests, Math.max(0, time - this.now())));
        moved = Date.now();
      }
      for (const [seat, ms] of this.rests().entries())
        if (ms !== null && ms <= 0) this.monitors[seat].kill('SIGWINCH');
      assert.ok(Date.now() - moved < MINUTE, 'a monitor never came to rest');
    }
  }

  // Starts gdlc-monitor in the world's project.
  async startMonitor(args = ['run']) {
    const seat = this.monitors.length;

    this.monitors.push(this.w.spawn(aid('skipping-monitor'), args, { env: { SEAT: seat } }));
    await until(() => this.rests()[seat] !== null);
    return this.monitors[seat];
  }

  // Shows the hook a command that has run, and gives the monitor real time to hear of it.
  async after(command, stdout = '') {
    const input = this.w.event('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command },
      tool_response: { stdout },
    });

    await this.w.spawn(aid('skipping-hook'), [], { input }).done;
    await sleep(20);
  }
}
