//! Talks to a host as a guest does. Every message passes through bytes on its way, as it would over a network.

use std::fmt::Debug;
use std::path::Path;

use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;
use starloom_loader::load_fixture;
use starloom_protocol::*;

use super::*;

const CONTENT: &str = "[character.hero]\n[mode.m]\nscript = 'scripts/m.lua'\nspeeds = [1, 4]
    placed.hero.character = 'hero'\nchoices.side.options = ['left', 'right']";
const SCRIPT: &str = "return { on = {
    joined = function(game, event)
        game:control(event.player, game:placed('hero'))
        game:hud('menu', { row = { { button = 'go', key = 'go', args = { n = 1 } }, { bar = 0.5 } } })
        game:hud('title', { text = 'Hello' })
    end,
    click = function(game, event)
        print(event.button)
        game:hud('menu', nil)
        game:mark('home', { at = { star = 1 } })
        game:placed('hero'):damage(1)
        error('oops')
    end,
} }";

fn round_trip<T: Debug + PartialEq + Serialize + DeserializeOwned>(message: &T) -> T {
    let copy: T = cbor4ii::serde::from_slice(&cbor4ii::serde::to_vec(Vec::new(), message).unwrap()).unwrap();
    assert_eq!(copy, *message);
    copy
}

impl Host {
    fn playing(folder: &Path) -> Self {
        let mut host = Self::new(folder.into());
        host.set_catalog(load_fixture(&[("t/content/a.toml", CONTENT), ("t/scripts/m.lua", SCRIPT)]).catalog);
        let setup = Setup { players: 1, ..Setup::new("t:m".into(), 0) };
        assert!(matches!(host.ask(Request::Start(setup))[..], [HostMessage::Started { player: Some(OWNER), .. }]));
        host
    }

    fn messages(&mut self) -> Vec<HostMessage> {
        std::iter::from_fn(|| self.receive()).map(|message| round_trip(&message)).collect()
    }

    fn ask(&mut self, request: Request) -> Vec<HostMessage> {
        self.send(round_trip(&request));
        self.messages()
    }

    fn replies(&mut self, request: Request) -> Vec<Reply> {
        let reply = |message| if let HostMessage::Reply(reply) = message { Some(reply) } else { None };
        self.ask(request).into_iter().filter_map(reply).collect()
    }

    fn wait(&mut self, ticks: f32) -> Vec<HostMessage> {
        self.update(ticks / TICKS_PER_SECOND as f32);
        self.messages()
    }

    fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.sim.as_mut().unwrap().step());
    }

    fn saved_ticks(&mut self) -> Vec<u64> {
        let Some(Reply::Saves(slots)) = self.replies(Request::ListSaves).pop() else { panic!("no list") };
        let tick = |slot: SaveSlot| match self.replies(Request::DescribeSave(slot.path)).pop() {
            Some(Reply::SaveDetails(_, Ok(details))) => details.tick,
            other => panic!("{other:?}"),
        };
        let mut ticks: Vec<_> = slots.into_iter().map(tick).collect();
        ticks.sort_unstable();
        ticks
    }
}

/// The tick of each snapshot, and whether it is a cut.
fn snapshots(messages: &[HostMessage]) -> Vec<(u64, bool)> {
    let snapshot = |message: &HostMessage| match message {
        HostMessage::Snapshot { view, is_cut } => Some((view.tick, *is_cut)),
        _ => None,
    };
    messages.iter().filter_map(snapshot).collect()
}

/// The key of each change to the HUD, and whether it is still shown.
fn hud_changes(messages: &[HostMessage]) -> Vec<(&str, bool)> {
    let mut all = Vec::new();
    for message in messages {
        if let HostMessage::Hud(HudChanges { widgets, marks }) = message {
            all.extend(widgets.iter().map(|((_, key), widget)| (key.as_str(), widget.is_some())));
            all.extend(marks.iter().map(|((_, key), mark)| (key.as_str(), mark.is_some())));
        }
    }
    all
}

#[test]
fn a_guest_is_sent_the_last_two_ticks_and_none_twice_without_need() {
    let mut host = Host::playing(Path::new("unused"));
    assert_eq!(snapshots(&host.wait(0.25)), [(0, true), (1, false)]);
    assert_eq!(snapshots(&host.wait(1.0)), [(2, false)]);
    host.send(Request::Suspend(true));
    assert_eq!(snapshots(&host.wait(1.0)), [(2, false)]);
    host.clock.go_to(1);
    assert_eq!(snapshots(&host.wait(1.0)), [(1, true)]);
}

#[test]
fn a_command_takes_effect_in_the_same_update_unless_it_is_from_a_future() {
    let moves = |tick| {
        let mut host = Host::playing(Path::new("unused"));
        host.ask(Request::Command {
            tick,
            command: Command::Orders(Orders { movement: Vec3::X, ..Orders::default() }),
        });
        host.wait(0.0)
            .iter()
            .any(|it| matches!(it, HostMessage::Snapshot { view, .. } if view.entities[0].effort > 0.0))
    };
    assert_eq!([moves(0), moves(1)], [true, false]);
}

#[test]
fn only_changes_to_the_hud_are_sent_with_the_cues_and_reports() {
    let mut host = Host::playing(Path::new("unused"));
    assert_eq!(hud_changes(&host.wait(0.25)), [("menu", true), ("title", true)]);
    assert_eq!(hud_changes(&host.wait(1.0)), []);
    host.ask(Request::Command { tick: 0, command: Command::Click("go".into()) });
    let messages = host.wait(1.0);
    assert_eq!(hud_changes(&messages), [("menu", false), ("home", true)]);
    assert!(messages.iter().any(|it| matches!(it, HostMessage::Reports(reports) if reports.len() == 2)));
    assert!(messages.iter().any(|it| matches!(it, HostMessage::Faults(faults) if faults.len() == 1)));
    assert!(messages.iter().any(|it| matches!(it, HostMessage::Cues(cues) if matches!(cues[0], Cue::Hurt { .. }))));
}

#[test]
fn a_click_on_a_button_that_is_not_shown_is_dropped() {
    let mut host = Host::playing(Path::new("unused"));
    host.ask(Request::Command { tick: 0, command: Command::Click("cheat".into()) });
    assert!(!host.wait(1.0).iter().any(|message| matches!(message, HostMessage::Reports(_))));
}

#[test]
fn a_player_can_choose_only_a_pace_and_answers_that_the_mode_offers() {
    let mut host = Host::playing(Path::new("unused"));
    for (speed, expected) in [(4.0, 4.0), (f32::INFINITY, 4.0), (1.0, 1.0)] {
        host.ask(Request::SetPace(Pace { is_paused: false, speed }));
        assert_eq!(host.clock.pace.speed, expected);
    }
    let offer = Offer { words: vec!["left".into(), "right".into()], default: Answer::Word("left".into()) };
    let lobby = Reply::Lobby("t:m".into(), [("side".into(), offer)].into());
    assert_eq!(host.replies(Request::DescribeLobby("t:m".into())), [lobby]);
}

#[test]
fn no_way_out_drops_a_match_that_could_not_be_saved_unless_the_player_agrees() {
    let home = tempfile::tempdir().unwrap();
    let (other, folder) = (home.path().join("other.save"), home.path().join("saves"));
    Host::playing(&folder).sim.unwrap().save().unwrap().write(&other).unwrap();
    let has_left = |replies: Vec<Reply>| matches!(replies.last(), Some(Reply::Left(_) | Reply::Loaded(_)));
    for way in [Destination::Quit, Destination::MainMenu, Destination::Load(other)] {
        std::fs::write(&folder, "a file in the folder's place").unwrap();
        let mut host = Host::playing(&folder);
        host.run(400);
        assert!(matches!(&host.replies(Request::Leave(way.clone()))[..], [Reply::NotLeft(to, _)] if *to == way));
        assert!(has_left(host.replies(Request::LeaveUnsaved(way.clone()))));

        std::fs::remove_file(&folder).unwrap();
        let mut host = Host::playing(&folder);
        host.run(400);
        assert!(has_left(host.replies(Request::Leave(way))));
        assert_eq!(host.saved_ticks(), [400]);
        std::fs::remove_dir_all(&folder).unwrap();
    }
}

#[test]
fn the_autosave_that_is_being_loaded_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Host::playing(folder.path());
    host.run(400);
    host.ask(Request::Save(SaveKind::Auto));
    host.finish_writing();
    let Some(Reply::Saves(mut slots)) = host.replies(Request::ListSaves).pop() else { panic!("no list") };
    host.run(1);
    host.ask(Request::Leave(Destination::Load(slots.remove(0).path)));
    assert_eq!(host.saved_ticks(), [400, 401]);
    host.run(2);
    host.ask(Request::Leave(Destination::Quit));
    assert_eq!(host.saved_ticks(), [401, 402]);
}

#[test]
fn after_a_crash_the_match_is_saved_beside_its_last_autosave() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Host::playing(folder.path());
    host.run(400);
    host.ask(Request::Save(SaveKind::Auto));
    host.run(1);
    host.ask(Request::Crashed);
    host.ask(Request::Leave(Destination::Quit));
    assert_eq!(host.saved_ticks(), [400, 401]);
}

#[test]
fn a_quick_save_comes_back_and_only_saves_can_be_deleted() {
    let home = tempfile::tempdir().unwrap();
    let mut host = Host::playing(&home.path().join("saves"));
    assert_eq!(host.replies(Request::Leave(Destination::QuickLoad)), [Reply::NoQuickSave]);
    host.run(7);
    host.ask(Request::Save(SaveKind::Quick));
    host.run(7);
    let replies = host.replies(Request::Leave(Destination::QuickLoad));
    assert_eq!((&replies[0], replies.last()), (&Reply::Saved(Ok(SaveKind::Quick)), Some(&Reply::Loaded(Vec::new()))));
    assert_eq!(host.sim.as_ref().unwrap().tick(), 7);

    let (Reply::Saves(slots), outside) = (&replies[1], home.path().join("notes.save")) else { panic!("no list") };
    std::fs::write(&outside, "").unwrap();
    host.ask(Request::DeleteSave(outside.clone()));
    host.ask(Request::DeleteSave(slots[0].path.clone()));
    assert!(outside.exists() && host.saved_ticks().is_empty());
}

const CAMPAIGN: &str = "return {
    start = function(game) game.storage.levels = (game.storage.levels or 0) + 1 print(game.mode, game.storage.levels) end,
    tick = function(game)
        if game.tick == 2 then game:autosave() end
        if game.tick == 5 then game:finish { next = if game.mode == 't:one' then 'two' else nil } end
    end }";

/// A host that has started `t:one`, and what it said.
fn campaign(folder: &Path) -> (Host, Vec<Reply>) {
    let content = "[mode.one]\nscript = 'scripts/m.lua'\n[mode.two]\nextends = 'one'";
    let mut host = Host::new(folder.into());
    host.set_catalog(load_fixture(&[("t/content/a.toml", content), ("t/scripts/m.lua", CAMPAIGN)]).catalog);
    let replies = host.replies(Request::Start(Setup { players: 1, ..Setup::new("t:one".into(), 0) }));
    (host, replies)
}

fn printed(host: &mut Host, updates: usize) -> Vec<String> {
    let reports = |message| if let HostMessage::Reports(reports) = message { reports } else { Vec::new() };
    let line = |report| if let Report::Log { message, .. } = report { Some(message) } else { None };
    (0..updates).flat_map(|_| host.wait(1.0)).flat_map(reports).filter_map(line).collect()
}

#[test]
fn levels_follow_each_other_and_their_storage_outlasts_the_host() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = campaign(folder.path());
    assert_eq!(printed(&mut host, 20), ["t:one\t1", "t:two\t2"]);
    assert!(host.sim.as_ref().unwrap().outcome().is_some());
    host.finish_writing();
    assert_eq!(printed(&mut campaign(folder.path()).0, 1), ["t:one\t3"]);
}

#[test]
fn a_script_makes_a_checkpoint_with_its_storage() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = campaign(folder.path());
    host.run(3);
    host.wait(0.0);
    host.finish_writing();
    assert_eq!(host.saved_ticks(), [3]);
    assert_eq!(printed(&mut campaign(folder.path()).0, 1), ["t:one\t2"]);
}

#[test]
fn a_campaign_is_one_game_whose_autosave_counts_every_level() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = campaign(folder.path());
    printed(&mut host, 6);
    host.finish_writing();
    let [slot] = &saves::list(folder.path())[..] else { panic!("the new level's autosave replaces the old one's") };
    let name = slot.path.file_name().unwrap().to_string_lossy();
    assert!(name.starts_with("auto-t-two.") && name.ends_with(".5.save"), "{name}");
}

#[test]
fn a_quick_save_can_be_loaded_from_the_next_level_which_then_starts_as_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = campaign(folder.path());
    host.replies(Request::Save(SaveKind::Quick));
    assert_eq!(printed(&mut host, 7).last().unwrap(), "t:two\t2");
    host.finish_writing();
    std::fs::remove_file(folder.path().join("storage")).unwrap();
    host.replies(Request::LeaveUnsaved(Destination::QuickLoad));
    assert_eq!(printed(&mut host, 20), ["t:two\t2"]);
}

#[test]
fn looking_at_a_checkpoint_in_the_past_saves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = campaign(folder.path());
    host.run(4);
    host.sim.as_mut().unwrap().seek(3).unwrap();
    host.autosave();
    host.finish_writing();
    assert!(saves::list(folder.path()).is_empty());
}

#[test]
fn a_damaged_storage_file_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("storage"), "not ours").unwrap();
    let (mut host, replies) = campaign(folder.path());
    assert!(matches!(replies[..], [Reply::Failed(_)]), "{replies:?}");
    assert_eq!(printed(&mut host, 20), ["t:one\t1", "t:two\t2"]);
    host.finish_writing();
    assert_eq!(std::fs::read_to_string(folder.path().join("storage")).unwrap(), "not ours");
}

#[test]
fn a_recording_opens_at_its_start_and_playing_it_keeps_its_commands() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Host::playing(folder.path());
    host.sim.as_mut().unwrap().start_recording().unwrap();
    host.run(5);
    host.sim.as_mut().unwrap().console("t".into(), None, "game.memory.n = 1").unwrap();
    host.run(5);
    let sim = host.sim.as_mut().unwrap();
    let (replay, hash) = (sim.take_recording().unwrap(), sim.hash());
    let (sim, playback) = replay.play(sim.catalog()).unwrap();
    host.inspect_recording(sim, playback).unwrap();
    host.ask(Request::Leave(Destination::Load("any".into())));
    assert!(host.take_inspection() && host.clock.pace.is_paused);
    assert_eq!(host.sim.as_ref().map(|sim| (sim.tick(), sim.span())), Some((0, 0..=10)));
    host.clock.resume();
    (0..20).for_each(|_| _ = host.wait(1.0));
    assert_eq!((host.clock.pace.is_paused, host.sim.as_mut().unwrap().hash()), (true, hash));
}

#[test]
fn an_unattended_match_has_no_players() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Host::playing(folder.path());
    host.inspect_unattended(vec![("side".into(), "right".into())]);
    host.ask(Request::Start(Setup { players: 1, ..Setup::new("t:m".into(), 7) }));
    host.wait(2.0);
    let mut expected = Setup::new("t:m".into(), 7);
    starloom_sim::choose(&mut expected, &host.catalog, "side", "right").unwrap();
    assert_eq!((host.take_inspection(), host.sim.unwrap().setup()), (true, expected));
}
