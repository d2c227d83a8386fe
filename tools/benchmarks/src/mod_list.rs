//! Writes a large mods folder. Each pack has 100 definitions in four files, ten patches and a tree, and needs up to
//! three earlier packs. All are zips but the last, which is a folder.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use starloom_pack::Sources;
use tempfile::TempDir;

use crate::Outcome;

pub type Files = Vec<(&'static str, String)>;

/// A temporary mods folder.
pub struct ModList(TempDir);

impl ModList {
    pub fn write(packs: usize) -> Outcome<Self> {
        let list = Self(tempfile::tempdir()?);
        for index in 0..packs - 1 {
            list.put_zip(&format!("m{index}"), &pack(index))?;
        }
        list.put_folder(&format!("m{}", packs - 1), &pack(packs - 1))?;
        Ok(list)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes or replaces a zip, and returns its path.
    pub fn put_zip(&self, name: &str, files: &Files) -> Outcome<PathBuf> {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (path, text) in files {
            zip.start_file(*path, zip::write::SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        let path = self.path().join(format!("{name}.zip"));
        std::fs::write(&path, zip.finish()?.into_inner())?;
        Ok(path)
    }

    /// Writes files into a folder, and returns the path of the last.
    pub fn put_folder(&self, name: &str, files: &Files) -> Outcome<PathBuf> {
        let mut last = PathBuf::new();
        for (path, text) in files {
            last = self.path().join(name).join(path);
            std::fs::create_dir_all(last.parent().ok_or("a file has a folder")?)?;
            std::fs::write(&last, text)?;
        }
        Ok(last)
    }
}

pub fn sources(mods: impl Into<PathBuf>) -> Sources {
    Sources { mods: Some(mods.into()), ..Sources::default() }
}

pub fn manifest(id: &str, needs: &[usize]) -> String {
    let needs: String = needs.iter().map(|other| format!("m{other} = \"*\"\n")).collect();
    format!("format = 1\nid = \"{id}\"\nversion = \"1.0.0\"\n[dependencies]\n{needs}")
}

/// The files of the pack `m{index}`, which are the same on every call.
pub fn pack(index: usize) -> Files {
    let mut random = Pcg64::seed_from_u64(index as u64);
    let mut needs = sample(&mut random, index, index.min(3)).into_vec();
    needs.sort_unstable();
    let character = |n: usize| {
        let (health, next) = (50 + n, n + 1);
        format!(
            "[character.c{n}]\nname = \"Character {index}-{n}\"\nhealth = {health}\nshield = {n}\nspeed = 5.5\n\
             weapons = [\"w{n}\", \"w{next}\"]\nbehavior = \"b\"\n\n"
        )
    };
    let planet =
        |n: usize| format!("[planet.p{n}]\nname = \"Planet {index}-{n}\"\nradius = {}\ngravity = 9.8\n\n", 20 + n);
    let patches = needs
        .iter()
        .take(1)
        .flat_map(|other| (0..10).map(move |n| format!("[patch.weapon.\"m{other}:w{n}\"]\nadd.damage = 1\n\n")));
    let tree = format!(
        "return bt.selector {{ bt.condition(\"hurt\", function(a) return a.health < {index} end), bt.wait {{ seconds = 1 }} }}\n"
    );
    vec![
        ("pack.toml", manifest(&format!("m{index}"), &needs)),
        ("content/a.toml", format!("[behavior.b]\nscript = \"scripts/b.lua\"\n\n{}", patches.collect::<String>())),
        ("content/characters.toml", (0..30).map(character).collect()),
        ("content/planets.toml", (0..9).map(planet).collect()),
        ("scripts/b.lua", tree),
        ("content/weapons.toml", weapons(index, &needs, &mut random)),
    ]
}

fn weapons(index: usize, needs: &[usize], random: &mut Pcg64) -> String {
    let mut text = String::new();
    for n in 0..60 {
        let has_parent = n % 2 == 1 && !needs.is_empty();
        let parent = has_parent.then(|| format!("extends = \"m{}:w0\"\n", needs[random.random_range(0..needs.len())]));
        let [damage, cooldown, range, speed] =
            [1..100, 1..10, 10..91, 20..301].map(|range| random.random_range::<u32, _>(range));
        let _ = write!(
            text,
            "[weapon.w{n}]\n{}name = \"Weapon {index}-{n}\"\ndescription = \"Made for the load benchmark.\"\n\
             damage = {damage}\ncooldown = 0.{cooldown}\nrange = {range}\ntags = [\"t{}\"]\nprojectile.speed = {speed}\n\n",
            parent.unwrap_or_default(),
            n % 7,
        );
    }
    text
}
