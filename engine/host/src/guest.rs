//! What a guest has been told of a match, so that it is told only what is new.

use std::collections::{BTreeMap, VecDeque};

use starloom_kinds::{EntityId, Mode};
use starloom_pack::Diagnostic;
use starloom_protocol::{Cue, HostMessage, Hud, MatchStatus, Pace, PlayerId, Report, View};
use starloom_sim::Sim;

const MAX_WATCHED_AGENTS: usize = 16;

pub struct Guest {
    /// Who they are in the match. In a backdrop they are nobody.
    pub player: Option<PlayerId>,
    pub outbox: VecDeque<HostMessage>,
    /// What their player controls.
    pub entity: Option<EntityId>,
    /// The tick of their last snapshot, if the next one follows from it.
    pub snapshot_tick: Option<u64>,
    /// How many entities that had, to make room for as many in the next.
    snapshot_size: usize,
    status: Option<MatchStatus>,
    hud: Hud,
    faults: Vec<(Diagnostic, u64)>,
    watched_agents: Vec<EntityId>,
    activities: BTreeMap<EntityId, String>,
}

impl Guest {
    /// One who knows nothing of the match yet.
    pub fn new(player: Option<PlayerId>, outbox: VecDeque<HostMessage>) -> Self {
        Self {
            player,
            outbox,
            entity: None,
            snapshot_tick: None,
            snapshot_size: 0,
            status: None,
            hud: Hud::default(),
            faults: Vec::new(),
            watched_agents: Vec::new(),
            activities: BTreeMap::new(),
        }
    }

    pub fn watch(&mut self, mut agents: Vec<EntityId>) {
        agents.truncate(MAX_WATCHED_AGENTS);
        self.watched_agents = agents;
    }

    pub fn send_snapshot(&mut self, sim: &Sim) {
        let mut view = View { entities: Vec::with_capacity(self.snapshot_size), ..View::default() };
        sim.view(&mut view);
        self.snapshot_size = view.entities.len();
        let is_cut = self.snapshot_tick.replace(view.tick).is_none();
        self.outbox.push_back(HostMessage::Snapshot { view, is_cut });
    }

    pub fn send_cues(&mut self, mut cues: Vec<Cue>) {
        // A backdrop is not heard.
        cues.retain(|cue| match *cue {
            Cue::Sound { only, .. } => self.player.is_some() && (only.is_none() || only == self.player),
            Cue::Shake { player, .. } => Some(player) == self.player,
            _ => true,
        });
        if !cues.is_empty() {
            self.outbox.push_back(HostMessage::Cues(cues));
        }
    }

    /// Tells them of the match as it is now.
    pub fn send_changes(&mut self, sim: &mut Sim, pace: Pace) {
        self.send_snapshot(sim);
        let mut reports = sim.take_reports();
        reports.retain(|report| self.player.is_some() || matches!(report, Report::Fault { .. }));
        if !reports.is_empty() {
            self.outbox.push_back(HostMessage::Reports(reports));
        }
        self.outbox.extend(changed(&mut self.faults, sim.faults()).map(HostMessage::Faults));
        let status = MatchStatus { setup: sim.setup(), outcome: sim.outcome(), is_dormant: sim.is_dormant(), pace };
        let mode = status.setup.mode;
        self.outbox.extend(changed(&mut self.status, Some(status)).flatten().map(HostMessage::Status));

        let Some(player) = self.player else { return };
        let (view, hud) = (sim.player(player), sim.hud_changes(player, &self.hud));
        self.entity = view.entity;
        self.outbox.push_back(HostMessage::Player(view));
        if !hud.is_empty() {
            self.hud.apply(&hud);
            self.outbox.push_back(HostMessage::Hud(hud));
        }
        // Outside free play, the name of a branch would give the enemy's behavior away.
        let is_free_play = sim.catalog().get::<Mode>(mode).is_some_and(|mode| mode.palette);
        let agents = if is_free_play { self.watched_agents.as_slice() } else { &[] };
        let activities = agents.iter().filter_map(|&agent| Some((agent, sim.doing(agent)?))).collect();
        self.outbox.extend(changed(&mut self.activities, activities).map(HostMessage::Activities));
    }
}

/// `now`, unless that is what is `known`. Afterwards it is.
fn changed<T: Clone + PartialEq>(known: &mut T, now: T) -> Option<T> {
    if *known == now {
        return None;
    }
    known.clone_from(&now);
    Some(now)
}
