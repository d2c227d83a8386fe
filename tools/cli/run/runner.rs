//! The loop of a run: reloads, commands, a tick, and whatever checks and files were asked for.

use std::time::{Duration, Instant};

use starloom_loader::{Loaded, Reloader};
use starloom_pack::{Error, FileStore, Hash, printable};
use starloom_sim::{ReplayPlayer, Sim, StorageFile, SyncTest, TICKS_PER_SECOND};

use super::{Account, Args, Opening, Tracks};
use crate::output::WARN;
use crate::{output, signals};

/// A watched run that falls further behind than this carries on from now, and does not race to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);
/// How often a run that waits for an edit checks whether it should stop.
const WAIT_INTERVAL: Duration = Duration::from_millis(50);

pub struct Runner<'a> {
    args: &'a Args,
    account: &'a mut Account,
    sim: Sim,
    playback: Option<ReplayPlayer>,
    storage: Option<StorageFile>,
    recorded_end: Option<(u64, Option<Hash>)>,
    tracks: Tracks,
    reloader: Option<Reloader>,
    store: FileStore,
    sync_test: Option<SyncTest>,
    has_saved: bool,
    has_differed: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        args: &'a Args,
        opening: Opening,
        mut tracks: Tracks,
        reloader: Option<Reloader>,
        store: FileStore,
        account: &'a mut Account,
    ) -> Result<Self, Error> {
        let Opening { mut sim, playback, storage, recorded_end, differences } = opening;
        if let Some(tick) = args.save_at.filter(|&tick| tick < sim.tick() || args.ticks.is_some_and(|last| tick > last))
        {
            return Err(Error::new(format!("the run will never be at tick {tick}, which --save-at names")));
        }
        if args.record.is_some() {
            sim.start_recording()?;
        }
        tracks.begin(&mut sim);
        account.started(&sim, differences.as_deref(), args.watch);
        let sync_test = args.verify.then(|| SyncTest::of(&mut sim)).transpose()?;
        Ok(Self {
            args,
            account,
            sim,
            playback,
            storage,
            recorded_end,
            tracks,
            reloader,
            store,
            sync_test,
            has_saved: false,
            has_differed: false,
        })
    }

    /// Runs to the end, and says whether all was well.
    pub fn play(mut self) -> Result<bool, Error> {
        let last = [self.args.ticks, self.recorded_end.map(|(tick, _)| tick)].into_iter().flatten().min();
        let mut due = Instant::now();
        loop {
            self.take_commands()?;
            self.account.reports(&self.sim.take_reports());
            if self.sim.take_autosave_request() {
                self.write_storage()?;
            }
            if self.args.save_at == Some(self.sim.tick()) {
                self.save()?;
            }
            let is_over = last.is_some_and(|last| self.sim.tick() >= last) || self.sim.outcome().is_some();
            if is_over && self.args.restart && last.is_none() {
                let is_sound = self.finish()?;
                if !self.wait_for_restart()? {
                    return Ok(is_sound);
                }
                continue;
            }
            if is_over || signals::should_stop() || !self.tick()? {
                return self.finish();
            }
            // With no last tick it might never end, and nobody is left to see that. How it would have ended is unknown.
            if last.is_none() && output::is_closed() {
                let tick = self.sim.tick();
                // Being stopped is how a watched run usually ends.
                if self.args.watch && !self.args.verify {
                    return self.finish();
                }
                self.finish()?;
                return Err(Error::new(format!("the run was stopped at tick {tick}, because its output was closed"))
                    .with_help("with --ticks it runs to the end"));
            }
            if self.args.watch {
                due = (due + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now() - MAX_LAG);
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
            }
        }
    }

    fn take_commands(&mut self) -> Result<(), Error> {
        while let Some(reload) = self.reloader.as_ref().and_then(Reloader::poll) {
            self.account.reload(&reload, self.sim.tick());
            if reload.is_new && !(self.args.restart && self.restart(&reload.loaded)?) {
                self.playback.iter_mut().for_each(ReplayPlayer::drop_recorded_packs);
                let sims = std::iter::once(&mut self.sim).chain(self.sync_test.as_mut().map(SyncTest::sim));
                sims.for_each(|sim| sim.reload(reload.loaded.catalog.clone()));
            }
        }
        if let Some(playback) = &mut self.playback {
            playback.feed(&mut self.sim, self.sync_test.as_mut().map(SyncTest::sim))?;
        }
        Ok(())
    }

    /// Starts the match again, or says why it cannot and returns false.
    fn restart(&mut self, loaded: &Loaded) -> Result<bool, Error> {
        self.write_storage()?;
        match super::open(self.args, loaded, None) {
            Ok(opening) => {
                (self.sim, self.storage) = (opening.sim, opening.storage);
                self.tracks.begin(&mut self.sim);
                self.account.started(&self.sim, opening.differences.as_deref(), false);
                Ok(true)
            }
            Err(error) => {
                self.account.not_restarted(&error, self.sim.tick());
                Ok(false)
            }
        }
    }

    /// Returns false if the run is stopped before an edit has started another match.
    fn wait_for_restart(&mut self) -> Result<bool, Error> {
        self.account.waiting();
        while !signals::should_stop() && !output::is_closed() {
            let Some(reload) = self.reloader.as_ref().and_then(Reloader::poll) else {
                std::thread::sleep(WAIT_INTERVAL);
                continue;
            };
            self.account.reload(&reload, self.sim.tick());
            if reload.is_new && self.restart(&reload.loaded)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs one tick, and says whether the sync test, if there is one, still agrees.
    fn tick(&mut self) -> Result<bool, Error> {
        self.sim.step();
        let reports = self.sim.take_reports();
        self.account.reports(&reports);
        self.tracks.follow(&mut self.sim, self.account);
        if let Some(difference) = self.playback.as_mut().and_then(|playback| playback.difference(&self.sim)) {
            self.account.differs(&difference, self.sim.tree(difference.entity).as_ref());
            self.has_differed = true;
        }
        let divergence =
            self.sync_test.as_mut().map(|sync_test| sync_test.follow(&mut self.sim, &reports)).transpose()?.flatten();
        divergence.iter().for_each(|divergence| self.account.diverged(divergence));
        Ok(divergence.is_none())
    }

    fn save(&mut self) -> Result<(), Error> {
        let Some(path) = &self.args.save else { return Ok(()) };
        self.sim.save()?.write(path)?;
        self.has_saved = true;
        self.account.wrote("save", path, self.sim.tick());
        Ok(())
    }

    /// With no file to keep it in, storage is still checked.
    fn write_storage(&mut self) -> Result<(), Error> {
        match &mut self.storage {
            Some(storage) => storage.write(&mut self.sim)?,
            None => _ = self.sim.storage(),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<bool, Error> {
        // A match that ends before --save-at is saved at its end, and not lost.
        let saved = if self.has_saved { Ok(()) } else { self.save() };
        let stored = self.write_storage();
        if let Some((path, replay)) = self.args.record.as_ref().zip(self.sim.take_recording()) {
            replay.write(path)?;
            self.account.wrote("replay", path, self.sim.tick());
            if let Err(error) = replay.store_assets(&self.store, path) {
                let why = printable(&error.message);
                note!("{WARN}note{WARN:#}: the replay's images, sounds and models were not kept: {why}");
            }
        }
        saved.and(stored)?;
        let hash = self.sim.hash();
        self.account.reports(&self.sim.take_reports());
        let recorded = self.recorded_end.filter(|&(tick, _)| tick == self.sim.tick()).and_then(|(_, hash)| hash);
        let is_sound = self.account.finished(&self.sim, hash, recorded, self.args.verify);
        if self.args.diff && !self.has_differed {
            self.account.decided_alike(recorded.is_some_and(|recorded| recorded != hash));
        }
        Ok(is_sound && !self.tracks.has_failed())
    }
}
