//! Each recipe in the manual is a pack that loads with no warning and passes its tests.

use std::fs;

use serde_json::json;

use crate::support::{Files, Machine, blocks, pack, read, repository, sources};

/// The file that a block's first line names, as in `-- scripts/door.luau`.
fn named_file(body: &str) -> Option<&str> {
    let line = body.lines().next()?;
    let comment = line.strip_prefix("-- ").or(line.strip_prefix("# "))?;
    if comment.contains('.') && !comment.contains(' ') { Some(comment) } else { None }
}

/// The pack of one section of a page.
fn pack_of(heading: &str, text: &str) -> Files {
    let mut files = pack("demo", "").needs("base");
    for (language, body) in blocks(text) {
        let path = match (named_file(&body), language.as_str()) {
            (Some(path), _) => path,
            (None, "toml") => "content/recipe.toml",
            (None, "lua") if body.contains("test(") => "tests/recipe.luau",
            (None, "sh") => continue,
            (None, _) => panic!("{heading}: a block of {language} must start with a comment that names its file"),
        };
        let file = files.0.entry(path.into()).or_default();
        let at = if path == "pack.toml" { 0 } else { file.len() };
        // CSV has no comments, so the line that names the file is no part of it.
        let body = if language == "csv" { body.split_once('\n').unwrap().1 } else { body.as_str() };
        file.splice(at..at, body.bytes());
    }
    let name = heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "");
    let folder = format!("tests/recipes/{name}");
    if repository(&folder).is_dir() {
        for path in sources(&folder, &["glb", "gltf", "json", "luau", "png", "save", "toml"]) {
            let inside = path.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
            files = files.with(&inside, fs::read(repository(&path)).unwrap());
        }
    }
    files
}

fn run_page(page: &str) {
    for section in read(format!("docs/recipes/{page}.md")).split("\n## ").skip(1) {
        let (heading, text) = section.split_once('\n').unwrap();
        // A failure shows the last of these.
        println!("{heading}");
        let machine = Machine::new();
        machine.put("demo", &pack_of(heading, text));
        assert_eq!(machine.json("check", 0)["diagnostics"], json!([]), "{heading}");
        for test in machine.json("test demo", 0)["tests"].as_array().unwrap() {
            assert_eq!(test["diagnostics"], json!([]), "{heading}");
        }
    }
}

macro_rules! pages {
    ($($page:ident)*) => {
        $(
            #[test]
            fn $page() {
                run_page(stringify!($page));
            }
        )*

        #[test]
        fn every_page_is_run() {
            let pages = sources("docs/recipes", &["md"]);
            let names: Vec<_> = pages.iter().map(|page| page.file_stem().unwrap()).collect();
            assert_eq!(names, ["README", $(stringify!($page)),*]);
        }
    };
}

pages!(agents content levels players scripts visuals weapons);
