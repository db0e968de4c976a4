#!/usr/bin/env node
// Starts the program, which is in the one optional package that npm has installed for this platform.
"use strict";

const { spawn } = require("node:child_process");

const platformPackage = `@reqmatrix/${process.platform}-${process.arch}`;
const fileName = process.platform === "win32" ? "reqmatrix.exe" : "reqmatrix";
/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Exits as reqmatrix does when it cannot do its job.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findProgram() {
  try {
    return require.resolve(`${platformPackage}/${fileName}`);
  } catch {
    return fail(
      `the package ${platformPackage} is not installed. Install reqmatrix again without --omit=optional, ` +
        "or build it with cargo if there is no package for this platform.",
    );
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
// The program has test runners to stop, so the launcher passes a signal on and waits.
for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot start reqmatrix: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
