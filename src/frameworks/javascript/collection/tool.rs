//! The runners that can be told apart, and the signs of each.

use serde_json::Value;

use super::folder::Folder;
use super::patterns::Patterns;
use super::selection::{Files, Selection};
use super::{Invocation, deno, jest, mocha, node, playwright, vitest};
use crate::frameworks::{Refusal, TestFiles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Vitest,
    Jest,
    Mocha,
    Node,
    Bun,
    Deno,
    Cypress,
    Playwright,
    /// Any other, whose files are told by the names that are usual for tests.
    Unknown,
}

const USUAL_NAMES: &[&str] = &[
    "**/{test,tests,spec,specs,__tests__,e2e}/**/*.?(c|m)[jt]s?(x)",
    "**/?(*[._-]){test,tests,spec,cy,e2e}.?(c|m)[jt]s?(x)",
    "**/*{Test,Spec}.?(c|m)[jt]s?(x)",
    "**/test[_-]*.?(c|m)[jt]s?(x)",
];

const CYPRESS_NAMES: &[&str] = &["**/*.cy.[jt]s?(x)", "**/cypress/integration/**"];

macro_rules! not_collected {
    ($why:literal, $remedy:literal) => {
        &Refusal {
            why: $why,
            help: concat!(
                $remedy,
                "; if the file is run in some other way, name it in the `paths` of a [[runner]]"
            ),
        }
    };
}

impl Tool {
    /// If several collect a file, it is taken to be for the first.
    pub const ALL: [Self; 9] = [
        Self::Vitest,
        Self::Jest,
        Self::Mocha,
        Self::Node,
        Self::Bun,
        Self::Deno,
        Self::Cypress,
        Self::Playwright,
        Self::Unknown,
    ];

    /// The runner whose `test` function `module` exports.
    pub(super) fn of_module(module: &str) -> Option<Self> {
        Some(match module {
            "vitest" | "vite-plus/test" | "@effect/vitest" | "@fast-check/vitest" => Self::Vitest,
            "@jest/globals" | "@fast-check/jest" => Self::Jest,
            "mocha" => Self::Mocha,
            "node:test" => Self::Node,
            "bun:test" => Self::Bun,
            "@playwright/test" | "playwright/test" => Self::Playwright,
            "ava" | "tap" | "tape" | "uvu" | "qunit" | "@japa/runner" => Self::Unknown,
            _ if module.contains("@std/testing") => Self::Unknown,
            _ => return None,
        })
    }

    /// The runner that a dependency on `package` installs.
    pub(super) fn of_dependency(package: &str) -> Option<Self> {
        match package {
            "jest" | "jest-cli" | "jest-expo" | "ts-jest" | "react-scripts" => Some(Self::Jest),
            "ts-mocha" => Some(Self::Mocha),
            "cypress" => Some(Self::Cypress),
            "jasmine"
            | "karma"
            | "hardhat"
            | "@wdio/cli"
            | "@web/test-runner"
            | "@vscode/test-cli"
            | "@vscode/test-electron" => Some(Self::Unknown),
            _ => Self::of_module(package),
        }
    }

    /// The config files that it finds by itself, in the order in which it looks.
    pub(super) fn config_names(self) -> &'static [&'static str] {
        match self {
            Self::Vitest => vitest::CONFIGS,
            Self::Jest => jest::CONFIGS,
            Self::Mocha => mocha::CONFIGS,
            Self::Playwright => playwright::CONFIGS,
            _ => &[],
        }
    }

    /// The invocations that the scripts and the config files of `folder` stand for.
    pub(super) fn invocations(self, folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
        match self {
            Self::Vitest => vitest::invocations(folder, files),
            Self::Jest => jest::invocations(folder, files),
            Self::Mocha => mocha::invocations(folder, files),
            Self::Node => node::invocations(folder, files),
            Self::Bun => node::bun_invocations(folder, files),
            Self::Deno => deno::invocations(folder, files),
            Self::Playwright => playwright::invocations(folder, files),
            Self::Cypress | Self::Unknown => Vec::new(),
        }
    }

    /// What it collects from `home` with no settings.
    pub(super) fn defaults(self, home: &str, files: &TestFiles) -> Selection {
        let named = |globs: &[&str]| Files::matching(Patterns::below(home, globs, files)).into();
        match self {
            Self::Vitest => vitest::project(&Value::Null, home, files),
            Self::Jest => jest::project(&Value::Null, home, files),
            Self::Mocha => mocha::selection(&Value::Null, home, files),
            Self::Playwright => playwright::selection(&Value::Null, home, files),
            Self::Node => named(node::NAMES),
            Self::Bun => named(node::BUN_NAMES),
            Self::Deno => named(deno::NAMES),
            Self::Cypress => named(CYPRESS_NAMES),
            Self::Unknown => {
                // The package's own folder may be the one that is called `e2e` or `tests`.
                let mut patterns = Patterns::default();
                for glob in USUAL_NAMES {
                    patterns.add_glob("", glob);
                }
                Files::matching(patterns).into()
            }
        }
    }

    pub(super) fn refusal(self) -> &'static Refusal {
        match self {
            Self::Vitest => not_collected!(
                "Vitest does not collect its file",
                "name the file like `a.test.ts`, and see that the config's `include` (or `includeSource`) has it and `exclude` does not"
            ),
            Self::Jest => not_collected!(
                "Jest does not collect its file",
                "name the file like `a.test.js`, and see that `roots` and `testMatch` have it and `testPathIgnorePatterns` does not"
            ),
            Self::Mocha => not_collected!(
                "Mocha does not collect its file",
                "move the file into `test/`, or add it to Mocha's `spec` or to the script's arguments"
            ),
            Self::Node => not_collected!(
                "`node --test` does not collect its file",
                "name the file like `a.test.js`, and see that any paths in the script take it in (quote a glob that has `**`)"
            ),
            Self::Playwright => not_collected!(
                "Playwright does not collect its file",
                "name the file like `a.spec.ts`, and see that `testDir` and `testMatch` have it and `testIgnore` does not"
            ),
            Self::Bun => not_collected!(
                "`bun test` does not collect its file",
                "name the file like `a.test.ts`, and see that any paths in the script take it in"
            ),
            Self::Deno => not_collected!(
                "`deno test` does not collect its file",
                "name the file like `a_test.ts`, and see that any `test.include` or `test` task in `deno.json` has it and no `exclude` does"
            ),
            Self::Cypress => not_collected!(
                "Cypress does not collect its file",
                "name the file like `a.cy.ts`"
            ),
            Self::Unknown => not_collected!(
                "no runner looks for a file of that name",
                "name the file like `a.test.js`, or move it into `test/`"
            ),
        }
    }
}
