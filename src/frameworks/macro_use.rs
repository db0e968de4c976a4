//! What a framework can tell of a macro that it does not know.

/// One use of a macro, in a shape that a test could have.
pub struct MacroUse {
    /// The macro's own name.
    pub name: String,
    pub role: MacroRole,
    /// The offset of the body that would be the test's.
    pub body: usize,
    /// Whether that body has an assertion.
    pub asserts: bool,
    /// Whether it directly follows a use of the same macro for another name.
    pub continues_series: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MacroRole {
    /// `MACRO(name) { body }`
    Defines,
    /// `MACRO(function);`
    Runs,
}
