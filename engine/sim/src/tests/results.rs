//! The screen at the end of a match.

use super::*;
use crate::{Answer, PlayerId, Setup};

/// Player 1 plays for red, player 2 played for blue and has died, and player 3 has never had a body.
fn three_players() -> Sim {
    let content = "[character.c]\n[mode.other]\nchoices.level.options = ['tutorial', 'first']";
    let body = "for n, team in { 'red', 'blue' } do game:control(n, game:spawn('character', 'c', { team = team })) end";
    let setup = Setup { players: 3, ..Setup::new("t:m".into(), 0) };
    let mut sim = Sim::new(catalog(content, &at_start(body), ""), setup).unwrap();
    ask(&mut sim, "e(2):kill()").unwrap();
    sim
}

fn finished(result: &str) -> Sim {
    let mut sim = three_players();
    assert_eq!(sim.player(PLAYER).results, None);
    ask(&mut sim, &format!("game:finish {{ {result} }}")).unwrap();
    Sim::load(sim.catalog(), &sim.save().unwrap().reencoded().unwrap()).unwrap()
}

#[test]
fn a_player_has_won_by_their_last_team_unless_the_mode_says() {
    let check = |result: &str, expected: [Option<bool>; 3]| {
        let sim = finished(result);
        assert_eq!([1, 2, 3].map(|number| sim.player(PlayerId(number)).results.unwrap().has_won), expected, "{result}");
    };
    check("", [None; 3]);
    check("winner = 'blue'", [Some(false), Some(true), None]);
    check("winner = 'blue', results = { won = true }", [Some(true); 3]);
    check("results = { won = false, players = { [3] = { won = true } } }", [Some(false), Some(false), Some(true)]);
}

#[test]
fn each_player_sees_their_own_results_over_those_of_all() {
    let mut sim = finished(
        "results = { title = 'Done', table = { { 'Score', 7 } }, widgets = { { key = 'best' } },
            again = { mode = 'other', choices = { level = 'first' } }, players = { [2] = { table = { { 'Score', 9 } } } } }",
    );
    ask(&mut sim, "game:finish { results = { title = 'Too late' } }").unwrap();
    for (number, score) in [(1, 7), (2, 9)] {
        let line = format!(
            "(function(r) return `{{r.title.text}} {{r.shown[2].text}} {{r.shown[3].key}}` end)(game:results({number}))"
        );
        assert_eq!(ask(&mut sim, &line).unwrap(), format!("\"Done {score} best\""));
    }
    let again = sim.player(PLAYER).results.unwrap().again.unwrap();
    assert_eq!((again.mode, &again.choices["level"]), ("t:other".into(), &Answer::Word("first".into())));
}

#[test]
fn wrong_results_are_explained_and_end_nothing() {
    let mut sim = three_players();
    for (results, why) in [
        ("titel = 'x'", "`title`"),
        ("table = { 'Score' }", "`table`: "),
        ("widgets = { { button = 'b' } }", "cannot hold a button"),
        ("players = { [4] = {} }", "no player 4"),
        ("again = { mode = 'other', choices = { level = 'last' } }", "`again`: "),
    ] {
        let error = ask(&mut sim, &format!("game:finish {{ results = {{ {results} }} }}")).unwrap_err();
        assert!(error.contains(why), "{error}");
    }
    assert_eq!(sim.outcome(), None);
    ask(&mut sim, "game:finish { nxt = 'other' }").unwrap();
    assert!(sim.outcome().is_some() && sim.faults()[0].0.message.contains("no option `nxt`"));
}
