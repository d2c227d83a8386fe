//! Profiles and mod lists with bytes changed. Raise `PROPTEST_CASES` to fuzz their readers.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Disk, files};
use crate::{Error, Hash, ModList, Pack, Profile};

const CHOICES: &str = "format = 1\ndisabled = [\"a\"]\n[priority]\nm = -2\n[pinned]\nm = \"1.2.0\"\n\
                       [settings.m]\nloud = true\nmood = \"calm\"\nrecoil = 1.5\n";

fn list() -> String {
    let listed = |id: &str| format!("[[packs]]\nid = \"{id}\"\nversion = \"1.0.0\"\nhash = \"{}\"\n", Hash::of(b""));
    format!("format = 1\n{}settings = {{ recoil = 1.5, mood = \"calm\" }}\n{}", listed("m"), listed("n"))
}

/// `text` with a few bytes replaced, mostly by ones that mean something in TOML, and perhaps cut off.
fn mutated(text: String) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![3 => select(b"0159-.e\"'\\#=[]{},\n m".to_vec()), 1 => any::<u8>()];
    let damage = prop::collection::vec((any::<Index>(), byte), 1..3);
    (damage, any::<Option<Index>>()).prop_map(move |(damage, cut)| {
        let mut bytes = text.clone().into_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |at| at.index(text.len())));
        bytes
    })
}

/// Asserts that `read` refuses the bytes by their file's name, or gives a profile that can be written and read back.
fn check(bytes: &[u8], read: impl Fn(&Path) -> Result<Profile, Error>) -> bool {
    let disk = Disk::new();
    let path = disk.path("theirs.toml");
    fs::write(&path, bytes).unwrap();
    let result = read(&path);
    match &result {
        Ok(profile) => {
            profile.write(&path).unwrap();
            assert_eq!(&Profile::read(&path).unwrap(), profile);
        }
        Err(error) => assert!(error.message.contains("theirs.toml") && error.help.is_some(), "{}", error.message),
    }
    result.is_ok()
}

fn import(path: &Path) -> Result<Profile, Error> {
    Ok(ModList::read(path)?.to_profile(&[Pack::from_files(files("m", "1"))]).0)
}

#[test]
fn the_undamaged_files_are_read() {
    assert!(check(CHOICES.as_bytes(), Profile::read) && check(list().as_bytes(), import));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_profile_is_refused_or_usable(bytes in mutated(CHOICES.into())) {
        check(&bytes, Profile::read);
    }

    #[test]
    fn a_damaged_mod_list_is_refused_or_usable(bytes in mutated(list())) {
        check(&bytes, import);
    }
}
