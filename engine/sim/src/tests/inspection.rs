//! What a designer is shown of an agent, what scripts cost, and the console.

use super::*;

const BOT: EntityId = EntityId(2);

/// A bot on a planet, with an enemy nearby, after a few ticks of `think`.
fn watching(think: &str) -> Sim {
    let content = "[planet.p]\nradius = 30\nterrain.height = 0\n[character.foe]
        [character.bot]\nbehavior = 'b'\nbehavior_params = { reach = 12 }";
    let mode = "game:spawn('planet', 'p')
        game:spawn('character', 'bot', { team = 'a', position = v(0, 30, 0) })
        game:spawn('character', 'foe', { team = 'b', position = v(4, 30, 0) })";
    let mut sim = start(catalog(content, &at_start(mode), &format!("bt.action('think', function(agent) {think} end)")));
    sim.keep_history();
    run(&mut sim, 0.1);
    sim
}

#[test]
fn senses_come_from_the_calls_that_were_made() {
    let mut sim = watching(
        "if agent.game.tick > 10 then return end
        local foe = agent:nearest_enemy(12)
        agent:can_see(foe, { range = 2, angle = 90 })
        agent:can_see(foe)
        agent.memory.path = agent.memory.path or agent:path_to(v(0, 0, 30))
        agent:move(agent:steer(agent:course_to(agent.memory.path[1])))
        agent:fire_at(foe)",
    );
    let senses = sim.senses(BOT);
    let sight_checks: Vec<_> = senses.sight_checks.iter().map(|sight| (sight.range, sight.angle, sight.seen)).collect();
    assert_eq!(sight_checks, [(Some(2.0), Some(90.0), false), (None, None, true)]);
    assert_eq!((senses.target.unwrap().0, senses.search, senses.feelers.len()), (Some(EntityId(3)), Some(12.0), 5));
    assert!(senses.orders.fire && senses.destination == Some(senses.path[0]));
    run(&mut sim, 1.0);
    assert_eq!(sim.senses(BOT), Default::default());
}

#[test]
fn memory_is_shown_whatever_it_holds() {
    let sim = watching(
        "local memory = agent.memory
        memory.foe, memory.list, memory.all, memory[2] = agent:nearest_enemy(), { 'a\\n', v(1, 2.5, 0) }, memory, 1 / 3",
    );
    let shown = sim.blackboard(BOT);
    let lines =
        |fields: &[crate::FieldView]| fields.iter().map(|field| format!("{} {field}", field.key)).collect::<Vec<_>>();
    assert_eq!(lines(&shown.params), ["reach 12"]);
    let expected = ["[2] 0.3333", "all (a table that it is in)", "foe entity 3", "list { \"a\\n\", (1, 2.5, 0) }"];
    assert_eq!((shown.memory[0].0, lines(&shown.memory[0].1)), ("t".into(), expected.map(String::from).to_vec()));
}

#[test]
fn the_console_gives_values_or_an_error_and_harms_no_pack() {
    let mut sim = watching("");
    let mut ask = |line: &str| sim.console("t".into(), Some(BOT), line);
    assert_eq!(ask("game.tick, agent.team, { n = 1 }, nil").unwrap(), "6, \"a\", { n = 1 }, nil");
    assert_eq!(ask("agent.memory.n = 2 -- set").unwrap(), "");
    assert_eq!(ask("local n = agent.memory.n; return game:spawn('character', 'foe').id * n").unwrap(), "8");
    assert!(ask("local t = {}; for _ = 1, 100 do t = table.create(300, t) end; return t").unwrap().len() < 100_000);
    for (line, words) in [("agent.helth", "health"), ("1 +", "Expected"), ("while true do end", "the script")] {
        let error = ask(line).unwrap_err();
        assert!(error.contains(words), "{line}: {error}");
    }
    assert!(ask(&"-".repeat(20_000)).unwrap_err().contains("at most"));
    assert!(sim.console("absent".into(), None, "1").unwrap_err().contains("no pack"));
    assert_eq!(sim.faults(), []);
}

#[test]
fn every_saved_component_of_an_entity_is_shown() {
    let mut sim = watching("");
    sim.console("t".into(), Some(BOT), "agent.tint = '#ff0000' agent:modify('haste', { speed = 2 })").unwrap();
    let components = sim.components(BOT);
    let text = |name: &str| components.iter().find(|it| it.key == name).unwrap().to_string();
    assert_eq!(text("appearance"), "{ tint = { pack = t, value = #ff0000 }, visible = nil, pickable = nil }");
    assert!(text("modifiers").contains("haste") && text("identity").contains("t:bot"), "{components:?}");
    assert_eq!(sim.components(EntityId(99)), []);
    sim.console("t".into(), Some(BOT), "agent.stats.statuses = { burning = 2 }").unwrap();
    assert_eq!(sim.stats(BOT)[0].to_string(), "{ burning = 2 }");
}

#[test]
fn the_console_completes_members_globals_and_memory_and_changes_nothing() {
    let mut sim = watching("agent.memory.foe = agent.game:entities()[3]");
    sim.console("t".into(), None, "game.memory.waves = { first = 1, ['not a name'] = 2 }").unwrap();
    let hash = sim.hash();
    let lines = |text: &str| {
        let completions = sim.complete("t".into(), Some(BOT), text);
        completions.into_iter().map(|it| format!("{}{}", &text[..it.start], it.text)).collect::<Vec<_>>()
    };
    for (text, first) in [
        ("ag", "agent"),
        ("print(game.spa", "print(game:spawn("),
        ("agent:healt", "agent.health"),
        ("agent.planet.rad", "agent.planet.radius"),
        ("game:entities({ team = 'a' })[1]:tele", "game:entities({ team = 'a' })[1]:teleport("),
        ("agent.memory.foe.veloc", "agent.memory.foe.velocity"),
        ("x = math.fl", "x = math.floor("),
        ("'é' .. game.memory.w", "'é' .. game.memory.waves"),
        ("'é'..ga", "'é'..game"),
    ] {
        assert_eq!(lines(text).first().map(String::as_str), Some(first), "{text}");
    }
    assert_eq!(lines("game.memory.waves."), ["game.memory.waves.first"]);
    for text in ["", "1 + ", "print('agent.", "1.", "game.tick.", "nobody.", ").", "é"] {
        assert_eq!(lines(text), [""; 0], "{text}");
    }
    assert_eq!(sim.hash(), hash);
}

#[test]
fn a_recording_holds_console_lines() {
    let mut sim = watching("");
    sim.start_recording().unwrap();
    sim.console("t".into(), Some(BOT), "agent.health = 7").unwrap();
    let (mut replayed, mut playback) = sim.take_recording().unwrap().play(sim.catalog()).unwrap();
    playback.feed(&mut replayed, None).unwrap();
    assert_eq!((entity(&replayed, 2).health[0], replayed.hash()), (7.0, sim.hash()));
}

#[test]
fn costs_are_counted_only_while_measuring() {
    let mut sim = watching("");
    assert!(sim.costs().nodes.is_empty());
    sim.measure(true);
    run(&mut sim, 0.5);
    sim.measure(false);
    run(&mut sim, 0.5);
    sim.seek(20).unwrap();
    let costs = sim.costs();
    let (pack, node) = (costs.packs[0], costs.nodes[0]);
    assert_eq!((costs.ticks, pack.calls, node.calls, node.node.as_str()), (30, 30, 30, "think"));
    assert!(pack.memory > 0 && !pack.time.is_zero() && node.time >= pack.time);
}

#[test]
fn a_mode_can_describe_an_entity_and_cannot_change_the_match_while_it_does() {
    let notes = |body: &str| {
        let handlers =
            format!("{} exports = {{ inspect = function(game, it) {body} end }}", at_start("game:spawn('prop', 'p')"));
        let mut sim = start(catalog("[prop.p]", &handlers, ""));
        let (before, notes) = (sim.hash(), sim.notes(EntityId(1)));
        assert_eq!((sim.hash(), sim.faults().len()), (before, 0));
        notes
            .into_iter()
            .map(|(_, notes)| notes.map(|notes| format!("{} {}", notes[0].key, notes[0].value)).ok())
            .collect::<Vec<_>>()
    };
    assert_eq!(notes("return { sort = it.kind }"), [Some("sort prop".to_owned())]);
    assert_eq!(notes("return nil"), []);
    assert_eq!(notes("game.memory.asked = true return { a = 1 }"), [None]);
}
