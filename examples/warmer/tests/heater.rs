use warmer::{Reading, should_heat};

fn heats(celsius: i32, age_seconds: u32) -> bool {
    should_heat(&Reading {
        celsius,
        age_seconds,
    })
}

// req:covers SRS-1
#[test]
fn heats_up_to_the_target() {
    assert!(heats(36, 0) && !heats(37, 0));
}

// req:covers SRS-2
#[test]
fn stops_when_the_sensor_is_silent() {
    assert!(heats(20, 29) && !heats(20, 30));
}

// req:covers SRS-3
#[test]
fn stops_when_the_sensor_is_broken() {
    assert!(heats(0, 0) && !heats(-1, 0));
}
