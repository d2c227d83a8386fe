//! A change goes where the author would have put it, and no other byte moves.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::syntax::{TomlDocument, is_same};

/// Text between `«` and `|` is there before the change, and text between `|` and `»` after it.
#[track_caller]
fn check(address: &'static str, action: Action, marked: &str) {
    let side = |after: bool| -> String {
        let pick = |piece: &str| match piece.split_once('|') {
            Some((old, new)) => (if after { new } else { old }).to_owned(),
            None => piece.to_owned(),
        };
        marked.split(['«', '»']).map(pick).collect()
    };
    for ending in ["\n", "\r\n", "\r"] {
        let (before, after) = (side(false).replace('\n', ending), side(true).replace('\n', ending));
        let mut bench = Bench::new(&[("a", &before)]);
        bench.act("a", address, action.clone()).unwrap();
        assert_eq!(bench.text("a/content/a.toml"), after);
        bench.session.undo().unwrap();
        assert_eq!(bench.text("a/content/a.toml"), before);
    }
}

const SPEED: &str = "weapon a:w projectile.speed";

#[test]
fn a_value_is_replaced_however_it_is_written() {
    check(
        SPEED,
        set(7),
        "[weapon.w] # gun\nprojectile.speed   =   «1_000|7»  # fast\nrange = 1\nprojectile.trail = 1\n",
    );
    check(SPEED, set(7), "[weapon.w]\nprojectile = {trail=1,speed=«5.0|7.0»}\n");
    check(SPEED, set(7.5), "[weapon.w.projectile]\n\t\"speed\" = «5|7.5»");
    check(SPEED, set(7), "weapon = { w.projectile = { speed = «5|7» } }\n");
    check("weapon a:w name", set("It"), "[weapon]\nw.name = «'x'|'It'»\n");
    check("weapon a:w name", set("It's\n\u{7f}"), "[weapon]\nw.name = «'x'|\"It's\\n\\u007f\"»\n");
}

#[test]
fn a_new_field_is_written_as_its_neighbors_are() {
    check(SPEED, set(7), "[weapon.w] # gun«|\nprojectile.speed = 7»\n\n# next\n[weapon.x]\n");
    check(SPEED, set(7), "[weapon.w]\n  projectile.trail = 1 # long«|\n  projectile.speed = 7»\n  range = 1\n");
    check(SPEED, set(7), "[weapon.w]\nprojectile = { trail = 1«|, speed = 7» }\n");
    check(SPEED, set(7), "[weapon.w]\nprojectile = {«| speed = 7 »}\n");
    check(SPEED, set(7), "[weapon.w]\nprojectile = {\n  trail = 1«|,» # a, b«|\n  speed = 7»\n}\n");
    check(SPEED, set(7), "[weapon.w]\nrange = 1\n[weapon.w.projectile]\ntrail = 1«|\nspeed = 7»");
    check(SPEED, set(7), "[weapon.w.burst]\ncount = 2«|\n\n[weapon.w.projectile]\nspeed = 7»\n\n[weapon.x]\n");
    check(SPEED, set(7), "weapon.w.range = 1«|\nweapon.w.projectile.speed = 7»\nweapon.x.range = 1\n");
    check("weapon a:w range", set(7), "[weapon.w.burst]\ncount = 2«|\n\n[weapon.w]\nrange = 7»\n");
    check(SPEED, set(7), "[weapon.p]\nprojectile.speed = 1\n[weapon.w]\nextends = 'p'«|\nprojectile.speed = 7»\n");
}

#[test]
fn a_new_entry_is_written_as_its_neighbors_are() {
    let (address, part) = ("prop a:p parts.b", set(json!({ "glow": 2 })));
    check(address, part.clone(), "[prop.p.parts]\na = {}«|\nb = { glow = 2 }»\n");
    check(address, part.clone(), "[prop.p]\n[prop.p.parts.a]\nglow = 1«|\n\n[prop.p.parts.b]\nglow = 2»\n");
    check(address, part, "[prop.p]«|\nparts.b = { glow = 2 }»\n");
}

#[test]
fn a_list_keeps_its_layout_and_comments() {
    let tags = |tags: &[&str]| set(tags.to_vec());
    check("prop a:p collider.size", set(json!([1, 5, 3])), "[prop.p]\ncollider.size = [ 1.0, «2|5», # up\n 3 ]\n");
    check("prop a:p tags", tags(&["a", "b"]), "[prop.p]\ntags = [\n  'a', # first«|\n  'b',»\n]\n");
    check("prop a:p tags", tags(&["b"]), "[prop.p]\ntags = [\n  «'a', |»# first\n  'b',\n«  'c'\n|»]\n");
    check("prop a:p tags", tags(&["b"]), "[prop.p]\ntags = [«'a', |»'b'«, 'c'|»]\n");
    check("prop a:p tags", tags(&[]), "[prop.p]\ntags = [«'a'|»]\n");
}

#[test]
fn taking_a_field_away_leaves_comments_and_the_definition() {
    check(SPEED, Action::Revert, "[weapon.w]\n# why\n«projectile.speed = 5\n|»range = 1\n");
    check(SPEED, Action::Revert, "[weapon.w]\n«projectile.speed = 5 |»# why\n");
    check(SPEED, Action::Revert, "[weapon.w]\nprojectile = { «speed = 5, |»trail = 1 }\n");
    check(SPEED, Action::Revert, "[weapon.w]\n«projectile = { speed = 5 }\nmultiply.projectile.speed = 2\n|»");
    check(SPEED, Action::Revert, "«weapon.w.projectile.speed = 5\n|»weapon.x = {}\n«|\n[weapon.w]\n»");
    check("prop a:p parts.a", Action::Unset, "[prop.p]\n«\n[prop.p.parts.a]\nglow = 1\n|»\n[prop.q]\n");
}

#[test]
fn encodings_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let mut bench = Bench::new(&[("a", "")]);
        bench.put("a/content/a.toml", encode("weapon.w.range = 1\r\nweapon.w.name = '星'\n# mixed\r\n"));
        bench.reload();
        bench.act("a", SPEED, set(7)).unwrap();
        bench.act("a", "weapon a:w range", Action::Revert).unwrap();
        let expected = encode("weapon.w.name = '星'\r\nweapon.w.projectile.speed = 7\n# mixed\r\n");
        assert_eq!(fs::read(bench.path("a/content/a.toml")).unwrap(), expected);
    }
}

const STARTS: [&str; 5] = [
    "",
    "# 1\n[a.a] # 2\na.a = 1 # 3\nb = { a = 1, b = 2 } # 4\na.b = [\n 1,\n 2\n] # 5\n[b]",
    "a.a.a.a = 1 # 1\nb = { # 2\n  a.a = { a = 1 # 3\n , b = 2 },\n  b = {}, # 4\n}\n",
    "[a.a.a] # 1\na = 1\n\n[b.b.b]\n# 2\n[a]\nb.a.a = 1 # 3\n[a.b.b]\n",
    "\u{feff}[a]\r\n  a = {a={a=1},b={b=2,},} # 1\r\n",
];

fn leaf(text: &str, path: &[String]) -> Option<Json> {
    TomlDocument::parse(text.into()).unwrap().value(path)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Sixteen leaves, four deep, are set and removed at random in files of every style.
    #[test]
    fn an_edit_changes_one_value_and_loses_no_comment(start in 0..STARTS.len(), edits in prop::collection::vec((0..16usize, 0..5usize), 1..8)) {
        let path = |leaf: usize| -> Vec<String> { (0..4).map(|bit| ["a", "b"][leaf >> bit & 1].to_owned()).collect() };
        let mut text = STARTS[start].to_owned();
        for (target, length) in edits {
            let value = (length < 4).then(|| Json::from((0..length).collect::<Vec<_>>()));
            let mut document = TomlDocument::parse(text.clone()).unwrap();
            match &value {
                Some(value) => document.open(&path(target)[..2]).and_then(|()| document.set(&path(target), value)),
                None => document.remove(&path(target), 2),
            }.unwrap();
            let edited = document.into_text().unwrap();
            for other in 0..16 {
                let expected = if other == target { value.clone() } else { leaf(&text, &path(other)) };
                let found = leaf(&edited, &path(other));
                prop_assert!(is_same(&found.unwrap_or_default(), &expected.unwrap_or_default()), "{text}\n=>\n{edited}");
            }
            prop_assert_eq!(edited.matches('#').count(), text.matches('#').count(), "{}\n=>\n{}", text, edited);
            text = edited;
        }
    }
}
