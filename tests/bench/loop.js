// The shipped monitor, driven through many cycles by the interval in the user's file.
import assert from 'node:assert/strict';
import { until } from '../support/world.js';
import { keyOf, rememberAnswers } from './stage.js';
import { cpu, stillness } from './usage.js';

export class Loop {
  cycles = 0;
  resumed = 0; // cycles that had no full handshake
  onCycle = () => {};

  static async start(w) {
    const loop = Object.assign(new Loop(), { w, answers: rememberAnswers(w.github) });
    const answer = w.github.always;

    await w.once();
    w.github.requests = [];
    await w.once();
    loop.requests = w.github.requests;
    w.github.requests = { push() {} };

    // The last request of a cycle ends the connection, as a real interval would.
    const last = keyOf(loop.requests.at(-1));
    w.github.always = (response, record) => {
      const [status, body, headers] = answer(response, record);

      if (keyOf(record) !== last) return [status, body, headers];
      loop.resumed += record.resumed;
      loop.onCycle(++loop.cycles);
      return [status, body, { ...headers, connection: 'close' }];
    };
    loop.setInterval('10ms');
    loop.monitor = w.spawn('gdlc-monitor', ['run', '--initial-delay', '0s']);
    await loop.run(3);
    return loop;
  }

  setInterval(interval) {
    this.w.config(`monitors: { interval: ${interval} }`, this.w.home);
  }

  // Runs at least that many cycles and comes to rest. Returns the CPU of one, in ms.
  async run(cycles) {
    const [used, start, connections] = [cpu(this.monitor), this.cycles, this.w.github.connections];

    this.setInterval('10ms');
    await until(() => this.cycles >= start + cycles, `${cycles} cycles`, 600000);
    this.setInterval('3s');
    await stillness(this.monitor);
    assert.ok(this.w.github.connections - connections >= cycles, 'each cycle connects anew');
    return (cpu(this.monitor) - used) / (this.cycles - start);
  }
}
