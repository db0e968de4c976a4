// req:covers hello-first rev=v1..v3
#[test]
fn opens_with_hello() {
    assert_eq!(lantern::greeting(3), "HELLO 3");
}
