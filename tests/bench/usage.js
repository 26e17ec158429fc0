// What a program uses: a living one by /proc, and a short one by measure.c.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { aid } from '../support/aids.js';
import { family, field, proc } from '../support/processes.js';
import { sleep, until } from '../support/world.js';

export const sum = (list) => list.reduce((a, b) => a + b, 0);
const each = (child, read) => Object.values(family(child.pid)).map(read);
const total = (child, read) => sum(each(child, read));
const megabytes = (kibibytes) => (kibibytes * 1024) / 1e6;
const schedstat = (pid, column) => Number(proc(pid, 'schedstat').split(' ')[column]);

export const memory = (child) =>
  megabytes(total(child, (pid) => field(pid, 'smaps_rollup', 'Pss')));
export const peak = (child) =>
  megabytes(Math.max(...each(child, (pid) => field(pid, 'status', 'VmHWM'))));
export const descriptors = (child) =>
  total(child, (pid) => fs.readdirSync(`/proc/${pid}/fd`).length);
export const wakeUps = (child) => total(child, (pid) => schedstat(pid, 2));

// In ms: the living processes' own, and that of reaped children.
export const cpu = (child) =>
  total(child, (pid) => schedstat(pid, 0)) / 1e6 +
  10 * sum(proc(child.pid, 'stat').split(') ')[1].split(' ').slice(13, 15).map(Number));

export const stillness = (child) =>
  until(async () => {
    const before = wakeUps(child);

    await sleep(400);
    return wakeUps(child) === before;
  }, 'the program rests');

// The median time and the mean CPU in ms, and the largest process's peak in MB.
export async function measure(w, command, { runs, input = '', status = 0 }) {
  const args = [runs, status, w.write('input', input), ...command].map(String);
  const result = await w.spawn(aid('measure'), args).done;

  assert.equal(result.status, 0, `${command.join(' ')} did not exit ${status}: ${result.err}`);

  const figures = JSON.parse(result.out);
  return { ...figures, peak: megabytes(figures.peak) };
}
