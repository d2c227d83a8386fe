//! Turns a library's panic on bad input into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and gives the message of its panic in place of printing it. The caller drops what it left half changed.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                print(info);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or("it gave no reason").to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_its_message_and_later_ones_are_heard() {
        assert_eq!(contain(|| 7), Ok(7));
        let nested = contain(|| {
            let inner = contain(|| panic!("index {}", std::hint::black_box(3)));
            (inner, IS_CONTAINED.get())
        });
        assert_eq!(nested, Ok((Err("index 3".into()), true)));
        assert_eq!(contain(|| panic!("plain")), Err("plain".into()));
        assert!(!IS_CONTAINED.get());
    }
}
