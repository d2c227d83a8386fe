//! What is on show: the latest two moments of a match, and how far the picture is between them.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{EntityId, Id, Kind, Mode};
use starloom_loader::Catalog;
use starloom_protocol::{Cue, Drawing, EntityView, PlayerId, Shape, View, WorldTarget};

pub fn plugin(app: &mut App) {
    app.init_resource::<MatchView>()
        .init_resource::<CameraShake>()
        .init_resource::<PendingJobs>()
        .add_message::<CueMessage>()
        .configure_sets(Update, (Frame::Simulate, Frame::PlaceCamera, Frame::Draw).chain());
}

/// The steps of a frame, which run in this order in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// Swaps in reloads, sends commands, runs ticks, and fills the [`MatchView`].
    Simulate,
    /// Sets the [`MainCamera`]'s transform and field of view.
    PlaceCamera,
    /// Turns the match view into picture and sound.
    Draw,
}

/// The match that is on show, whether it is being played or is the menu's backdrop.
#[derive(Resource, Default)]
pub struct MatchView {
    /// The definitions in force: today's, unless the match has been rewound. A reload swaps the `Arc`.
    pub catalog: Arc<Catalog>,
    /// The match's `mode`. Without one the view is empty.
    pub mode: Option<Id>,
    /// The match's seed.
    pub seed: u64,
    /// Changes when another match is shown, after which entity ids mean other things.
    pub generation: u64,
    /// The tick before `current`.
    pub previous: View,
    /// The latest tick.
    pub current: View,
    /// How far the picture is from `previous` (0) to `current` (1).
    pub blend: f32,
    /// Seconds of match time in the picture. It stands still while the match is paused.
    pub time: f64,
    /// Seconds of match time since the last frame.
    pub delta: f32,
    /// Who this window's player is in the match. Behind the menu they are nobody.
    pub local_player: Option<PlayerId>,
    /// The character or vehicle that this window's player plays.
    pub player: Option<EntityId>,
    /// The character through whose eyes the camera looks.
    pub eyes: Option<EntityId>,
    /// What the inspector has the selected agent's nodes draw.
    pub inspected: Arc<Drawing>,
    /// What scripts have drawn in the world for this player.
    pub drawings: Vec<Arc<Drawing>>,
    /// Whether the match has yet to be drawn whole for the first time. Its time stands still meanwhile.
    pub is_loading: bool,
}

impl MatchView {
    /// Where an entity of the `current` view is drawn in this frame.
    pub fn pose(&self, entity: &EntityView) -> Transform {
        let before = self.previous.entity(entity.id).filter(|before| !entity.has_teleported(before)).unwrap_or(entity);
        Transform::from_translation(before.position.lerp(entity.position, self.blend))
            .with_rotation(before.rotation.slerp(entity.rotation, self.blend))
            .with_scale(entity.scale)
    }

    /// Each shape of the `drawings` and the `inspected` that shows now, with its place and the way that it is turned.
    pub fn shapes(&self) -> impl Iterator<Item = (&Shape, Transform)> {
        let shapes = [&self.inspected].into_iter().chain(&self.drawings).flat_map(|drawing| &drawing.shapes);
        shapes.filter(|shape| self.current.tick < shape.end).filter_map(|shape| {
            let (position, up) = match shape.at {
                WorldTarget::Point(point) => (point, Vec3::Y),
                WorldTarget::Entity(id) => {
                    let entity = self.current.entity(id)?;
                    (self.pose(entity).translation, entity.gravity_up.unwrap_or(entity.rotation * Vec3::Y))
                }
            };
            let upright = Transform::from_translation(position + shape.offset);
            Some((shape, upright.aligned_by(Dir3::Y, shape.up.unwrap_or(up), Dir3::Z, shape.forward)))
        })
    }

    /// What the player's orders move: their own body, or the vehicle that it is in.
    pub fn steered(&self) -> Option<&EntityView> {
        self.outermost(self.player?)
    }

    /// Whether the latest tick teleported what the player steers, and left it facing another way.
    pub fn is_player_turned(&self) -> bool {
        self.steered()
            .is_some_and(|now| self.previous.entity(now.id).is_some_and(|before| now.has_turned_suddenly(before)))
    }

    /// The entity with this id, or the vehicle that it is in.
    pub fn outermost(&self, id: EntityId) -> Option<&EntityView> {
        let body = self.current.entity(id)?;
        body.aboard.and_then(|vehicle| self.current.entity(vehicle)).or(Some(body))
    }

    /// An entity's definition, if it is of kind `K`.
    pub fn definition<K: Kind>(&self, entity: &EntityView) -> Option<&Arc<K>> {
        (entity.kind.name() == K::NAME).then(|| self.catalog.get(entity.definition)).flatten()
    }

    /// The definition of the match's mode, unless it has gone.
    pub fn mode(&self) -> Option<&Arc<Mode>> {
        self.catalog.get::<Mode>(self.mode?)
    }
}

/// Something that happened in a tick of this frame.
#[derive(Message, Clone, Debug, Deref)]
pub struct CueMessage(pub Cue);

/// Marks the one camera, which is spawned in `PreStartup` with a `Camera3d`.
#[derive(Component, Default)]
pub struct MainCamera;

/// How hard the camera is being shaken. It dies down by itself.
#[derive(Resource, Default)]
pub struct CameraShake {
    /// From 0, still, to 1, a blast at one's feet.
    pub strength: f32,
}

impl CameraShake {
    /// Shakes it harder.
    pub fn add(&mut self, strength: f32) {
        self.strength = (self.strength + strength).clamp(0.0, 1.0);
    }
}

/// Set in each frame by the drawing code, so that a screenshot can wait for the whole picture.
#[derive(Resource, Default)]
pub struct PendingJobs {
    /// How many meshes, textures and the like are still being made in the background.
    pub jobs: usize,
}

/// The parts of [`Frame::Simulate`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimulateSet {
    /// Takes in reloads and saves.
    Reload,
    /// Starts matches, and hands them new catalogs.
    Begin,
    /// Settles what the devices steer.
    Prepare,
    /// Turns the camera.
    Turn,
    /// Gathers the player's commands.
    Command,
    /// Runs the ticks, and fills the match view.
    Advance,
}

/// The match view has a new catalog.
#[derive(Message)]
pub struct CatalogChanged;

/// The definition of a kind that the main menu uses: the last in load order that is tagged `menu`.
pub fn last_for_menu(catalog: &Catalog, kind: &str) -> Option<Id> {
    let place = |id: &Id| catalog.packs().iter().position(|it| id.split(':').next() == Some(it.pack.id()));
    let tagged = catalog.shown(kind).filter(|(_, definition)| definition.tags().any(|tag| tag == "menu"));
    tagged.map(|(id, _)| id).max_by_key(place)
}

#[cfg(test)]
mod tests {
    use starloom_protocol::EntityKind;

    use super::*;

    #[test]
    fn only_a_teleport_that_changes_the_facing_turns_the_player() {
        let is_turned = |meters: f32, radians: f32| {
            let mut match_view = MatchView::default();
            match_view.previous.entities.push(EntityView::new(EntityId(1), EntityKind::Character, "t:c".into()));
            match_view.current = match_view.previous.clone();
            let body = &mut match_view.current.entities[0];
            body.position.x += meters;
            body.rotation *= Quat::from_rotation_y(radians);
            match_view.player = Some(body.id);
            match_view.is_player_turned()
        };
        assert!(is_turned(10.0, 2.0));
        assert!(!is_turned(10.0, 0.25) && !is_turned(0.1, 2.0));
    }
}
