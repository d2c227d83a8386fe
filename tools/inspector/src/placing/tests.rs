//! The tools' geometry and the changes that they ask for, on a real match with no window.

use serde_json::json;
use starloom_edit::Action;
use starloom_kinds::ColliderShape;
use starloom_loader::load_fixture;
use starloom_sim::Setup;

use super::extent::fit_collider;
use super::*;

const MODEL: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
    "nodes":[{"children":[1],"translation":[0,0,5]},{"mesh":0,"scale":[2,3,1]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
    "bufferViews":[{"buffer":0,"byteLength":36}],
    "buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;

fn start(content: &str) -> (Sim, Placements) {
    let content = format!(
        "[planet.p]\nterrain = {{ height = 0, sea = 0 }}\n[prop.box]\n[mode.m]\nplaced.home.planet = 'p'\n{content}"
    );
    let loaded = load_fixture(&[("t/content/a.toml", content.as_str()), ("t/assets/m.gltf", MODEL)]);
    assert_eq!(loaded.diagnostics, []);
    let (sim, mut placements) =
        (Sim::new(loaded.catalog.clone(), Setup::new("t:m".into(), 0)).unwrap(), Placements::default());
    placements.read(&loaded.catalog, loaded.catalog.get("t:m".into()).unwrap(), &sim);
    (sim, placements)
}

#[track_caller]
fn check(changes: Vec<Change>, expected: &[(&str, Action)]) {
    let found: Vec<_> = changes.into_iter().map(|change| (change.dotted(), change.action)).collect();
    assert_eq!(found, expected.iter().map(|(field, action)| ((*field).to_owned(), action.clone())).collect::<Vec<_>>());
}

#[test]
fn an_entity_slid_round_a_planet_stays_upright_at_its_height() {
    let (sim, mut placements) = start("placed.a = { prop = 'box', position = [0, 41, 0], rotation = [0, 0, 0] }");
    let slid = DragMotion::Slide(Vec3::Y * 40.0, Vec3::X * 45.0).apply(placements.entities["a"], Vec3::ZERO, &sim);
    placements.put("move", "a", Some(slid));
    let expected = [
        ("placed.a.position", Action::Set(json!([41.0, 0.0, 0.0]))),
        ("placed.a.rotation", Action::Set(json!([0.0, 0.0, -90.0]))),
    ];
    check(placements.changes("t:m".into()), &expected);
}

#[test]
fn an_entity_with_no_rotation_is_shown_where_it_stands_and_pinned_there_when_turned() {
    let (sim, mut placements) = start("placed.a = { prop = 'box', position = [0, 1, 0] }");
    let placed = placements.entities["a"];
    placements.put(
        "turn",
        "a",
        Some(DragMotion::Turn(Quat::from_rotation_y(30f32.to_radians())).apply(placed, placed.pose.translation, &sim)),
    );
    let expected = [
        ("placed.a.position", Action::Set(json!([0.0, 40.0, 0.0]))),
        ("placed.a.rotation", Action::Set(json!([0.0, 30.0, 0.0]))),
    ];
    check(placements.changes("t:m".into()), &expected);
}

#[test]
fn a_level_arm_slides_over_the_ground_and_an_upright_one_lifts() {
    let (sim, from) = (start("").0, Transform::from_xyz(0.0, 40.0, 0.0));
    let motion = |by: Vec3| {
        DragMotion::between(from, from.with_translation(from.translation + by), TransformGizmoMode::Translate, &sim)
    };
    assert_eq!(motion(Vec3::X * 2.0), (DragMotion::Slide(from.translation, vec3(2.0, 40.0, 0.0)), "2.00 m".into()));
    assert_eq!(motion(Vec3::Y).0, DragMotion::Shift(Vec3::Y));
}

#[test]
fn a_patch_adds_under_its_own_keys() {
    let (_, mut placements) = start("placed.mine_box_1.prop = 'box'");
    let placed = PlacedEntity { pose: Transform::IDENTITY, ..placements.entities["mine_box_1"] };
    placements.add("place", [placed], "t:m".into(), Some("mine"));
    placements.put("delete", "mine_box_1", None);
    let fields = json!({ "prop": "t:box", "position": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0] });
    check(
        placements.changes("t:m".into()),
        &[("placed.mine_box_1", Action::Unset), ("placed.mine_box_2", Action::Set(fields))],
    );
}

#[test]
fn a_wall_round_a_planet_has_no_gap_from_foot_to_top() {
    let (sim, _) = start("");
    let point = |degrees: f32, radius: f32| Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y * radius;
    let pieces = Walls { points: vec![point(0.0, 40.0), point(60.0, 40.0)], ..default() }.pieces(&sim, None);
    let unit = extent::BoundingBox { center: Vec3::Y * 0.5, size: Vec3::ONE };
    for (step, radius) in (0..=240).flat_map(|step| [(step, 40.0), (step, 43.7)]) {
        let ray = Ray3d::new(point(step as f32 / 4.0, radius) + Vec3::Z * 5.0, Dir3::NEG_Z);
        assert!(pieces.iter().any(|&pose| unit.cast(pose, ray).is_some()), "{step} {radius}");
    }
}

#[test]
fn a_wall_uses_an_invisible_prop_or_defines_one() {
    let wall = |content| wall_prop(&start(content).0.catalog(), "t:m".into(), "t");
    assert_eq!(wall("[prop.fence]\nvisible = false"), ("t:fence".into(), None));
    assert!(matches!(wall("[prop.wall]"), (id, Some(_)) if id == "t:wall_"));
}

#[test]
fn a_collider_is_fitted_to_parts_or_a_model() {
    let fit =
        |fields: &str, shape| fit_collider(&start(&format!("[prop.x]\n{fields}")).0.catalog(), "t:x".into(), shape);
    let sized = |size, offset| [("collider.size", Action::Set(size)), ("collider.offset", Action::Set(offset))];
    let parts = "look_scale = 2\nparts.a = { position = [1, 2, 0], mirror = true }";
    check(fit(parts, ColliderShape::Box).unwrap(), &sized(json!([6.0, 2.0, 2.0]), json!([0.0, 3.0, 0.0])));
    check(
        fit("model = 'assets/m.gltf'", ColliderShape::Box).unwrap(),
        &sized(json!([2.0, 3.0, 0.01]), json!([1.0, 0.0, 5.0])),
    );
    assert_eq!(fit(parts, ColliderShape::Sphere).unwrap()[2].action, Action::Set(json!([0.0, 1.0, 0.0])));
    assert_eq!(fit("", ColliderShape::Box), None);
}

#[test]
fn a_list_of_points_among_the_params_is_a_route_and_only_its_changed_point_is_rounded() {
    let params = "{ path = [[0, 0, 0.125], [1, 0, 0]], tint = [1, 1, 1], names = [['a', 'b', 'c']], none = [] }";
    let (sim, _) = start(&format!("placed.a = {{ character = 'c', params = {params} }}\n[character.c]"));
    let (mut routes, route) = (Routes::default(), ("a".to_owned(), "path".to_owned()));
    routes.read(sim.catalog().get("t:m".into()).unwrap());
    assert_eq!(routes.all.keys().collect::<Vec<_>>(), [&route]);
    let changes = |routes: &mut Routes| Vec::from_iter(routes.take_change("t:m".into()).map(|(_, change)| change));
    let remove = |routes: &mut Routes, index| routes.remove(&routes::RoutePoint { route: route.clone(), index });
    routes.append(&route, vec3(2.004, 0.0, 0.0));
    remove(&mut routes, 1);
    check(changes(&mut routes), &[("placed.a.params.path", Action::Set(json!([[0.0, 0.0, 0.125], [2.0, 0.0, 0.0]])))]);
    (0..2).for_each(|_| remove(&mut routes, 0));
    check(changes(&mut routes), &[("placed.a.params.path", Action::Unset)]);
}
