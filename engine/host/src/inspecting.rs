//! Matches that are opened to be inspected: a recording, or one with the AI in every seat. Neither is saved.

use starloom_pack::Error;
use starloom_protocol::{Reply, Setup};
use starloom_sim::{MARK_SECONDS, ReplayPlayer, Sim, TICKS_PER_SECOND};

use crate::{Host, OWNER};

/// What takes the place of the first match that the guest asks for.
pub enum Inspection {
    Recording(Box<Sim>, Box<ReplayPlayer>),
    /// The same mode and seed with nobody playing, and these answers to its lobby.
    Unattended(Vec<(String, String)>),
}

impl Host {
    /// Has the first request to load a file open this recording, paused at its start. As much of it as a mark can keep
    /// is played now, so that it is on the timeline.
    pub fn inspect_recording(&mut self, mut sim: Sim, mut playback: ReplayPlayer) -> Result<(), Error> {
        let start = sim.tick();
        sim.keep_history();
        sim.set_mark();
        playback.play_until(&mut sim, start + MARK_SECONDS * u64::from(TICKS_PER_SECOND))?;
        sim.seek(start)?;
        // This drops the replay that a recorded edit has started.
        sim.set_mark();
        self.inspection = Some(Inspection::Recording(sim.into(), playback.into()));
        Ok(())
    }

    /// Has the first match that is started go as `starloom run` would play it.
    pub fn inspect_unattended(&mut self, answers: Vec<(String, String)>) {
        self.inspection = Some(Inspection::Unattended(answers));
    }

    /// Whether such a match has begun since this was last asked.
    pub fn take_inspection(&mut self) -> bool {
        std::mem::take(&mut self.has_begun_inspection)
    }

    /// Begins the inspection, if one is waiting, and says whether it was. `setup` is what the guest has asked to start.
    pub(crate) fn begin_inspection(&mut self, setup: Option<&Setup>) -> bool {
        let opened = match (self.inspection.take(), setup) {
            (Some(Inspection::Recording(sim, playback)), None) => Ok((*sim, Some(*playback))),
            (Some(Inspection::Unattended(answers)), Some(setup)) => {
                let mut setup = Setup::new(setup.mode, setup.seed);
                let choose =
                    |(key, value): &(String, String)| starloom_sim::choose(&mut setup, &self.catalog, key, value);
                answers.iter().try_for_each(choose).and_then(|()| Ok((Sim::new(self.catalog.clone(), setup)?, None)))
            }
            _ => return false,
        };
        match opened {
            Ok((mut sim, playback)) => {
                sim.keep_history();
                self.replace_match(Some(sim), Some(OWNER));
                self.clock.pace.is_paused = playback.is_some();
                (self.clock.playback, self.has_begun_inspection) = (playback, true);
            }
            Err(error) => self.reply(Reply::NotStarted(error)),
        }
        true
    }

    /// Whether an inspection has begun that no tool has yet taken up. Its clock must be left as it is.
    pub fn is_awaiting_inspector(&self) -> bool {
        self.has_begun_inspection
    }
}
