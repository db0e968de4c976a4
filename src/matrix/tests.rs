//! The spans and fixes of the errors that the join reports about claims.

use super::attach::{UnreadIds, cells_with_claims};
use crate::claims::comments::blocks_at;
use crate::claims::{Scopes, annotation};
use crate::diagnostic::{Diagnostic, Edit, OrReport, Span};
use crate::files::{Source, document};
use crate::model::{
    Axes, AxisSet, Claim, ClaimKind, Labels, Origin, Requirement, Selection, Target,
};

/// A requirement in two revisions and two roles. What stands before a `/` is its prefix.
pub fn requirement(id: &str) -> Requirement {
    let both = AxisSet::from_iter([0, 1]);
    let span = Span::whole_file("spec.md");
    let mut requirement = Requirement::new(id.into(), String::new(), both, both, "".into(), span);
    requirement.prefix_len = id.find('/').map_or(0, |slash| slash + 1);
    requirement
}

fn axes() -> Axes {
    let revisions = vec!["v1".into(), "v2".into()];
    let roles = vec!["server".into(), "client".into()];
    Axes::new(revisions, roles, Default::default()).unwrap()
}

fn attach(claims: &[Claim], errors: &mut Vec<Diagnostic>) {
    let requirements = ["ping", "say hello"].map(requirement);
    cells_with_claims(&axes(), &requirements, claims, UnreadIds::Some(&[]), errors).unwrap();
}

const OPENING: &str = concat!("// req", ":covers ");
const TEST: &str = "\n#[test]\nfn t() {}";

/// The text of a test under an annotation with these `arguments`, and the errors in it.
fn annotated(arguments: &str) -> (String, Vec<Diagnostic>) {
    let text = [OPENING, arguments, TEST].concat();
    let file = crate::frameworks::testing::test_file("a.rs", &text);
    let blocks = blocks_at(&text, &file.outline.comments, &[0]);
    let mut claims = Vec::new();
    let mut errors = Vec::new();
    annotation::claims_in(&file, &blocks[0], &axes(), &Scopes::default(), |claim| {
        claims.extend(claim.or_report(&mut errors));
    });
    attach(&claims, &mut errors);
    (text, errors)
}

/// Checks that the first error's fix gives the `expected` arguments, and that those have no error.
#[track_caller]
fn assert_fix(arguments: &str, expected: &str) {
    let (text, mut errors) = annotated(arguments);
    let fixed = Edit::apply(&text, errors.remove(0).fix);
    assert_eq!((fixed, Vec::new()), annotated(expected));
}

#[test]
fn an_error_points_at_the_unknown_name_in_an_annotation() {
    for marked in [
        "ping,\n// [pin] rev=all role=both",
        "ping role=both rev=v1,[v]",
        "ping role=both rev=v1..[v3]",
        "ping role=both rev=[v2..v1]",
        "ping rev=all role=['server, ping']",
        "ping rev=all role=both case=[{x}]",
    ] {
        let (mut text, errors) = annotated(&marked.replace(['[', ']'], ""));
        let range = errors[0].span.as_ref().unwrap().range();
        text.insert(range.end, ']');
        text.insert(range.start, '[');
        assert_eq!(text, [OPENING, marked, TEST].concat());
    }
}

#[test]
fn the_nearest_id_is_a_fix_in_an_annotation() {
    assert_fix("'pnig' rev=all role=both", "ping rev=all role=both");
    assert_fix(
        "ping,\n// say-hello rev=all role=both",
        "ping,\n// \"say hello\" rev=all role=both",
    );
}

#[test]
fn a_missing_rev_or_role_is_inserted_before_the_remark() {
    assert_fix("ping -- why", "ping role=server,client rev=v2 -- why");
    assert_fix("ping,role=client", "ping,role=client rev=v2");
    assert_fix(
        "ping, -- one\n// 'say hello' rev=v1 -- two",
        "ping, -- one\n// 'say hello' rev=v1 role=server,client -- two",
    );
}

#[test]
fn the_nearest_id_is_a_fix_in_an_override() {
    let source = Source::new("a.toml", "id = ['ping', 'pingg'] # pingg");
    let selection: Selection = document::toml(&source).unwrap();
    let claim = Claim {
        target: Target {
            ids: selection.id.0,
            ..Target::default()
        },
        kind: ClaimKind::Label(Labels::new()),
        origin: Origin::Override,
        span: Span::whole_file("a.toml"),
    };
    let mut errors = Vec::new();
    attach(&[claim], &mut errors);
    assert_eq!(
        Edit::apply(&source.text, errors.remove(0).fix),
        "id = ['ping', \"ping\"] # pingg"
    );
}
