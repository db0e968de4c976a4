//! What the words of a marker say that it is for.

use super::ids::parts;

/// How the words open that say that a test proves a requirement.
const OF_PROOF: &str =
    "verif valid cover prove trace satisf fulfil exercis requi requer exigen anford";
/// Short words that say so only when whole, since `request` and `special` do not.
const OF_PROOF_WHOLE: &str = "req reqs rq spec specs srs rtm relation";

/// Whether a marker is named for requirements or for proving them.
pub fn claims_proof(marker: &str) -> bool {
    let is_require = |word: &String| matches!(word.as_str(), "require" | "requires" | "required");
    let words: Vec<String> = words(marker).filter(|word| !is_require(word)).collect();
    words
        .iter()
        .any(|word| opens_with_any(word, OF_PROOF) || is_any(word, OF_PROOF_WHOLE))
}

/// The parts of `text`, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    parts(text)
        .into_iter()
        .map(|part| text[part].to_lowercase())
}

/// Whether `word` opens with one of the `stems`, which have spaces between them.
pub fn opens_with_any(word: &str, stems: &str) -> bool {
    stems.split(' ').any(|stem| word.starts_with(stem))
}

pub fn is_any(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
