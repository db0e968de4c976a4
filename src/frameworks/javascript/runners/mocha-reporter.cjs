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
  runner.once('end', () => writeFileSync(join(__dirname, 'mocha.json'), JSON.stringify(report)));
};
