//! Rescans, and the ways in which files really change.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::*;
use crate::{Changes, Profile, Watcher};

/// A scanner that is told only what its watcher reports.
struct Watching {
    scanner: Scanner,
    changes: Receiver<Changes>,
    _watcher: Watcher,
}

impl Watching {
    /// Runs `test` with the system's watches, and beside that with polling.
    fn both_ways(test: fn(&Disk, &mut Self)) {
        let run = |polls| {
            let (disk, (sender, changes)) = (Disk::new(), mpsc::channel());
            let _watcher = Watcher::start_with(&disk.sources(), polls, move |changes| drop(sender.send(changes)));
            let mut scanner = Scanner::new(disk.sources());
            scanner.scan();
            test(&disk, &mut Self { scanner, changes, _watcher });
        };
        std::thread::scope(|scope| {
            scope.spawn(|| run(true));
            run(false);
        });
    }

    #[track_caller]
    fn next(&self) -> Changes {
        self.changes.recv_timeout(Duration::from_secs(30)).expect("a change is reported")
    }

    #[track_caller]
    fn until(&mut self, expected: &str) {
        while summary(&self.scanner.rescan(&self.next()).packs) != expected {}
    }
}

#[test]
fn a_rescan_reads_only_what_is_named_and_keeps_what_is_equal() {
    let disk = Disk::new();
    ["a", "b"].iter().for_each(|id| disk.put(&format!("mods/{id}"), &files(id, "1")));
    let mut scanner = Scanner::new(disk.sources());
    let before = scanner.scan().packs;
    ["a", "b"].iter().for_each(|id| disk.put(&format!("mods/{id}"), &files(id, "2")));
    let after = scanner.rescan(&Changes { paths: [disk.path("mods/a/pack.toml")].into(), ..Changes::default() }).packs;
    assert_eq!(summary(&after), "a@2 b@1");
    assert!(Arc::ptr_eq(&before[1], &after[1]) && Arc::ptr_eq(&before[0].files()[0], &after[0].files()[0]));
    assert!(Arc::ptr_eq(&scanner.scan().packs[0], &after[0]));
}

#[test]
fn a_pack_in_the_middle_of_a_save_keeps_its_id() {
    let disk = Disk::new();
    disk.put("mods/x", &files("a", "1"));
    disk.put("mods/y.zip", &files("b", "1"));
    let mut scanner = Scanner::new(disk.sources());
    scanner.scan();
    disk.write("mods/x/pack.toml", "");
    disk.write("mods/y.zip", "PK");
    assert_eq!((summary(&scanner.scan().packs), summary(&disk.scan())), ("a@1! b@1!".into(), "x/@0! y.zip@0!".into()));
    fs::remove_file(disk.path("mods/x/pack.toml")).unwrap();
    assert_eq!(summary(&scanner.scan().packs), "a@1! b@1!");
}

#[test]
fn saves_of_every_style_are_seen() {
    Watching::both_ways(|disk, watching| {
        disk.put("mods/wrapper/m", &files("m", "1"));
        watching.until("m@1");
        disk.write("mods/wrapper/m/.draft", manifest("m", "2"));
        fs::rename(disk.path("mods/wrapper/m/.draft"), disk.path("mods/wrapper/m/pack.toml")).unwrap();
        watching.until("m@2");
        disk.put("mods/z.zip", &files("z", "1"));
        watching.until("m@2 z@1");
        disk.put("mods/z.zip", &files("z", "2"));
        fs::rename(disk.path("mods/wrapper"), disk.path("away")).unwrap();
        watching.until("z@2");
    });
}

#[test]
fn the_mods_folder_can_be_made_again() {
    Watching::both_ways(|disk, watching| {
        for (version, edited) in [("1", "2"), ("3", "4")] {
            fs::remove_dir_all(disk.path("mods")).unwrap();
            disk.put("mods/m", &files("m", version));
            watching.until(&format!("m@{version}"));
            disk.write("mods/m/pack.toml", manifest("m", edited));
            watching.until(&format!("m@{edited}"));
        }
        fs::rename(disk.path("mods"), disk.path("away")).unwrap();
        watching.until("");
    });
}

#[cfg(unix)]
#[test]
fn links_are_watched_where_they_lead() {
    Watching::both_ways(|disk, watching| {
        disk.put("work/m", &files("m", "1"));
        disk.put("work/z.zip", &files("z", "1"));
        ["m", "z.zip"].iter().for_each(|name| {
            std::os::unix::fs::symlink(format!("../work/{name}"), disk.path("mods").join(name)).unwrap()
        });
        watching.until("m@1 z@1");
        disk.write("work/m/pack.toml", manifest("m", "2"));
        disk.put("work/z.zip", &files("z", "2"));
        watching.until("m@2 z@2");
        fs::remove_dir_all(disk.path("work")).unwrap();
        watching.until("");
        disk.put("work/m", &files("m", "3"));
        watching.until("m@3");
    });
}

#[test]
fn another_programs_change_to_the_profile_is_seen() {
    Watching::both_ways(|disk, watching| {
        for id in ["first", "second"] {
            let profile = Profile { disabled: [id.into()].into(), ..Profile::default() };
            profile.write(&disk.sources().profile.unwrap()).unwrap();
            while !(watching.next().profile && watching.scanner.profile().0 == profile) {}
        }
        disk.write("home/profiles/p.toml", "[");
        let (profile, problems) = watching.scanner.profile();
        assert!(profile.disabled.contains("second") && problems[0].code == "damaged-profile");
    });
}
