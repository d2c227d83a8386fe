//! Watches the sources, and loads them again on a thread of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use starloom_pack::{Hash, Origin, Profile, Scan, Sources, Watcher};

use crate::{Catalog, Progress, Reload, Session};

/// How often the thread looks whether others have let go of an old catalog.
const SWEEP: Duration = Duration::from_millis(500);
/// A new error is reported once it has lasted this long, since a file that is saved in pieces has errors on the way.
const ERROR_DELAY: Duration = Duration::from_millis(350);

enum Request {
    Changed,
    SetProfile(Profile),
    FollowProfile(PathBuf),
    Rescan,
    Stop,
}

/// Loads the sources, and again whenever they change. It keeps each catalog until all others have dropped theirs, so
/// that freeing one never pauses the game. Its thread ends when it is dropped.
pub struct Reloader {
    requests: Sender<Request>,
    reloads: Mutex<Receiver<Reload>>,
    progress: Progress,
}

impl Reloader {
    /// Returns at once. The first [`Reload`] is the load from scratch, and the watcher is ready before it is sent.
    pub fn start(sources: Sources, profile: Profile) -> Self {
        let ((requests, inbox), (outbox, reloads), progress) = (channel(), channel(), Progress::default());
        let (own, shared) = (requests.clone(), progress.clone());
        std::thread::spawn(move || {
            let watcher =
                Watcher::new(crate::load::scanner(sources, &shared), move || drop(own.send(Request::Changed)));
            Worker::new(watcher, profile, shared, outbox).run(&inbox)
        });
        Self { requests, reloads: Mutex::new(reloads), progress }
    }

    /// How far the first load has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The next outcome, if there is one yet. A save that changes nothing has none.
    pub fn poll(&self) -> Option<Reload> {
        self.reloads.lock().ok()?.try_recv().ok()
    }

    /// Waits for the next outcome. `None` means that the thread has died.
    pub fn wait(&self) -> Option<Reload> {
        self.reloads.lock().ok()?.recv().ok()
    }

    /// Waits for the next outcome, but no longer than `limit`.
    pub fn wait_for(&self, limit: Duration) -> Option<Reload> {
        self.reloads.lock().ok()?.recv_timeout(limit).ok()
    }

    /// Loads with other choices, until the profile's file next changes. An outcome always follows.
    pub fn set_profile(&self, profile: Profile) {
        self.request(Request::SetProfile(profile));
    }

    /// Like [`set_profile`](Self::set_profile), and from now on the profile's file is the one at `path`.
    pub fn switch_profile(&self, path: PathBuf, profile: Profile) {
        self.request(Request::FollowProfile(path));
        self.set_profile(profile);
    }

    /// Reads every source again, without waiting for the watcher. An outcome always follows.
    pub fn rescan(&self) {
        self.request(Request::Rescan);
    }

    fn request(&self, request: Request) {
        // Where the thread has died, `wait` says so.
        drop(self.requests.send(request));
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.request(Request::Stop);
    }
}

struct Worker {
    watcher: Watcher,
    session: Session,
    profile: Profile,
    /// The profile's file as last read, to tell an edit to it from a mere event.
    saved_profile: Profile,
    /// What the last load was given.
    last_input: Option<(Vec<(Origin, Hash)>, Vec<starloom_pack::Diagnostic>, Profile)>,
    outbox: Sender<Reload>,
    /// An outcome with new errors, and when to send it if no other comes first.
    delayed: Option<(Reload, Instant)>,
    /// The running catalog, after any old ones that others still hold.
    catalogs: Vec<Arc<Catalog>>,
}

impl Worker {
    fn new(mut watcher: Watcher, profile: Profile, progress: Progress, outbox: Sender<Reload>) -> Self {
        let saved_profile = watcher.scanner().profile().0;
        Self {
            session: Session::new(progress, watcher.scanner().sources().store.clone()),
            watcher,
            profile,
            saved_profile,
            last_input: None,
            outbox,
            delayed: None,
            catalogs: Vec::new(),
        }
    }

    fn run(mut self, inbox: &Receiver<Request>) {
        let (start, scan) = (Instant::now(), self.watcher.scan());
        self.load(scan, start, true);
        loop {
            let sweep = if self.catalogs.len() > 1 { Some(SWEEP) } else { None };
            let delay = self.delayed.as_ref().map(|(_, due)| due.saturating_duration_since(Instant::now()));
            let patience = sweep.into_iter().chain(delay).fold(self.watcher.idle_time(), Duration::min);
            let first = inbox.recv_timeout(patience).ok();
            if !self.serve(first.into_iter().chain(inbox.try_iter())) {
                return;
            }
            if let Some((reload, _)) = self.delayed.take_if(|(_, due)| *due <= Instant::now()) {
                self.send(reload);
            }
            self.sweep();
        }
    }

    /// Answers all that has piled up with one load. False means stop.
    fn serve(&mut self, requests: impl Iterator<Item = Request>) -> bool {
        let (start, mut chosen, mut reads_all) = (Instant::now(), None, false);
        for request in requests {
            match request {
                Request::Changed => {}
                Request::Rescan => reads_all = true,
                Request::SetProfile(profile) => chosen = Some(profile),
                Request::FollowProfile(path) => self.watcher.scanner().follow_profile(path),
                Request::Stop => return false,
            }
        }
        let is_asked = reads_all || chosen.is_some();
        let mut scan = if reads_all { self.watcher.scan() } else { self.watcher.update() };
        let (saved, problems) = self.watcher.scanner().profile();
        scan.diagnostics.extend(problems);
        let edited = (saved != self.saved_profile).then(|| saved.clone());
        self.saved_profile = saved;
        if let Some(profile) = chosen.or(edited) {
            self.profile = profile;
        }
        self.load(scan, start, is_asked);
        true
    }

    fn load(&mut self, scan: Scan, start: Instant, is_asked: bool) {
        let packs = scan.packs.iter().map(|pack| (pack.origin().clone(), pack.revision())).collect();
        let input = Some((packs, scan.diagnostics.clone(), self.profile.clone()));
        if !is_asked && input == self.last_input {
            return;
        }
        self.last_input = input;
        let reload = self.session.update(&scan, &self.profile);
        self.catalogs.extend(reload.is_new.then(|| reload.loaded.catalog.clone()));
        let mut reload = Reload { elapsed: start.elapsed(), ..reload };
        let waits = reload.has_new_errors && !is_asked;
        if let Some((unsent, _)) = self.delayed.take() {
            reload.is_new |= unsent.is_new;
            reload.has_new_errors |= unsent.rejected.iter().any(|error| reload.rejected.contains(error));
            reload.changed = Vec::from_iter(BTreeSet::from_iter(unsent.changed.into_iter().chain(reload.changed)));
        }
        if waits {
            self.delayed = Some((reload, Instant::now() + ERROR_DELAY));
        } else {
            self.send(reload);
        }
    }

    fn send(&self, reload: Reload) {
        // Nobody is listening once the `Reloader` has been dropped, and its `Stop` is on the way.
        drop(self.outbox.send(reload));
    }

    fn sweep(&mut self) {
        self.session.tidy();
        self.catalogs.retain(|catalog| Arc::strong_count(catalog) > 1);
    }
}
