// `pack.js FOLDER` writes the launcher's package there, and `pack.js FOLDER TARGET PROGRAM` that of one platform.
"use strict";

const { execSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

/**
 * The `os` and `cpu` of each target. The programs for Linux are static, so they need no C library.
 * @type {Record<string, [string, string]>}
 */
const PLATFORMS = {
  "x86_64-unknown-linux-musl": ["linux", "x64"],
  "aarch64-unknown-linux-musl": ["linux", "arm64"],
  "x86_64-apple-darwin": ["darwin", "x64"],
  "aarch64-apple-darwin": ["darwin", "arm64"],
  "x86_64-pc-windows-msvc": ["win32", "x64"],
};

const repository = path.join(__dirname, "..", "..");
const manifest = fs.readFileSync(path.join(repository, "Cargo.toml"), "utf8");

/** @param {string} key */
function ofManifest(key) {
  return manifest.match(new RegExp(`^${key} = "(.*)"`, "m"))?.[1];
}

/** @param {[string, string]} platform */
function packageName(platform) {
  return `@reqmatrix/${platform.join("-")}`;
}

/**
 * @param {string} folder
 * @param {object} fields What package.json has beside the crate's own fields.
 * @param {string} program
 * @param {string} programName
 */
function pack(folder, fields, program, programName) {
  const draft = fs.mkdtempSync(path.join(os.tmpdir(), "reqmatrix-npm-"));
  for (const name of ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]) {
    fs.copyFileSync(path.join(repository, name), path.join(draft, name));
  }
  fs.copyFileSync(program, path.join(draft, programName));
  fs.chmodSync(path.join(draft, programName), 0o755);
  const shared = ["version", "description", "license", "repository"].map((key) => [key, ofManifest(key)]);
  const json = JSON.stringify({ ...Object.fromEntries(shared), ...fields }, null, 2);
  fs.writeFileSync(path.join(draft, "package.json"), json);
  fs.mkdirSync(folder, { recursive: true });
  const env = { ...process.env, npm_config_pack_destination: path.resolve(folder) };
  execSync("npm pack --silent", { cwd: draft, env, stdio: "inherit" });
  fs.rmSync(draft, { recursive: true });
}

const [folder, target, program] = process.argv.slice(2);
if (target === undefined) {
  const optional = Object.values(PLATFORMS).map((platform) => [packageName(platform), ofManifest("version")]);
  const fields = {
    name: "reqmatrix",
    bin: { reqmatrix: "launcher.js" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(optional),
  };
  pack(folder, fields, path.join(__dirname, "launcher.js"), "launcher.js");
} else {
  const [system, cpu] = PLATFORMS[target];
  const fields = { name: packageName([system, cpu]), os: [system], cpu: [cpu], preferUnplugged: true };
  pack(folder, fields, program, system === "win32" ? "reqmatrix.exe" : "reqmatrix");
}
