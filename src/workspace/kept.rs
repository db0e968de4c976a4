//! What an editor keeps between keystrokes in code, so that it need not read the whole project again.

use std::sync::OnceLock;

use super::inputs::{Inputs, Requirements};
use super::{Purpose, Workspace};
use crate::claims::Memo;
use crate::config::Project;
use crate::diagnostic::Result;
use crate::interop::ToolComment;

/// It holds until a file comes or goes, or one changes that is not code.
#[derive(Default)]
pub struct Kept {
    requirements: OnceLock<Requirements>,
    annotations: Memo<ToolComment>,
}

impl Kept {
    /// The text of the code at `path` has changed.
    pub fn forget(&self, path: &str) {
        self.annotations.forget(path);
    }

    /// Like `Workspace::open`, but it reads only what is not kept.
    pub fn open(&self, project: Project) -> Result<Workspace> {
        let read = |project: &Project| {
            // Reading uses the thread pool, so no lock is held meanwhile.
            let known = self.requirements.get().cloned();
            known.unwrap_or_else(|| {
                let requirements = Requirements::read(project);
                self.requirements.get_or_init(|| requirements).clone()
            })
        };
        Inputs::read(project, Purpose::Matrix, read, Some(&self.annotations))?.join(&[])
    }
}
