//! A toy implementation of the Beacon protocol.

const LONGEST_LINE: usize = 512;

// req:implements hello-first
pub fn greeting(version: u8) -> String {
    format!("HELLO {version}")
}

pub fn answer(line: &str) -> String {
    match line.split_once(' ') {
        _ if line.len() > LONGEST_LINE => "ERROR too long".into(),
        Some(("HELLO", "1" | "2" | "3")) => "WELCOME".into(),
        Some(("PING", token)) => format!("PONG {token}"),
        _ => "ERROR unknown".into(),
    }
}
