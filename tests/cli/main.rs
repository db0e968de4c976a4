//! The real binary on throwaway projects. These need only Rust and git.

#[path = "../support/mod.rs"]
mod support;

mod annotations;
mod assess;
mod attribution;
#[cfg(unix)]
mod base;
mod catalogue;
mod changes;
mod check;
mod collected_bats;
mod collected_c;
mod collected_c_macros;
mod collected_csharp;
mod collected_gherkin;
mod collected_go;
mod collected_googletest;
mod collected_javascript;
mod collected_junit;
mod collected_kotlin;
mod collected_mocha;
mod collected_other;
mod collected_phpunit;
mod collected_playwright;
mod collected_python;
mod collected_robot;
mod collected_ruby;
mod collected_rust;
mod collected_swift;
mod completions;
mod config;
mod diagnostics;
mod diff;
mod documents;
mod duvet;
mod examples;
mod expressions;
mod extract;
mod extract_edits;
mod extract_formats;
mod extract_revisions;
mod forges;
mod formats;
mod freeze;
#[cfg(unix)]
mod freshness;
mod generate;
mod init;
#[cfg(unix)]
mod inputs;
mod languages;
mod limits;
mod linking;
mod lsp;
mod manual;
mod matrix;
mod output;
#[cfg(unix)]
mod outside_tests;
mod overrides;
mod parents;
mod properties;
mod records;
mod rename;
mod report;
mod results;
mod results_csharp;
#[cfg(unix)]
mod review;
mod rows;
mod run;
mod selection;
mod show;
mod sources;
mod spreadsheets;
#[cfg(unix)]
mod stored;
#[cfg(unix)]
mod sturdiness;
mod suites;
mod suspects;
mod tags;
mod tags_by_framework;
mod tags_on_groups;
mod terminal;
mod tracey;
#[cfg(unix)]
mod workbook;
mod writes;
