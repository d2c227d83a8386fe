//! Installing, removing and restoring.

use super::*;
use crate::Library;

fn library() -> (Disk, Library) {
    let disk = Disk::new();
    let library = Library::new(disk.path("mods"));
    (disk, library)
}

#[test]
fn an_update_replaces_every_copy_and_can_be_undone() {
    for old_names in [&["Old (1).zip"][..], &["m"], &["m.zip", "wrapper/m"]] {
        let (disk, library) = library();
        old_names.iter().for_each(|name| disk.put(&format!("mods/{name}"), &files("m", "1")));
        disk.put("new", &files("m", "2"));
        let before = summary(&disk.scan());
        assert_eq!(library.install(&disk.path("new")).unwrap()[0].replaced.len(), old_names.len());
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
    library.install(&disk.path("new.zip")).unwrap();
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
    library.install(&disk.path("mods/two.zip")).unwrap();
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
        assert!(library.install(&disk.path("new.zip")).is_err());
        assert_eq!((summary(&disk.scan()), fs::read_dir(disk.path("mods")).unwrap().count()), ("m@1".into(), 2));
    }
}
