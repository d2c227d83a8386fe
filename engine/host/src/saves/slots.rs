//! The files in the saves folder, what their names mean, and which autosaves are kept.
//!
//! A name is `KIND-MODE.GAME.NUMBER.save`. The number is the ticks played until an autosave, or a kept save's time, and a quick save has
//! none. Files with other names, such as release 0.1's, are listed and never deleted.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use starloom_kinds::Id;
use starloom_protocol::{SaveKind, SaveSlot, TICKS_PER_SECOND};

const EXTENSION: &str = "save";
/// A game that has gone on for this long keeps its autosaves until the player deletes them.
const LONG_GAME_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;
const MAX_SHORT_GAMES: usize = 10;

/// Tells one game, from its start through all its saves and loads, from another of the same mode.
pub type GameId = u64;

fn prefix(kind: SaveKind, mode: Id) -> String {
    // The id may have come from a stranger's save.
    let mode = mode.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    format!("{}-{}.", kind.word(), &mode[..mode.floor_char_boundary(160)])
}

/// Where a save that is made now, at `tick`, goes.
pub fn path(folder: &Path, kind: SaveKind, mode: Id, game: GameId, tick: u64) -> PathBuf {
    let number = match kind {
        SaveKind::Quick => String::new(),
        SaveKind::Auto => format!(".{tick}"),
        SaveKind::Kept => format!(".{}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()),
    };
    folder.join(format!("{}{game:016x}{number}.{EXTENSION}", prefix(kind, mode)))
}

/// The game that a file is of, if its name says.
pub fn game_of(path: &Path) -> Option<GameId> {
    let word = path.file_stem()?.to_str()?.split('.').nth(1)?;
    if word.len() == 16 { GameId::from_str_radix(word, 16).ok() } else { None }
}

/// The game and the tick of an autosave that still has the name that [`path`] gave it.
pub fn autosave_of(path: &Path) -> Option<(GameId, u64)> {
    let after_kind = path.file_stem()?.to_str()?.strip_prefix("auto-")?;
    Some((game_of(path)?, after_kind.splitn(3, '.').nth(2)?.parse().ok()?))
}

/// Newest first.
pub fn list(folder: &Path) -> Vec<SaveSlot> {
    let slot = |entry: std::fs::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name());
        let first_word = name.to_str().and_then(|name| name.split('-').next());
        let kind = [SaveKind::Quick, SaveKind::Auto].into_iter().find(|kind| Some(kind.word()) == first_word);
        let written = path.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
        if path.extension()? == EXTENSION {
            Some(SaveSlot { kind: kind.unwrap_or(SaveKind::Kept), written, path })
        } else {
            None
        }
    };
    let mut slots: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(slot).collect();
    slots.sort_by_key(|slot| (Reverse(slot.written), slot.path.clone()));
    slots
}

/// A game's newest quick save, in whichever of its levels, or else the newest of its mode.
pub fn quick_save(folder: &Path, mode: Id, game: GameId) -> Option<PathBuf> {
    let prefix = prefix(SaveKind::Quick, mode);
    let is_of_mode = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix));
    let quick = list(folder).into_iter().filter(|slot| slot.kind == SaveKind::Quick).map(|slot| slot.path);
    quick.filter(|path| game_of(path) == Some(game) || is_of_mode(path)).min_by_key(|path| game_of(path) != Some(game))
}

/// Deletes the autosaves that the one just `written` makes needless, other than the one that is about to be loaded.
///
/// It replaces `previous`, from which play led to it. The other autosaves of its game are where the player stood when
/// they went back to an earlier save: of those, the newest and the one that got furthest stay.
pub fn prune(folder: &Path, written: &Path, previous: Option<&Path>, loading: Option<&Path>) {
    let Some((game, tick)) = autosave_of(written) else { return };
    let (mut games, mut needless) = (BTreeMap::<GameId, Vec<(SaveSlot, u64)>>::new(), Vec::new());
    for slot in list(folder).into_iter().filter(|slot| slot.path != written) {
        match autosave_of(&slot.path) {
            Some((_, its_tick)) if Some(&*slot.path) == previous && its_tick <= tick => needless.push((slot, its_tick)),
            Some((its_game, its_tick)) => games.entry(its_game).or_default().push((slot, its_tick)),
            None => {}
        }
    }
    let mut older: Vec<_> = games.remove(&game).into_iter().flatten().skip(1).collect();
    older.sort_by_key(|(_, tick)| Reverse(*tick));
    needless.extend(older.into_iter().skip(1));

    let mut short: Vec<_> =
        games.into_values().filter(|all| all.iter().all(|(_, tick)| *tick < LONG_GAME_TICKS)).collect();
    short.sort_by_key(|all| Reverse(all[0].0.written));
    needless.extend(short.into_iter().skip(MAX_SHORT_GAMES - usize::from(tick < LONG_GAME_TICKS)).flatten());

    for (slot, _) in needless.into_iter().filter(|(slot, _)| Some(&*slot.path) != loading) {
        // One that cannot be deleted only takes up room.
        _ = std::fs::remove_file(slot.path);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LONG: u64 = LONG_GAME_TICKS;

    /// A saves folder in which each file is a second newer than the last.
    struct Folder(tempfile::TempDir, u64);

    impl Folder {
        fn new() -> Self {
            Self(tempfile::tempdir().unwrap(), 1_000_000)
        }

        fn put(&mut self, name: impl AsRef<Path>) -> PathBuf {
            let path = self.0.path().join(name);
            self.1 += 1;
            std::fs::File::create(&path)
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(self.1))
                .unwrap();
            path
        }

        fn autosave(&mut self, game: GameId, tick: u64, previous: Option<&Path>) -> PathBuf {
            let written = self.put(path(Path::new(""), SaveKind::Auto, "t:m".into(), game, tick));
            prune(self.0.path(), &written, previous, None);
            written
        }

        /// Newest first.
        fn autosaves(&self) -> Vec<(GameId, u64)> {
            list(self.0.path()).iter().filter_map(|slot| autosave_of(&slot.path)).collect()
        }
    }

    #[test]
    fn a_mode_cannot_name_a_path() {
        let path = path(Path::new("saves"), SaveKind::Quick, "a:../../b".into(), 7, 0);
        assert_eq!(path, Path::new("saves/quick-a-------b.0000000000000007.save"));
    }

    #[test]
    fn long_games_outlive_any_number_of_others() {
        let mut folder = Folder::new();
        (0..30).for_each(|game| _ = folder.autosave(game, LONG, None));
        (30..60).for_each(|game| _ = folder.autosave(game, LONG - 1, None));
        let games: Vec<_> = folder.autosaves().into_iter().rev().map(|(game, _)| game).collect();
        assert_eq!(games, (0..30).chain(50..60).collect::<Vec<_>>());
    }

    #[test]
    fn playing_on_keeps_one_autosave_and_going_back_keeps_the_newer_progress() {
        let mut folder = Folder::new();
        let first = folder.autosave(1, LONG, None);
        let second = folder.autosave(1, 9 * LONG, Some(&first));
        assert_eq!(folder.autosaves(), [(1, 9 * LONG)]);
        folder.autosave(1, 8 * LONG, Some(&second));
        assert_eq!(folder.autosaves(), [(1, 8 * LONG), (1, 9 * LONG)], "a rewind is not progress");
        (0..20).for_each(|attempt| _ = folder.autosave(1, LONG + attempt, None));
        assert_eq!(folder.autosaves(), [(1, LONG + 19), (1, LONG + 18), (1, 9 * LONG)]);
    }

    #[test]
    fn files_with_other_names_are_listed_and_left_alone() {
        let mut folder = Folder::new();
        let names =
            ["auto-t-m-1700000000000.save", "auto-t-m.0000000000000001.9 (copy).save", "quick-t-m.save", "mine.save"];
        let mut others = names.map(|name| folder.put(name)).to_vec();
        others.push(folder.put(path(Path::new(""), SaveKind::Kept, "t:m".into(), 1, 0)));
        for game in 0..30 {
            folder.autosave(game, 9, Some(&others[game as usize % others.len()]));
        }
        let listed = list(folder.0.path());
        assert!(listed.iter().rev().map(|slot| &slot.path).take(others.len()).eq(&others));
    }

    #[test]
    fn each_game_has_its_quick_save_and_a_new_one_finds_its_modes() {
        let mut folder = Folder::new();
        let find = |folder: &Folder, game| quick_save(folder.0.path(), "t:m".into(), game);
        folder.put("quick-t-m2.save");
        assert_eq!(find(&folder, 1), None);
        let released = folder.put("quick-t-m.save");
        assert_eq!(find(&folder, 1), Some(released));
        let [one, two] =
            [1, 2].map(|game| Some(folder.put(path(Path::new(""), SaveKind::Quick, "t:m".into(), game, 0))));
        assert_eq!([1, 2, 3].map(|game| find(&folder, game)), [one, two.clone(), two]);
    }
}
