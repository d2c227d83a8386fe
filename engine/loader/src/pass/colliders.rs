//! Checks that each collider that is made from a model can be.

use starloom_kinds::{Kind, Prop};
use starloom_pack::{Code, Diagnostic};
use starloom_physics::{CollisionModel, Definitions};

use super::faults::{Fault, Faults};
use crate::Catalog;

/// From a model's origin, in meters.
const MAX_EXTENT: f32 = 100_000.0;

pub(super) fn check(catalog: &Catalog, earlier: &[&Catalog], faults: &mut Faults) {
    earlier.iter().for_each(|earlier| catalog.keep_collision_models(earlier));
    for (id, prop) in catalog.all::<Prop>() {
        if let Some(fault) = fault(catalog, prop) {
            faults.blame(Prop::NAME, id, vec![fault]);
        }
    }
}

fn fault(catalog: &Catalog, prop: &Prop) -> Option<Fault<'static>> {
    let error = |message: String, help: &str| {
        Some((vec!["collider", "shape"], Diagnostic::error(Code::BadValue, message).with_help(help)))
    };
    let Some(file) = prop.collider_model() else {
        if prop.collider.shape.needs_model() {
            return error(
                "this collider has no model to be made from".into(),
                "give the prop a `model` or a `collider.model`",
            );
        }
        let warning = Diagnostic::warning(Code::NoEffect, "`collider.model` does nothing for this shape")
            .with_help("set `collider.shape` to \"mesh\" or \"convex\"");
        return prop.collider.model.map(|_| (vec!["collider", "model"], warning));
    };
    // A model that cannot be read has an error of its own.
    let (model, name) = (catalog.collision_model(file)?, file.0);
    match model.triangle_count() {
        0 => error(
            format!("`{name}` has no triangles to collide with"),
            "export its faces, and not only points or lines",
        ),
        count if count > CollisionModel::MAX_TRIANGLES => error(
            format!("`{name}` has over {} triangles, which is too many to collide with", CollisionModel::MAX_TRIANGLES),
            "give the prop a simpler `collider.model`",
        ),
        _ if model.extent() * prop.look_scale > MAX_EXTENT => error(
            format!("`{name}` reaches over {MAX_EXTENT} m from its origin"),
            "make it smaller, or lower `look_scale`",
        ),
        _ => None,
    }
}
