// score-logs.js FOLDER: how much of what explains real failures is in show's output.
// The folder has NAME.log or NAME.log.gz for each NAME in its signals.json. There a log has a list
// of signals, and a signal is a list of spellings, of which the output must have one.
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { pull } from './support/items.js';
import { job, serveLogs } from './support/logs.js';
import { World } from './support/world.js';

const folder = process.argv[2];

if (!folder) {
  console.error('usage: node tests/score-logs.js FOLDER');
  process.exit(2);
}

const labels = Object.entries(JSON.parse(fs.readFileSync(`${folder}/signals.json`)));
const squeeze = (text) => text.replace(/\s+/g, ' ');
const read = (file) =>
  fs.existsSync(file) ? fs.readFileSync(file) : gunzipSync(fs.readFileSync(`${file}.gz`));
const total = { found: 0, signals: 0, bytes: 0 };
const logs = {};
const w = await World.start();

try {
  w.github.put(pull(1, { checks: [job(9)] }));
  await serveLogs(w.github, logs);
  for (const [name, signals] of labels) {
    logs[9] = read(`${folder}/${name}.log`);

    const { out } = await w.monitor('show acme/app#1');
    const missed = signals.filter((all) => !all.some((s) => squeeze(out).includes(squeeze(s))));
    const [found, bytes] = [signals.length - missed.length, Buffer.byteLength(out)];

    console.log(`${name}: ${found} of ${signals.length}, in ${bytes} bytes`);
    for (const [spelling] of missed) console.log(`  missed: ${spelling}`);
    total.found += found;
    total.signals += signals.length;
    total.bytes += bytes;
  }
} finally {
  await w.stop();
}
console.log(
  `${total.found} of ${total.signals} signals, in ${Math.round(total.bytes / labels.length)} bytes a log`,
);
