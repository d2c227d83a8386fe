//! Closes the window with an error, from anywhere in the app.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use starloom_pack::Error;

/// The error that [`run`](crate::run) returns, kept outside the app because running it uses it up.
#[derive(Resource, Clone, Default)]
pub struct Fatal(pub Arc<OnceLock<Error>>);

/// A command that closes the window with an error.
pub fn give_up(error: Error) -> impl FnOnce(&mut World) + Send + 'static {
    move |world| {
        world.resource::<Fatal>().0.get_or_init(|| error);
        world.write_message(AppExit::error());
    }
}
