// Returns a function that takes the count so far, and prints it at most every 20 s.
export function progress(what, total) {
  let shown = Date.now();

  return (done) => {
    if (Date.now() - shown < 20000) return;
    shown = Date.now();
    console.error(`${what}: ${done} of ${total}`);
  };
}
