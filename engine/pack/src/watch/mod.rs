//! Keeps a scanner up to date. The system's events say where to look at once, and since some drives send none,
//! everything is looked at now and then.

mod targets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::event::ModifyKind;
use notify_debouncer_full::notify::{self, Event, EventKind, EventKindMask};
use notify_debouncer_full::{Config, DebounceEventResult, DebouncedEvent, NoCache, new_debouncer_opt};

use crate::path::{self, Class};
use crate::{Changes, Scan, Scanner};
use targets::Targets;

/// A save is several events, which are gathered for this long.
const DEBOUNCE: Duration = Duration::from_millis(12);
/// A save by delete and create brings the file back within this time.
const AFTER_REMOVAL: Duration = Duration::from_millis(80);
/// A file that is left open is taken to be finished once it has not been written for this long.
const WHILE_OPEN: Duration = Duration::from_secs(5);
/// The time between two looks at everything is this many times what one takes, within the bounds below.
const POLL_RATIO: u32 = 200;
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(5);

/// A [`Scanner`] that finds out for itself what has changed.
pub struct Watcher {
    scanner: Scanner,
    targets: Targets,
    events: Receiver<Vec<DebouncedEvent>>,
    /// Files that are being saved, and until when their packs wait for them.
    busy: BTreeMap<PathBuf, Instant>,
    /// Paths to look at again, and when.
    retries: BTreeMap<PathBuf, Instant>,
    next_poll: Instant,
    poll_interval: Duration,
}

impl Watcher {
    /// Calls `wake`, from another thread, when the system reports something for [`update`](Self::update) to look at.
    pub fn new(scanner: Scanner, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, events) = mpsc::channel();
        // An error, such as running out of watches, leaves that part to polling.
        let forward = move |result: DebounceEventResult| {
            if result.is_ok_and(|events| sender.send(events).is_ok()) {
                wake();
            }
        };
        // The default mask would report our own reads. Links are followed by `Targets`, and only where packs are.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let system = notify::Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let config = Config::default().with_timeout(DEBOUNCE).with_notify_config(system);
        Self::with(scanner, Targets::new(new_debouncer_opt(config, forward, NoCache).ok()), events)
    }

    /// As on a drive that reports nothing.
    #[cfg(test)]
    pub(crate) fn without_events(scanner: Scanner) -> Self {
        Self::with(scanner, Targets::new(None), mpsc::channel().1)
    }

    fn with(scanner: Scanner, mut targets: Targets, events: Receiver<Vec<DebouncedEvent>>) -> Self {
        targets.follow(scanner.paths());
        let (busy, retries, poll_interval) = (BTreeMap::new(), BTreeMap::new(), MIN_POLL_INTERVAL);
        Self { scanner, targets, events, busy, retries, next_poll: Instant::now() + poll_interval, poll_interval }
    }

    /// The scanner.
    pub fn scanner(&mut self) -> &mut Scanner {
        &mut self.scanner
    }

    /// How long until [`update`](Self::update) is due, if nothing is reported before then.
    pub fn idle_time(&self) -> Duration {
        let due = self.busy.values().chain(self.retries.values()).fold(self.next_poll, |due, &other| due.min(other));
        due.saturating_duration_since(Instant::now())
    }

    /// Reads everything as it is now, finished or not.
    pub fn scan(&mut self) -> Scan {
        let scan = self.scanner.scan();
        self.follow_paths();
        scan
    }

    /// Reads what has changed. A pack that is still being written stays as it was, until a later call.
    pub fn update(&mut self) -> Scan {
        let now = Instant::now();
        let mut changes = Changes { everything: now >= self.next_poll, ..Changes::default() };
        while let Ok(events) = self.events.try_recv() {
            events.iter().for_each(|event| self.note(event, &mut changes));
        }
        for waiting in [&mut self.busy, &mut self.retries] {
            changes.paths.extend(waiting.extract_if(.., |_, until| *until <= now).map(|(path, _)| path));
        }
        let is_busy =
            |root: &Path| self.busy.range(root.to_owned()..).next().is_some_and(|(it, _)| it.starts_with(root));
        let (scan, unfinished) = self.scanner.rescan_finished(&changes, is_busy);
        self.retries.extend(unfinished.into_iter().map(|(root, wait)| (root, now + wait)));
        self.follow_paths();
        // Someone is at work on this pack, and on a drive that sends no events should not wait for the next poll.
        if let Some(root) = &self.scanner.last_edited {
            let cost = if changes.everything { Duration::ZERO } else { now.elapsed() };
            let soon = Instant::now() + (cost * POLL_RATIO).max(MIN_POLL_INTERVAL / 2);
            self.retries.entry(root.clone()).and_modify(|due| *due = soon.min(*due)).or_insert(soon);
        }
        if changes.everything {
            // One look that had much to read must not put off the next for long.
            let wanted = (now.elapsed() * POLL_RATIO).min(self.poll_interval * 2);
            self.poll_interval = wanted.clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
            self.next_poll = Instant::now() + self.poll_interval;
        }
        scan
    }

    fn note(&mut self, event: &Event, changes: &mut Changes) {
        changes.everything |= event.need_rescan();
        for path in self.targets.paths_of(event) {
            let Ok(file) = path.symlink_metadata() else {
                self.busy.insert(path, Instant::now() + AFTER_REMOVAL);
                continue;
            };
            match event.kind {
                EventKind::Create(_) | EventKind::Modify(ModifyKind::Data(_))
                    if file.is_file() && awaits_close(&path) =>
                {
                    self.busy.insert(path, Instant::now() + WHILE_OPEN);
                    continue;
                }
                // This says nothing of whether the file is still open.
                EventKind::Modify(ModifyKind::Metadata(_)) => {}
                _ => _ = self.busy.remove(&path),
            }
            changes.paths.insert(path);
        }
    }

    /// What changed under a path before its watch began is found by looking again.
    fn follow_paths(&mut self) {
        let newly_watched = self.targets.follow(self.scanner.paths());
        self.retries.extend(newly_watched.into_iter().map(|path| (path, Instant::now())));
    }
}

/// Only Linux says when a writer closes a file. A file of no use to the engine, such as a log, is not waited for.
fn awaits_close(file: &Path) -> bool {
    let name = file.to_string_lossy();
    cfg!(target_os = "linux") && (Class::of(&name) != Class::Other || path::is_archive(&name))
}
