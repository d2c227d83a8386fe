//! Load order, copies of an id, and what a profile changes.

use super::*;
use crate::{Difference, ModList, Profile, Role, SettingValue, Version, choose, order};

/// A pack from words such as `a b ?c !d e=2`: its id, then what it requires, what is optional, what it is incompatible
/// with, and a dependency with a range. All are version 1.
pub(super) fn described(words: &str) -> Arc<Pack> {
    let mut words = words.split_whitespace();
    let (mut text, mut incompatible) = (manifest(words.next().unwrap(), "1") + "[dependencies]\n", String::new());
    for word in words {
        let (id, range) =
            word.trim_start_matches(['?', '!']).split_once('=').unwrap_or((word.trim_start_matches(['?', '!']), "*"));
        if word.starts_with('!') {
            incompatible += &format!("{id} = \"{range}\"\n");
        } else {
            text += &format!("{id} = {{ version = \"{range}\", optional = {} }}\n", word.starts_with('?'));
        }
    }
    Pack::from_files([("pack.toml", format!("{text}[incompatible]\n{incompatible}"))])
}

fn all(packs: &str) -> Vec<Arc<Pack>> {
    packs.split(',').map(described).collect()
}

/// `expected` is the loaded ids, then `pack:code` of each diagnostic. A pack called `bad` is broken.
#[track_caller]
fn check_with(profile: &Profile, packs: &str, expected: &str) {
    let order = order(&all(packs), profile, |pack| pack.id() == "bad");
    let problems =
        order.diagnostics.iter().map(|problem| format!("{}:{}", problem.pack.as_ref().unwrap(), problem.code));
    let found: Vec<_> = order.loaded.iter().map(|placed| placed.pack.id().to_owned()).chain(problems).collect();
    assert_eq!(found.join(" "), expected);
}

#[track_caller]
fn check(packs: &str, expected: &str) {
    check_with(&Profile::default(), packs, expected);
}

#[test]
fn dependencies_come_first_then_priority_then_id() {
    check("c, a z, z, b ?y, y", "c y b z a");
    let mut profile = Profile::default();
    profile.set_order(["z", "a", "c"].into_iter());
    check_with(&profile, "a, c, new, z c", "a c z new");
}

#[test]
fn a_failure_takes_only_those_that_require_it() {
    check("bad, a bad, b a, c ?bad", "c a:failed-dependency b:failed-dependency");
    check("a ghost, b ?ghost, c b=2, d ?b=2", "b d a:missing-dependency c:dependency-version d:optional-version");
    check("a !b, b, c a, d !b=2 !ghost", "b d a:incompatible c:failed-dependency");
    let profile = Profile { disabled: ["a".into()].into(), ..Profile::default() };
    check_with(&profile, "a ghost, b a, c ?a, d !a", "c d b:disabled-dependency");
}

#[test]
fn a_pre_release_is_within_bounds_but_meets_only_a_dependency_that_names_one() {
    let problems = |version: &str, words: &str| {
        let packs = [Pack::from_files(files("old", version)), described(words)];
        order(&packs, &Profile::default(), |_| false).diagnostics
    };
    for (version, range, clashes) in [
        ("1.5.0-beta.1", "<2", true),
        ("1.5.0-beta.1", "1", true),
        ("1.5.0-beta.1", "~1.5", true),
        ("1.5.0-beta.1", ">=1.2,<1.5.0-beta.2", true),
        ("1.5.0-beta.2", ">=1.2,<1.5.0-beta.2", false),
        ("2.0.0-rc.1", "<2", false),
        ("2.0.0-rc.1", ">=2", true),
    ] {
        assert_eq!(problems(version, &format!("m !old={range}")).len(), usize::from(clashes), "{version} {range}");
    }
    for words in ["m old=>=1", "m ?old=>=1"] {
        assert!(problems("2.0.0-rc.1", words)[0].message.contains("2.0.0-rc.1 is a pre-release"));
    }
    assert!(!problems("2.0.0-rc.1", "m old=3")[0].message.contains("pre-release"));
    assert_eq!(problems("2.0.0-rc.1", "m old=>=2.0.0-rc.1"), []);
}

#[test]
fn a_missing_dependency_may_be_a_typo() {
    let problems = order(&all("weapons, a wepons, b wepons"), &Profile::default(), |_| false).diagnostics;
    assert!(problems.len() == 2 && problems.iter().all(|problem| problem.to_string().contains("mean `weapons`")));
}

#[test]
fn cycles() {
    check("a a, b", "b a:dependency-cycle");
    check("a b, b a, c a, d ?a", "d a:dependency-cycle b:dependency-cycle c:failed-dependency");
    check("a b, b c, c ?a", "c b a c:optional-cycle");
    check("a ?b, b ?a", "a b a:optional-cycle");
    let problem = &order(&all("a b, b c, c a"), &Profile::default(), |_| false).diagnostics[0];
    assert!(problem.message.ends_with("a -> b -> c -> a") && problem.line == Some(5), "{problem}");
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let packs: Vec<_> = (0..3000).map(|n| described(&format!("p{n} p{}", (n + 1) % 3000))).collect();
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    assert_eq!(
        thread.spawn(move || order(&packs, &Profile::default(), |_| false).failed.len()).unwrap().join().unwrap(),
        3000
    );
}

#[test]
fn copies_lose_in_the_stated_order() {
    let disk = Disk::new();
    let copies =
        [("pinned.zip", "1.1"), ("higher.zip", "1.10"), ("z_folder", "1.9"), ("a.zip", "1.9"), ("b.zip", "1.9")];
    copies.iter().for_each(|(name, version)| disk.put(&format!("mods/{name}"), &files("m", version)));
    let mut built_in = Arc::into_inner(Pack::from_files(files("m", "1.9"))).unwrap();
    (built_in.origin.role, built_in.origin.zipped) = (Role::BuiltIn, false);
    let packs = [vec![Arc::new(built_in)], disk.scan()].concat();
    let choice =
        choose(&packs, &Profile { pinned: [("m".into(), Version::new(1, 1, 0))].into(), ..Profile::default() });
    let names: Vec<_> =
        choice.chosen.iter().chain(&choice.shadowed).map(|pack| pack.origin().path.file_name().unwrap()).collect();
    assert_eq!(names, ["pinned.zip", "higher.zip", "z_folder", "a.zip", "b.zip", "(memory)"]);
    assert!(["pinned.zip", "higher.zip"].iter().all(|path| choice.diagnostics[0].message.contains(path)));
}

#[test]
fn dependencies_follow_a_switch() {
    let (packs, mut profile) = (all("a, b a, c b, d ?a"), Profile::default());
    assert_eq!(profile.switch(&["a"], false, &packs), ["b", "c"]);
    assert_eq!(profile.switch(&["b"], true, &packs), ["a"]);
    assert_eq!(profile.disabled, ["c".to_owned()].into());
}

#[test]
fn a_setting_that_an_update_outlawed_gives_way() {
    let pack =
        Pack::from_files([("pack.toml", manifest("m", "1") + "[settings.a]\ntype = \"number\"\ndefault = 1\nmax = 4")]);
    for (chosen, used, warnings) in [
        (SettingValue::Number(3.0), 3.0, 0),
        (SettingValue::Number(9.0), 4.0, 1),
        (SettingValue::Boolean(true), 1.0, 1),
    ] {
        let mut profile = Profile::default();
        profile.set("m", "a", chosen);
        let (values, problems) = profile.settings_of(pack.manifest());
        assert_eq!((&values["a"], problems.len()), (&SettingValue::Number(used), warnings));
    }
}

#[test]
fn a_mod_list_gives_a_friend_the_same_game_or_says_why_not() {
    let (disk, mut mine) = (Disk::new(), Profile::default());
    mine.set("same", "loud", SettingValue::Boolean(true));
    ModList::of(&all("same, gone, old, edited, both"), &mine).write(&disk.path("list")).unwrap();
    let newer = ["old", "both"].map(|id| Pack::from_files(files(id, "2")));
    let theirs = [all("same, edited ?x, extra, both"), newer.to_vec()].concat();
    let (profile, differences) = ModList::read(&disk.path("list")).unwrap().to_profile(&theirs);
    let [one, two] = [1, 2].map(|major| Version::new(major, 0, 0));
    assert_eq!(
        differences,
        [
            Difference::Missing { id: "gone".into(), wanted: one.clone() },
            Difference::Version { id: "old".into(), wanted: one.clone(), installed: two },
            Difference::Contents { id: "edited".into() },
            Difference::Unlisted { id: "extra".into() },
        ]
    );
    assert_eq!((&profile.settings, &profile.pinned), (&mine.settings, &[("both".into(), one)].into()));
    check_with(&profile, "both, edited, extra, old, same", "same old edited both");
}
