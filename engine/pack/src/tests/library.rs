//! Installing, removing and restoring.

use super::*;
use crate::{Library, read_packs};

fn library() -> (Disk, Library) {
    let disk = Disk::new();
    let library = Library::new(disk.path("mods"), None);
    (disk, library)
}

#[test]
fn an_update_replaces_every_copy_and_can_be_undone() {
    for old_names in [&["Old (1).zip"][..], &["m"], &["m.zip", "wrapper/m"]] {
        let (disk, library) = library();
        old_names.iter().for_each(|name| disk.put(&format!("mods/{name}"), &files("m", "1")));
        disk.put("new", &files("m", "2"));
        let before = summary(&disk.scan());
        assert_eq!(library.install(&read_packs(&disk.path("new")), false).unwrap()[0].replaced.len(), old_names.len());
        assert_eq!(summary(&disk.scan()), "m@2");
        library.restore("m").unwrap();
        assert_eq!(summary(&disk.scan()), before);
        library.restore("m").unwrap();
        assert_eq!(summary(&disk.scan()), "m@2");
    }
}

#[test]
fn another_packs_file_name_is_not_taken() {
    let (disk, library) = library();
    disk.put("mods/m.zip", &files("other", "1"));
    disk.put("new.zip", &files("m", "1"));
    library.install(&read_packs(&disk.path("new.zip")), false).unwrap();
    assert_eq!(summary(&disk.scan()), "m@1 other@1");
}

#[test]
fn a_removal_takes_one_pack_and_keeps_all_of_its_files() {
    let (disk, library) = library();
    disk.put("mods/both/a", &with(files("a", "1"), ".git/HEAD", "work"));
    disk.put("mods/both/b", &files("b", "1"));
    assert_eq!(library.remove("a").unwrap(), library.removed());
    assert_eq!(summary(&disk.scan()), "b@1");
    assert!(library.remove("a").is_err());
    let restored = library.restore("a").unwrap();
    assert_eq!(fs::read(restored[0].join(".git/HEAD")).unwrap(), b"work");
    assert_eq!((summary(&disk.scan()), library.removed()), ("a@1 b@1".into(), vec![]));
}

#[test]
fn a_zip_of_several_packs_is_split_by_installing_it() {
    let (disk, library) = library();
    disk.put("mods/two.zip", &["a", "b"].map(|id| renamed(files(id, "1"), |path| format!("{id}/{path}"))).concat());
    assert!(library.remove("a").unwrap_err().message.contains("one zip with `b`"));
    library.install(&read_packs(&disk.path("mods/two.zip")), false).unwrap();
    library.remove("a").unwrap();
    assert_eq!(summary(&disk.scan()), "b@1");
}

#[test]
fn an_install_that_fails_halfway_is_taken_back() {
    for old in ["mods/m", "mods/m.zip"] {
        let (disk, library) = library();
        disk.put(old, &files("m", "1"));
        disk.write("mods/.removed", "a file, where a folder is needed");
        disk.put("new.zip", &files("m", "2"));
        assert!(library.install(&read_packs(&disk.path("new.zip")), false).is_err());
        assert_eq!((summary(&disk.scan()), fs::read_dir(disk.path("mods")).unwrap().count()), ("m@1".into(), 2));
    }
}

#[test]
fn a_renamed_pack_replaces_its_former_self_and_that_can_be_undone() {
    let (disk, library) = library();
    disk.put("mods/old.zip", &files("old", "1"));
    disk.write("new/pack.toml", manifest("new", "2") + "formerly = [\"old\"]");
    library.install(&read_packs(&disk.path("new")), false).unwrap();
    for expected in ["new@2", "old@1", "new@2"] {
        assert_eq!(summary(&disk.scan()), expected);
        library.restore("new").unwrap();
    }
}

#[test]
fn either_id_of_a_renamed_pack_reaches_both_copies() {
    let (disk, library) = library();
    disk.put("old", &files("old", "1"));
    disk.write("new/pack.toml", manifest("new", "2") + "formerly = [\"old\"]");
    let install = |name, keep| _ = library.install(&read_packs(&disk.path(name)), keep).unwrap();
    let restore = |id| library.restore(id).map(|_| summary(&disk.scan())).unwrap();
    install("old", false);
    install("new", false);
    assert_eq!(restore("old"), "old@1");
    assert_eq!(restore("old"), "new@2");
    install("old", false);
    assert_eq!(summary(&disk.scan()), "old@1", "going back replaces the new one, as any older version does");
    install("new", true);
    assert_eq!((library.remove("new").unwrap().len(), summary(&disk.scan())), (2, String::new()));
    assert_eq!(restore("new"), "new@2 old@1");
}

#[test]
fn with_two_folders_the_last_removal_from_either_is_the_one_restored() {
    let disk = Disk::new();
    let library = Library::new(disk.path("mods"), Some(disk.path("local")));
    let sources = Sources { local_mods: Some(disk.path("local")), ..disk.sources() };
    let present = || summary(&Scanner::new(sources.clone()).scan().packs);
    let install = |version| {
        disk.put("new", &files("m", version));
        library.install(&read_packs(&disk.path("new")), false).unwrap();
    };
    disk.put("local/m", &files("m", "1"));
    install("2");
    install("3");
    assert_eq!((present(), summary(&disk.scan())), ("m@1 m@3".into(), "m@3".into()));
    library.restore("m").unwrap();
    assert_eq!(present(), "m@1 m@2");
    assert_eq!((library.remove("m").unwrap().len(), present()), (2, String::new()));
    library.restore("m").unwrap();
    assert_eq!((present(), summary(&disk.scan())), ("m@1 m@2".into(), "m@2".into()));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(disk.path("local/m"), disk.path("mods/link")).unwrap();
        assert_eq!(present(), "m@1 m@2", "one folder that is reached twice is one copy");
    }
}
