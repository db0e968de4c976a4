//! Kotlin, whose tests are JUnit's. All that is known of them is in `junit`.

pub use super::junit::KOTLIN as FRAMEWORK;
