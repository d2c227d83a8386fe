//! Courses through space.

use crate::{Color, Prop, Ref};

kind! {
    /// A smooth course of Bézier curves. A prop can follow one, and a whole match can ride one.
    Track as "track" {
        /// What it passes through, in order. It needs two.
        points: Vec<TrackPoint> = Vec::new(),
        /// Whether the last point joins the first. On a track that is not closed, riders go there and back.
        closed: bool = true,
        /// The speed at points that give none.
        #[schemars(range(min = 0.01, max = 2000))]
        speed: f32 = 10.0,
        /// Whether a prop that follows it turns to face along it.
        turns: bool = true,
        /// How much of its slopes and turns is felt in a match that rides it. At 0 gravity stays as it is.
        #[schemars(range(min = 0, max = 1))]
        felt: f32 = 1.0,
        /// How it is drawn round a match that rides it.
        rails: Rails = Rails::default(),
    }
}

table! {
    /// A place that a track passes through.
    TrackPoint {
        /// Where it is.
        #[schemars(inner(range(min = -1_000_000, max = 1_000_000)))]
        position: [f32; 3] = [0.0; 3],
        /// From here to the Bézier control point ahead; the one behind mirrors it. Without it, a sixth of the way from
        /// the point before to the point after.
        #[schemars(inner(range(min = -1_000_000, max = 1_000_000)))]
        handle: Option<[f32; 3]> = None,
        /// Roughly where a rider's top points.
        #[schemars(inner(range(min = -1_000_000, max = 1_000_000)))]
        up: [f32; 3] = [0.0, 1.0, 0.0],
        /// The speed here. Between two points it changes evenly.
        #[schemars(range(min = 0.01, max = 2000))]
        speed: Option<f32> = None,
        /// A word for the stretch that starts here, which scripts read from `game:ahead`.
        note: Option<String> = None,
        /// Drawn here, facing those who come, with its origin midway between the rails. It is only for show.
        sign: Option<Ref<Prop>> = None,
    }
}

table! {
    /// Two rails on sleepers. They are only for show.
    Rails {
        /// The distance between them. 0 is no rails.
        #[schemars(range(min = 0, max = 1000))]
        gauge: f32 = 4.0,
        /// How far below the match's origin they run.
        #[schemars(range(min = -1000, max = 1000))]
        drop: f32 = 2.0,
        /// Their color.
        color: Color = Color::hex(0x7fd4ff),
        /// How brightly they shine.
        #[schemars(range(min = 0))]
        glow: f32 = 1.0,
    }
}
