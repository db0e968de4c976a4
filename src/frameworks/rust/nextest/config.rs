//! Makes nextest write JUnit XML. Only a profile can ask for that, and a tool's own profile cannot
//! inherit from the project's. So nextest gets a copy of the project's config, with the report
//! added to the profile that is in use.

use std::path::Path;
use std::{env, fs, io};

use toml_edit::{DocumentMut, Item, TableLike};

use super::super::arguments::{Arguments, take_option};
use super::super::manifest::workspace_root;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Job, ResultOptions};

const PROFILE_VARIABLE: &str = "NEXTEST_PROFILE";
const BUILT_IN_PROFILES: [&str; 2] = ["default", "default-miri"];

pub struct Config {
    /// That of the project's config, or why the file that the user named cannot be read.
    text: Result<String, String>,
    profile: String,
}

impl Config {
    /// Takes the options that choose a config and a profile out of `arguments`.
    pub fn take_from(arguments: &mut Arguments, job: &Job, files: &TestFiles) -> Self {
        let text = match take_option(&mut arguments.cargo, &["--config-file"]) {
            Some(path) => fs::read_to_string(job.tree.root().join(&job.cwd).join(&path))
                .map_err(|error| format!("{path}: {error}")),
            None => Ok(workspace_config(job, files).unwrap_or_default()),
        };
        let in_entry = || {
            job.entry
                .env
                .get(PROFILE_VARIABLE)
                .map(|value| job.fill(value))
        };
        let profile = take_option(&mut arguments.cargo, &["--profile", "-P"])
            .or_else(in_entry)
            .or_else(|| env::var(PROFILE_VARIABLE).ok());
        // It goes back into the command, so that a dry run shows it.
        arguments
            .cargo
            .extend(profile.iter().map(|name| format!("--profile={name}")));
        Self {
            text,
            profile: profile.unwrap_or_else(|| BUILT_IN_PROFILES[0].to_owned()),
        }
    }

    /// `None` if the config is not valid or lacks the profile, which is for nextest to report.
    fn with_report(&self, text: &str, report: &Path) -> Option<String> {
        let mut document: DocumentMut = text.parse().ok()?;
        let profiles = table_in(document.as_table_mut(), "profile")?;
        if !profiles.contains_key(&self.profile) && !BUILT_IN_PROFILES.contains(&&*self.profile) {
            return None;
        }
        let junit = table_in(table_in(profiles, &self.profile)?, "junit")?;
        junit.insert("path", toml_edit::value(&*report.to_string_lossy()));
        junit.insert("report-skipped", toml_edit::value("ignored"));
        Some(document.to_string())
    }
}

impl ResultOptions for Config {
    fn options(&self, folder: &Path) -> io::Result<Vec<String>> {
        let text = self
            .text
            .as_ref()
            .map_err(|cause| io::Error::other(cause.clone()))?;
        let edited = self.with_report(text, &folder.join("nextest.xml"));
        let copy = folder.join("nextest.toml");
        fs::write(&copy, edited.as_ref().unwrap_or(text))?;
        Ok(vec![format!("--config-file={}", copy.display())])
    }
}

fn workspace_config(job: &Job, files: &TestFiles) -> Option<String> {
    let root = workspace_root(files, job.tests.first()?.owner_name())?;
    let source = files.source(&paths::join(&root, ".config/nextest.toml"))?;
    Some(source.text.clone())
}

/// The table under `key`, which is made if there is none.
fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    // Unlike a table with a header, an inline table can stand in any other.
    let empty = Item::Value(toml_edit::InlineTable::new().into());
    parent.entry(key).or_insert(empty).as_table_like_mut()
}
