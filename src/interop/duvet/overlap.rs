//! Joins citations to the requirements whose text they overlap.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Citation;
use super::claims::{self, Located};
use super::documents::{Document, Excerpt, NotFound};
use crate::catalogue::Catalogue;
use crate::catalogue::similarity::Similarity;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::model::{Axes, Requirement};

/// A requirement that shares this percentage of words with a quote that was not found is named as
/// the one that may have been meant.
const MIN_SIMILARITY: u32 = 60;

/// Adds the claims of the `citations` to the `catalogue`, which has one requirement for each of
/// the `definitions`, in order.
pub fn join(
    document: &Document,
    definitions: &[Citation],
    citations: &[Citation],
    axes: &Axes,
    catalogue: &mut Catalogue,
) {
    let by_section = locate_all(document, citations, axes, catalogue);
    let diagnostics = &mut catalogue.diagnostics;
    for (requirement, definition) in catalogue.requirements.iter().zip(definitions) {
        let Excerpt { section, range } = match document.locate(definition) {
            Ok(excerpt) => excerpt,
            Err(missing) => {
                diagnostics.push(not_found(document, definition, missing, &[]));
                continue;
            }
        };
        let in_section = by_section.get(&section).into_iter().flatten();
        let overlapping = in_section.filter(|located| overlaps(&located.range, &range));
        let claims =
            claims::of_requirement(&requirement.id, &range, overlapping, axes, diagnostics);
        catalogue.claims.extend(claims);
    }
}

fn overlaps(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// The citations that have a quote, by section. Warns about those that the document lacks.
fn locate_all<'a>(
    document: &Document,
    citations: &'a [Citation],
    axes: &Axes,
    catalogue: &mut Catalogue,
) -> FxHashMap<usize, Vec<Located<'a>>> {
    let mut by_section = FxHashMap::<usize, Vec<Located>>::default();
    for citation in citations {
        if citation.quote.trim().is_empty() {
            continue;
        }
        match document.locate(citation) {
            Ok(Excerpt { section, range }) => {
                let located = Located { citation, range };
                by_section.entry(section).or_default().push(located);
            }
            Err(missing) => {
                let similar = similar_ids(citation, &catalogue.requirements, axes);
                let warning = not_found(document, citation, missing, &similar);
                catalogue.diagnostics.push(warning);
                if let [id] = similar[..] {
                    catalogue
                        .claims
                        .extend(claims::outdated(citation, id, axes));
                }
            }
        }
    }
    by_section
}

/// The requirements of the cited section whose text is similar to the quote.
fn similar_ids<'a>(
    citation: &Citation,
    requirements: &'a [Requirement],
    axes: &Axes,
) -> Vec<&'a str> {
    let texts = requirements
        .iter()
        .enumerate()
        .filter(|(_, requirement)| requirement.url.as_deref() == Some(&citation.target))
        .map(|(index, requirement)| (index, &*requirement.text));
    Similarity::new(texts, &axes.roles)
        .similar_to(&citation.quote)
        .into_iter()
        .filter(|&(_, score)| score >= MIN_SIMILARITY)
        .map(|(index, _)| &*requirements[index].id)
        .collect()
}

fn not_found(
    document: &Document,
    citation: &Citation,
    missing: NotFound,
    similar_ids: &[&str],
) -> Diagnostic {
    let (path, section) = (&document.path, citation.section());
    let mut message = match missing {
        NotFound::Section => format!("`{path}` has no section `{section}`"),
        NotFound::Quote => format!("the quote is not in `{section}` of `{path}`"),
    };
    message += ", so this counts for nothing";
    if !similar_ids.is_empty() {
        message += &format!("; it is like {}", quoted_list(similar_ids.iter().copied()));
    }
    let help = "quote the specification as it is now, word for word";
    Diagnostic::warning(Code::QuoteNotFound, message, help).at(&citation.span)
}
