// Vitest's JSON leaves out the errors of suites and the unhandled ones. This adds them to that
// report, as `errorsOutsideTests`, once Vitest has written it. `REPORT` stands for its path.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const text = (error) => error?.stack ?? error?.message ?? String(error);

function ofSuite(suite, file, titles) {
  const own = (suite.result?.errors ?? []).map((error) => ({ file, titles, message: text(error) }));
  const inner = suite.tasks.filter((task) => task.tasks);
  return own.concat(inner.flatMap((task) => ofSuite(task, file, [...titles, task.name])));
}

export default class {
  onInit(vitest) {
    // Before version 3, the command line has no option for this.
    for (const { config } of [vitest, ...vitest.projects]) config.includeTaskLocation = true;
    // The failure of a global teardown is only logged.
    const closing = [];
    const log = vitest.logger.error.bind(vitest.logger);
    vitest.logger.error = (...parts) => {
      if (parts[0] === 'error during close') closing.push(parts[1]);
      log(...parts);
    };
    process.once('exit', () => {
      const path = REPORT;
      if (!existsSync(path)) return;
      const unhandled = vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors();
      const files = vitest.state.getFiles();
      const fileOf = (error) => files.find((file) => file.filepath === error?.VITEST_TEST_PATH)?.filepath;
      const errorsOutsideTests = [
        ...files.flatMap((file) => ofSuite(file, file.filepath, [])),
        ...[...unhandled, ...closing].map((error) => ({ file: fileOf(error), titles: [], message: text(error) })),
      ];
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), errorsOutsideTests }));
    });
  }
}
