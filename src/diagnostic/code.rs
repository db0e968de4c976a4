//! The stable names of diagnostics.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The stable name of a kind of diagnostic. `docs/diagnostics.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable-file",
    AbsentInput = "absent-input",
    Unwritable = "unwritable-file",
    OutsideRepository = "outside-repository",
    LimitExceeded = "limit-exceeded",
    Syntax = "syntax",
    UnknownKey = "unknown-key",
    InvalidValue = "invalid-value",
    UnmatchedGlob = "unmatched-glob",
    UnknownRevision = "unknown-revision",
    UnknownRole = "unknown-role",
    UnknownId = "unknown-id",
    AmbiguousId = "ambiguous-id",
    UnknownSelector = "unknown-selector",
    EmptyCatalogue = "empty-catalogue",
    NoRequirements = "no-requirements",
    MalformedRow = "malformed-row",
    AmbiguousColumns = "ambiguous-columns",
    DuplicateId = "duplicate-id",
    UnreadRequirement = "unread-requirement",
    LostRequirement = "lost-requirement",
    UnknownParent = "unknown-parent",
    ParentCycle = "parent-cycle",
    NotRenamed = "not-renamed",
    UnknownVerb = "unknown-verb",
    MalformedAnnotation = "malformed-annotation",
    MisplacedAnnotation = "misplaced-annotation",
    NotATest = "not-a-test",
    SkippedTest = "skipped-test",
    UnknownTest = "unknown-test",
    UnscopedCover = "unscoped-cover",
    NoCell = "no-cell",
    ConflictingOverrides = "conflicting-overrides",
    Expression = "expression",
    UnexplainedWaiver = "unexplained-waiver",
    CoverWaived = "cover-waived",
    StaleGapNote = "stale-gap-note",
    MissingCell = "missing-cell",
    SuspectCell = "suspect-cell",
    StaleLock = "stale-lock",
    DamagedLock = "damaged-lock",
    NotAccepted = "not-accepted",
    MissingEvidence = "missing-evidence",
    RecordExpired = "record-expired",
    RecordFailed = "record-failed",
    Template = "template",
    StaleMatrix = "stale-matrix",
    StaleReport = "stale-report",
    LeftoverOutput = "leftover-output",
    ForeignFile = "foreign-file",
    MalformedRegion = "malformed-region",
    Git = "git",
    EmptySelection = "empty-selection",
    NoRunner = "no-runner",
    RunnerFailed = "runner-failed",
    Interrupted = "interrupted",
    BadResults = "bad-results",
    StaleResults = "stale-results",
    AmbiguousResult = "ambiguous-result",
    TestFailed = "test-failed",
    TestNotRun = "test-not-run",
    TestSkipped = "test-skipped",
    TestFlaky = "test-flaky",
    GapPasses = "gap-passes",
    SetEdited = "set-edited",
    BecameMissing = "became-missing",
    NewMissing = "new-missing",
    BecameSuspect = "became-suspect",
    LockEdited = "lock-edited",
    Accepted = "accepted",
    ManualRecord = "manual-record",
    NowManual = "now-manual",
    ParentsChanged = "parents-changed",
    NewWaiver = "new-waiver",
    NewGap = "new-gap",
    Removed = "removed",
    CoverLost = "cover-lost",
    Dropped = "dropped",
    Renamed = "renamed",
    LabelChanged = "label-changed",
    TestEdited = "test-edited",
    GapGainedTest = "gap-gained-test",
    LevelChanged = "level-changed",
    Reworded = "reworded",
    NowUnscored = "now-unscored",
    Inherited = "inherited",
    NowTested = "now-tested",
    QuoteNotFound = "quote-not-found",
    QuoteWrongRevision = "quote-wrong-revision",
    MissingContext = "missing-context",
    UnquotedSentence = "unquoted-sentence",
    EditedRow = "edited-row",
    PartialQuote = "partial-quote",
    UntrackedTodo = "untracked-todo",
    UnlistedSpecification = "unlisted-specification",
    MergedImplementations = "merged-implementations",
    StaleReference = "stale-reference",
    UnmetNeed = "unmet-need",
    UnclaimedProperty = "unclaimed-property",
    UnsettledTags = "unsettled-tags",
    Unmeasured = "unmeasured",
    BelowTier = "below-tier",
}

#[cfg(test)]
mod tests {
    use super::Code;

    // req:covers diagnostic-documented
    #[test]
    fn the_manual_has_one_entry_for_each_code() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/diagnostics.md"))
                .unwrap();
        let mut documented: Vec<_> = manual
            .lines()
            .filter_map(|line| line.strip_prefix("### `")?.split('`').next())
            .collect();
        let mut codes: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        documented.sort_unstable();
        codes.sort_unstable();
        assert_eq!(documented, codes);
        for code in Code::ALL {
            let explanation = code.explanation().unwrap_or_else(|| panic!("{code:?}"));
            assert!(explanation.meaning.ends_with('.'), "{}", code.name());
        }
    }
}
