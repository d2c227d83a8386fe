//! Notices that files have changed. What it reports is only a hint; the scanner's hashes decide.

mod targets;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::event::{CreateKind, ModifyKind, RenameMode};
use notify_debouncer_full::notify::{self, Config, Event, EventKind, EventKindMask, RecommendedWatcher, Watcher as _};

use crate::Sources;
use targets::Targets;

/// A save is several events. They are reported once none has come for this long.
const QUIET: Duration = Duration::from_millis(12);
/// The wait when the last event took a file away, since a save by delete and create is about to bring it back.
const QUIET_AFTER_REMOVAL: Duration = Duration::from_millis(80);
/// A file that is written without end holds up the others for no longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
/// How often to look for watched folders that have come, gone or been replaced, and to poll.
const ROUND: Duration = Duration::from_millis(200);

/// What may have changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Anything may have, as when the system lost events.
    pub everything: bool,
    /// The profile's file may have.
    pub profile: bool,
    /// Files and folders of packs, each spelt as a path in the [`Sources`] and then what is under it.
    pub paths: BTreeSet<PathBuf>,
}

impl Changes {
    /// Anything may have changed.
    pub fn everything() -> Self {
        Self { everything: true, profile: true, paths: BTreeSet::new() }
    }

    /// Adds what `other` reports.
    pub fn merge(&mut self, other: Self) {
        self.everything |= other.everything;
        self.profile |= other.profile;
        self.paths.extend(other.paths);
    }

    /// Whether nothing is reported.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Watches [`Sources`] from a thread of its own, until it is dropped.
pub struct Watcher {
    stop: Sender<Message>,
}

enum Message {
    Event(notify::Result<Event>),
    Stop,
}

impl Watcher {
    /// Returns once it is watching, so a scan that starts afterwards misses nothing.
    ///
    /// It polls whatever the system refuses to watch. Some network and virtual drives accept a watch and then report
    /// nothing; for those, setting `STARLOOM_POLL` makes it poll everything.
    pub fn start(sources: &Sources, on_change: impl FnMut(Changes) + Send + 'static) -> Self {
        let polls = std::env::var_os("STARLOOM_POLL").is_some_and(|value| !value.is_empty() && value != "0");
        Self::start_with(sources, polls, on_change)
    }

    pub(crate) fn start_with(sources: &Sources, polls: bool, on_change: impl FnMut(Changes) + Send + 'static) -> Self {
        let (stop, messages) = mpsc::channel();
        let events = stop.clone();
        // The default mask would report our own reads. Links are followed by `Targets`, and only where packs are.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let system = || RecommendedWatcher::new(move |event| drop(events.send(Message::Event(event))), config).ok();
        let targets = Targets::new(sources, (!polls).then(system).flatten());
        thread::spawn(move || run(targets, &messages, on_change));
        Self { stop }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.stop.send(Message::Stop);
    }
}

fn run(mut targets: Targets, messages: &Receiver<Message>, mut on_change: impl FnMut(Changes)) {
    let mut pending = Changes::default();
    // A file can be written in a new folder before the system has begun to watch it, so such a folder is reported
    // again after a whole round.
    let (mut new_folders, mut to_repeat) = (Changes::default(), Changes::default());
    let mut next_round = Instant::now() + ROUND;
    // While changes are pending: when the first came, and when to report them.
    let mut wait: Option<(Instant, Instant)> = None;
    loop {
        let wake = wait.map_or(next_round, |(_, due)| due);
        let event = match messages.recv_timeout(wake.saturating_duration_since(Instant::now())) {
            Ok(Message::Event(event)) => Some(event),
            Err(RecvTimeoutError::Timeout) => None,
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        };
        let now = Instant::now();
        if let Some(event) = event {
            let kind = event.as_ref().map_or(EventKind::Any, |event| event.kind);
            let changes = targets.interpret(event);
            if !changes.is_empty() {
                let is_removal =
                    matches!(kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)));
                let first = wait.map_or(now, |(first, _)| first);
                wait = Some((
                    first,
                    (now + if is_removal { QUIET_AFTER_REMOVAL } else { QUIET }).min(first + LONGEST_WAIT),
                ));
            }
            if kind == EventKind::Create(CreateKind::Folder) {
                new_folders.merge(changes.clone());
            }
            pending.merge(changes);
        }
        if now < wait.map_or(next_round, |(_, due)| due) {
            continue;
        }
        wait = None;
        if now >= next_round {
            pending.merge(std::mem::replace(&mut to_repeat, std::mem::take(&mut new_folders)));
            pending.merge(targets.poll());
            next_round = Instant::now() + ROUND;
        }
        let replaced = targets.refresh(&pending);
        pending.merge(replaced);
        if !pending.is_empty() {
            on_change(std::mem::take(&mut pending));
        }
    }
}
