//! Carries what a pack's scripts keep over to the pack's new id.

use std::collections::BTreeSet;

use starloom_kinds::Id;

use super::snapshot::{restore_pack, save_pack};
use super::timers::Timers;
use super::{Scripts, Shared};
use crate::sandbox::split_file;
use crate::state::Timer;
use crate::{Content, Sources};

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
            for new in self.successors(old.pack, &*content) {
                // If both have run in this match, the new one's memory is the one in use.
                if shared.vms.borrow().contains_key(&new) {
                    continue;
                }
                old.storage(shared);
                let mut problems = Vec::new();
                restore_pack(shared, &shared.vm(new), &save_pack(&old, &[], &mut problems), |_, _, _| {});
                problems.into_iter().for_each(|(_, problem)| shared.report(problem));
                if new_id(&*content, &old.pack) == Some(new) {
                    shared.vms.borrow_mut().remove(&old.pack);
                }
            }
        }
        shared.rename_timers(&*content);
    }

    /// The packs that need a pack's memory: the one that it has become, and any that has taken over one of its modes or
    /// rules with `formerly`, whose `start` does not run again.
    fn successors(&self, pack: Id, content: &dyn Content) -> BTreeSet<Id> {
        let own = self.started.versions.keys().filter(|(_, id)| pack == split_file(id).0);
        let owners = own.filter_map(|(kind, id)| content.current_id(kind, id)).map(|id| Id::from(split_file(&id).0));
        owners.filter(|&owner| owner != pack).chain(new_id(content, &pack)).collect()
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
