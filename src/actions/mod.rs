//! What the commands do with a workspace, apart from showing it.

pub mod accept;
pub mod assess;
pub mod by_test;
pub mod changes;
pub mod diff;
pub mod extract;
pub mod freeze;
pub mod init;
pub mod link;
pub mod provenance;
pub mod rename;
#[cfg(feature = "cli")]
pub mod run;
pub mod suggest;
