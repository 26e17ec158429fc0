// Reads llvm-cov's JSON on stdin, and holds it to the goals.
import fs from 'node:fs';

const { files } = JSON.parse(fs.readFileSync(0)).data[0];
const folders = {};

for (const { filename, summary } of files) {
  for (const name of [filename.match(/src\/\w+/)[0], 'src']) {
    const sums = (folders[name] ??= { lines: [0, 0], branches: [0, 0] });

    for (const [kind, sum] of Object.entries(sums))
      sums[kind] = [sum[0] + summary[kind].covered, sum[1] + summary[kind].count];
  }
}

const share = ([covered, count]) =>
  `${((100 * covered) / count).toFixed(1)}% of ${count}`.padStart(15);
for (const [name, { lines, branches }] of Object.entries(folders).sort())
  console.log(`${name.padEnd(12)}${share(lines)} lines${share(branches)} branches`);

const [lines, branches] = [folders.src.lines, folders['src/rules'].branches];
if (lines[0] < 0.9 * lines[1] || branches[0] < branches[1]) {
  console.log(
    'The goals are 90% of lines, and every branch of ' +
      'src/rules. build/cov/lines.txt shows what was not run.',
  );
  process.exitCode = 1;
}
