// Prints figures as the rows of docs/performance.md, and notes a missed limit in the exit status.
const digits = (value) =>
  (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString('en-US');

export const amount = (value, unit) => `${digits(value)} ${unit}`.trim();

export function heading(title) {
  console.log(`\n## ${title}\n\n| Figure | Measured | Limit |\n| --- | --- | --- |`);
}

export function show(name, value, unit, { most, least } = {}) {
  const kept = value <= (most ?? Number.MAX_VALUE) && value >= (least ?? -Number.MAX_VALUE);
  const limit =
    (most === undefined ? '' : `${amount(most, unit)} `) +
    (least === undefined ? '' : `at least ${amount(least, unit)} `);

  console.log(`| ${name} | ${amount(value, unit)} | ${limit}|${kept ? '' : ' MISSED'}`);
  if (!kept) process.exitCode = 1;
}
