//! Nothing of the author's is lost, by a write, an undo or a redo.

use super::*;

const DAMAGE: &str = "weapon a:w damage";
const FILE: &str = "a/content/a.toml";
const TEXT: &str = "[weapon.w]\ndamage = 1\n\n[weapon.v]\nrange = 1\n";

#[test]
fn a_drag_is_one_step() {
    let mut bench = Bench::new(&[("a", TEXT)]);
    for damage in [2, 3, 4] {
        bench.drag("a", DAMAGE, set(damage)).unwrap();
        bench.reload();
        assert_eq!(bench.value(DAMAGE), damage);
    }
    bench.session.undo().unwrap();
    assert_eq!((bench.text(FILE).as_str(), bench.session.next_undo()), (TEXT, None));
    bench.session.redo().unwrap();
    assert_eq!(bench.text(FILE), TEXT.replace("damage = 1", "damage = 4"));
}

#[test]
fn steps_may_follow_faster_than_reloads() {
    let mut bench = Bench::new(&[("a", TEXT), ("b", "")]);
    for address in [DAMAGE, "weapon a:w range"] {
        bench.drag("b", address, set(5)).unwrap();
        bench.session.finish();
    }
    assert_eq!(bench.text("b/content/edits.toml"), "[patch.weapon.\"a:w\"]\ndamage = 5\nrange = 5\n");
}

#[test]
fn an_edit_made_meanwhile_is_never_overwritten() {
    let theirs = TEXT.replace("damage = 1", "damage = 77");
    for is_mid_drag in [false, true] {
        let mut bench = Bench::new(&[("a", TEXT)]);
        if is_mid_drag {
            bench.drag("a", DAMAGE, set(2)).unwrap();
        }
        bench.put(FILE, &theirs);
        assert!(bench.drag("a", DAMAGE, set(3)).unwrap_err().message.contains("changed elsewhere"));
        assert_eq!(bench.session.undo().is_err(), is_mid_drag);
        assert_eq!(bench.text(FILE), theirs);
    }
}

#[test]
fn undo_and_redo_keep_edits_to_other_lines() {
    let mut bench = Bench::new(&[("a", TEXT)]);
    bench.act("a", DAMAGE, set(2)).unwrap();
    bench.put(FILE, bench.text(FILE).replace("range = 1", "range = 9"));
    bench.session.undo().unwrap();
    assert_eq!(bench.text(FILE), TEXT.replace("range = 1", "range = 9"));
    bench.put(FILE, bench.text(FILE) + "# more\n");
    bench.session.redo().unwrap();
    assert_eq!(bench.text(FILE), "[weapon.w]\ndamage = 2\n\n[weapon.v]\nrange = 9\n# more\n");
}

#[test]
fn undoing_a_first_patch_leaves_no_trace_and_is_all_or_nothing() {
    let mut bench = Bench::new(&[("a", TEXT), ("b", "")]);
    let manifest = bench.text("b/pack.toml");
    bench.act("b", DAMAGE, set(2)).unwrap();
    let patched = bench.text("b/pack.toml");
    bench.put("b/pack.toml", patched.replace("a = \"1.0.0\"", "a = \"*\""));
    assert!(bench.session.undo().is_err() && bench.path("b/content/edits.toml").exists());
    bench.put("b/pack.toml", patched);
    bench.session.undo().unwrap();
    assert_eq!((bench.text("b/pack.toml"), bench.path("b/content/edits.toml").exists()), (manifest, false));
}

#[test]
fn a_write_that_fails_half_way_is_taken_back() {
    let mut bench = Bench::new(&[("a", TEXT), ("b", "")]);
    let (manifest, edits) = (bench.text("b/pack.toml"), bench.path("b/content/edits.toml"));
    bench.put("b/content/edits.toml", "");
    let mut permissions = fs::metadata(&edits).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&edits, permissions).unwrap();
    assert!(bench.act("b", DAMAGE, set(2)).unwrap_err().message.contains("changed elsewhere"));
    assert!(bench.act("b", DAMAGE, set(2)).unwrap_err().message.contains("read-only"));
    assert_eq!(bench.text("b/pack.toml"), manifest);
}

#[test]
fn a_zip_is_patched_from_a_new_pack() {
    let mut bench = Bench::new(&[("a", TEXT)]);
    let pack = bench.catalog().pack("a").unwrap().pack.clone();
    starloom_pack::write_zip(pack.files(), &mut fs::File::create(bench.path("a.zip")).unwrap()).unwrap();
    fs::remove_dir_all(bench.path("a")).unwrap();
    bench.reload();
    let zip = fs::read(bench.path("a.zip")).unwrap();
    assert!(bench.act("a", DAMAGE, set(2)).unwrap_err().message.contains("zipped, and so is never changed"));
    for wrong in ["a", "../up", ""] {
        assert!(bench.session.writable_packs().create(&bench.loaded, wrong).is_err());
    }
    bench.session.writable_packs().create(&bench.loaded, "mine").unwrap();
    bench.reload();
    bench.act("mine", DAMAGE, set(2)).unwrap();
    assert_eq!((bench.value(DAMAGE), fs::read(bench.path("a.zip")).unwrap()), (json!(2), zip));
}

#[test]
fn a_name_with_decomposed_letters_is_found() {
    let mut bench = Bench::new(&[("a", "")]);
    bench.put("a/content/e\u{301}.toml", TEXT);
    bench.reload();
    bench.act("a", DAMAGE, set(2)).unwrap();
    assert!(bench.text("a/content/e\u{301}.toml").contains("damage = 2"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let mut bench = Bench::new(&[("a", "")]);
    bench.put("a/real.txt", TEXT);
    std::os::unix::fs::symlink("../real.txt", bench.path("a/content/link.toml")).unwrap();
    bench.reload();
    bench.act("a", DAMAGE, set(2)).unwrap();
    assert!(bench.path("a/content/link.toml").is_symlink() && bench.text("a/real.txt").contains("damage = 2"));
}
