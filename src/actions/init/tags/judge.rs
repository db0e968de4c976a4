//! Tells a marker that claims a requirement from one that only speaks of it. A marker is turned on
//! by its words, or by being the project's main way. Any other is offered, and counts for nothing.

use std::collections::BTreeSet;

use super::Convention;
use super::candidate::Candidate;
use super::usage::{Tally, Usage};
use crate::claims::tags::Site;
use crate::claims::tags::ids::IdIndex;
use crate::claims::tags::wording::{claims_proof, is_any, opens_with_any, words};
use crate::config::{TagEntry, TagVerb};

/// Words with which a marker says that its ids are not proved here, or are a test's data.
const DISCLAIMERS: &str = "\
    after also before blocked blocks bug cf data deferred depends deprecated disabled except fails fixme future gap \
    given ignore ignored invalid issue like manual missing mock never no not note notes param params parameters \
    partial partially patch pending per reason ref refs reference references related relates row see skip skipped \
    source superseded then todo unlike untested value values when without xfail";
/// Words that only join those of a marker, and leave its claim as it is.
const JOINING: &str = "\
    a acceptance against and are be by case cases criteria criterion following for from functional id ids is it \
    of software system the this to under unit";
/// In a comment, these say that the test is one of the id that follows.
const OF_TESTING: &str = "test tests testing tested check checks asserts ensures";
/// How the names open of attributes that file a test under their values.
const OF_FILING: &str = "tag trait categor group label propert story feature";
/// A call is a tag only if its name is made of these. `add_requirement("FR-1")` makes a test's data.
const OF_RECORDING: &str = "\
    allure attr covers label property record req reqs requirement requirements self story t tag this trace traces \
    verifies";
/// A phrase that is no label is a habit once it stands before this many ids.
const HABIT: usize = 2;
/// A label of unknown meaning is the project's way once it has this many ids, and most of all.
const MAIN_WAY: usize = 3;

/// `usages` has one for each of the `candidates`.
pub fn markers(candidates: &[Candidate], usages: &[Usage], index: &IdIndex) -> Vec<Convention> {
    let all_ids: BTreeSet<&String> = usages.iter().flat_map(|it| &it.on_tests.ids).collect();
    let mut conventions = Vec::new();
    for (
        candidate,
        Usage {
            on_tests,
            on_idle_tests,
            in_product,
        },
    ) in candidates.iter().zip(usages)
    {
        let marker = Marker { candidate, index };
        let is_of_code = marker.says_implements() && in_product.tag_count * 3 >= on_tests.tag_count;
        let is_main_way = on_tests.ids.len() >= MAIN_WAY && on_tests.ids.len() * 2 > all_ids.len();
        let covers = !is_of_code && marker.covers(on_tests, is_main_way);
        let is_link = (is_of_code || covers || claims_proof(&candidate.marker))
            && in_product.ids.len() >= if is_of_code { 1 } else { HABIT };
        // Such a marker covers nothing yet. It is turned on so that each of its tags says why.
        let is_idle = !covers
            && !is_of_code
            && claims_proof(&candidate.marker)
            && marker.covers(on_idle_tests, false);
        if is_idle {
            conventions.push(Convention {
                is_idle,
                ..on_idle_tests.convention(candidate.entry(), true)
            });
        } else if covers || !is_of_code && candidate.is_label() && on_tests.ids.len() >= HABIT {
            conventions.push(on_tests.convention(candidate.entry(), covers));
        }
        if is_link && !marker.disclaims() && !marker.says_tests() {
            let entry = TagEntry {
                verb: TagVerb::Implements,
                ..candidate.entry()
            };
            conventions.push(in_product.convention(entry, true));
        }
    }
    conventions
}

struct Marker<'a> {
    candidate: &'a Candidate,
    index: &'a IdIndex<'a>,
}

impl Marker<'_> {
    fn words(&self) -> impl Iterator<Item = String> {
        words(&self.candidate.marker)
    }

    fn has_any(&self, known: &str) -> bool {
        self.words().any(|word| is_any(&word, known))
    }

    fn disclaims(&self) -> bool {
        self.words().any(|word| {
            let mut stems = ["", "ly"].iter().filter_map(|it| word.strip_suffix(it));
            stems.any(|stem| is_any(stem, DISCLAIMERS))
        })
    }

    /// Whether it is a phrase with a word of unknown meaning. That may take back what the others
    /// claim, as in "Previously verified" and "Verified elsewhere".
    fn is_qualified(&self) -> bool {
        let is_known = |word: &str| {
            claims_proof(word)
                || is_any(word, OF_TESTING)
                || is_any(word, JOINING)
                || word.starts_with("impl")
                || self.index.is_family(word)
        };
        let is_phrase = self.candidate.site == Site::Comment && self.candidate.marker.contains(' ');
        is_phrase && !self.words().all(|word| is_known(&word))
    }

    fn says_implements(&self) -> bool {
        self.words()
            .any(|word| word.starts_with("impl") || word == "codes")
    }

    /// Such a marker on the product's code is misplaced, and must not pass for a link.
    fn says_tests(&self) -> bool {
        self.has_any(OF_TESTING)
            || self
                .words()
                .any(|word| opens_with_any(&word, "verif cover prove"))
    }

    fn is_habit(&self, tally: &Tally) -> bool {
        tally.ids.len() >= if self.candidate.is_label() { 1 } else { HABIT }
    }

    fn covers(&self, tally: &Tally, is_main_way: bool) -> bool {
        let Candidate { marker, site, .. } = self.candidate;
        if self.disclaims() || !self.is_habit(tally) || self.is_qualified() && !is_main_way {
            return false;
        }
        if *site == Site::Call {
            let (name, key) = marker.split_once('(').unwrap_or((marker, ""));
            let is_recorded = words(name).all(|word| is_any(&word, OF_RECORDING));
            return is_recorded && (key.is_empty() || claims_proof(key) || is_main_way);
        }
        // "Test 1.2" and "Step 3" number other things than requirements.
        let has_only_numbers = !tally.ids.iter().any(|id| id.contains(char::is_alphabetic));
        let files_test = self.words().any(|word| opens_with_any(&word, OF_FILING));
        let is_of_tests = match site {
            Site::Comment => self.has_any(OF_TESTING) || marker.starts_with('@') && files_test,
            _ => files_test || marker.ends_with('.'),
        };
        let is_named_for_ids = self.candidate.is_label()
            && (marker == "@" || self.words().any(|word| self.index.is_family(&word)));
        let is_usual = is_main_way && self.candidate.is_label();
        claims_proof(marker)
            || !has_only_numbers
                && (is_of_tests || is_named_for_ids || is_usual || self.says_implements())
    }
}
