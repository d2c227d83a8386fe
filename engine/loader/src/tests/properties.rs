//! What holds for any packs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use starloom_kinds::{Character, Weapon};
use starloom_pack::{Pack, Profile, Scan, SettingValue};

use super::{assets, failed, files, load_with, models};
use crate::{Loaded, Session, load_packs};

const IDS: [&str; 4] = ["a", "b", "c", "d"];
const HEADINGS: [&str; 4] = ["== a", "== b: a", "== c: a b?", "== d: c?"];

/// Blocks that often mean something, and sometimes clash, in whichever pack and company they fall. `@` is another pack.
const BLOCKS: [&str; 37] = [
    "",
    "[weapon.w]\ndamage = 5",
    "[weapon.w]\ndamage = 9\ntags = [\"t\"]",
    "[weapon.v]\nformerly = [\"w\"]",
    "[weapon.w]\nabstract = true",
    "[weapon.x]\nwhen = [\"@\"]\nextends = \"@:w\"\nadd.damage = -4",
    "[weapon.y]\nextends = \"a:w\"\nmultiply.damage = { setting = \"s\" }",
    "[character.c]\nweapons = [\"a:w\"]",
    "[patch.weapon.\"a:w\"]\nadd.damage = -3",
    "[patch.weapon.\"a:w\"]\ndamage = 7\nhidden = true",
    "[patch.weapon.\"@:w\"]\nmultiply.damage = 2\nappend.tags = [\"t\"]",
    "[patch.weapon.\"a:w\"]\nfinal = true\nadd.damage = -2",
    "[patch.weapon.\"a:w\"]\nunset = [\"damage\"]\nremove.tags = [\"t\"]",
    "[patch.weapon.\"*\"]\nadd.damage = -6",
    "\n\n[patch.weapon.\"*\"]\nadd.damage = -6",
    "[patch.weapon.\"#t\"]\ndamage = 1",
    "[kind.k.fields]\nn = { type = \"integer\", default = 1 }",
    "[kind.k.fields]\nn = { type = \"number\", default = 2, max = 3 }",
    "[kind.j]\nformerly = [\"k\"]\nfields.n = { type = \"number\", default = 0 }",
    "[prop.p]\n[mode.m]\nplaced.new = { prop = \"p\", formerly = [\"old\"] }",
    "[patch.mode.\"*\"]\nplaced.old.team = \"red\"",
    "[k.one]\nadd.n = 1.5",
    "[planet.p]\ntexture = \"a:assets/x.png\"",
    "[behavior.b]\nscript = \"scripts/b.lua\"",
    "[behavior.top]\nscript = \"scripts/top.lua\"",
    "[behavior.idle]\n[patch.behavior.\"a:b\"]\nnodes.one.replace = \"idle\"",
    "[patch.behavior.\"*\"]\nnodes.one = {}",
    "[extend.weapon.fields]\nn = { type = \"number\", default = 1 }",
    "[patch.weapon.\"a:w\"]\nadd.ext.@.n = 2",
    "[character.g]\nweapons = [\"@:a-w\"]",
    "[weapon.g]\nextends = \"@:a-w\"",
    "[weapon.x]\nwhen = [\"@\"]\nextends = \"@:w\"\nadd.damage = -1",
    "[patch.weapon.\"a:w\"]\nadd.damage = -9",
    "[weapon.w2]\nextends = \"w\"",
    "[weapon.z]\noops = 1",
    "[weapon.w",
    "when = [\"@\"]\n[weapon.far]",
];

const GENERATORS: [&str; 2] = [
    "for _, id in data:list('weapon') do data:define('weapon', data:name(id), { extends = id, add = { damage = -4 } }) end",
    "for _, id in data:list('weapon', 't') do data:patch('weapon', id, { range = data:get('weapon', id).damage - 2 }) end",
];

/// A pack: three files of one block each, the pack that `@` means, and a choice among its other files.
type Recipe = ([&'static str; 3], &'static str, u8);

fn recipe() -> impl Strategy<Value = Recipe> {
    let first = select(&BLOCKS[1..5]);
    let other = || prop_oneof![2 => Just(""), 3 => select(&BLOCKS[5..])];
    ((first, other(), other()).prop_map(<[_; 3]>::from), select(&IDS[..3]), 0..8u8)
}

fn make(index: usize, (blocks, other, choice): &Recipe) -> std::sync::Arc<Pack> {
    let content: String = blocks
        .iter()
        .enumerate()
        .map(|(n, block)| format!("-- content/{n}.toml\n{}\n", block.replace('@', other)))
        .collect();
    let leaf = if choice & 1 == 0 { "one" } else { "two" };
    let fixture = format!(
        "{}\n{content}-- pack.toml\n[settings.s]\ntype = \"number\"\ndefault = 2\n\
         -- scripts/b.lua\nreturn bt.sequence {{ require(\"./leaf\")() }}\n\
         -- scripts/leaf.lua\nreturn function() return bt.action(\"{leaf}\", function() end) end\n\
         -- scripts/top.lua\nreturn bt.subtree(\"a:b\")",
        HEADINGS[index]
    );
    let generator = GENERATORS
        .get(usize::from(choice % 5))
        .map(|it| format!("\n-- scripts/make.lua\nreturn function(data) {it} end"));
    let fixture = fixture + &generator.unwrap_or_default();
    let image =
        (*choice < 6).then(|| (if *choice < 4 { "assets/x.png" } else { "assets/X.png" }.to_owned(), assets::png(1)));
    Pack::from_files(files(&fixture).remove(0).into_iter().chain(image))
}

/// Everything that can be seen of the content that loaded.
fn content(loaded: &Loaded) -> Json {
    let catalog = &loaded.catalog;
    assert_eq!(catalog.all::<Weapon>().count(), catalog.ids("weapon").count());
    assert_eq!(catalog.all::<Character>().count(), catalog.ids("character").count());
    let definition = |kind, id| {
        let explanation = catalog.explain(kind, id, None).unwrap().unwrap();
        assert_eq!(Some(&explanation.value), catalog.json(kind, id).as_ref());
        json!([kind, id, explanation])
    };
    let definitions: Vec<_> =
        catalog.kinds().flat_map(|kind| catalog.ids(kind).map(move |id| definition(kind, id))).collect();
    json!([catalog.hash(), catalog.conflicts(), definitions])
}

fn everything(loaded: &Loaded) -> Json {
    json!([content(loaded), loaded.packs, loaded.diagnostics])
}

fn corrupt(mut bytes: Vec<u8>, edits: &[(Index, u8)]) -> Vec<u8> {
    for (at, byte) in edits {
        *at.get_mut(&mut bytes) = *byte;
    }
    bytes
}

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(48))]

    /// Where an edit is held back, it equals a load of the versions that were kept.
    #[test]
    fn an_incremental_load_equals_one_from_scratch(
        start in [recipe(), recipe(), recipe(), recipe()],
        edits in prop::collection::vec((0..4usize, 0..7usize, recipe()), 1..8),
    ) {
        let (mut recipes, mut session, mut profile) = (start, Session::default(), Profile::default());
        let mut running = Vec::<String>::new();
        for (index, what, new) in edits {
            let id = IDS[index];
            match what {
                0..3 => (recipes[index].0[what], recipes[index].1) = (new.0[what], new.1),
                3 => recipes[index].2 = new.2,
                4 => profile.set(id, "s", SettingValue::Number(f64::from(new.2) - 1.0)),
                5 => drop(profile.priority.insert(id.into(), i32::from(new.2) - 4)),
                _ => drop(profile.disabled.remove(id) || profile.disabled.insert(id.into())),
            }
            let packs: Vec<_> = recipes.iter().enumerate().map(|(index, recipe)| make(index, recipe)).collect();
            let loaded = session.update(&Scan { packs, diagnostics: Vec::new() }, &profile).loaded;
            let kept: Vec<_> = loaded.packs.iter().map(|report| report.pack.clone()).collect();
            let view = if loaded.packs.iter().any(|report| report.is_held) { content } else { everything };
            prop_assert_eq!(view(&loaded), view(&load_packs(&kept, &profile)));
            prop_assert!(what > 3 || running.iter().all(|id| loaded.catalog.pack(id).is_some()), "an edit failed a running pack");
            running = loaded.catalog.packs().iter().map(|it| it.pack.id().into()).collect();
        }
    }

    #[test]
    fn the_order_in_which_packs_are_found_never_matters(
        recipes in [recipe(), recipe(), recipe(), recipe()],
        order in Just([0, 1, 2, 3]).prop_shuffle(),
    ) {
        let load = |order: [usize; 4]| load_packs(&order.map(|index| make(index, &recipes[index])), &Profile::default());
        prop_assert_eq!(everything(&load(order)), everything(&load([0, 1, 2, 3])));
    }

    #[test]
    fn a_pack_that_fails_contributes_nothing_and_is_told_why(recipes in [recipe(), recipe(), recipe(), recipe()]) {
        let loaded = load_packs(&[0, 1, 2, 3].map(|index| make(index, &recipes[index])), &Profile::default());
        let survivors: Vec<_> = loaded.catalog.packs().iter().map(|it| it.pack.clone()).collect();
        prop_assert_eq!(content(&loaded), content(&load_packs(&survivors, &Profile::default())));
        let mut blamed: Vec<_> = loaded.errors().filter_map(|error| error.pack.as_deref()).collect();
        blamed.dedup();
        prop_assert_eq!(blamed, failed(&loaded));
    }
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn no_bytes_in_a_definition_cause_a_panic(
        blocks in prop::sample::subsequence(&BLOCKS[1..], 1..5),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), select(&b"[]{}.=\"'\n,:#*-0e"[..])]), 0..4),
    ) {
        let loaded = load_with("== a", &[("0/content/a.toml", &corrupt(blocks.join("\n").into(), &edits))]);
        content(&loaded);
        prop_assert!(loaded.errors().all(|error| error.file.is_some() && error.line.is_some()), "{:#?}", loaded.diagnostics);
    }

    #[test]
    fn no_bytes_in_an_asset_cause_a_panic(
        victim in 0..5usize,
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..4),
    ) {
        let mut files = [
            ("0/assets/models/m.gltf", models::triangle().to_string().into_bytes()),
            ("0/assets/models/m.bin", models::buffer(2)),
            ("0/assets/textures/old paint.png", assets::png(9)),
            ("0/assets/s.wav", assets::wav(8000, 4)),
            ("0/locale/de.ftl", "a = { $n ->\n  [one] é\n *[other] { b }\n}\nb = { \"\\u00e9\" }\n".into()),
        ];
        files[victim].1 = corrupt(files[victim].1.clone(), &edits);
        let loaded = load_with("== a", &files.each_ref().map(|(path, bytes)| (*path, bytes.as_slice())));
        loaded.catalog.translate("de", "a", &[]);
        prop_assert!(loaded.errors().all(|error| !error.message.contains("gave up")), "{:#?}", loaded.diagnostics);
        prop_assert_eq!(loaded.errors().next().is_some(), loaded.catalog.packs().is_empty());
    }
}
