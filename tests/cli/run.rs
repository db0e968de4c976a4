//! `run`, with shell scripts for tests. The built-in runners have their own target.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Project, Run};

const SHELL: &str = "[[runner]]\nname = 'shell'\npaths = '*.sh'\ncommand = ['sh', '{file}']\n";

/// Three scripts that log their names. `a.sh` covers `a` and `d`; the others cover their own ids.
pub fn scripts() -> Project {
    let project = Project::with_ids(
        "a b c d",
        &[("reqmatrix.toml", SHELL), (".gitignore", "ran.log\nout*\n")],
    );
    for (name, ids) in [("a", "a, d"), ("b", "b"), ("c", "c")] {
        project.write(
            &format!("{name}.sh"),
            format!("# req:covers {ids}\necho {name} \"$@\" >>ran.log\n"),
        );
    }
    project
}

/// Runs `line`, and gives what the scripts logged.
pub fn ran(project: &Project, line: &str) -> String {
    project.write("ran.log", "").run(line).exits(0);
    project.read("ran.log").replace('\n', " ").trim().to_owned()
}

// req:covers run-once, run-own-command
#[test]
fn each_covering_test_runs_once_and_a_failure_shows_its_output() {
    let project = scripts();
    assert_eq!(ran(&project, "run"), "a b c");
    assert_eq!(ran(&project, "run --id a,d -- extra"), "a extra");
    assert_eq!(ran(&project, "run --dry-run"), "");
    project
        .append("b.sh", "echo '::error::oops'; exit 3\n")
        .run("run")
        .exits(1)
        .has_error("test-failed", "`b` fails in `b.sh`")
        .stderr_has("│ : :error::oops");
}

// req:covers run-never-green
#[test]
fn nothing_that_proves_nothing_is_green() {
    scripts()
        .remove("b.sh")
        .run("run --id b")
        .exits(2)
        .stderr_has("error[empty-selection]");
    scripts()
        .write("reqmatrix.toml", "")
        .write("test.sh", "# req:covers a\ntrue\n")
        .run("run")
        .exits(2)
        .stderr_has("error[no-runner]");
    scripts()
        .replace("reqmatrix.toml", "'sh'", "'no-such-program'")
        .run("run")
        .exits(2)
        .has_error("runner-failed", "cannot run `no-such-program`");
    scripts()
        .replace("reqmatrix.toml", "'{file}'", "'-c', 'true', '{results}'")
        .run("run")
        .exits(1)
        .stderr_has("error[test-not-run]");
    scripts()
        .replace(
            "reqmatrix.toml",
            "'{file}'",
            "'-c', 'kill -9 $$', '{results}'",
        )
        .run("run")
        .exits(2)
        .has_error("runner-failed", "failed outside its tests");
}

/// A suite that `command` runs once for each revision, with one test that covers `hello`.
fn suite(command: &str) -> Project {
    let config = format!(
        "[[runner]]\nname = 'suite'\ncommand = ['sh', '-c', '{command}', '{{test}}']\nresults = 'results/{{rev}}'\n"
    );
    Project::protocol(&[
        ("reqmatrix.toml", &config),
        (
            "overrides/o.toml",
            "[[cover]]\nid = 'hello'\nrev = 'all'\ntest = 'suite::greets'\n",
        ),
    ])
}

// req:covers run-fresh-results, report-own-revision
#[test]
fn an_earlier_runs_results_are_never_read_as_new() {
    let project = suite("test {rev} = v3 || cp passing.xml {results}/junit.xml");
    project
        .write(
            "passing.xml",
            "<testsuite><testcase name='greets'/></testsuite>",
        )
        .write("results/v3/junit.xml", project.read("passing.xml"));
    assert_eq!(
        project.cells("run --id hello --role server", "result"),
        ["hello v2 server passed", "hello v3 server not-run"]
    );
    project.remove("results/v3/junit.xml");
    assert_eq!(
        project.cells("report --id hello --role server", "result"),
        ["hello v2 server passed", "hello v3 server not-run"]
    );

    let project = scripts();
    project.run("run --out out").exits(0);
    project.run("run --out out --id b").exits(0);
    assert_eq!(
        project.cells("report --results out", "result"),
        ["a not-run", "b passed", "c not-run", "d not-run"]
    );
}

// req:covers run-name-not-flag
#[test]
fn a_tests_name_cannot_become_a_flag() {
    suite("true")
        .replace("overrides/o.toml", "greets", "--help")
        .run("run")
        .exits(2)
        .has_error("no-runner", "would be read as an option");
    let project = scripts();
    project
        .remove("c.sh")
        .write("-c.sh", "# req:covers c\necho dash >>ran.log\n");
    assert_eq!(ran(&project, "run --id c"), "dash");
}

// req:covers run-shards
#[test]
fn shards_split_the_work_and_report_joins_them() {
    let project = scripts();
    let shares: Vec<String> = (1..=4)
        .map(|index| {
            ran(
                &project,
                &format!("run --shard {index}/4 --out out{}", index % 2),
            )
        })
        .collect();
    assert_eq!(shares, ["a", "b", "c", ""]);
    project
        .run("report --results out0 out1")
        .exits(0)
        .stdout_has("4 of 4 passed");
    project
        .run("report --results out1")
        .exits(1)
        .has_warning("bad-results", "only 2 of 4 shards")
        .has_error("test-not-run", "`b` is not verified");
}

// req:covers run-base
#[test]
fn base_runs_only_what_the_branch_touches() {
    let project = scripts();
    project.write("src/c.rs", "// req:implements c\n").commit();
    project
        .run("run --base main")
        .exits(0)
        .stdout_has("Nothing was run");
    assert_eq!(
        ran(project.append("b.sh", "# edited\n"), "run --base main"),
        "b"
    );
    assert_eq!(
        ran(
            project.commit().append("src/c.rs", "fn new() {}\n"),
            "run --base main"
        ),
        "c"
    );
    assert_eq!(
        ran(
            project
                .commit()
                .replace("catalogue/spec.md", "do d", "do d twice"),
            "run --base main"
        ),
        "a"
    );
}

/// Waits for another process to make `holds` true. It gives up only so that a failure does not hang.
fn eventually(holds: impl Fn() -> bool) -> bool {
    for _ in 0..3000 {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

// req:covers run-interrupt
#[test]
fn an_interrupt_stops_the_children() {
    let project = scripts();
    project.append(
        "a.sh",
        "sleep 600 &\necho $! >pid.tmp; mv pid.tmp pid\nwait\n",
    );
    let child = project
        .command("run")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    let shell = |line: String| Run::of(Command::new("sh").args(["-c", &line]));
    assert!(eventually(|| project.path("pid").exists()));
    shell(format!("kill -INT {}", child.id())).exits(0);
    Run::from(child.wait_with_output().unwrap())
        .exits(2)
        .stderr_has("error[interrupted]");
    let pid = project.read("pid").trim().to_owned();
    let is_asleep = || {
        shell(format!(
            "kill -0 {pid} && ! grep -qs zombie /proc/{pid}/status"
        ))
        .code
            == Some(0)
    };
    assert!(eventually(|| !is_asleep()));
    assert_eq!(project.read("ran.log"), "a\n");
}

// req:covers run-configurations, run-once
#[test]
fn a_test_runs_once_in_each_configuration_and_may_fail_in_none() {
    let project = scripts();
    let configuration = |mode: &str| format!("{SHELL}env.MODE = '{mode}'\n");
    project.write(
        "reqmatrix.toml",
        configuration("one") + &configuration("two"),
    );
    assert_eq!(ran(&project, "run --id a,d"), "a a");
    project
        .append("a.sh", "test $MODE = one\n")
        .run("run --id a")
        .exits(1)
        .has_error("test-failed", "`a` fails");
}
