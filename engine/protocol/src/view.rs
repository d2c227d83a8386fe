//! What the window may see of a match: plain copies, with no way back into the simulation.

use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::{Color, EntityId, EntityKind, Id};

use crate::{Drawing, MapRequest, Playback, PlayerId, Results, WorldTarget};

/// More radians than anything turns in a tick by itself.
const SUDDEN_TURN: f32 = 0.3;

/// The kinds of definition whose look a widget or a ghost can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ModelKind {
    Character,
    Vehicle,
    Prop,
    Planet,
    Weapon,
}

impl ModelKind {
    /// Each, with the word that packs write.
    pub const WORDS: [(&str, Self); 5] = [
        ("character", Self::Character),
        ("vehicle", Self::Vehicle),
        ("prop", Self::Prop),
        ("planet", Self::Planet),
        ("weapon", Self::Weapon),
    ];
}

impl From<EntityKind> for ModelKind {
    fn from(kind: EntityKind) -> Self {
        match kind {
            EntityKind::Character => Self::Character,
            EntityKind::Vehicle => Self::Vehicle,
            EntityKind::Prop => Self::Prop,
            EntityKind::Planet => Self::Planet,
        }
    }
}

/// One moment of a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// How many ticks have run.
    pub tick: u64,
    /// Everything alive and not dormant, in order of id.
    pub entities: Vec<EntityView>,
    /// Shots in flight, in order of serial.
    pub shots: Vec<ShotView>,
    /// The `sound` to loop.
    pub music: Option<Id>,
    /// The `galaxy` that the maps show.
    pub galaxy: Option<Id>,
    /// Where the match is along the track that it rides.
    pub ride: Option<RideView>,
    /// The clips that scripts have models play, in order of entity.
    pub animations: Vec<(EntityId, Playback)>,
    /// Each `effect` that an entity gives off, in order of entity.
    pub effects: Vec<(EntityId, Id)>,
    /// The entities whose definitions scripts have modified, in order of entity.
    pub sizes: Vec<(EntityId, BodySize)>,
}

/// The box round an entity's collider, or round the trigger of one that has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodySize {
    /// Half its size.
    pub half: Vec3,
    /// Its center, in the entity's frame.
    pub offset: Vec3,
}

impl View {
    /// The clip that a script has an entity's model play.
    pub fn animation(&self, id: EntityId) -> Option<Playback> {
        self.animations.binary_search_by_key(&id, |&(entity, _)| entity).ok().map(|index| self.animations[index].1)
    }

    /// An entity's size, where that may not be its definition's.
    pub fn size(&self, id: EntityId) -> Option<BodySize> {
        self.sizes.binary_search_by_key(&id, |&(entity, _)| entity).ok().map(|index| self.sizes[index].1)
    }

    /// The entity with this id, unless it is dead or dormant.
    pub fn entity(&self, id: EntityId) -> Option<&EntityView> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|index| &self.entities[index])
    }
}

/// A whole match on a track. Positions in the match are relative to this pose, and the sky and the rails are not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RideView {
    /// The `track`.
    pub track: Id,
    /// Where the match's origin is, in the track's frame.
    pub position: Vec3,
    /// Takes the match's axes to the track's.
    pub rotation: Quat,
}

/// A character, vehicle, prop or planet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntityView {
    /// Its id.
    pub id: EntityId,
    /// The kind of its definition.
    pub kind: EntityKind,
    /// The id of its definition.
    pub definition: Id,
    /// Its side.
    pub team: Option<Id>,
    /// The foot of a character or prop; the center of a vehicle or planet.
    pub position: Vec3,
    /// Takes +z to its front and +y to its top. A planet is never turned.
    pub rotation: Quat,
    /// Along its own axes. It is 1 for all but placed props.
    pub scale: Vec3,
    /// Meters a second.
    pub velocity: Vec3,
    /// The direction against gravity where it is, if there is any.
    pub gravity_up: Option<Vec3>,
    /// The planet whose zone it is in.
    pub planet: Option<EntityId>,
    /// Whether a character is on its feet, or a vehicle has landed.
    pub grounded: bool,
    /// How hard it is trying to move, from 0 to 1.
    pub effort: f32,
    /// The direction in which its weapon points.
    pub aim: Vec3,
    /// The point that it has been told to aim at, toward which each hardpoint turns as far as it can.
    pub aim_point: Option<Vec3>,
    /// Health now and at most. Both are 0 for what cannot be hurt.
    pub health: [f32; 2],
    /// Shield now and at most.
    pub shield: [f32; 2],
    /// The `weapon` in hand.
    pub weapon: Option<Id>,
    /// How far that weapon is from being ready, from 1 down to 0.
    pub cooling: f32,
    /// The rounds in that weapon's magazine, now and at most, if it has one.
    pub ammo: Option<[u32; 2]>,
    /// While that weapon is being reloaded, how much of that is done, from 0 to 1.
    pub reloading: Option<f32>,
    /// How far a weapon of its is charged, from 0 to 1.
    pub charge: f32,
    /// While it swings a melee weapon, how much of the swing is done, from 0 to 1.
    pub swing: Option<f32>,
    /// The `weapon` on its second trigger.
    pub secondary: Option<Id>,
    /// How far that one is from being ready.
    pub secondary_cooling: f32,
    /// Where its grappling hook has caught.
    pub hook: Option<Vec3>,
    /// The name of the pose that it holds.
    pub pose: Option<Id>,
    /// Multiplies its colors.
    pub tint: Option<Color>,
    /// Whether it is drawn.
    pub is_visible: bool,
    /// Whether a player's pointer meets it.
    pub is_pickable: bool,
    /// Whether it has been knocked over.
    pub is_down: bool,
    /// What a script has attached it to. Nothing bumps into it meanwhile.
    pub carrier: Option<EntityId>,
    /// The vehicle that a character is aboard. Unless the seat is open, it is not drawn meanwhile.
    pub aboard: Option<EntityId>,
    /// The character who is inside a vehicle.
    pub pilot: Option<EntityId>,
}

impl EntityView {
    /// One that rests at the origin, with no side, health or weapon.
    pub fn new(id: EntityId, kind: EntityKind, definition: Id) -> Self {
        Self {
            id,
            kind,
            definition,
            team: None,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            velocity: Vec3::ZERO,
            gravity_up: None,
            planet: None,
            grounded: false,
            effort: 0.0,
            aim: Vec3::Z,
            aim_point: None,
            health: [0.0; 2],
            shield: [0.0; 2],
            weapon: None,
            cooling: 0.0,
            ammo: None,
            reloading: None,
            charge: 0.0,
            swing: None,
            secondary: None,
            secondary_cooling: 0.0,
            hook: None,
            pose: None,
            tint: None,
            is_visible: true,
            is_pickable: true,
            is_down: false,
            carrier: None,
            aboard: None,
            pilot: None,
        }
    }

    /// Whether it has been put somewhere else since `before`, and so should not be seen on its way there.
    pub fn has_teleported(&self, before: &Self) -> bool {
        before.position.distance(self.position) > 2.0 + self.velocity.length().max(before.velocity.length()) / 30.0
    }

    /// Whether it has been put somewhere else, facing another way.
    pub fn has_turned_suddenly(&self, before: &Self) -> bool {
        self.has_teleported(before) && before.rotation.angle_between(self.rotation) > SUDDEN_TURN
    }
}

/// A shot in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShotView {
    /// Counts up with each shot of the match.
    pub serial: u64,
    /// The `weapon` that fired it.
    pub weapon: Id,
    /// The shooter's side.
    pub team: Option<Id>,
    /// Where it is.
    pub position: Vec3,
    /// Meters a second.
    pub velocity: Vec3,
    /// How far it has flown.
    pub flown: f32,
    /// Takes +z to its nose.
    pub rotation: Quat,
}

/// What one player is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerView {
    /// The character or vehicle that they play. Without one they watch.
    pub entity: Option<EntityId>,
    /// The side of what they play, or else of what they last played.
    pub team: Option<Id>,
    /// A vehicle near enough to board.
    pub can_board: Option<EntityId>,
    /// Whether they are aboard a vehicle that has landed.
    pub can_leave: bool,
    /// What a script has told them to watch while they play nothing.
    pub watching: Option<EntityId>,
    /// In a mode with `targeting`, the enemy that is marked, and the point to aim at to hit it.
    pub target: Option<(EntityId, Vec3)>,
    /// What scripts have drawn in the world for them.
    pub drawings: Vec<Arc<Drawing>>,
    /// What a script has last asked their maps to show.
    pub map: MapRequest,
    /// What a script holds their camera to.
    pub camera: Option<CameraShot>,
    /// The actions that they have pressed and not released.
    pub held: Vec<Id>,
    /// Whether any script would hear of a box that they dragged.
    pub can_select: bool,
    /// What they are shown once the match has ended.
    pub results: Option<Box<Results>>,
}

/// A view that a script has chosen. What it leaves out stays as the player has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CameraShot {
    /// Where the camera is.
    pub position: Option<WorldTarget>,
    /// What it looks at.
    pub look_at: Option<WorldTarget>,
    /// Degrees from the top of the picture to the bottom.
    pub fov: Option<f32>,
    /// How long it takes to glide there, and back.
    pub seconds: f32,
}

impl CameraShot {
    /// Whether it moves or turns the camera, so that the player's own view says nothing of what they see.
    pub fn takes_view(self) -> bool {
        self.position.is_some() || self.look_at.is_some()
    }
}

/// Something that happened in a tick, to be shown or heard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    /// A weapon fired a round. Its sound is a cue of its own.
    Fired {
        /// Who fired.
        by: EntityId,
        /// The `weapon`.
        weapon: Id,
        /// The muzzle.
        position: Vec3,
        /// The aim.
        direction: Vec3,
    },
    /// Something took damage.
    Hurt {
        /// What was hurt.
        entity: EntityId,
        /// Who did it.
        by: Option<EntityId>,
        /// How much.
        amount: f32,
        /// Whether its shield took it all.
        shielded: bool,
    },
    /// Something died, and is in no later view.
    Died {
        /// It, as it last was.
        entity: Box<EntityView>,
        /// Who did it.
        by: Option<EntityId>,
    },
    /// An `effect` to show. Its sound is a cue of its own.
    Effect {
        /// The `effect`; without one, a small flash.
        effect: Option<Id>,
        /// Where.
        position: Vec3,
        /// Away from the surface that was hit, or up.
        direction: Vec3,
        /// Whose color to use.
        team: Option<Id>,
    },
    /// A jolt to one player's camera.
    Shake {
        /// Whose.
        player: PlayerId,
        /// From 0 to 1.
        strength: f32,
    },
    /// A `sound` to play once.
    Sound {
        /// The `sound`.
        sound: Id,
        /// Where from; without this, alike in both ears.
        position: Option<Vec3>,
        /// The only player who hears it.
        only: Option<PlayerId>,
    },
}
