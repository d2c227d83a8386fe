//! What holds for all inputs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::order::described;
use super::*;
use crate::read::{Reading, zipped::read_from};
use crate::{Changes, Origin, Profile, Role, choose, order, parse_toml, write_zip};

fn from_zip(bytes: &[u8]) -> Vec<Arc<Pack>> {
    let origin = Origin { path: "m.zip".into(), inner: String::new(), zipped: true, role: Role::Mod };
    read_from(Cursor::new(bytes), origin, &Reading::default()).packs
}

fn some_files() -> impl Strategy<Value = Files> {
    let extra = prop::collection::btree_map("(content|assets)/[a-cA-Cé]{1,2}\\.(toml|png)", any::<Vec<u8>>(), 0..6);
    extra.prop_map(|extra| extra.iter().fold(files("m", "1"), |files, (path, bytes)| with(files, path, bytes)))
}

fn some_packs() -> impl Strategy<Value = Vec<String>> {
    let needs = prop::collection::btree_map("[a-g]", select(&["", "", "?", "?", "!"][..]), 0..3);
    let words = |(id, needs): (String, std::collections::BTreeMap<_, _>)| {
        needs.iter().fold(id, |words, (other, how)| format!("{words} {how}{other}"))
    };
    prop::collection::btree_map("[a-f]", needs, 0..7).prop_map(move |packs| packs.into_iter().map(words).collect())
}

fn shuffled<T: Clone + std::fmt::Debug>(
    list: impl Strategy<Value = Vec<T>>,
) -> impl Strategy<Value = (Vec<T>, Vec<T>)> {
    list.prop_flat_map(|list| (Just(list.clone()), Just(list).prop_shuffle()))
}

const MANIFEST_WORDS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    " = ",
    " = ",
    "[",
    "]",
    "{",
    "}",
    ".",
    ",",
    "\"",
    "“",
    "1",
    "1,5",
    "nan",
    "-0x",
    "true",
    "\"*\"",
    "\"a:b\"",
    "é",
    "\\",
    "\0",
    "format",
    "id",
    "engine",
    "icon",
    "authors",
    "version",
    "optional",
    "type",
    "\"number\"",
    "\"choice\"",
    "choices",
    "min",
    "default",
    "\n[dependencies]\n",
    "\n[incompatible]\n",
    "\n[replace]\n",
    "\n[settings.a]\n",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_and_times_of_files_never_matter((files, reordered) in shuffled(some_files()), year in 1980..2100u16) {
        let time = zip::DateTime::from_date_and_time(year, 1, 1, 0, 0, 0).unwrap();
        let other = zipped_with(&reordered, SimpleFileOptions::default().last_modified_time(time));
        let [a, b] = [zipped(&files), other].map(|zip| {
            let (pack, mut again) = (from_zip(&zip).remove(0), Cursor::new(Vec::new()));
            write_zip(pack.files(), &mut again).unwrap();
            (pack.hash(), pack.diagnostics().to_vec(), again)
        });
        prop_assert_eq!(a, b);
    }

    #[test]
    fn load_order_is_sound_however_packs_are_found((packs, reordered) in shuffled(some_packs())) {
        let profile = Profile::default();
        let [a, b] = [&packs, &reordered].map(|packs| {
            let packs: Vec<_> = packs.iter().map(|words| described(words)).collect();
            order(&choose(&packs, &profile).chosen, &profile, Pack::has_errors)
        });
        prop_assert_eq!(a.loaded.len() + a.failed.len(), packs.len());
        prop_assert!(a.loaded.iter().map(|placed| placed.pack.id()).eq(b.loaded.iter().map(|placed| placed.pack.id())));
        prop_assert_eq!(&a.diagnostics, &b.diagnostics);
        for (place, placed) in a.loaded.iter().enumerate() {
            let is_earlier = |id: &str| placed.dependencies.iter().any(|&other| other < place && a.loaded[other].pack.id() == id);
            prop_assert!(placed.pack.manifest().dependencies.iter().all(|needed| needed.optional || is_earlier(&needed.id)));
        }
        let has_reason = |pack: &Arc<Pack>| a.diagnostics.iter().any(|d| d.is_error() && d.pack.as_deref() == Some(pack.id()));
        prop_assert!(a.failed.iter().all(has_reason));
    }

    #[test]
    fn any_manifest_loads_or_has_a_placed_error(words in prop::collection::vec(select(MANIFEST_WORDS), 0..30), bytes: Vec<u8>) {
        for text in [words.concat().into_bytes(), (manifest("m", "1") + &words.concat()).into_bytes(), bytes] {
            let pack = Pack::from_files([("pack.toml", &text)]);
            prop_assert!(pack.diagnostics().iter().all(|problem| problem.line.is_some()));
            prop_assert!(pack.has_errors() || (pack.is_readable() && parse_toml(&pack.manifest().text()).1.is_empty()));
        }
    }

    #[test]
    fn a_damaged_zip_never_gives_wrong_contents(large: bool, damage in prop::collection::vec(any::<(Index, u8)>(), 1..4), cut: Option<Index>) {
        let whole = Pack::from_files(files("m", "1"));
        let mut zip = zipped_with(&files("m", "1"), SimpleFileOptions::default().large_file(large));
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut zip) = *byte);
        let cut = &zip[..cut.map_or(0, |at| at.index(zip.len()))];
        for pack in [from_zip(&zip), from_zip(cut)].concat().iter().filter(|pack| !pack.has_errors()) {
            prop_assert!(pack.files().iter().all(|file| whole.files().iter().any(|good| good.hash() == file.hash())));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rescan_equals_a_scan_from_scratch(edits in prop::collection::vec(("mods/(a|b\\.zip|c/d|c/e\\.zip)", prop::option::of(some_files())), 1..8)) {
        let disk = Disk::new();
        let mut scanner = Scanner::new(disk.sources());
        scanner.scan();
        for (path, files) in edits {
            match files {
                Some(files) => disk.put(&path, &files),
                None => drop(fs::remove_file(disk.path(&path)).or_else(|_| fs::remove_dir_all(disk.path(&path)))),
            }
            let rescanned = scanner.rescan(&Changes { paths: [disk.path(&path)].into(), ..Changes::default() }).packs;
            let [a, b] = [rescanned, disk.scan()].map(|packs| {
                packs.iter().map(|pack| (pack.origin().clone(), pack.hash(), pack.diagnostics().to_vec())).collect::<Vec<_>>()
            });
            prop_assert_eq!(a, b);
        }
    }
}
