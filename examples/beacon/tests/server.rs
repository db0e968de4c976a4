use lantern::answer;

// req:covers hello-reply rev=v1..v3
#[test]
fn welcomes() {
    for version in 1..=3 {
        assert_eq!(answer(&format!("HELLO {version}")), "WELCOME");
    }
}

// req:covers hello-unknown-version rev=v2..v3
#[test]
fn refuses_unknown_versions() {
    assert!(answer("HELLO 9").starts_with("ERROR"));
}

// req:covers ping-reply rev=v1..v3
#[test]
fn echoes_the_token() {
    assert_eq!(answer("PING 42"), "PONG 42");
}

// req:covers line-length rev=v1..v3
#[test]
fn refuses_long_lines() {
    assert_eq!(
        answer(&format!("PING {}", "x".repeat(508))),
        "ERROR too long"
    );
}
