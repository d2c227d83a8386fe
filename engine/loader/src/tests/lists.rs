//! What `content.list` reads.

use super::load;

#[test]
fn a_list_is_sorted_and_has_each_shown_definition_once() {
    let catalog = load(
        r#"== z
        [weapon.b]
        tags = ["x", "y", "x"]
        [weapon.secret]
        tags = ["x"]
        hidden = true
        [weapon.parent]
        tags = ["x"]
        abstract = true
        [weapon.a]
        == a
        [weapon.c]
        tags = ["x"]"#,
    )
    .catalog;
    let list = |kind, tag| catalog.list(kind, tag).iter().map(|id| id.as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(list("weapon", None), "a:c z:a z:b");
    assert_eq!(list("weapon", Some("x")), "a:c z:b");
    assert_eq!(list("weapon", Some("y")), "z:b");
    assert_eq!([list("weapon", Some("none")), list("prop", None), list("no_kind", None)], ["", "", ""]);
}
