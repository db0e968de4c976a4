//! Finds the build folder of a CMake project, and builds it.

use std::fs;
use std::path::Path;

use crate::frameworks::runner::Job;

const DEFAULT_BUILD_FOLDER: &str = "build";

/// The value of the option that has one of these `names`.
pub fn option<'a>(command: &'a [String], names: &[&str]) -> Option<&'a str> {
    command.iter().enumerate().find_map(|(position, word)| {
        let (name, value) = match word.split_once('=') {
            Some(pair) => pair,
            None => (word.as_str(), command.get(position + 1)?.as_str()),
        };
        names.contains(&name).then_some(value)
    })
}

/// `build`, unless that is not configured and just one other folder beside it is.
pub fn build_folder(job: &Job) -> String {
    let entries = fs::read_dir(job.tree.root().join(&job.cwd)).into_iter();
    let mut configured: Vec<String> = entries
        .flatten()
        .flatten()
        .filter(|entry| is_configured(&entry.path()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    match configured.pop() {
        Some(only) if configured.is_empty() => format!("./{only}"),
        _ => format!("./{DEFAULT_BUILD_FOLDER}"),
    }
}

fn is_configured(folder: &Path) -> bool {
    folder.join("CMakeCache.txt").is_file()
}

/// CTest builds nothing, so on its own it would run the binaries of an earlier tree.
pub fn build_commands(ctest: &[String], job: &Job) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let mut build = vec!["cmake", "--build"];
    if let Some(folder) = option(ctest, &["--test-dir"]) {
        let path = job.tree.root().join(&job.cwd).join(folder);
        // The folder of tests may lie inside that of the build.
        let levels = path.ancestors().position(is_configured);
        if levels.is_none() {
            commands.push(vec!["cmake", "-S", ".", "-B", folder]);
        }
        let top = Path::new(folder).ancestors().nth(levels.unwrap_or(0));
        build.push(
            top.and_then(Path::to_str)
                .filter(|top| !top.is_empty())
                .unwrap_or("."),
        );
    } else if let Some(preset) = option(ctest, &["--preset"]) {
        build.extend(["--preset", preset]);
    }
    if let Some(configuration) = option(ctest, &["-C", "--build-config"]) {
        build.extend(["--config", configuration]);
    }
    commands.push(build);
    let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
    commands.into_iter().map(owned).collect()
}
