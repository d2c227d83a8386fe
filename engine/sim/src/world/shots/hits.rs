//! What the end of a shot does to the entities that it reaches.

use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Weapon};

use crate::space::{Hit, Layer, Space, kind_of};
use crate::world::Shot;
use crate::world::weapons::hurts;

pub struct Impact {
    pub victim: EntityId,
    /// The fraction of the weapon's damage.
    pub share: f32,
    pub impulse: Vec3,
    /// A change of velocity, whatever its mass.
    pub pull: Vec3,
}

/// In order of id.
pub fn of(shot: &Shot, weapon: &Weapon, hit: Option<Hit>, space: &Space) -> SmallVec<[Impact; 8]> {
    let heading = shot.velocity.normalize_or_zero();
    let push = |hit: Hit| if weapon.is_melee() { -hit.normal } else { heading };
    let direct =
        |hit: Hit| Impact { victim: hit.entity, share: 1.0, impulse: push(hit) * weapon.knockback, pull: Vec3::ZERO };
    let mut hits: SmallVec<[Impact; 8]> = hit.map(direct).into_iter().collect();
    if weapon.blast > 0.0 && !weapon.is_melee() {
        space.objects.near(shot.position, weapon.blast, |victim| {
            let nearest = victim.collider.nearest(shot.position);
            let share = nearest.map_or(0.0, |point| 1.0 - point.distance(shot.position) / weapon.blast);
            let is_reached = share > 0.0 && (victim.layer == Layer::Prop || hurts(weapon, kind_of(victim.layer)));
            if is_reached && hit.is_none_or(|hit| hit.entity != victim.id) {
                let outward = (victim.collider.center - shot.position).normalize_or(heading);
                let pull = if Some(victim.id) == shot.shooter { Vec3::ZERO } else { -outward * weapon.pull };
                hits.push(Impact { victim: victim.id, share, impulse: outward * weapon.knockback * share, pull });
            }
        });
        hits.sort_unstable_by_key(|hit| hit.victim);
    }
    hits
}
