//! Ctrl-C, SIGTERM and SIGHUP, for the commands that have something to finish or to clear away.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use starloom_pack::Error;

/// Signals this close together are one request. A hang-up, or `timeout`, often sends two.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// While this lives, a signal only makes [`should_stop`] true. A second one still ends the program at once.
pub struct Deferred(());

pub fn defer() -> Deferred {
    static HANDLER: Once = Once::new();
    IS_DEFERRED.store(true, Relaxed);
    HANDLER.call_once(|| {
        keeping_nohup(|| {
            // If this fails, a signal ends the program as it does any other.
            _ = ctrlc::set_handler(|| {
                if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > SAME_REQUEST || !IS_DEFERRED.load(Relaxed) {
                    std::process::exit(130);
                }
            });
        });
    });
    Deferred(())
}

impl Drop for Deferred {
    fn drop(&mut self) {
        IS_DEFERRED.store(false, Relaxed);
    }
}

/// Whether a signal has come.
pub fn should_stop() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// An error once a signal has come.
pub fn check() -> Result<(), Error> {
    if should_stop() { Err(Error::new("stopped by a signal before the end")) } else { Ok(()) }
}

/// A program that was started with `nohup` must go on ignoring a hang-up.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn keeping_nohup(set_handler: impl FnOnce()) {
    // SAFETY: ignoring a signal installs no code, and so can break nothing.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let before = ignore();
    set_handler();
    if before == libc::SIG_IGN {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_nohup(set_handler: impl FnOnce()) {
    set_handler();
}
