//! How the program of each library is recognised, told what to run, and made to report.
//! The patterns are CMake's regular expressions.

use crate::frameworks::c::found::Test;
use crate::frameworks::c::library::Library;
use crate::frameworks::c::{boost, catch2, cpputest, doctest};
use crate::frameworks::runner::regex_literal;

pub struct Dialect {
    /// A string that every program of the library has, even a stripped one.
    pub mark: &'static str,
    /// Finds the selection that the project gives the program, as its second group. It sees the
    /// arguments with a line break before and after each.
    pub own_selection: &'static str,
    /// What makes such a selection more than one name.
    pub wildcards: &'static str,
    /// The options, each with a value, that `reporting` takes the place of.
    pub replaced: &'static str,
    /// Arguments as CMake code, in which `${report}` is a file to write. Without that file, the
    /// results are in what the program prints.
    pub reporting: &'static str,
    /// The arguments that select some tests.
    pub filter: fn(&[Test]) -> Vec<String>,
    /// The patterns for a selection of the project's own that names a test, or a suite around it.
    pub names: fn(&Test) -> Vec<String>,
}

/// No argument is this character alone.
const NOTHING: &str = "\u{1}";

/// A program that always runs all its tests.
const WHOLE: Dialect = Dialect {
    mark: "Unity| Ignored",
    own_selection: NOTHING,
    wildcards: NOTHING,
    replaced: NOTHING,
    reporting: "",
    filter: |_| Vec::new(),
    names: |_| Vec::new(),
};

const UNITY_FIXTURE: Dialect = Dialect {
    reporting: "-v",
    ..WHOLE
};

const CMOCKA: Dialect = Dialect {
    mark: r"cmocka|test\(s\)",
    ..WHOLE
};

const CATCH2: Dialect = Dialect {
    mark: "N5Catch|@Catch@@",
    own_selection: "^(\n)([^-\n][^\n]*)",
    wildcards: "[[*,~]",
    replaced: "-r|--reporter|-o|--out",
    reporting: r#"--reporter junit --out "${report}""#,
    filter: |tests| vec![joined(tests, catch2::filter, ",")],
    names: |test| vec![title_pattern(test, catch2::BEFORE_TYPE)],
};

const DOCTEST: Dialect = Dialect {
    mark: "N7doctest|@doctest@@",
    own_selection: "\n--?(test-case|tc)=([^\n]*)",
    wildcards: "[*?,]",
    replaced: "--?(r|reporters|o|out)",
    // Before 2.4.11, its JUnit XML shows a test that calls `FAIL` as passed.
    reporting: r#"--reporters=xml "--out=${report}""#,
    filter: |tests| {
        vec![format!(
            "--test-case={}",
            joined(tests, doctest::filter, ",")
        )]
    },
    names: |test| vec![title_pattern(test, "<")],
};

const BOOST: Dialect = Dialect {
    mark: "N5boost9unit_test|@unit_test@boost@@",
    own_selection: "\n(--run_test=|-t\n)([^\n]*)",
    wildcards: "[*,:!@+]",
    replaced: "--logger|--log_format|--log_sink|--log_level|--output_format|-f|-k|-l|-o",
    reporting: r#"--log_format=JUNIT --log_level=error "--log_sink=${report}""#,
    filter: |tests| vec![format!("--run_test={}", joined(tests, boost::filter, ":"))],
    names: |test| {
        let path = &test.item.name.path;
        let suites = (1..path.len()).map(|length| path[..length].join("/"));
        let own = test.joined("/");
        suites.chain([format!("{own}[</].*"), own]).collect()
    },
};

const CPPUTEST: Dialect = Dialect {
    mark: "UtestShell",
    own_selection: "\n-s(g|t)\n([^\n]*(\n-sn\n[^\n]*)?)",
    // Its JUnit XML can only go to the working directory.
    reporting: "-v",
    filter: |tests| tests.iter().flat_map(cpputest::filter).collect(),
    names: |test| {
        vec![
            test.item.name.path[0].to_string(),
            test.joined("\n-sn\n"),
            test.joined(r"\."),
        ]
    },
    ..WHOLE
};

impl Dialect {
    /// `None` if CTest does not run the library's programs in this way.
    pub fn of(library: Library) -> Option<&'static Self> {
        match library {
            Library::Catch2 => Some(&CATCH2),
            Library::Doctest => Some(&DOCTEST),
            Library::Boost => Some(&BOOST),
            Library::CppUTest => Some(&CPPUTEST),
            Library::Unity => Some(&WHOLE),
            Library::UnityFixture => Some(&UNITY_FIXTURE),
            Library::Cmocka => Some(&CMOCKA),
            Library::GoogleTest | Library::Ztest | Library::Own => None,
        }
    }

    pub fn writes_reports(&self) -> bool {
        self.reporting.contains("${report}")
    }
}

fn joined(tests: &[Test], filter: fn(&Test) -> String, separator: &str) -> String {
    tests.iter().map(filter).collect::<Vec<_>>().join(separator)
}

fn title_pattern(test: &Test, before_type: &str) -> String {
    let title = regex_literal(&test.joined(""));
    if test.has_variants {
        format!("{title} *{before_type}.*")
    } else {
        title
    }
}
