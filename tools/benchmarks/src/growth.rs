//! Mod lists that are hard on the loader, each at two sizes: ten times the job should cost about ten times as much.

use std::sync::Arc;

use starloom_loader::load_packs;
use starloom_pack::{Pack, Profile};

use crate::Outcome;
use crate::report::{self, median, timed};

type Files = Vec<(String, String)>;

/// A name, the smaller size, and the packs for a size.
const JOBS: &[(&str, usize, fn(usize) -> Vec<Files>)] = &[
    ("packs that append and remove a tag", 100, |size| {
        patchers(size, |n| format!("append.tags = ['t{n}']\nremove.tags = ['old']"))
    }),
    ("packs that remove each other's tags", 100, |size| {
        patchers(size, |n| format!("append.tags = ['t{n}']\nremove.tags = ['t{}']", n + 1))
    }),
    ("packs that add to and multiply one field", 100, |size| {
        patchers(size, |n| if n % 2 == 0 { "add.damage = 1" } else { "multiply.damage = 1.001" }.into())
    }),
    ("packs that set one field", 100, |size| patchers(size, |n| format!("damage = {n}"))),
    ("packs that spoil one field", 100, |size| patchers(size, |_| "add.damage = -1000".into())),
    ("broken packs", 100, |size| (0..size).map(|n| pack(&format!("p{n}"), "", broken())).collect()),
    ("broken packs, each optional to the next", 100, |size| {
        let needs = |n| format!("p{n} = {{ version = '*', optional = true }}");
        (0..size).map(|n| pack(&format!("p{}", n + 1), &needs(n), broken())).collect()
    }),
    ("packs with a missing dependency", 100, |size| {
        (0..size).map(|n| pack(&format!("p{n}"), &format!("q{n} = '*'"), weapons())).collect()
    }),
    ("packs with a misspelled id", 100, |size| {
        let content = || format!("[character.c]\nweapons = ['nothing']\n{}", weapons());
        (0..size).map(|n| pack(&format!("p{n}"), "", content())).collect()
    }),
    ("misspelled ids in one pack", 300, |size| {
        one_file_each(size, |n| format!("[weapon.rifle_{n}]\n[character.c{n}]\nweapons = ['rilfe_{n}']"))
    }),
    ("missing assets", 300, |size| one_file_each(size, |n| format!("[planet.p{n}]\ntexture = 'content/{n}.png'"))),
    ("missing scripts", 300, |size| one_file_each(size, |n| format!("[rule.r{n}]\nscript = 'content/{n}.lua'"))),
    ("chains of 60 `extends`", 600, |size| {
        one_file_each(size, |n| match n % 60 {
            0 => format!("[weapon.w{n}]"),
            _ => format!("[weapon.w{n}]\nextends = 'w{}'\nadd.damage = 1", n - 1),
        })
    }),
    ("misspelled message keys", 300, |size| {
        let mut packs = one_file_each(size, |n| format!("[weapon.rifle_{n}]"));
        packs[0].extend((0..size).map(|n| (format!("locale/de/{n}.ftl"), format!("weapon-a-rilfe_{n} = Gewehr"))));
        packs
    }),
    ("behaviors that share an endless script", 10, |size| {
        let mut packs = one_file_each(size, |n| format!("[behavior.b{n}]\nscript = 'scripts/{}.lua'", n / 2));
        packs[0].extend((0..size).map(|n| (format!("scripts/{n}.lua"), "return require('./endless')".into())));
        packs[0].push(("scripts/endless.lua".into(), "while true do end".into()));
        packs
    }),
];

pub fn run() -> Outcome {
    for (name, size, job) in JOBS {
        let [small, large] = [*size, size * 10].map(|size| median(&[0; 5].map(|_| load_time(job(size)))));
        report::ratio(&format!("{} {name}", size * 10), large, "ms", small, 15.0);
    }
    Ok(())
}

fn load_time(packs: Vec<Files>) -> f64 {
    timed(|| load_packs(&packs.into_iter().map(Pack::from_files).collect::<Vec<Arc<Pack>>>(), &Profile::default())).1
}

fn pack(id: &str, needs: &str, content: String) -> Files {
    let manifest = format!("format = 1\nid = '{id}'\nversion = '1.0.0'\n[dependencies]\n{needs}");
    vec![("pack.toml".into(), manifest), ("content/a.toml".into(), content)]
}

fn weapons() -> String {
    (0..50).map(|n| format!("[weapon.w{n}]\n")).collect()
}

fn broken() -> String {
    format!("[weapon.bad]\ndamge = 1\n{}", weapons())
}

/// Packs that know nothing of each other, and each patch one weapon.
fn patchers(size: usize, body: fn(usize) -> String) -> Vec<Files> {
    let patcher = |n| pack(&format!("p{n}"), "core = '*'", format!("[patch.weapon.'core:w0']\n{}", body(n)));
    (0..size).map(patcher).chain([pack("core", "", weapons())]).collect()
}

fn one_file_each(size: usize, content: fn(usize) -> String) -> Vec<Files> {
    let files = (0..size).map(|n| (format!("content/{n}.toml"), content(n)));
    vec![pack("a", "", String::new()).into_iter().chain(files).collect()]
}
