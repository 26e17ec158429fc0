// run.js [PART...]: the benchmark, or those parts of it. docs/performance.md has the method.
// It exits 1 where a figure misses its limit or cannot be taken.
import { execFileSync } from 'node:child_process';
import os from 'node:os';
import { heading } from './report.js';

const PARTS = [
  'size',
  'memory',
  'cycle',
  'events',
  'tidy',
  'delay',
  'turns',
  'points',
  'habits',
  'life',
  'landing',
  'quota',
  'scale',
  'sweep',
  'watch',
  'logs',
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;

if (!chosen.every((name) => PARTS.includes(name))) {
  console.error(`the parts are: ${PARTS.join(' ')}`);
  process.exit(2);
}

const gh = execFileSync('gh', ['--version']).toString().split(' ')[2];
console.log(
  `${os.cpus().length} cores of ${os.cpus()[0].model}, with a load of ` +
    `${os.loadavg()[0]}; Linux ${os.release()}, gh ${gh}, Node ${process.version}`,
);
for (const name of chosen) {
  const part = await import(`./parts/${name}.js`);

  heading(`${part.title} (\`${name}\`)`);
  try {
    await part.run();
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(
  `\n${process.exitCode ? 'FAILED' : 'All limits are kept'}, in ${Math.round(process.uptime())} s.`,
);
