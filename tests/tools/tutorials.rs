//! Follows each tutorial from an empty folder, with the real pytest.

use crate::support::transcript::follow;
use crate::support::{files_in, repository};

// req:covers manual-runs
#[test]
fn every_tutorial_is_true() {
    let folder = repository("docs/tutorials");
    let pages = files_in(&folder);
    assert_eq!(pages.len(), 3);
    for page in pages {
        let markdown = std::fs::read_to_string(folder.join(&page)).unwrap();
        assert!(follow(&page, &markdown, 1) > 5, "{page}");
    }
}
