//! Tests that drive real runners, a browser, a terminal and the Action's scripts. `.ci/run` installs what they need, and
//! a tool that is absent fails its test.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod action;
mod bats;
mod browser;
mod c;
mod gherkin;
mod go;
mod googletest;
mod javascript;
mod junit;
mod kotlin;
mod mocha;
mod neovim;
mod packages;
mod phpunit;
mod playwright;
mod python;
mod robot;
mod ruby;
mod runners;
mod rust;
mod swift;
mod terminal;
mod tutorials;
