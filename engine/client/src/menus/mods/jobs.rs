//! What the Mods screen, or a file dropped on the window, asks for.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use starloom_pack::{Error, Library, ModList, Pack, Profile, SettingValue, Status, Version};
use starloom_render::SimulateSet;

use crate::launch::Launch;
use crate::localization::Localization;
use crate::notices::{Notices, Tone};
use crate::packs::Packs;

pub fn plugin(app: &mut App) {
    app.add_message::<Job>()
        .init_resource::<Jobs>()
        .add_systems(Update, (take_drops, work).chain().in_set(SimulateSet::Reload));
}

#[derive(Message, Clone)]
pub enum Job {
    /// Switches packs on or off, with those that must follow.
    Switch(Vec<String>, bool),
    /// Puts packs in this order, as far as dependencies allow.
    Order(Vec<String>),
    /// Without a value, goes back to the default.
    Set {
        pack: Arc<Pack>,
        setting: String,
        value: Option<SettingValue>,
    },
    Pin(Arc<Pack>, Option<Version>),
    Install(PathBuf),
    Remove(String),
    Restore(String),
    UseProfile(String),
    /// Starts as a copy of the current one.
    NewProfile(String),
    DeleteProfile,
    Export,
    Import(PathBuf),
    OpenFolder,
}

/// What to tell the player, if anything.
type Done = Result<Option<String>, Error>;

/// Jobs are done one at a time, and those that move packs about are done off the main thread.
#[derive(Resource, Default)]
pub struct Jobs {
    waiting: VecDeque<Job>,
    running: Option<Task<Done>>,
}

impl Jobs {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }
}

fn take_drops(mut drops: MessageReader<FileDragAndDrop>, mut jobs: MessageWriter<Job>) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let is_list = is_toml && !path.ends_with(starloom_pack::MANIFEST);
        jobs.write(if is_list { Job::Import(path.clone()) } else { Job::Install(path.clone()) });
    }
}

fn work(
    mut requests: MessageReader<Job>,
    (mut jobs, mut packs, mut notices): (ResMut<Jobs>, ResMut<Packs>, ResMut<Notices>),
    (launch, locale): (Res<Launch>, Res<Localization>),
) {
    jobs.waiting.extend(requests.read().cloned());
    let done = if let Some(task) = &mut jobs.running {
        let Some(done) = check_ready(task) else { return };
        jobs.running = None;
        packs.reloader.rescan();
        done
    } else {
        let Some(job) = jobs.waiting.pop_front_if(|_| packs.loaded.is_some()) else { return };
        start(job, &mut jobs, &mut packs, &launch, &locale)
    };
    match done {
        Ok(said) => said.into_iter().for_each(|text| notices.post(Tone::Good, text)),
        Err(Error { message, help, diagnostics }) => {
            let cause = diagnostics.iter().find(|it| it.is_error()).map(ToString::to_string);
            notices.fail([Some(message), cause, help].into_iter().flatten().collect::<Vec<_>>().join("\n"));
        }
    }
}

fn start(job: Job, jobs: &mut Jobs, packs: &mut Packs, launch: &Launch, locale: &Localization) -> Done {
    let mut in_background = |work: Box<dyn FnOnce(&Library, &Localization) -> Result<String, Error> + Send>| {
        let (library, locale) = (launch.library.clone(), locale.clone());
        jobs.running = Some(IoTaskPool::get().spawn(async move { work(&library, &locale).map(Some) }));
    };
    match job {
        Job::Switch(ids, is_on) => return switch(&ids, is_on, packs, locale),
        Job::Order(ids) => packs.edit_profile(|profile| profile.set_order(ids.iter().map(String::as_str)))?,
        Job::Set { pack, setting, value: Some(value) } => {
            packs.edit_profile(|it| it.set(pack.id(), &setting, value))?
        }
        Job::Set { pack, setting, value: None } => {
            packs.edit_profile(|it| it.reset(pack.manifest(), Some(&setting)))?
        }
        Job::Pin(pack, version) => packs.edit_profile(|profile| profile.set_pin(pack.manifest(), version))?,
        Job::Install(path) => {
            let (sources, profile) = (launch.sources.clone(), packs.profile.clone());
            in_background(Box::new(move |library, locale| {
                let packs = starloom_loader::check_install(vec![path], &sources, &profile, false)?;
                let installed = library.install(&packs, false)?;
                let names: Vec<_> =
                    installed.iter().map(|it| format!("{} {}", it.pack.id(), it.pack.version())).collect();
                Ok(locale.with("installed", &[("packs", locale.listed(&names).into())]))
            }));
        }
        Job::Remove(id) => in_background(Box::new(move |library, locale| {
            library.remove(&id).map(|_| locale.with("removed", &[("pack", id.into())]))
        })),
        Job::Restore(id) => in_background(Box::new(move |library, locale| {
            library.restore(&id).map(|_| locale.with("restored", &[("pack", id.into())]))
        })),
        Job::UseProfile(name) => packs.switch_profile(&name)?,
        Job::NewProfile(name) => create(&name, &packs.profile.clone(), packs, locale)?,
        Job::DeleteProfile => {
            packs.profiles.delete(&packs.profile_name)?;
            packs.switch_profile(Profile::DEFAULT)?;
        }
        Job::Export => return export(packs, launch, locale),
        Job::Import(path) => return import(&path, packs, locale),
        Job::OpenFolder => {
            let mods = launch.library.install_folder();
            let opened = std::fs::create_dir_all(mods).and_then(|()| std::path::absolute(mods));
            opened.and_then(open::that_detached).map_err(Error::io("open", mods))?;
        }
    }
    Ok(None)
}

fn packs_where(packs: &Packs, wanted: impl Fn(Status) -> bool) -> Vec<Arc<Pack>> {
    packs
        .loaded
        .iter()
        .flat_map(|loaded| &loaded.packs)
        .filter(|it| wanted(it.status))
        .map(|it| it.pack.clone())
        .collect()
}

fn switch(ids: &[String], is_on: bool, packs: &mut Packs, locale: &Localization) -> Done {
    let (chosen, named) = (packs_where(packs, |status| status != Status::Shadowed), ids.iter().map(String::as_str));
    let others = packs.edit_profile(|profile| profile.switch(&named.collect::<Vec<_>>(), is_on, &chosen))?;
    let values = [("pack", locale.listed(ids).into()), ("others", locale.listed(&others).into())];
    Ok((!others.is_empty()).then(|| locale.with(if is_on { "also-enabled" } else { "also-disabled" }, &values)))
}

/// A profile is a file, and some file systems ignore case.
fn is_taken(name: &str, packs: &Packs) -> bool {
    packs.profiles.names().iter().any(|taken| taken.eq_ignore_ascii_case(name))
}

fn create(name: &str, profile: &Profile, packs: &mut Packs, locale: &Localization) -> Result<(), Error> {
    // A name that ends in `.toml` would be taken for a path.
    let name = name.trim_end_matches(".toml");
    starloom_pack::Profiles::check_name(name)?;
    if is_taken(name, packs) {
        return Err(Error::new(locale.with("profile-exists", &[("name", name.into())])));
    }
    packs.profiles.save(name, profile)?;
    packs.switch_profile(name)
}

fn export(packs: &Packs, launch: &Launch, locale: &Localization) -> Done {
    let name = packs.profiles.path(&packs.profile_name);
    let path = launch.folders.data.join("lists").join(name.file_name().unwrap_or_default());
    ModList::of(&packs_where(packs, |status| status == Status::Loaded), &packs.profile).write(&path)?;
    Ok(Some(locale.with("exported", &[("path", path.display().to_string().into())])))
}

/// Makes a new profile of a friend's list, named after its file, so that none of the player's own is lost.
fn import(path: &Path, packs: &mut Packs, locale: &Localization) -> Done {
    let (profile, differences) = ModList::read(path)?.to_profile(&packs_where(packs, |_| true));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem: String = stem.chars().filter(|letter| letter.is_alphanumeric()).take(40).collect();
    let name = (1..).map(|number| format!("{stem}{number}")).find(|name| !is_taken(name, packs)).unwrap_or(stem);
    create(&name, &profile, packs, locale)?;
    let differences: Vec<_> = differences.iter().map(ToString::to_string).collect();
    let said = [locale.with("imported", &[("name", name.into())]), locale.listed(&differences)];
    Ok(Some(said.join("\n").trim_end().into()))
}

#[cfg(test)]
mod tests {
    use starloom_pack::{Folders, Sources};

    use super::*;
    use crate::launch::{NoTerminal, Opening};

    fn app(home: &Path) -> App {
        let (folders, mods, profile) = (Folders::under(home), home.join("mods"), Profile::DEFAULT.into());
        let sources = Sources { mods: Some(mods.clone()), ..default() };
        let launch = Launch {
            sources,
            folders,
            library: Library::new(mods, None),
            profile,
            opening: Opening::Menu,
            seed: None,
            quality: None,
            screenshot: None,
        };
        let mut app = App::new();
        let english = crate::settings::Settings { language: Some("en".into()), ..default() };
        app.add_plugins((TaskPoolPlugin::default(), plugin)).add_message::<FileDragAndDrop>();
        app.insert_resource(Packs::start(&launch)).insert_resource(launch);
        app.insert_resource(Notices::new(NoTerminal)).insert_resource(Localization::new(default(), &english));
        app
    }

    /// Sends `message`, with the packs as they are now on disk, and asserts what the player is then told.
    #[track_caller]
    fn check(app: &mut App, message: impl Message, expected: &str) {
        let sources = app.world().resource::<Launch>().sources.clone();
        let mut packs = app.world_mut().resource_mut::<Packs>();
        packs.loaded = Some(Arc::new(starloom_loader::load(&sources, &packs.profile, &default())));
        app.world_mut().write_message(message);
        app.update();
        while app.world().resource::<Jobs>().is_busy() {
            app.update();
        }
        let said = app.world_mut().resource_mut::<Notices>().brief.pop().map(|notice| notice.text).unwrap_or_default();
        assert!(said.contains(expected), "{said:?}");
    }

    #[test]
    fn dropped_files_are_installed_and_imported() {
        let home = tempfile::tempdir().unwrap();
        let dropped =
            |path: &str| FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: home.path().join(path) };
        let write =
            |path: &str, text: &str| starloom_pack::write_atomically(&home.path().join(path), text.as_bytes()).unwrap();
        write("a/pack.toml", "format = 1\nid = 'a'\nversion = '1.0'");
        write("b/pack.toml", "format = 1\nid = 'b'\nversion = '1.0'\ndependencies.a = '1'");
        write("cut.zip", "PK\x03\x04");
        write("typo/pack.toml", "format = 1\nid = 'a'\nversion = '2.0'");
        write("typo/content/a.toml", "[weapon.w]\ndamge = 1");
        let app = &mut app(home.path());
        check(app, dropped("typo"), "did you mean `damage`");
        check(app, dropped("a"), "Installed a 1.0.0");
        check(app, Job::Remove("a".into()), "Removed a");
        assert!(!home.path().join("mods/a.zip").exists());
        check(app, dropped("cut.zip"), "cut off or damaged");
        check(app, Job::Restore("a".into()), "Restored a");
        check(app, dropped("b/pack.toml"), "Installed b 1.0.0");
        check(app, Job::Export, "default.toml");
        check(app, Job::Switch(vec!["a".into()], false), "Also disabled, because they need a: b");
        check(app, Job::NewProfile("default".into()), "already a profile");
        check(app, Job::NewProfile("Default1".into()), "");
        check(app, dropped("lists/default.toml"), "Imported as the profile default2");
        let packs = app.world().resource::<Packs>();
        assert!(packs.profile.disabled.is_empty());
        assert_eq!(packs.profiles.load("default").unwrap().disabled.len(), 2);
    }
}
