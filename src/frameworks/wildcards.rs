//! Names of which some parts are only known once the test runs.

/// Whether `name` is the `fixed` parts in order, with any text between each two.
pub fn fits(fixed: &[impl AsRef<str>], name: &str) -> bool {
    let [first, middle @ .., last] = fixed else {
        return fixed.first().is_some_and(|only| only.as_ref() == name);
    };
    let inside = name.strip_prefix(first.as_ref());
    let inside = inside.and_then(|rest| rest.strip_suffix(last.as_ref()));
    let after_middle = inside.and_then(|inside| {
        let mut parts = middle.iter();
        parts.try_fold(inside, |rest, part| Some(rest.split_once(part.as_ref())?.1))
    });
    after_middle.is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn the_fixed_parts_come_in_order_and_do_not_overlap() {
        assert!(fits(&["a", "c", "e"], "abcde") && fits(&["a", ""], "a") && fits(&["a"], "a"));
        assert!(!fits(&["a", "d", "c", "e"], "abcde"));
        assert!(!fits(&["ab", "ba"], "aba") && !fits(&["a"], "ab"));
    }
}
