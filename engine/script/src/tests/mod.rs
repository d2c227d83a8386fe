//! Tests.

#[test]
fn boots() {
    crate::sandbox::Sandbox::new();
}
