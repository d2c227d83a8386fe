//! How much room a definition's look takes: for picking, outlines, and fitting a collider.

use std::collections::HashMap;

use bevy::prelude::*;
use serde_json::Value as Json;
use starloom_client::toolkit::corners_of;
use starloom_edit::{Action, Change};
use starloom_kinds::{Character, ColliderShape, Id, Kind, Planet, Prop, Vehicle};
use starloom_loader::Catalog;
use starloom_pack::Hash;
use starloom_physics::BodyProperties;
use starloom_sim::EntityKind;

/// The least that a collider may measure.
const THINNEST: f32 = 0.01;

/// A box along an entity's own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingBox {
    pub center: Vec3,
    pub size: Vec3,
}

impl BoundingBox {
    fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let bounds = points.into_iter().filter(|point| point.is_finite()).map(|point| (point, point));
        let (least, most) = bounds.reduce(|(least, most), (point, _)| (least.min(point), most.max(point)))?;
        Some(Self { center: least.midpoint(most), size: most - least })
    }

    fn on(foot: Vec3, size: Vec3) -> Self {
        Self { center: foot + Vec3::Y * size.y / 2.0, size }
    }

    /// Bit 0 of a corner's place says which side it is on in x, bit 1 in y, and bit 2 in z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            self.center + self.size * (UVec3::new(index as u32, index as u32 >> 1, index as u32 >> 2) & 1).as_vec3()
                - self.size / 2.0
        })
    }

    /// How far along a ray it is met, when it is at `pose`. From inside, it is not.
    pub fn cast(self, pose: Transform, ray: Ray3d) -> Option<f32> {
        let inverse = pose.compute_affine().inverse();
        let (origin, direction) =
            (inverse.transform_point3(ray.origin) - self.center, inverse.transform_vector3(*ray.direction));
        let (one, other) = ((-self.size / 2.0 - origin) / direction, (self.size / 2.0 - origin) / direction);
        let (enter, leave) = (one.min(other).max_element(), one.max(other).min_element());
        if enter > 0.0 && enter <= leave { Some(enter) } else { None }
    }

    pub fn of_collider(prop: &Prop, catalog: &Catalog) -> Self {
        let BodyProperties { shape, offset, .. } = BodyProperties::of_prop(prop, Vec3::ONE, catalog);
        match shape.half_size() {
            Vec3::ZERO => Self::on(prop.collider.offset.into(), prop.collider.size.into()),
            half => Self { center: offset, size: half * 2.0 },
        }
    }
}

/// The bounds that have been worked out.
#[derive(Default)]
pub struct BoundingBoxCache {
    definitions: HashMap<(EntityKind, Id), BoundingBox>,
    models: ModelBounds,
}

/// A model is slow to read, so its corners are kept by its hash, through every reload.
type ModelBounds = HashMap<Hash, Option<[Vec3; 2]>>;

impl BoundingBoxCache {
    pub fn forget_definitions(&mut self) {
        self.definitions.clear();
    }

    pub fn get(&mut self, catalog: &Catalog, kind: EntityKind, id: Id) -> BoundingBox {
        let ball = |radius: f32| BoundingBox { center: Vec3::ZERO, size: Vec3::splat(radius * 2.0) };
        let mut measure = || match kind {
            EntityKind::Prop => catalog.get::<Prop>(id).map(|it| {
                BoundingBox::around(visible_points(catalog, it, &mut self.models))
                    .unwrap_or(BoundingBox::of_collider(it, catalog))
            }),
            EntityKind::Character => catalog
                .get::<Character>(id)
                .map(|it| BoundingBox::on(Vec3::ZERO, vec3(it.radius * 2.0, it.height, it.radius * 2.0))),
            EntityKind::Vehicle => catalog.get::<Vehicle>(id).map(|it| ball(it.radius)),
            EntityKind::Planet => catalog.get::<Planet>(id).map(|it| ball(it.radius)),
        };
        *self
            .definitions
            .entry((kind, id))
            .or_insert_with(|| measure().unwrap_or(BoundingBox::on(Vec3::ZERO, Vec3::ONE)))
    }
}

/// Points that span a prop's model, or else its parts.
fn visible_points(catalog: &Catalog, prop: &Prop, models: &mut ModelBounds) -> Vec<Vec3> {
    let points = match prop.model {
        Some(file) => {
            let read = || catalog.model(&file.0).ok()?.bounds();
            let bounds = catalog.asset_hash(&file.0).and_then(|hash| *models.entry(hash).or_insert_with(read));
            bounds.map_or_else(default, Vec::from)
        }
        None => corners_of(&prop.parts),
    };
    points.into_iter().map(|point| point * prop.look_scale).collect()
}

/// The changes that give a prop a collider of this shape round its look. `None` where it has no look.
pub fn fit_collider(catalog: &Catalog, id: Id, shape: ColliderShape) -> Option<Vec<Change>> {
    let prop = catalog.get::<Prop>(id)?;
    let BoundingBox { center, size } = BoundingBox::around(visible_points(catalog, prop, &mut default()))?;
    let size = match shape {
        ColliderShape::Sphere => Vec3::splat(size.max_element()),
        ColliderShape::Cylinder | ColliderShape::Capsule => Vec3::splat(size.x.max(size.z)).with_y(size.y),
        ColliderShape::Box | ColliderShape::None | ColliderShape::Mesh | ColliderShape::Convex => size,
    };
    let size = size.max(Vec3::splat(THINNEST));
    let rounded = |vector: Vec3| vector.to_array().map(|it| (f64::from(it) * 1000.0).round() / 1000.0 + 0.0);
    let (size, offset) = (rounded(size), rounded(center - Vec3::Y * size.y / 2.0));
    let fields = [
        ("shape", serde_json::to_value(shape).ok()?, shape != prop.collider.shape),
        ("size", Json::from(size), size.map(|it| it as f32) != prop.collider.size),
        ("offset", Json::from(offset), offset.map(|it| it as f32) != prop.collider.offset),
    ];
    let differing = fields.into_iter().filter(|(.., differs)| *differs);
    Some(
        differing
            .map(|(field, value, _)| Change::new(Prop::NAME, id, &["collider", field], Action::Set(value)))
            .collect(),
    )
}
