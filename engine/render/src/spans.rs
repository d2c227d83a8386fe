//! A `tracing` span round each frame, and one inside it for each of its steps.

use bevy::log::tracing::Span;
use bevy::log::tracing::span::EnteredSpan;
use bevy::prelude::*;

use crate::view::Frame;

pub fn plugin(app: &mut App) {
    app.init_non_send::<OpenSpans>()
        .add_systems(First, enter(|| info_span!("frame")))
        .add_systems(
            Update,
            (
                enter(|| info_span!("simulate")).before(Frame::Simulate),
                (exit, enter(|| info_span!("place_camera"))).chain().after(Frame::Simulate).before(Frame::PlaceCamera),
                (exit, enter(|| info_span!("draw"))).chain().after(Frame::PlaceCamera).before(Frame::Draw),
                exit.after(Frame::Draw),
            )
                .chain(),
        )
        .add_systems(Last, exit);
}

/// From the outermost inward. A span must be left on the thread that entered it, so they stay on the main one.
#[derive(Default)]
struct OpenSpans(Vec<EnteredSpan>);

fn enter(span: fn() -> Span) -> impl Fn(NonSendMut<OpenSpans>) {
    move |mut open| open.0.push(span().entered())
}

fn exit(mut open: NonSendMut<OpenSpans>) {
    open.0.pop();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_runs_inside_its_own_span_and_the_frame_s() {
        let check = |open: NonSend<OpenSpans>| assert_eq!(open.0.len(), 2);
        let mut app = App::new();
        app.add_plugins((crate::view::plugin, plugin));
        for step in [Frame::Simulate, Frame::PlaceCamera, Frame::Draw] {
            app.add_systems(Update, check.in_set(step));
        }
        app.update();
        assert!(app.world().non_send::<OpenSpans>().0.is_empty());
    }
}
