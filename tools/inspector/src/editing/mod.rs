//! What the tabs that edit share: where changes are saved, when they are written, and undo.
//!
//! A tab changes its own copy of what it shows, and [`propose`](Workbench::propose)s that. It reads the catalog again
//! whenever the [`revision`](Workbench::revision) moves, which is never in the middle of a drag or before a write has
//! reloaded. So a control follows the pointer at once, and ends on what the packs really say.

mod chooser;
mod header;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers};
use starloom_client::toolkit::{Gui, Launch, Packs, Tone};
use starloom_edit::{Change, EditSession, WritablePacks};
use starloom_kinds::Id;
use starloom_loader::{Catalog, Loaded};
use starloom_pack::Error;

use crate::frame::{Inspector, Pass, Tab};
pub use chooser::choose;

/// During a drag, the seconds between two writes.
const PACE: f32 = 0.08;
/// The seconds after which a write that has not reloaded is no longer waited for.
const PATIENCE: f32 = 2.5;

pub fn plugin(app: &mut App) {
    let edit_session = EditSession::new(WritablePacks::new(&app.world().resource::<Launch>().sources));
    app.insert_resource(PackEditor { edit_session, ..default() })
        .add_systems(EguiPrimaryContextPass, follow_packs.before(Pass::Tab))
        .add_systems(EguiPrimaryContextPass, work.after(Pass::Tab));
}

struct Request {
    pack: String,
    label: String,
    changes: Vec<Change>,
}

#[derive(Resource, Default)]
pub struct PackEditor {
    edit_session: EditSession,
    /// Today's packs, even while the timeline shows the past.
    loaded: Arc<Loaded>,
    /// The pack that patches go to.
    patch_pack: Option<String>,
    /// Whether they go there even where the owner's own files could be edited.
    prefers_patches: bool,
    /// The id being typed for a new pack.
    new_pack: Option<String>,
    unwritten: Option<Request>,
    /// The label of the drag that is under way.
    gesture: Option<String>,
    since_write: f32,
    is_stale: bool,
    revision: u64,
    /// How the last request went.
    outcome: Option<(Tone, String)>,
    is_undo_stuck: bool,
}

/// The pack that defines `id`.
pub fn owner(id: Id) -> &'static str {
    id.as_str().split(':').next().unwrap_or_default()
}

impl PackEditor {
    pub fn catalog(&self) -> Arc<Catalog> {
        self.loaded.catalog.clone()
    }

    /// Moves on when a tab should read the catalog again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn is_editable(&self, pack: &str) -> bool {
        self.loaded
            .catalog
            .pack(pack)
            .is_some_and(|loaded| self.edit_session.writable_packs().folder_of(&loaded.pack).is_some())
    }

    /// The pack to which a change to the definition `id` is saved, unless one has yet to be chosen.
    pub fn destination(&self, id: Id) -> Option<String> {
        let own = Some(owner(id)).filter(|owner| !self.prefers_patches && self.is_editable(owner));
        own.or(self.patch_pack.as_deref().filter(|pack| self.is_editable(pack))).map(String::from)
    }

    /// Asks for changes to the definition `id`. While the button stays down, each call with the same label takes the
    /// place of the last, and all are one step to undo.
    pub fn propose(&mut self, id: Id, label: String, changes: Vec<Change>) {
        if self.gesture.as_ref().is_some_and(|gesture| *gesture != label) {
            self.end_gesture();
        }
        self.is_stale = true;
        match self.destination(id) {
            Some(pack) => {
                (self.gesture, self.unwritten) = (Some(label.clone()), Some(Request { pack, label, changes }))
            }
            None => self.fail(
                Error::new(format!("`{}` is built in or zipped, and so is never changed", owner(id)))
                    .with_help("choose a pack to save patches to"),
            ),
        }
    }

    pub fn fail(&mut self, error: Error) {
        let help = error.help.map(|help| format!(": {help}")).unwrap_or_default();
        self.outcome = Some((Tone::Bad, format!("Not done: {}{help}.", error.message)));
    }

    fn write(&mut self) {
        let Some(Request { pack, label, changes }) = self.unwritten.take() else { return };
        (self.since_write, self.is_undo_stuck) = (0.0, false);
        match self.edit_session.write(&self.loaded.catalog, &pack, &label, &changes) {
            Ok(notes) => {
                let files = self.edit_session.last_files().join(" and ");
                let saved = if files.is_empty() { "Nothing to change.".into() } else { format!("Saved to {files}.") };
                self.outcome = Some((Tone::Good, notes.iter().take(3).fold(saved, |text, note| text + " " + note)));
            }
            Err(error) => self.fail(error),
        }
    }

    fn end_gesture(&mut self) {
        self.write();
        self.edit_session.finish();
        self.gesture = None;
    }

    fn undo(&mut self) {
        let Some(label) = self.edit_session.next_undo().map(String::from) else { return };
        let result = self.edit_session.undo();
        self.is_undo_stuck = result.is_err();
        self.report(result, format!("Undone: {label}."));
    }

    fn redo(&mut self) {
        let Some(label) = self.edit_session.next_redo().map(String::from) else { return };
        let result = self.edit_session.redo();
        self.report(result, format!("Done again: {label}."));
    }

    fn report(&mut self, result: Result<(), Error>, success: String) {
        self.since_write = 0.0;
        match result {
            Ok(()) => self.outcome = Some((Tone::Good, success)),
            Err(error) => self.fail(error),
        }
    }

    fn take_in(&mut self, loaded: Arc<Loaded>) {
        if let Some(complaint) = self.edit_session.review(&loaded.catalog).into_iter().next() {
            self.outcome = Some((Tone::Warning, format!("Saved, but {complaint}.")));
        }
        let is_held = loaded.packs.iter().any(|pack| pack.is_held);
        if is_held
            && self.edit_session.is_waiting()
            && let Some(error) = loaded.errors().next()
        {
            self.outcome =
                Some((Tone::Warning, format!("Saved, but held back: {}. Undo takes it out again.", error.message)));
        }
        (self.loaded, self.is_stale) = (loaded, true);
    }

    /// Writes what is due, and says when the tabs should read the catalog again.
    fn advance(&mut self, seconds: f32, is_held: bool) {
        self.since_write += seconds;
        let is_waiting = |editor: &Self| editor.edit_session.is_waiting() && editor.since_write < PATIENCE;
        if !is_held {
            self.end_gesture();
        } else if self.since_write >= PACE && !is_waiting(self) {
            self.write();
        }
        if self.gesture.is_none() && !is_waiting(self) && std::mem::take(&mut self.is_stale) {
            self.revision += 1;
        }
    }
}

fn follow_packs(packs: Res<Packs>, mut editor: ResMut<PackEditor>) {
    if let Some(loaded) = packs.loaded.clone().filter(|loaded| !Arc::ptr_eq(loaded, &editor.loaded)) {
        editor.edit_session.set_profile(packs.profile.clone());
        editor.take_in(loaded);
    }
}

fn work(gui: Res<Gui>, inspector: Res<Inspector>, time: Res<Time<Real>>, mut editor: ResMut<PackEditor>) {
    let is_editing = inspector.is_open && matches!(inspector.tab, Tab::Definitions | Tab::Placing);
    let is_held = is_editing && gui.input(|input| input.pointer.primary_down());
    editor.advance(time.delta_secs(), is_held);
    if is_editing && !is_held && !gui.text_edit_focused() {
        let pressed = |modifiers, key| gui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            editor.redo();
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            editor.undo();
        }
    }
}
