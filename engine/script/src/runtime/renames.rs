//! Carries what a pack's scripts keep over to the pack's new id.

use starloom_kinds::Id;

use super::snapshot::{restore_pack, save_pack};
use super::timers::Timers;
use super::{Scripts, Shared};
use crate::Sources;
use crate::state::Timer;

/// The id that a pack has now, if that is another.
fn new_id(sources: &dyn Sources, pack: &str) -> Option<Id> {
    sources.pack(pack).map(|found| found.id()).filter(|&id| id != pack).map(Id::from)
}

/// The name that a pack's event `pack:name` has now.
pub(crate) fn current_event(sources: &dyn Sources, name: &str) -> String {
    let renamed = name.split_once(':').and_then(|(pack, rest)| Some(format!("{}:{rest}", new_id(sources, pack)?)));
    renamed.unwrap_or_else(|| name.to_owned())
}

impl Scripts {
    /// Actions that are running start again, since their files have new names.
    pub(super) fn follow_renamed_packs(&mut self) {
        let (shared, content) = (&*self.shared, self.shared.content());
        let known: Vec<_> = shared.vms.borrow().values().cloned().collect();
        for old in known {
            // If both have run in this match, the new one's memory is the one in use.
            let Some(new) = new_id(&*content, &old.pack).filter(|new| !shared.vms.borrow().contains_key(new)) else {
                continue;
            };
            let mut problems = Vec::new();
            restore_pack(shared, &shared.vm(new), &save_pack(&old, &[], &mut problems), |_, _, _| {});
            problems.into_iter().for_each(|problem| shared.report(problem));
            shared.vms.borrow_mut().remove(&old.pack);
        }
        shared.rename_timers(&*content);
    }
}

impl Shared {
    fn rename_timers(&self, sources: &dyn Sources) {
        let is_current =
            |timer: &Timer| new_id(sources, &timer.pack).is_none() && current_event(sources, &timer.name) == timer.name;
        if self.timers.borrow().all.values().all(is_current) {
            return;
        }
        let (mut old, host) = (self.timers.take(), &mut *self.host.borrow_mut());
        let renamed = old.all.clone().into_iter().map(|(number, timer)| {
            let pack = new_id(sources, &timer.pack).map_or(timer.pack, |id| id.as_str().to_owned());
            (number, Timer { pack, name: current_event(sources, &timer.name), ..timer })
        });
        old.cancel_after(0, host);
        self.timers.replace(Timers::restore(old.started, renamed, host));
    }
}
