//! The manual's links and pictures lead somewhere, and something leads to each of its files.

use std::path::{Component, Path, PathBuf};

use crate::support::{pages, read, repository, sources};

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The file and the anchor, which may be empty, of each link that stays in the repository.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let text: String = prose(page).split('`').step_by(2).collect();
    let marked = text.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
    let tagged = text.split("src=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let resolve = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let mut path = if file.is_empty() { page } else { page.parent().unwrap() }.to_owned();
        for part in Path::new(file).components() {
            match part {
                Component::ParentDir => assert!(path.pop(), "{}: {link} leaves the repository", page.display()),
                Component::CurDir => {}
                _ => path.push(part),
            }
        }
        (path, anchor.to_owned())
    };
    marked.chain(tagged).filter(|link| !link.contains("://")).map(resolve).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_and_picture_exists() {
    let mut broken = Vec::new();
    for page in pages() {
        for (file, anchor) in links(&page) {
            if !repository(&file).exists() {
                broken.push(format!("{}: there is no {}", page.display(), file.display()));
            } else if !anchor.is_empty() && !anchors(&file).contains(&anchor) {
                broken.push(format!("{}: {} has no heading #{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn every_page_is_in_the_contents_and_every_picture_on_a_page() {
    let contents = ["docs/README.md", "docs/recipes/README.md"].map(PathBuf::from);
    let files = |page: &PathBuf| links(page).into_iter().map(|(file, _)| file).collect::<Vec<_>>();
    let (listed, shown) =
        (contents.iter().flat_map(files).collect::<Vec<_>>(), pages().iter().flat_map(files).collect::<Vec<_>>());
    let mut lost = sources("docs", &["md"]);
    lost.retain(|page| *page != contents[0] && !listed.contains(page));
    lost.extend(sources("docs", &["gif", "jpg", "png"]).into_iter().filter(|picture| !shown.contains(picture)));
    assert!(lost.is_empty(), "nothing leads to {lost:?}");
}
