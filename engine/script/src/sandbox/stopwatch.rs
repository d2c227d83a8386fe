//! How long a call has run. Time in which its thread is held up, on a busy or suspended machine, does not count.

use std::time::{Duration, Instant};

/// A call is timed by the wall, which is quicker to read, for one part in so many of its limit.
const WALL_SHARE: u32 = 1000;

#[derive(Clone, Copy)]
pub(super) enum Stopwatch {
    /// The first reading starts it, so that a short call never reads a clock.
    Unread,
    Wall(Instant),
    /// The thread's own time when it took over from the wall, and the wall's.
    Thread(Duration, Instant),
}

impl Stopwatch {
    pub fn has_reached(&mut self, limit: Duration) -> bool {
        let by_wall = limit / WALL_SHARE;
        match *self {
            Self::Unread => *self = Self::Wall(Instant::now()),
            Self::Wall(start) if start.elapsed() >= by_wall => *self = Self::Thread(thread_time(), Instant::now()),
            Self::Wall(_) => {}
            // Reading the thread's time is a system call, and it cannot have reached the limit before the wall has.
            Self::Thread(_, wall) if wall.elapsed() < limit - by_wall => {}
            Self::Thread(start, _) => return thread_time().saturating_sub(start) >= limit - by_wall,
        }
        false
    }

    /// The time of a call that was long enough to be timed by its thread.
    #[inline]
    pub fn long_time(self) -> Option<Duration> {
        if let Self::Thread(start, _) = self { Some(thread_time().saturating_sub(start)) } else { None }
    }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Here the wall has to do.
#[cfg(not(unix))]
fn thread_time() -> Duration {
    static FIRST: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    FIRST.elapsed()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn work_counts_and_being_held_up_does_not() {
        let (limit, mut stopwatch) = (Duration::from_millis(50), Stopwatch::Unread);
        for _ in 0..4 {
            assert!(!stopwatch.has_reached(limit));
            std::thread::sleep(limit);
        }
        assert!((0..u32::MAX).any(|_| stopwatch.has_reached(limit)));
    }
}
