// Writes what Mocha's `json` reporter does, beside this file. That one would write wherever the
// `reporter-option` of the project's config says, since the config wins over the command line.
const { writeFileSync } = require('fs');
const { join } = require('path');

module.exports = function (runner) {
  const report = { stats: { start: new Date() }, passes: [], pending: [], failures: [] };
  const addTo = (list) => (test, error) => list.push({
    title: test.title,
    fullTitle: test.fullTitle(),
    file: test.file,
    currentRetry: test.currentRetry?.(),
    err: error && { stack: String(error.stack || error.message || error) },
  });
  runner.on('pass', addTo(report.passes));
  runner.on('pending', addTo(report.pending));
  runner.on('fail', addTo(report.failures));
  const write = () => writeFileSync(join(__dirname, 'mocha.json'), JSON.stringify(report));
  runner.once('end', () => {
    write();
    // An assertion may still throw after the last test. Node then exits with a code that could
    // pass for the number of failures, so the error is reported as Mocha reports one before the end.
    process.on('uncaughtExceptionMonitor', (error) => {
      const title = 'Uncaught error outside test suite';
      addTo(report.failures)({ title, fullTitle: () => title }, error || title);
      write();
    });
  });
};
