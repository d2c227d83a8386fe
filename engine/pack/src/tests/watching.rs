//! Rescans, and the ways in which files really change.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::*;
use crate::{Changes, Code, Profile, Watcher};

/// A watcher that is updated only when it asks to be.
struct Watching {
    watcher: Watcher,
    woken: Receiver<()>,
    _sender: mpsc::Sender<()>,
}

impl Watching {
    /// Runs `test` with the system's events, and beside that as on a drive that sends none.
    fn both_ways(test: fn(&Disk, &mut Self)) {
        std::thread::scope(|scope| {
            scope.spawn(|| Self::run(false, test));
            Self::run(true, test);
        });
    }

    fn run(has_events: bool, test: fn(&Disk, &mut Self)) {
        let (disk, (sender, woken)) = (Disk::new(), mpsc::channel());
        let (scanner, _sender) = (Scanner::new(disk.sources()), sender.clone());
        let mut watcher = if has_events {
            Watcher::new(scanner, move || _ = sender.send(()))
        } else {
            Watcher::without_events(scanner)
        };
        watcher.scan();
        test(&disk, &mut Self { watcher, woken, _sender });
    }

    fn next(&mut self) -> Vec<Arc<Pack>> {
        _ = self.woken.recv_timeout(self.watcher.idle_time());
        self.watcher.update().packs
    }

    #[track_caller]
    fn until(&mut self, expected: &str) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while summary(&self.next()) != expected {
            assert!(Instant::now() < deadline, "never {expected:?}");
        }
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
fn a_file_that_looks_cut_off_is_waited_for_but_not_for_ever() {
    Watching::both_ways(|disk, watching| {
        disk.put("mods/m", &files("m", "1"));
        watching.until("m@1");
        let before = watching.next()[0].hash();
        disk.write("mods/m/content/a.toml", "");
        disk.write("mods/z.zip", &zipped(&files("z", "1"))[..60]);
        assert_eq!(watching.next().iter().map(|pack| pack.hash()).collect::<Vec<_>>(), [before]);
        watching.until("m@1 z.zip@0!");
        while watching.next()[0].hash() == before {}
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_is_waited_for_while_its_writer_has_it_open() {
    Watching::run(true, |disk, watching| {
        disk.put("mods/m", &files("m", "1"));
        watching.until("m@1");
        let mut file = fs::File::create(disk.path("mods/m/pack.toml")).unwrap();
        file.write_all(manifest("m", "2").as_bytes()).unwrap();
        // One of these is a poll.
        (0..6).for_each(|_| assert_eq!(summary(&watching.next()), "m@1"));
        drop(file);
        watching.until("m@2");
    });
}

#[test]
fn a_damaged_profile_leaves_the_last_good_one() {
    let disk = Disk::new();
    let (mut scanner, profile) =
        (Scanner::new(disk.sources()), Profile { disabled: ["a".into()].into(), ..Profile::default() });
    profile.write(&disk.sources().profile.unwrap()).unwrap();
    assert_eq!(scanner.profile(), (profile.clone(), vec![]));
    disk.write("home/profiles/p.toml", "[");
    let (kept, problems) = scanner.profile();
    assert!(kept == profile && problems[0].code == Code::DamagedProfile);
}
