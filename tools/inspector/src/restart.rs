//! F6: starts the match anew at each edit, for work on what happens at its start. The inspector need not be open.

use bevy::prelude::*;
use starloom_client::toolkit::{CatalogChanged, HostRequest, MatchView, Notices, Screen, SimulateSet, Tone};
use starloom_host::Host;
use starloom_protocol::Request;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, restart.after(SimulateSet::Reload).before(SimulateSet::Begin));
}

fn restart(
    (keys, screen, match_view): (Res<ButtonInput<KeyCode>>, Res<State<Screen>>, Res<MatchView>),
    host: NonSend<Host>,
    mut edits: MessageReader<CatalogChanged>,
    mut requests: MessageWriter<HostRequest>,
    mut notices: ResMut<Notices>,
    mut is_on: Local<bool>,
) {
    let is_edited = edits.read().count() > 0;
    // A match that is begun later, from the menu, must not be lost to an edit.
    let (Screen::Match, Some(sim)) = (**screen, &host.sim) else { return *is_on = false };
    if keys.just_pressed(KeyCode::F6) {
        *is_on = !*is_on;
        let text =
            if *is_on { "Each edit starts the match anew. F6 stops that." } else { "Edits join the running match." };
        notices.post(Tone::Good, text.into());
    }
    // While its mode is missing, the match lies dormant as it would without this.
    if *is_on && is_edited && match_view.mode().is_some() {
        requests.write(HostRequest(Request::Start(sim.setup())));
    }
}
