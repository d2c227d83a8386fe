//! Old names of kinds, keys, packs and settings.

use starloom_pack::{Profile, Scan};

use super::{assets, check, check_problems, check_values, failed, load, packs};
use crate::Session;

const CHEST: &str = "== a\n[prop.p]\n[mode.m]\nplaced.box = { prop = 'p', formerly = ['chest'] }\n";

#[test]
fn a_kind_goes_by_its_old_name() {
    let fixture = "== a\n[kind.recipe]\nformerly = ['plan']\nfields.n = { type = 'number', default = 1 }\n[recipe.x]
        == b: a\n[plan.y]\n['a:plan'.z]\n[patch.plan.'a:x']\nn = 2
        [kind.book.fields]\nfirst = { type = 'reference', kind = 'plan' }\n[book.b]\nfirst = 'y'";
    check(fixture, &[("recipe a:x n", "2"), ("plan b:y n", "1"), ("a:plan b:z n", "1"), ("book b:b first", "\"b:y\"")]);
    let catalog = load(fixture).catalog;
    assert_eq!(starloom_script::Content::kind(&*catalog, "plan", "b").unwrap(), "a:recipe");
    assert_eq!(catalog.kinds_called("plan").count(), 1);
    check_problems(&load("== a\n[kind.x]\n[kind.y]\nformerly = ['x']"), &["duplicate-id a:3"]);
    check_problems(&load("== a\n[kind.y]\nformerly = 'x'"), &["wrong-type a:2"]);
}

#[test]
fn every_sort_of_layer_reaches_a_placed_thing_by_its_old_key() {
    for heading in
        ["patch.mode.'a:m']", "patch.mode.'a:m']\nfinal = true", "patch.mode.'*']", "mode.m]\nextends = 'a:m'"]
    {
        let loaded = load(&format!("{CHEST}== b: a\n[{heading}\nplaced.chest.team = 'red'"));
        let id = if heading.starts_with("mode") { "b:m" } else { "a:m" };
        check_problems(&loaded, &[]);
        check_values(
            &loaded,
            &[(&format!("mode {id} placed.box.team"), "\"red\""), (&format!("mode {id} placed.chest"), "null")],
        );
        for field in ["placed.box.team", "placed.chest.team"] {
            let step = loaded.catalog.explain("mode", id.into(), Some(field)).unwrap().unwrap().steps.pop().unwrap();
            assert_eq!((step.pack.as_deref(), &*step.field), (Some("b"), "placed.box.team"));
        }
    }
    check(&format!("{CHEST}== b: a\n[patch.mode.'a:m']\nunset = ['placed.chest']"), &[("mode a:m placed", "{}")]);
    let anew = "[mode.n]\nextends = 'm'\nunset = ['placed.box']\n[patch.mode.n]\nplaced.chest.prop = 'p'";
    check(&format!("{CHEST}{anew}"), &[("mode a:n placed.chest.prop", "\"a:p\"")]);
}

#[test]
fn packs_conflict_across_a_renamed_key() {
    let patch = |id, key| format!("== {id}: a\n[patch.mode.'a:m']\nplaced.{key}.team = '{id}'\n");
    check_problems(
        &load(&[CHEST, &patch("b", "chest"), &patch("c", "box")].concat()),
        &["conflict c:2 placed.box.team"],
    );
}

#[test]
fn an_old_key_means_one_entry() {
    check_problems(&load(&format!("{CHEST}placed.chest.prop = 'p'")), &["duplicate-id a:3 `placed.chest`"]);
    let second = "placed.crate = { prop = 'p', formerly = ['chest'] }";
    check_problems(&load(&format!("{CHEST}{second}")), &["duplicate-id a:4 `placed.box`"]);
}

/// The packs of `fixture`, of which `new` was once called `old`.
fn renamed(fixture: &str) -> Vec<std::sync::Arc<starloom_pack::Pack>> {
    let mut all = super::files(fixture);
    for files in &mut all {
        let manifest =
            String::from_utf8_lossy(&files["pack.toml"]).replace("id = \"new\"", "id = \"new\"\nformerly = ['old']");
        files.insert("pack.toml".into(), manifest.into());
        files.insert("assets/x.png".into(), assets::png(1));
    }
    all.into_iter().map(starloom_pack::Pack::from_files).collect()
}

#[test]
fn a_pack_and_its_settings_go_by_their_old_names() {
    let fixture = "== new\n[weapon.w]\nformerly = ['v']\n[kind.k]
        -- pack.toml\n[settings.power]\ntype = 'number'\ndefault = 7\nformerly = ['force']
        == b: old?\n[patch.weapon.'old:v']\ndamage = { setting = 'old:force' }
        [planet.p]\nwhen = ['old']\ntexture = 'old:assets/x.png'\n['old:k'.one]
        -- pack.toml\n[replace]\n'old:assets/x.png' = 'assets/x.png'
        -- locale/de.ftl\nweapon-old-v = Gewehr\npack-old-setting-force = Kraft";
    let loaded = crate::load_packs(&renamed(fixture), &Profile::default());
    check_problems(&loaded, &[]);
    check_values(
        &loaded,
        &[("weapon old:w damage", "7"), ("planet b:p texture", "\"b:assets/x.png\""), ("k b:one name", "\"\"")],
    );
    let catalog = loaded.catalog;
    assert_eq!(catalog.pack("old").unwrap().pack.id(), "new");
    assert_eq!(catalog.current_id("weapon", "old:v".into()).unwrap(), "new:w");
    assert_eq!(catalog.name("weapon", "new:w".into(), "de"), "Gewehr");
    assert_eq!(catalog.translate("de", "pack-new-setting-power", &[]).unwrap(), "Kraft");
}

#[test]
fn a_broken_rename_leaves_the_old_pack_running() {
    let (mut session, user) = (Session::default(), "== b: old\n[character.c]\nweapons = ['old:w']");
    let mut update = |packs| session.update(&Scan { packs, diagnostics: Vec::new() }, &Profile::default()).loaded;
    update(packs(&format!("== old\n[weapon.w]\n{user}")));
    let held = update(renamed(&format!("== new\n[weapon.w]\noops = 1\n{user}")));
    assert!(failed(&held).is_empty() && held.report("old").unwrap().is_held);
    check_problems(&held, &["unknown-field new:2"]);
    check_values(&update(renamed(&format!("== new\n[weapon.w]\n{user}"))), &[("character b:c weapons", "[\"new:w\"]")]);
}
