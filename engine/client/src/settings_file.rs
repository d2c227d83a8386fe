//! Keeps the [`Settings`] in `settings.toml`, in the player's folder, and the window as they say.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::{MonitorSelection, WindowMode};
use starloom_pack::{Code, Diagnostic, FolderLock, Folders, write_atomically};
use toml::{Table, Value};

use crate::launch::Launch;
use crate::localization::Localization;
use crate::notices::Notices;
use crate::settings::{SCALES, SENSITIVITIES, Settings, Volumes};

const FILE: &str = "settings.toml";
/// Seconds for which a change waits to be written, so that dragging a slider writes once.
const SETTLE: f32 = 0.4;

pub fn plugin(app: &mut App) {
    let path = path(&app.world().resource::<Launch>().folders);
    let (settings, problem) = Settings::read(&path);
    app.insert_resource(settings.clone())
        .insert_resource(Stored { path, written: settings, problem, changed_at: None })
        .add_systems(Startup, report_damage)
        .add_systems(Update, follow_fullscreen.run_if(resource_changed::<Settings>))
        .add_systems(Last, write_changes);
}

fn path(folders: &Folders) -> PathBuf {
    folders.config.join(FILE)
}

impl Settings {
    /// The file's settings. If it is damaged, the defaults, and what is wrong with it.
    fn read(path: &Path) -> (Self, Option<Diagnostic>) {
        let parsed = match std::fs::read_to_string(path) {
            Ok(text) => Self::parse(text.trim_start_matches('\u{feff}')),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => {
                Err(Box::new(Diagnostic::warning(Code::Settings, format!("cannot read your settings: {error}"))))
            }
        };
        let help = format!("the defaults are in use; if you change a setting, this file is kept as {FILE}.damaged");
        match parsed {
            Ok(settings) => (settings, None),
            Err(problem) => (Self::default(), Some(problem.in_file(path.display().to_string()).with_help(help))),
        }
    }

    fn parse(text: &str) -> Result<Self, Box<Diagnostic>> {
        let mut settings: Self = toml::from_str(text).map_err(|error| {
            let message = match error.message() {
                // The rest would list every button that there is.
                long if long.starts_with("unknown variant") => long.split(", expected").next().unwrap_or(long),
                message => message,
            };
            Diagnostic::warning(Code::Settings, message).at(text, error.span().unwrap_or_default())
        })?;
        let Self { interface_scale, sensitivity, volumes: Volumes { master, music, effects }, .. } = &mut settings;
        let volumes = [master, music, effects].map(|volume| (volume, 0.0..=1.0));
        for (number, range) in [(interface_scale, SCALES), (sensitivity, SENSITIVITIES)].into_iter().chain(volumes) {
            *number = if number.is_nan() { 1.0 } else { number.clamp(*range.start(), *range.end()) };
        }
        Ok(settings)
    }
}

/// The file.
#[derive(Resource)]
struct Stored {
    path: PathBuf,
    /// This window's settings when it last read or wrote them.
    written: Settings,
    /// What was wrong with it at the start.
    problem: Option<Diagnostic>,
    /// The time of a change that has yet to be written.
    changed_at: Option<f32>,
}

impl Stored {
    /// Writes only what this window has changed, so that another window's changes stay.
    fn write(&mut self, settings: &Settings) -> Result<(), Box<dyn std::error::Error>> {
        let _lock = self.path.parent().map(FolderLock::take);
        let (mut stored, problem) = Settings::read(&self.path);
        if problem.is_some() {
            std::fs::copy(&self.path, self.path.with_added_extension("damaged"))?;
            stored = self.written.clone();
        }
        let mut table = Table::try_from(stored)?;
        apply_changes(&Table::try_from(&self.written)?, &Table::try_from(settings)?, &mut table);
        write_atomically(&self.path, toml::to_string(&table.try_into::<Settings>()?)?.as_bytes())?;
        self.written = settings.clone();
        Ok(())
    }
}

/// Does to `target` what turned `before` into `after`.
fn apply_changes(before: &Table, after: &Table, target: &mut Table) {
    target.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
    for (key, value) in after.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
        match (before.get(key), value, target.get_mut(key)) {
            (Some(Value::Table(before)), Value::Table(after), Some(Value::Table(target))) => {
                apply_changes(before, after, target);
            }
            _ => _ = target.insert(key.clone(), value.clone()),
        }
    }
}

fn report_damage(stored: Res<Stored>, locale: Res<Localization>, mut notices: ResMut<Notices>) {
    if let Some(problem) = &stored.problem {
        notices.fail(locale.with("settings-damaged", &[("cause", problem.to_string().into())]));
    }
}

fn write_changes(
    settings: Res<Settings>,
    mut stored: ResMut<Stored>,
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
    locale: Res<Localization>,
    mut notices: ResMut<Notices>,
) {
    if settings.is_changed() {
        stored.changed_at = Some(time.elapsed_secs());
    }
    if stored.changed_at.take_if(|at| time.elapsed_secs() > *at + SETTLE || !exits.is_empty()).is_some()
        && *settings != stored.written
        && let Err(error) = stored.write(&settings)
    {
        notices.fail(locale.with("settings-not-saved", &[("cause", error.to_string().into())]));
    }
}

fn follow_fullscreen(settings: Res<Settings>, mut window: Single<&mut Window>) {
    let full = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    let mode = if settings.fullscreen { full } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Key;
    use starloom_render::Quality;

    #[test]
    fn what_is_written_is_read_back() {
        let mut settings = Settings { language: Some("de".into()), quality: Some(Quality::Low), ..default() };
        settings.keys.insert("jump".into(), Key::Mouse(MouseButton::Right));
        settings.keys.insert("fire".into(), Key::Mouse(MouseButton::Other(9)));
        settings.keys.insert("a:b/wave".into(), Key::Board(KeyCode::KeyJ));
        settings.gamepad.insert("fire".into(), GamepadButton::North);
        assert_eq!(Settings::parse(&toml::to_string(&settings).unwrap()), Ok(settings));
    }

    #[test]
    fn wild_numbers_are_tamed() {
        let settings = Settings::parse("interface_scale = 90\nsensitivity = nan\nvolumes.music = -inf").unwrap();
        assert_eq!((settings.interface_scale, settings.sensitivity, settings.volumes.music), (1.4, 1.0, 0.0));
    }

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        let open = || Stored { path: path.clone(), written: default(), problem: None, changed_at: None };
        let (mut windows, mut expected) = ([open(), open()], Settings::default());
        let changes: [fn(&mut Settings); 7] = [
            |it| it.volumes.music = 0.1,
            |it| it.volumes.effects = 0.2,
            |it| _ = it.keys.insert("jump".into(), Key::Board(KeyCode::KeyJ)),
            |it| _ = it.keys.insert("fire".into(), Key::Mouse(MouseButton::Other(9))),
            |it| _ = it.keys.remove("jump"),
            |it| it.language = Some("de".into()),
            |it| it.hints = false,
        ];
        for (turn, change) in changes.into_iter().enumerate() {
            let window = &mut windows[turn % 2];
            let mut own = window.written.clone();
            change(&mut own);
            change(&mut expected);
            window.write(&own).unwrap();
            assert_eq!(Settings::read(&path), (expected.clone(), None));
        }
    }

    #[test]
    fn a_damaged_file_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (path, damaged) = (folder.path().join(FILE), "hints = false\nquality = \"best\"\n");
        std::fs::write(&path, damaged).unwrap();
        let (settings, problem) = Settings::read(&path);
        assert_eq!((&settings, problem.as_ref().unwrap().line), (&Settings::default(), Some(2)));

        let changed = Settings { fullscreen: true, ..default() };
        Stored { path: path.clone(), written: settings, problem, changed_at: None }.write(&changed).unwrap();
        assert_eq!(Settings::read(&path), (changed, None));
        assert_eq!(std::fs::read_to_string(path.with_added_extension("damaged")).unwrap(), damaged);
    }
}
