//! What a definition says about how it looks, and nothing else, so that an edit to its numbers redraws nothing.

use std::sync::LazyLock;

use bevy::prelude::*;
use serde::Deserialize;
use starloom_kinds::{
    Character, Collider, ColliderShape, Color, Id, Lights, ModelFile, Part, Parts, Poses, Prop, Shape, Vehicle, Weapon,
};
use starloom_loader::Catalog;
use starloom_protocol::ModelKind;

use super::prefab::Prefab;

#[derive(Deserialize)]
struct Defaults {
    character: Parts,
    weapon: Parts,
    vehicle: Parts,
}

static DEFAULTS: LazyLock<Defaults> =
    LazyLock::new(|| toml::from_str(include_str!("defaults.toml")).expect("a test reads the same text"));

/// A definition that has an appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AppearanceKey {
    Character(Id),
    Weapon(Id),
    Vehicle(Id),
    Prop(Id),
    /// The body of a weapon's shot.
    Shot(Id),
}

impl AppearanceKey {
    /// That of a definition. A planet has none.
    pub fn of(kind: impl Into<ModelKind>, definition: Id) -> Option<Self> {
        match kind.into() {
            ModelKind::Character => Some(Self::Character(definition)),
            ModelKind::Vehicle => Some(Self::Vehicle(definition)),
            ModelKind::Prop => Some(Self::Prop(definition)),
            ModelKind::Weapon => Some(Self::Weapon(definition)),
            ModelKind::Planet => None,
        }
    }

    pub fn is_invisible(self, catalog: &Catalog) -> bool {
        matches!(self, Self::Prop(id) if catalog.get::<Prop>(id).is_some_and(|prop| !prop.visible))
    }

    pub fn lights(self, catalog: &Catalog) -> Option<&Lights> {
        match self {
            Self::Character(id) => Some(&catalog.get::<Character>(id)?.lights),
            Self::Vehicle(id) => Some(&catalog.get::<Vehicle>(id)?.lights),
            Self::Prop(id) => Some(&catalog.get::<Prop>(id)?.lights),
            Self::Weapon(_) | Self::Shot(_) => None,
        }
    }

    /// Where it holds a weapon.
    pub fn grip(self, catalog: &Catalog) -> Option<Vec3> {
        match self {
            Self::Character(id) => Some(catalog.get::<Character>(id)?.hand.into()),
            Self::Vehicle(id) => Some(catalog.get::<Vehicle>(id)?.muzzle.into()),
            Self::Prop(_) | Self::Weapon(_) | Self::Shot(_) => None,
        }
    }

    pub fn model(self, catalog: &Catalog) -> Option<ModelFile> {
        match self {
            Self::Character(id) => catalog.get::<Character>(id)?.model,
            Self::Vehicle(id) => catalog.get::<Vehicle>(id)?.model,
            Self::Prop(id) => {
                let prop = catalog.get::<Prop>(id)?;
                if prop.parts.is_empty() { prop.model.or(prop.collider_model()) } else { prop.model }
            }
            Self::Weapon(id) => catalog.get::<Weapon>(id)?.model,
            Self::Shot(_) => None,
        }
    }

    fn poses(self, catalog: &Catalog) -> Option<&Poses> {
        match self {
            Self::Character(id) => Some(&catalog.get::<Character>(id)?.poses),
            Self::Vehicle(id) => Some(&catalog.get::<Vehicle>(id)?.poses),
            Self::Prop(id) => Some(&catalog.get::<Prop>(id)?.poses),
            Self::Weapon(_) | Self::Shot(_) => None,
        }
    }
}

/// A model or parts, with its poses and a scale.
#[derive(Clone, Debug, PartialEq)]
pub struct AppearanceSpec {
    pub model: Option<Handle<Prefab>>,
    /// Empty where there is a model.
    pub parts: Parts,
    pub poses: Poses,
    pub scale: f32,
    /// For a model, which is not measured, how far its collider reaches from its origin along each axis.
    pub reach: Option<Vec3>,
    /// Whether the definition gave no appearance, and this stands in.
    pub is_default: bool,
}

impl AppearanceSpec {
    /// The spec of `key`, unless its definition has gone.
    pub fn of(key: AppearanceKey, catalog: &Catalog, load: impl Fn(Id) -> Option<Handle<Prefab>>) -> Option<Self> {
        let choose =
            |model: Option<ModelFile>, parts: &Parts, scale: f32, reach: Vec3, (stand_in, fit): (&Parts, f32)| {
                let model = model.and_then(|model| load(model.0));
                let is_default = model.is_none() && parts.is_empty();
                let parts = if model.is_some() {
                    Parts::new()
                } else if is_default {
                    stand_in.clone()
                } else {
                    parts.clone()
                };
                Self {
                    reach: model.as_ref().map(|_| reach),
                    model,
                    parts,
                    poses: key.poses(catalog).cloned().unwrap_or_default(),
                    scale: if is_default { fit * scale } else { scale },
                    is_default,
                }
            };
        Some(match key {
            AppearanceKey::Character(id) => {
                let it = catalog.get::<Character>(id)?;
                choose(
                    it.model,
                    &it.parts,
                    it.look_scale,
                    vec3(it.radius, it.height, it.radius),
                    (&DEFAULTS.character, it.height / 1.8),
                )
            }
            AppearanceKey::Weapon(id) => {
                let it = catalog.get::<Weapon>(id)?;
                choose(it.model, &it.parts, it.look_scale, Vec3::ZERO, (&DEFAULTS.weapon, 1.0))
            }
            AppearanceKey::Shot(id) => {
                choose(None, &catalog.get::<Weapon>(id)?.projectile.parts, 1.0, Vec3::ZERO, (&Parts::new(), 1.0))
            }
            AppearanceKey::Vehicle(id) => {
                let it = catalog.get::<Vehicle>(id)?;
                choose(it.model, &it.parts, it.look_scale, Vec3::splat(it.radius), (&DEFAULTS.vehicle, it.radius / 2.0))
            }
            AppearanceKey::Prop(id) => {
                let it = catalog.get::<Prop>(id)?;
                choose(
                    key.model(catalog),
                    &it.parts,
                    it.look_scale,
                    Vec3::from(it.collider.size) * vec3(0.5, 1.0, 0.5),
                    (&as_parts(&it.collider), 1.0),
                )
            }
        })
    }
}

fn as_parts(collider: &Collider) -> Parts {
    let [width, height, _] = collider.size;
    let (shape, size) = match collider.shape {
        ColliderShape::None | ColliderShape::Mesh | ColliderShape::Convex => return Parts::new(),
        ColliderShape::Box => (Shape::Box, collider.size),
        ColliderShape::Sphere => (Shape::Sphere, [width; 3]),
        ColliderShape::Cylinder => (Shape::Cylinder, [width, height, width]),
        ColliderShape::Capsule => (Shape::Capsule, [width, height.max(width), width]),
    };
    let position = (Vec3::from(collider.offset) + Vec3::Y * size[1] / 2.0).into();
    let bevel = Vec3::from(size).min_element() * 0.06;
    let part = Part { shape, size, position, bevel, sides: 12, team: true, color: Color::hex(0xe0e0e0), ..default() };
    Parts::from([(String::new(), part)])
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;

    use super::*;

    fn spec(key: fn(Id) -> AppearanceKey, text: &str) -> AppearanceSpec {
        let catalog = load_fixture(&[("t/content/a.toml", text)]).catalog;
        AppearanceSpec::of(key("t:x".into()), &catalog, |_| None).unwrap()
    }

    #[test]
    fn a_bare_definition_can_be_seen_at_its_own_size() {
        let check = |key, text, scale| {
            let spec = spec(key, text);
            assert!(spec.is_default && !spec.parts.is_empty());
            assert_eq!(spec.scale, scale, "{text}");
        };
        check(AppearanceKey::Character, "[character.x]\nheight = 3.6", 2.0);
        check(AppearanceKey::Weapon, "[weapon.x]", 1.0);
        check(AppearanceKey::Vehicle, "[vehicle.x]\nradius = 6", 3.0);
        check(AppearanceKey::Prop, "[prop.x]", 1.0);
    }

    #[test]
    fn only_an_edit_to_the_appearance_changes_the_spec() {
        let weapon = |text| spec(AppearanceKey::Weapon, &format!("[weapon.x]\nparts.a.glow = 1\n{text}"));
        assert_eq!(weapon(""), weapon("damage = 99"));
        assert_ne!(weapon(""), weapon("parts.a.team = true"));
    }
}
