//! The Action's scripts, against a stand-in for GitHub's API on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{BINARY, Project, Run, covering, repository};

/// Serves the comments of one pull request. Only the token `writer` may change them.
fn github(comments: Arc<Mutex<Vec<Value>>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<String> = stream
                .by_ref()
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let length = head
                .iter()
                .find_map(|line| line.strip_prefix("Content-Length: "))
                .map_or(0, |it| it.parse().unwrap());
            let body: Value =
                serde_json::from_reader(stream.by_ref().take(length)).unwrap_or_default();
            let mut comments = comments.lock().unwrap();
            let status = match head[0].split([' ', '?']).take(2).collect::<Vec<_>>()[..] {
                ["GET", "/repos/o/r/issues/7/comments"] => 200,
                _ if !head.contains(&"Authorization: Bearer writer".into()) => 403,
                ["POST", "/repos/o/r/issues/7/comments"] => {
                    comments
                        .push(json!({ "id": 2, "user": { "type": "Bot" }, "body": body["body"] }));
                    201
                }
                ["PATCH", "/repos/o/r/issues/comments/2"] => {
                    comments[1]["body"] = body["body"].clone();
                    200
                }
                _ => 403,
            };
            let reply = json!(*comments).to_string();
            write!(
                stream.get_mut(),
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{reply}",
                reply.len()
            )
            .unwrap();
        }
    });
    address
}

// req:covers action-one-comment
#[test]
fn one_comment_is_kept_up_to_date_and_a_refusal_is_no_failure() {
    let project = Project::with_ids("a b", &[("t.rs", &covering("t", "a, b"))]);
    project.run("generate").exits(0);
    project
        .commit()
        .git("update-ref refs/remotes/origin/main HEAD");
    let imitation =
        json!({ "id": 1, "user": { "type": "User" }, "body": "<!-- reqmatrix . -->\nnot ours" });
    let comments = Arc::new(Mutex::new(vec![imitation.clone()]));
    let (api, runner) = (github(comments.clone()), Project::new(&[]));
    let last_status = || {
        let output = std::fs::read_to_string(runner.path("output")).unwrap_or_default();
        output.lines().last().unwrap_or_default().to_owned()
    };
    let script = |name: &str, token: &str| {
        let mut bash = Command::new("bash");
        bash.arg(repository("action").join(name))
            .current_dir(project.root())
            .env("RUNNER_TEMP", runner.root());
        bash.env("GITHUB_OUTPUT", runner.path("output"))
            .env("GITHUB_STEP_SUMMARY", runner.path("summary"));
        bash.envs([
            ("REQMATRIX", BINARY),
            ("GITHUB_BASE_REF", "main"),
            ("GITHUB_API_URL", &api),
            ("GITHUB_REPOSITORY", "o/r"),
        ]);
        Run::of(bash.envs([
            ("TOKEN", token),
            ("PULL_REQUEST", "7"),
            ("PROJECT", "."),
            ("ALLOW", "new-missing, lock-edited"),
            ("CHECK_STATUS", last_status().trim_start_matches("status=")),
            ("no_proxy", "127.0.0.1"),
        ]))
    };
    let ours = || {
        comments.lock().unwrap()[1]["body"]
            .as_str()
            .unwrap()
            .to_owned()
    };

    script("check.sh", "").exits(0);
    script("diff.sh", "").exits(0);
    script("comment.sh", "writer")
        .exits(0)
        .stdout_lacks("::notice");
    assert!(
        ours().contains("no change to conformance")
            && runner.read("output") == "status=0\n".repeat(2)
    );

    project.replace("t.rs", "a, b", "a");
    script("check.sh", "")
        .exits(0)
        .stdout_has("title=reqmatrix missing-cell");
    script("diff.sh", "")
        .exits(0)
        .stdout_has("::error file=catalogue/spec.md,line=4,title=reqmatrix became-missing");
    script("comment.sh", "reader")
        .exits(0)
        .stdout_has("::notice");
    assert!(
        ours().contains("no change")
            && runner.read("summary").contains("is now missing")
            && runner.read("output").ends_with("status=1\n")
    );

    script("comment.sh", "writer").exits(0);
    assert!(ours().contains("1 regression") && ours().contains("`reqmatrix check` failed"));
    assert_eq!(comments.lock().unwrap().len(), 2);
    assert_eq!(comments.lock().unwrap()[0], imitation);
}
