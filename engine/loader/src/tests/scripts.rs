//! Scripts are compiled and tried before a pack is accepted.

use super::{check_problems, check_values, failed, load};

const TREE: &str = r#"== a
        [behavior.guard]
        script = "scripts/guard.lua"
        tags = ["ai"]
        -- scripts/guard.lua
        return bt.sequence { bt.action("fight", function() end) }
"#;

#[test]
fn a_fault_that_several_definitions_share_is_reported_once() {
    let fixture = "== a\n[behavior.x]\nscript = \"scripts/x.lua\"\n[behavior.y]\nextends = \"x\"\n-- scripts/x.lua\n\nerror(\"boom\")\n\
                   -- scripts/unused.lua\n\n\nlocal x = = 1";
    let loaded = load(fixture);
    let places: Vec<_> = loaded.errors().map(|it| (it.file.as_deref().unwrap(), it.line.unwrap())).collect();
    assert_eq!(places, [("scripts/unused.lua", 3), ("scripts/x.lua", 2)]);
}

#[test]
fn a_script_must_be_a_lua_file() {
    check_problems(&load("== a\n[mode.m]\nscript = \"content/a.toml\""), &["wrong-asset a:2 Lua"]);
}

#[test]
fn a_patch_to_a_node_that_is_not_there_fails_the_patching_pack() {
    let patch = |node| {
        format!(
            "{TREE}== b: a\n[behavior.brave]\nextends = \"a:guard\"\n[behavior.idle]\n[patch.behavior.\"a:guard\"]\nnodes.{node}.replace = \"idle\""
        )
    };
    check_problems(&load(&patch("fight")), &[]);
    let loaded = load(&patch("fihgt"));
    assert_eq!(failed(&loaded), ["b"]);
    assert!(loaded.errors().all(|it| it.line == Some(5)), "{:#?}", loaded.diagnostics);
}

#[test]
fn a_selector_skips_a_tree_that_lacks_its_node() {
    let patch = "== b\n[behavior.idle]\n[behavior.rest]\ntags = [\"ai\"]\nscript = \"scripts/rest.lua\"\n\
                 [patch.behavior.\"#ai\"]\nappend.nodes.fight.after = [\"idle\"]\n\
                 -- scripts/rest.lua\nreturn bt.sequence { bt.wait { seconds = 1 } }";
    let loaded = load(&format!("{TREE}{patch}"));
    check_problems(&loaded, &["patch-skipped b:5 skips behavior `b:rest`"]);
    check_values(&loaded, &[("behavior a:guard nodes.fight.after", "[\"b:idle\"]"), ("behavior b:rest nodes", "{}")]);
}

#[test]
fn an_endless_library_is_blamed_on_each_pack_that_requires_it_until_it_is_mended() {
    let user = |id| {
        format!(
            "== {id}: library\n[rule.r]\nscript = 'scripts/r.lua'\n-- scripts/r.lua\nreturn require('@library/x')\n"
        )
    };
    let fixture = |body| {
        let library = "== library: deep\n-- scripts/lib/x.lua\nreturn require('@deep/y')\n";
        format!("== deep\n-- scripts/lib/y.lua\n{body}\n{library}{}", ["a", "b", "c"].map(user).concat())
    };
    let mut session = crate::Session::default();
    let mut update = |body| {
        let scan = starloom_pack::Scan { packs: super::packs(&fixture(body)), diagnostics: Vec::new() };
        session.update(&scan, &Default::default()).loaded
    };
    check_problems(&update("while true do end"), &["script-steps a:1", "script-steps b:1", "script-steps c:1"]);
    check_problems(&update("return {}"), &[]);
}
