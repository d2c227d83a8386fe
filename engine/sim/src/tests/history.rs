//! Rewinding, playing on, and replaying against an edit.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::saves::{any_command, brawl};
use super::*;
use crate::{Change, Command, Comparison, Difference, EntityKind, HISTORY_SECONDS, MARK_SECONDS, Orders, Resimulation};

/// One bot, which walks along x until the tick `late`, and then along z.
fn walker(late: u64) -> Arc<Catalog> {
    let tree = format!(
        "bt.reactive_selector {{ name = 'root',
            bt.reactive_sequence {{ name = 'flee',
                bt.condition('late', function(agent) return agent.game.tick >= {late} or agent.memory.scared end),
                bt.action('run', function(agent) agent:move(v(0, 0, 1)); return bt.RUNNING end) }},
            bt.action('stroll', function(agent) agent:move(v(1, 0, 0)); return bt.RUNNING end) }}"
    );
    let mode = at_start("game:spawn('vehicle', 'bot')");
    catalog("[vehicle.bot]\nbehavior = 'b'\n[prop.crate]", &mode, &tree)
}

fn remembering(catalog: Arc<Catalog>) -> Sim {
    let mut sim = start(catalog);
    sim.keep_history();
    sim
}

fn step_to(sim: &mut Sim, tick: u64) {
    (sim.tick()..tick).for_each(|_| sim.step());
}

#[track_caller]
fn compared(sim: &mut Sim) -> Arc<Comparison> {
    match sim.wait_for_resimulation() {
        Resimulation::Done(comparison) => comparison,
        other => panic!("{other:?}"),
    }
}

/// Gives the commands that a seed has for this tick, and runs the next.
fn play_tick(sim: &mut Sim, seed: u64) {
    let mut random = Pcg32::seed_from_u64(seed << 32 | sim.tick());
    match random.random_range(0..20) {
        0..3 => sim.submit(PLAYER, any_command(&mut random)),
        3 => _ = sim.console("t".into(), None, "game.memory.die = math.random()").unwrap(),
        _ => {}
    }
    sim.step();
}

/// All that can be asked about the moment that is shown.
fn look(sim: &Sim) -> String {
    let agent = |agent| {
        let states = sim.node_states(agent);
        let answers: Vec<_> = (0..states.len()).map(|node| sim.why_not(agent, node)).collect();
        format!("{states:?} {answers:?} {:?} {:?}", sim.senses(agent), sim.blackboard(agent))
    };
    sim.agents().into_iter().map(agent).collect()
}

#[test]
fn looking_changes_nothing() {
    let (mut watched, mut undisturbed) = (remembering(brawl()), start(brawl()));
    watched.measure(true);
    watched.set_mark();
    for tick in 1..=200 {
        play_tick(&mut watched, 0);
        play_tick(&mut undisturbed, 0);
        look(&watched);
        watched.costs();
        if tick % 50 == 0 {
            watched.replay_again();
            assert_eq!(compared(&mut watched).difference, None);
            assert_eq!(watched.hash(), undisturbed.hash());
        }
    }
}

#[test]
fn rewinding_and_playing_on_equals_never_having_rewound() {
    const TICKS: u64 = 240;
    for seed in 0..3 {
        let mut straight = remembering(brawl());
        let mut moments = vec![(straight.hash(), look(&straight))];
        for _ in 0..TICKS {
            play_tick(&mut straight, seed);
            moments.push((straight.hash(), look(&straight)));
        }
        let (mut sim, mut random) = (remembering(brawl()), Pcg32::seed_from_u64(seed));
        while sim.tick() < TICKS {
            (0..random.random_range(1..90).min(TICKS - sim.tick())).for_each(|_| play_tick(&mut sim, seed));
            let end = sim.tick();
            for tick in
                [random.random_range(0..=end), random.random_range(0..=end), end - random.random_range(0..=end.min(9))]
            {
                sim.seek(tick).unwrap();
                assert_eq!((sim.hash(), look(&sim)), moments[tick as usize], "seed {seed}, tick {tick}");
            }
        }
        assert_eq!(sim.totals().kills, straight.totals().kills);
        sim.agents().into_iter().for_each(|agent| assert_eq!(sim.decisions(agent), straight.decisions(agent)));
    }
}

#[test]
fn the_past_is_as_it_was_and_playing_on_takes_todays_packs() {
    let (old, new) = (walker(30), walker(1000));
    let (mut sim, mut hashes) = (remembering(old.clone()), Vec::new());
    for tick in 0..150 {
        hashes.push(sim.hash());
        if tick == 70 {
            sim.reload(new.clone());
        }
        sim.step();
    }
    for tick in [149, 71, 70, 40, 100, 0, 50] {
        sim.seek(tick).unwrap();
        assert_eq!(sim.hash(), hashes[tick as usize], "tick {tick}");
        assert!(Arc::ptr_eq(&sim.catalog(), if tick <= 70 { &old } else { &new }));
    }
    assert_eq!(sim.doing(EntityId(1)).unwrap(), "run");
    sim.step();
    assert_eq!((sim.doing(EntityId(1)).unwrap().as_str(), sim.span(), sim.is_in_past()), ("stroll", 0..=51, false));
}

#[test]
fn orders_and_reloads_keep_the_future_and_other_commands_drop_it() {
    let (mut sim, new) = (remembering(walker(30)), walker(40));
    step_to(&mut sim, 20);
    sim.seek(5).unwrap();
    sim.submit(PLAYER, Command::Orders(Orders::default()));
    sim.reload(new.clone());
    assert!(sim.span() == (0..=20) && !Arc::ptr_eq(&sim.catalog(), &new));
    sim.seek(u64::MAX).unwrap();
    assert!(sim.tick() == 20 && !sim.is_in_past() && Arc::ptr_eq(&sim.catalog(), &new));
    sim.seek(5).unwrap();
    sim.submit(
        PLAYER,
        Command::Spawn { kind: EntityKind::Prop, definition: "t:crate".into(), position: Vec3::Y * 50.0, team: None },
    );
    assert!(sim.span() == (0..=5) && find(&sim, 2).is_some());
}

#[test]
fn a_match_that_is_over_can_be_rewound_and_says_nothing_twice() {
    let mode = "tick = function(game) print(game.tick); if game.tick == 4 then game:finish() end end";
    let mut sim = remembering(catalog("", mode, ""));
    assert_eq!(run(&mut sim, 1.0), ["1", "2", "3", "4"]);
    sim.seek(2).unwrap();
    assert_eq!((sim.outcome(), sim.take_reports()), (None, vec![]));
    assert_eq!(run(&mut sim, 1.0), ["3", "4"]);
}

#[test]
fn history_reaches_back_30_seconds_or_to_a_mark_that_lasts() {
    let (history, lasts) = (HISTORY_SECONDS * 60, MARK_SECONDS * 60);
    let mut sim = remembering(catalog("", "tick = function(game) game.memory.die = math.random() end", ""));
    step_to(&mut sim, history + 100);
    assert_eq!(sim.span(), 100..=history + 100);
    sim.seek(0).unwrap();
    let marked = sim.hash();
    sim.set_mark();
    step_to(&mut sim, 100 + lasts);
    sim.seek(0).unwrap();
    assert_eq!((sim.mark(), sim.tick(), sim.hash()), (Some(100), 100, marked));
    sim.seek(u64::MAX).unwrap();
    sim.step();
    assert_eq!((sim.mark(), *sim.span().start()), (None, 101 + lasts - history));
}

#[test]
fn an_edit_is_replayed_from_the_mark_and_can_be_watched() {
    let (mut sim, bot) = (remembering(walker(150)), EntityId(1));
    step_to(&mut sim, 200);
    let old_end = entity(&sim, 1).position;
    sim.seek(75).unwrap();
    sim.set_mark();
    sim.reload(walker(90));
    sim.reload(walker(100));
    let comparison = compared(&mut sim);
    let node = "root/flee/late".into();
    let expected = Difference { tick: 100, entity: bot, node, before: None, after: Some(Change::Succeeded) };
    assert_eq!((comparison.from, comparison.to, comparison.difference), (75, 200, Some(expected)));
    let (old, new) = (&comparison.old[&bot], &comparison.new[&bot]);
    assert_eq!((old.at(74), old.at(75), old.at(90)), (None, Some(entity(&sim, 1).position), new.at(90)));
    assert!(old.at(196).unwrap().distance(old_end) < 3.0 && old.at(196).unwrap().distance(new.at(196).unwrap()) > 5.0);

    sim.watch_resimulation().unwrap();
    assert_eq!((sim.tick(), sim.span()), (75, 0..=200));
    (76..=200).for_each(|tick| sim.seek(tick).unwrap());
    let mut edited = start(walker(100));
    step_to(&mut edited, 200);
    assert_eq!((sim.hash(), new.at(200)), (edited.hash(), Some(entity(&edited, 1).position)));
    sim.reload(walker(100));
    assert_eq!(compared(&mut sim).difference, None);
}

#[test]
fn a_replay_has_the_old_commands() {
    let mut sim = remembering(walker(1000));
    sim.set_mark();
    step_to(&mut sim, 20);
    sim.console("t".into(), Some(EntityId(1)), "agent.memory.scared = true").unwrap();
    step_to(&mut sim, 40);
    sim.reload(walker(30));
    assert_eq!(compared(&mut sim).difference, None);
    sim.seek(10).unwrap();
    sim.set_mark();
    sim.seek(9).unwrap();
    sim.step();
    assert_eq!(sim.mark(), None);
}

/// A guard that each edit moves, and that every third takes away, so that no reload can be left out.
fn edited(edit: u32) -> Arc<Catalog> {
    let guard = format!("[patch.mode.m]\nplaced.guard = {{ vehicle = 'bot', position = [{edit}, 0, 0] }}");
    let content = format!("[vehicle.bot]\nbehavior = 'b'\n{}", if edit % 3 == 1 { "" } else { &guard });
    catalog(&content, "", &always("agent:move(v(0, 0, 1))"))
}

#[test]
fn reloads_while_paused_keep_few_catalogs_and_rewind_exactly() {
    let (mut sim, mut hashes, mut catalogs) = (remembering(edited(0)), Vec::new(), Vec::new());
    for tick in 0..40 {
        hashes.push(sim.hash());
        for edit in (0..60).filter(|_| tick % 20 == 10) {
            let catalog = edited(edit);
            catalogs.push(Arc::downgrade(&catalog));
            sim.reload(catalog);
            sim.console("t".into(), None, "game.memory.edits = (game.memory.edits or 0) + 1").unwrap();
        }
        sim.step();
    }
    assert!(catalogs.iter().filter(|catalog| catalog.strong_count() > 0).count() <= 6);
    (0..9).for_each(|edit| sim.reload(edited(edit)));
    hashes.push(sim.hash());
    for tick in [39, 10, 11, 5, 12, 31, 29, 35, 40] {
        sim.seek(tick).unwrap();
        assert_eq!(sim.hash(), hashes[tick as usize], "tick {tick}");
    }
    sim.seek(5).unwrap();
    sim.set_mark();
    sim.replay_again();
    compared(&mut sim);
    sim.watch_resimulation().unwrap();
    sim.seek(40).unwrap();
    assert_eq!(ask(&mut sim, "game.memory.edits").unwrap(), "120");
}

#[test]
fn history_is_shortened_to_its_bound_whatever_fills_it() {
    const BOUND: usize = 100_000;
    let fillers: [fn(&mut Sim); 3] = [
        |sim| sim.reload(edited(sim.tick() as u32)),
        |sim| _ = sim.console("t".into(), None, &format!("game.memory.n = 1 --{}", "x".repeat(5000))),
        |sim| _ = sim.console("t".into(), None, "game.memory.text = string.rep('x', 40000)").unwrap(),
    ];
    for fill in fillers {
        let (mut sim, mut hashes) = (remembering(edited(0)), Vec::new());
        sim.limit_history(BOUND);
        sim.set_mark();
        for tick in 0..300 {
            hashes.push(sim.hash());
            if tick % 5 == 0 {
                fill(&mut sim);
            }
            sim.step();
            assert!(sim.history_bytes() <= BOUND);
        }
        assert!(*sim.span().start() > 0 && sim.mark().is_none());
        sim.seek(299).unwrap();
        assert_eq!((sim.tick(), sim.hash()), (299, hashes[299]));
    }
}
