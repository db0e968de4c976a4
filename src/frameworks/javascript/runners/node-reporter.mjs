// Prints the events that `results::formats::node` reads.
export default async function* (events) {
  const line = (event) => JSON.stringify(event) + '\n';
  const crash = (file, error) => line({ type: 'test:crash', file, error });
  const running = new Map();
  let lastFile, reportsCompletion;
  yield line({ type: 'test:begin', date: new Date() });
  for await (const { type, data } of events) {
    const key = [data?.file, data?.line, data?.column, data?.name].join();
    const error = data?.details?.error;
    if (type === 'test:pass' || type === 'test:fail') {
      const cause = error?.cause ?? error;
      lastFile = data.file;
      yield line({
        type, ...data, details: undefined, kind: data.details.type,
        failure: error?.failureType, error: cause?.stack ?? cause?.toString(),
      });
    } else if (type === 'test:dequeue') {
      running.set(key, data);
    } else if (type === 'test:complete') {
      reportsCompletion = true;
      running.delete(key);
      // Once a test has failed, node reports no failure of its file.
      if (error?.failureType === 'subtestsFailed' && (error.signal || error.exitCode > 1)) {
        yield crash(data.file, `its process ended with ${error.signal ?? error.exitCode}`);
      }
    } else if (type === 'test:diagnostic' && /^\w+: .* generated asynchronous activity after/s.test(data.message)) {
      yield crash(data.file ?? lastFile, data.message);
    }
  }
  for (const { file, name } of reportsCompletion ? running.values() : []) {
    yield crash(file, `its process ended during "${name}"`);
  }
  yield line({ type: 'test:end' });
}
