//! Packs as people really zip and save them, and the limits.

use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::{BuiltIn, Changes, Code, NotFound, limits, read_packs, write_zip};

fn clean() -> Files {
    with(with(files("m", "1"), "assets/Été #1.png", b"\x89PNG\r\n\0"), "README", "Žofie\n星\n")
}

fn retyped(change: fn(&str) -> Vec<u8>) -> Files {
    let retype = |bytes: Vec<u8>| str::from_utf8(&bytes).map(change).unwrap_or(bytes);
    clean().into_iter().map(|(path, bytes)| (path, retype(bytes))).collect()
}

fn alone(name: &str, bytes: &[u8]) -> Vec<Arc<Pack>> {
    let disk = Disk::new();
    disk.write(&format!("mods/{name}"), bytes);
    disk.scan()
}

/// Asserts that the only pack has an error with `words` in it.
#[track_caller]
fn check(packs: &[Arc<Pack>], words: &str) {
    let errors = packs.iter().flat_map(|pack| pack.diagnostics()).filter(|problem| problem.is_error());
    assert!(
        packs.len() == 1 && errors.into_iter().any(|error| error.to_string().contains(words)),
        "{words:?}: {packs:#?}"
    );
}

/// Overwrites a field of the last entry in a zip's index.
fn tampered(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + offset..][..value.len()].copy_from_slice(value);
    zip
}

#[test]
fn the_hash_does_not_depend_on_how_a_pack_was_saved() {
    let expected = Pack::from_files(clean()).hash();
    let litter = [
        "__MACOSX/m/._pack.toml",
        "m/.DS_Store",
        "m/Thumbs.db",
        "m/content/a.toml~",
        "m/content/.#a.toml",
        "m/.git/HEAD",
    ];
    let forms = [
        clean(),
        renamed(clean(), |path| format!("Downloads/m 1.0/{path}")),
        renamed(clean(), |path| path.nfd().collect()),
        renamed(clean(), |path| path.replace('/', "\\")),
        renamed(clean(), |path| path.replace("pack.toml", "Pack.TOML")),
        litter.iter().fold(renamed(clean(), |path| format!("m/{path}")), |files, path| with(files, path, "[")),
        retyped(|text| format!("\u{feff}{text}").into()),
        retyped(|text| text.replace('\n', "\r\n").into()),
        retyped(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    for (form, name) in forms.iter().flat_map(|form| [(form, "mods/m"), (form, "mods/Mod (1).ZIP")]) {
        let disk = Disk::new();
        disk.put(name, form);
        let packs = disk.scan();
        assert_eq!((packs.len(), packs[0].hash(), packs[0].diagnostics()), (1, expected, &[][..]), "{name}: {form:?}");
    }
    let options = SimpleFileOptions::default();
    for options in [options.large_file(true), options.compression_method(zip::CompressionMethod::STORE)] {
        assert_eq!(alone("m.zip", &zipped_with(&clean(), options))[0].hash(), expected);
    }
    assert_ne!(Pack::from_files(with(clean(), "content/more.toml", "")).hash(), expected);
}

#[test]
fn deflate64_is_read() {
    // A Deflate stream with no match of length 258 is also a Deflate64 stream.
    let zip = tampered(zipped(&clean()), 10, &[9, 0]);
    assert_eq!(alone("m.zip", &zip)[0].hash(), Pack::from_files(clean()).hash());
}

#[test]
fn collections_are_searched_and_strays_ignored() {
    let disk = Disk::new();
    let under = |id: &str| renamed(files(id, "1"), |path| format!("{id}/{path}"));
    disk.put("mods/two.zip", &with([under("a"), under("b")].concat(), "more/c.zip", zipped(&files("c", "1"))));
    disk.put(
        "mods/folder",
        &with(with(under("d"), "e.zip", zipped(&under("e"))), "d/example/pack.toml", manifest("x", "1")),
    );
    disk.put("mods/photos.zip", &with(Vec::new(), "cat.png", "?"));
    disk.write("mods/notes/todo.txt", "hello");
    disk.write("mods/f.zip.crdownload", "PK");
    assert_eq!(summary(&disk.scan()), "a@1 b@1 c@1 d@1 e@1");
    disk.put("mods", &files("loose", "1"));
    let codes: Vec<_> =
        Scanner::new(disk.sources()).scan().diagnostics.into_iter().map(|it| it.code.as_str()).collect();
    assert_eq!(codes, ["no-manifest", "loose-pack", "no-manifest"], "for content, pack.toml and photos.zip");
}

/// Asserts that a scan of the mods folder has exactly one warning, with `words` in it.
#[track_caller]
fn check_warning(disk: &Disk, words: &str) {
    let scan = Scanner::new(disk.sources()).scan();
    let all: Vec<_> = scan.packs.iter().flat_map(|pack| pack.diagnostics()).chain(&scan.diagnostics).collect();
    assert!(matches!(all[..], [only] if !only.is_error() && only.to_string().contains(words)), "{words:?}: {all:#?}");
}

#[test]
fn what_was_meant_as_a_pack_and_is_not_loaded_gets_a_warning() {
    let one = |path: &str, contents: &[u8]| with(Vec::new(), path, contents);
    let wrapped = |zip: Vec<u8>| zipped(&one("inner.zip", &zip));
    for (files, words) in [
        (with(one("x/manifest.toml", b""), "x/scripts/a.lua", ""), "`x/manifest.toml` is its manifest"),
        (one("scripts/a.lua", b""), "has no pack.toml"),
        (one("x/assets/a.png", b""), "has no pack.toml"),
        (one("a.zip", &wrapped(wrapped(zipped(&clean())))), "in a zip in a zip"),
        (with(clean(), "m-2/pack.toml", manifest("m", "2")), "`m` 2.0.0 in `m-2/` is not loaded"),
        (with(clean(), "other/pack.toml", manifest("other", "1")), "inside `m` 1.0.0"),
        (with(with(clean(), "m-1.0.0.zip", ""), "m-2.0.0.zip", ""), "`m` 2.0.0 in `m-2.0.0.zip`"),
    ] {
        for name in ["mods/m", "mods/m.zip"] {
            let disk = Disk::new();
            disk.put(name, &files);
            check_warning(&disk, words);
        }
    }
    for (name, words) in [("m.tar.gz", "unpack it"), ("m.zip.1", "end in .zip"), ("pack.toml.txt", "loose")] {
        let disk = Disk::new();
        ["notes.txt", "pictures/cat.png", "m.zip.part", name]
            .iter()
            .for_each(|it| disk.write(&format!("mods/{it}"), ""));
        check_warning(&disk, words);
    }
}

#[test]
fn one_pack_of_a_collection_that_lacks_its_manifest_is_named() {
    let under = |id: &str| renamed(files(id, "1"), |path| format!("{id}/{path}"));
    let disk = Disk::new();
    disk.put("mods/m.zip", &[&under("a"), &under("b")[1..]].concat());
    assert_eq!(summary(&disk.scan()), "a@1", "a broken pack would keep the other from being installed");
    check_warning(&disk, "m.zip/b/ is not loaded");
}

/// A zip in which each `@` of a name is replaced by a byte of `letters`, as a tool that knows no Unicode writes it.
fn in_code_page(files: &Files, letters: &[u8]) -> Vec<u8> {
    let (mut zip, mark) = (zipped(files), vec![b'@'; letters.len()]);
    while let Some(at) = zip.windows(mark.len()).position(|bytes| bytes == mark) {
        zip[at..][..mark.len()].copy_from_slice(letters);
    }
    zip
}

#[test]
fn names_in_an_old_code_page_are_all_kept_and_named_as_the_cause() {
    // Shift JIS that ends in the bytes of `\` and `~`, GBK, and code page 866.
    for letters in [b"\x8a\xed\x95\\", b"\x83\x41\x83~", b"\xce\xe4\xc6\xf7", b"\xac\xa5\xe7\xa8"] {
        for path in ["content/@@@@.toml", "content/@@@@/a.toml", "content\\@@@@.toml", "content\\@@@@\\a.toml"] {
            let pack = alone("m.zip", &in_code_page(&with(files("m", "1"), path, ""), letters)).remove(0);
            assert_eq!(pack.files_in("content").filter(|file| file.has_extension("toml")).count(), 2, "{path}");
            assert_eq!(pack.diagnostics()[0].code, Code::FileNameEncoding);
            assert!(pack.not_found("assets/меч.png", NotFound::Missing).message.contains("code page"));
        }
    }
    let western = in_code_page(&with(files("m", "1"), "assets/@@@@.png", ""), b"caf\x82");
    assert!(alone("m.zip", &western)[0].find("assets/café.png").is_ok());
    let wrapper = in_code_page(&renamed(files("m", "1"), |path| format!("@@@@/{path}")), b"\x8a\xed\x95\\");
    assert_eq!(alone("m.zip", &wrapper)[0].diagnostics(), []);
}

#[test]
fn near_misses_name_their_cause() {
    let zip = zipped(&clean());
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    check(&alone("m.7z", b"7z\xbc\xaf\x27\x1c"), "7-Zip");
    check(&alone("m.zip", b"Rar!\x1a\x07"), "RAR");
    check(&alone("m.zip", b"<!DOCTYPE html>"), "web page");
    check(&alone("m.zip", &zip[..zip.len() - 40]), "m.zip is cut off");
    check(&alone("m.zip", &tampered(zip.clone(), 8, &[1, 0])), "encrypted");
    check(&alone("m.zip", &tampered(zip.clone(), 10, &[14, 0])), "compression method");
    check(&alone("m.zip", &tampered(zip, 16, &[1, 2, 3, 4])), "damaged");
    check(&alone("m.zip", &zipped(&with(clean(), "../evil.lua", ""))), "outside");
    check(&alone("m.zip", &zipped(&with(clean(), "content\\a.toml", ""))), "two files");
    for name in ["mods/m", "mods/m.zip"] {
        for (files, words) in [
            (renamed(clean(), |path| path.replace("pack.toml", "pack.toml.txt")), "m: pack.toml.txt"),
            (clean()[1..].to_vec(), "has no pack.toml"),
            (with(clean(), "assets/a.glb", pointer), "LFS"),
            (with(clean(), "content/b.toml", b"\n\xe9"), "content/b.toml:2:1"),
            (
                with(clean(), "pack.toml", manifest("m", "1") + "icon = \"Été #1.png\""),
                "did you mean `assets/Été #1.png`",
            ),
        ] {
            let disk = Disk::new();
            disk.put(name, &files);
            check(&disk.scan(), words);
        }
    }
}

#[test]
fn limits_are_checked_on_what_a_zip_claims_and_it_is_held_to_that() {
    let claiming = |path: &str, size: u32| {
        alone("m.zip", &tampered(zipped(&with(clean(), path, [7; 999])), 24, &size.to_le_bytes()))
    };
    check(
        &claiming("scripts/a.lua", (16 << 20) + 1),
        "is 16.1 MiB, and the limit for a TOML, Lua or translation file is 16 MiB",
    );
    check(&claiming("assets/a.png", 513 << 20), "the limit for an asset is 512 MiB");
    check(&claiming("video.mp4", u32::MAX - 1), "the limit is 4 GiB");
    check(&claiming("assets/a.png", 10), "damaged");
    check(&claiming("assets/a.png", 20 << 20), "damaged");
    assert_eq!(summary(&claiming("video.mp4", u32::MAX - 1)), "m@1!");
    let many = (0..limits::PACK_FILES).map(|number| (number.to_string(), Vec::new()));
    check(&[Pack::from_files(many.chain(clean()))], "100000");
}

#[test]
fn a_false_size_is_found_before_any_file_is_kept() {
    let pointer = "version https://git-lfs.github.com/spec/v1";
    let zip = zipped(&with(with(clean(), "assets/a.png", pointer), "assets/z.png", vec![0; 4 << 20]));
    let codes = |zip: &[u8]| alone("m.zip", zip)[0].diagnostics().iter().map(|it| it.code.as_str()).collect::<Vec<_>>();
    // The pointer is noticed only by reading its file, which comes first.
    assert_eq!(codes(&zip), ["lfs-pointer"]);
    for claim in [3_u32 << 20, 500 << 20] {
        assert_eq!(codes(&tampered(zip.clone(), 24, &claim.to_le_bytes())), ["unreadable"]);
    }
}

#[test]
fn references_find_files_as_people_write_them() {
    let pack = Pack::from_files(clean());
    let how = |reference| pack.find(reference).map(|found| (found.case_differs, found.slash_differs));
    assert_eq!(how("./assets/E\u{301}te\u{301} #1.png"), Ok((false, false)));
    assert_eq!(how("Assets\\éTÉ #1.PNG"), Ok((true, true)));
    assert_eq!(
        (how("../m/README"), how("/README"), how("LISEZMOI")),
        (Err(NotFound::Outside), Err(NotFound::Outside), Err(NotFound::Missing))
    );
    assert_eq!(pack.find_beside("assets/models/a.gltf", "../../README").unwrap().file.path(), "README");
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_a_pack_and_inside_it_but_never_out() {
    use std::os::unix::fs::symlink;
    let disk = Disk::new();
    disk.put("work", &clean());
    disk.write("secret/key", "");
    symlink(disk.path("work"), disk.path("mods/m")).unwrap();
    symlink(disk.path("mods"), disk.path("mods/loop")).unwrap();
    symlink("../README", disk.path("work/assets/copy")).unwrap();
    assert_eq!(summary(&disk.scan()), "m@1");
    assert_eq!(&*disk.scan()[0].file("assets/copy").unwrap().text().unwrap(), "Žofie\n星\n");
    for target in ["../../secret/key", "../../secret", "nowhere", ".."] {
        symlink(target, disk.path("work/assets/link")).unwrap();
        check(&disk.scan(), "`assets/link` is a link");
        assert!(disk.scan()[0].files().iter().all(|file| !file.path().starts_with("assets/link")));
        fs::remove_file(disk.path("work/assets/link")).unwrap();
    }

    let mut zip = zip::ZipWriter::new_append(Cursor::new(zipped(&clean()))).unwrap();
    zip.add_symlink("assets/copy", "../README", SimpleFileOptions::default()).unwrap();
    assert_eq!(alone("m.zip", zip.finish().unwrap().get_ref())[0].hash(), disk.scan()[0].hash());
}

#[test]
fn large_files_outlive_their_originals_without_staying_in_memory() {
    let disk = Disk::new();
    let large = b"\0large".repeat(3 << 20);
    disk.put("mods/m", &with(with(clean(), "assets/a.ogg", &large), "scene.blend", &large));
    let (played, packed) = (disk.scan().remove(0), read_packs(&disk.path("mods/m")).remove(0));
    fs::remove_dir_all(disk.path("mods")).unwrap();
    let (sound, mut kept) = (played.file("assets/a.ogg").unwrap(), Vec::new());
    sound.stored.reader().unwrap().read_to_end(&mut kept).unwrap();
    assert!(matches!(sound.stored, crate::stored::Stored::OnDisk(_)) && kept == large);
    assert!(played.file("scene.blend").unwrap().bytes().is_err());
    assert!(*packed.file("scene.blend").unwrap().bytes().unwrap() == *large);
    assert_eq!(played.hash(), packed.hash());
}

#[test]
fn a_written_zip_reads_back_as_the_same_pack() {
    let (pack, mut zip) = (Pack::from_files(clean()), Cursor::new(Vec::new()));
    write_zip(pack.files(), &mut zip).unwrap();
    assert_eq!(alone("m.zip", zip.get_ref())[0].hash(), pack.hash());
}

#[test]
fn an_edited_folder_takes_a_built_in_zips_place() {
    let disk = Disk::new();
    disk.put("packs/m", &clean());
    let folder = disk.path("packs/m").to_str().unwrap().to_owned().leak();
    let built_in = vec![BuiltIn { name: "m.zip", zip: zipped(&clean()).leak(), folder: Some(folder) }];
    let mut scanner = Scanner::new(Sources { built_in, ..Sources::default() });
    let mut forms = || {
        let changes = Changes { paths: [disk.path("packs/m/README")].into(), ..Changes::default() };
        scanner.rescan(&changes).packs.iter().map(|pack| (pack.is_built_in(), pack.origin().zipped)).collect::<Vec<_>>()
    };
    assert_eq!(forms(), [(true, true)]);
    disk.write("packs/m/README", "edited");
    assert_eq!(forms(), [(true, false)]);
    fs::remove_dir_all(disk.path("packs")).unwrap();
    assert_eq!(forms(), [(true, true)]);
}
