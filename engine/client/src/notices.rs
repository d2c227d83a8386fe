//! What the player should be told: brief notices, and errors that stay until they are fixed.

use bevy::prelude::*;
use starloom_pack::Diagnostic;

use crate::launch::Terminal;

const MAX_BRIEF: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(First, |time: Res<Time<Real>>, mut notices: ResMut<Notices>| {
        // A hitch, such as a load, should not use up the notice that reports it.
        notices.brief.iter_mut().for_each(|notice| notice.seconds_left -= time.delta_secs().min(0.2));
        notices.brief.retain(|notice| notice.seconds_left > 0.0);
    });
}

/// Everything that is being told.
#[derive(Resource)]
pub struct Notices {
    /// Hears of loads, logs and failures.
    pub terminal: Box<dyn Terminal>,
    /// Those that fade, oldest first.
    pub brief: Vec<Notice>,
    /// The errors that hold edits back.
    pub rejected: Vec<Diagnostic>,
    /// Scripts' faults in this match since their packs last changed, each with its count.
    pub faults: Vec<(Diagnostic, u64)>,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
    pub seconds_left: f32,
}

/// What sort of news a notice is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// Something worked.
    Good,
    /// Something needs a look.
    Warning,
    /// Something failed.
    Bad,
}

impl Notices {
    /// None yet.
    pub fn new(terminal: impl Terminal) -> Self {
        Self { terminal: Box::new(terminal), brief: Vec::new(), rejected: Vec::new(), faults: Vec::new() }
    }

    /// Shows a notice for a few seconds.
    pub fn post(&mut self, tone: Tone, text: String) {
        self.brief.retain(|notice| notice.text != text);
        if self.brief.len() == MAX_BRIEF {
            self.brief.remove(0);
        }
        self.brief.push(Notice { tone, text, seconds_left: if tone == Tone::Good { 4.0 } else { 10.0 } });
    }

    /// Says, in the terminal too, that something could not be done.
    pub fn fail(&mut self, text: String) {
        self.terminal.failed(&text);
        self.post(Tone::Bad, text);
    }
}
