//! The controller of an invented bottle warmer.

const TARGET_CELSIUS: i32 = 37;
const SENSOR_TIMEOUT_SECONDS: u32 = 30;

/// The last reading of the water's temperature.
pub struct Reading {
    pub celsius: i32,
    pub age_seconds: u32,
}

pub fn should_heat(reading: &Reading) -> bool {
    let is_trusted = reading.celsius >= 0 && reading.age_seconds < SENSOR_TIMEOUT_SECONDS;
    is_trusted && reading.celsius < TARGET_CELSIUS
}
