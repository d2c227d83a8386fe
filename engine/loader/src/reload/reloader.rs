//! Watches the sources, and loads them again on a thread of its own.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use starloom_pack::{Changes, Hash, Origin, Profile, Scan, Scanner, Sources, Watcher};

use crate::{Catalog, Progress, Reload, Session};

/// How often the thread looks whether others have let go of an old catalog.
const SWEEP: Duration = Duration::from_millis(500);

enum Request {
    Changed(Changes),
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
            Worker::new(Lookout::new(sources, own, &shared), profile, shared, outbox).run(&inbox)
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

/// A scanner, and the watcher that tells it where to look.
struct Lookout {
    scanner: Scanner,
    requests: Sender<Request>,
    _watcher: Watcher,
}

impl Lookout {
    fn new(sources: Sources, requests: Sender<Request>, progress: &Progress) -> Self {
        let on_change = requests.clone();
        let _watcher = Watcher::start(&sources, move |changes| drop(on_change.send(Request::Changed(changes))));
        Self { scanner: crate::load::scanner(sources, progress), requests, _watcher }
    }

    fn follow_profile(&mut self, path: PathBuf) {
        let sources = Sources { profile: Some(path), ..self.scanner.sources().clone() };
        *self = Self::new(sources, self.requests.clone(), &Progress::default());
        self.scanner.scan();
    }
}

struct Worker {
    lookout: Lookout,
    session: Session,
    profile: Profile,
    /// The profile's file as last read, to tell an edit to it from a mere event.
    saved_profile: Profile,
    /// What the last load was given.
    last_input: Option<(Vec<(Origin, Hash)>, Vec<starloom_pack::Diagnostic>, Profile)>,
    outbox: Sender<Reload>,
    /// The running catalog, after any old ones that others still hold.
    catalogs: Vec<Arc<Catalog>>,
}

impl Worker {
    fn new(mut lookout: Lookout, profile: Profile, progress: Progress, outbox: Sender<Reload>) -> Self {
        let saved_profile = lookout.scanner.profile().0;
        Self {
            lookout,
            session: Session::new(progress),
            profile,
            saved_profile,
            last_input: None,
            outbox,
            catalogs: Vec::new(),
        }
    }

    fn run(mut self, inbox: &Receiver<Request>) {
        let (start, scan) = (Instant::now(), self.lookout.scanner.scan());
        self.load(scan, start, true);
        loop {
            let patience = if self.catalogs.len() > 1 { SWEEP } else { Duration::MAX };
            // The lookout holds a sender, so the only error is the timeout.
            let first = inbox.recv_timeout(patience);
            if first.is_ok_and(|first| !self.serve(std::iter::once(first).chain(inbox.try_iter()))) {
                return;
            }
            self.sweep();
        }
    }

    /// Answers all that has piled up with one load. False means stop.
    fn serve(&mut self, requests: impl Iterator<Item = Request>) -> bool {
        let (start, mut changes, mut chosen, mut is_asked) = (Instant::now(), Changes::default(), None, false);
        for request in requests {
            is_asked |= matches!(request, Request::SetProfile(_) | Request::Rescan);
            match request {
                Request::Changed(more) => changes.merge(more),
                Request::Rescan => changes.merge(Changes::everything()),
                Request::SetProfile(profile) => chosen = Some(profile),
                Request::FollowProfile(path) => self.lookout.follow_profile(path),
                Request::Stop => return false,
            }
        }
        let mut scan = self.lookout.scanner.rescan(&changes);
        let (saved, problems) = self.lookout.scanner.profile();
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
        let packs = scan.packs.iter().map(|pack| (pack.origin().clone(), pack.hash())).collect();
        let input = Some((packs, scan.diagnostics.clone(), self.profile.clone()));
        if !is_asked && input == self.last_input {
            return;
        }
        self.last_input = input;
        let reload = self.session.update(&scan, &self.profile);
        self.catalogs.extend(reload.is_new.then(|| reload.loaded.catalog.clone()));
        // Nobody is listening once the `Reloader` has been dropped, and its `Stop` is on the way.
        drop(self.outbox.send(Reload { elapsed: start.elapsed(), ..reload }));
    }

    fn sweep(&mut self) {
        self.session.tidy();
        self.catalogs.retain(|catalog| Arc::strong_count(catalog) > 1);
    }
}
