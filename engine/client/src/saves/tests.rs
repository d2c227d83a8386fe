//! Leaves a match in every way, with no window.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::window::WindowCloseRequested;
use starloom_loader::load_fixture;
use starloom_sim::{Save, Setup, Sim};

use super::*;
use crate::launch::NoTerminal;
use crate::screen::Menu;

/// A match that is 400 ticks old, and saves to `folder`.
fn playing(folder: PathBuf) -> App {
    let catalog = load_fixture(&[("t/content/a.toml", "[mode.m]")]).catalog;
    let (mut app, mut session) = (App::new(), Session::default());
    let sim = session.sim.insert(Sim::new(catalog.clone(), Setup::new("t:m".into(), 0)).unwrap());
    (0..400).for_each(|_| sim.step());
    app.insert_non_send(session)
        .insert_resource(Saves { slots: Vec::new(), game: Some(Game::new(folder.clone())), folder })
        .insert_resource(Localization::new(catalog, &default()))
        .insert_resource(Notices::new(NoTerminal))
        .init_resource::<crate::fatal::Fatal>()
        .init_resource::<FailedLeave>()
        .init_resource::<Menu>()
        .init_resource::<NextState<Screen>>()
        .add_message::<Leave>()
        .add_message::<Begin>()
        .add_message::<WindowCloseRequested>()
        .add_systems(Update, leave::leave);
    shutdown::hold_match_between_frames(&mut app);
    app
}

fn step(mut session: NonSendMut<Session>) {
    session.sim.as_mut().unwrap().step();
}

fn saved_ticks(folder: &std::path::Path) -> Vec<u64> {
    let mut ticks: Vec<_> =
        slots::list(folder).iter().map(|slot| Save::read(&slot.path).unwrap().summary().tick).collect();
    ticks.sort();
    ticks
}

fn has_left(app: &App) -> bool {
    let is_going_to_menu = !matches!(app.world().resource::<NextState<Screen>>(), NextState::Unchanged);
    app.should_exit().is_some() || is_going_to_menu || !app.world().resource::<Messages<Begin>>().is_empty()
}

#[test]
fn no_way_out_drops_a_match_that_could_not_be_saved_unless_the_player_agrees() {
    let home = tempfile::tempdir().unwrap();
    let (other, folder) = (home.path().join("other.save"), home.path().join("saves"));
    playing(folder.clone())
        .world_mut()
        .non_send_mut::<Session>()
        .sim
        .as_mut()
        .unwrap()
        .save()
        .unwrap()
        .write(&other)
        .unwrap();
    for way in [None, Some(Leave::Quit), Some(Leave::MainMenu), Some(Leave::Load(other))] {
        let ask = |app: &mut App| {
            match way.clone() {
                Some(leave) => _ = app.world_mut().write_message(leave),
                None => _ = app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER }),
            }
            app.update();
        };
        std::fs::write(&folder, "a file in the folder's place").unwrap();
        let mut app = playing(folder.clone());
        ask(&mut app);
        assert!(!has_left(&app) && *app.world().resource::<Menu>() == Menu::NotSaved);
        app.world_mut().resource_mut::<FailedLeave>().is_confirmed = true;
        app.update();
        assert!(has_left(&app));
        drop(app);

        std::fs::remove_file(&folder).unwrap();
        let mut app = playing(folder.clone());
        ask(&mut app);
        assert!(has_left(&app));
        assert_eq!(saved_ticks(&folder), [400]);
        drop(app);
        std::fs::remove_dir_all(&folder).unwrap();
    }
}

#[test]
fn the_autosave_that_is_being_loaded_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = playing(folder.path().into()).world_mut().remove_non_send::<Session>().unwrap();
    let (sim, mut game) = (session.sim.as_mut().unwrap(), Game::new(folder.path().into()));
    game.save_to_leave(sim, None).unwrap();
    let first = slots::list(folder.path()).remove(0).path;
    sim.step();
    game.save_to_leave(sim, Some(&first)).unwrap();
    assert_eq!(saved_ticks(folder.path()), [400, 401]);

    sim.step();
    Game::loaded(folder.path().into(), sim, &first).save_to_leave(sim, None).unwrap();
    assert_eq!(saved_ticks(folder.path()), [401, 402]);
}

/// As winit does at Cmd+Q, and after any exit that comes with no further frame.
#[test]
fn clearing_the_world_saves_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = playing(folder.path().into());
    app.add_systems(Update, step);
    (0..2).for_each(|_| app.update());
    assert_eq!(saved_ticks(folder.path()), [0; 0]);
    app.world_mut().clear_all();
    assert_eq!(saved_ticks(folder.path()), [402]);
}

#[test]
fn a_panic_saves_the_match_beside_its_last_autosave() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = playing(folder.path().into());
    let autosave = |mut session: NonSendMut<Session>, mut saves: ResMut<Saves>| {
        saves.game.as_mut().unwrap().start_writing(session.sim.as_mut().unwrap(), Sort::Auto);
    };
    let fault = || -> () { panic!("a fault of ours") };
    app.add_systems(Update, (autosave, step, fault).chain());
    assert!(catch_unwind(AssertUnwindSafe(|| app.update())).is_err());
    assert_eq!(saved_ticks(folder.path()), [400, 401]);
}
