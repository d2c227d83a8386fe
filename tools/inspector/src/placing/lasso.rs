//! The shape that a drag over nothing selects by.

use bevy_egui::egui::Pos2;

/// What a lasso encloses. A stroke that is nearly straight is the diagonal of a box.
pub fn outline(points: Vec<Pos2>) -> Vec<Pos2> {
    let length: f32 = points.array_windows().map(|[one, other]| one.distance(*other)).sum();
    match points[..] {
        [first, .., last] if length < first.distance(last) * 1.1 => {
            vec![first, Pos2::new(last.x, first.y), last, Pos2::new(first.x, last.y)]
        }
        _ => points,
    }
}

/// A point is inside if a line from it to the right crosses the outline an odd number of times.
pub fn encloses(outline: &[Pos2], point: Pos2) -> bool {
    let crosses = |(one, other): &(&Pos2, &Pos2)| {
        (one.y > point.y) != (other.y > point.y)
            && point.x < one.x + (point.y - one.y) / (other.y - one.y) * (other.x - one.x)
    };
    outline.iter().zip(outline.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::pos2;

    use super::*;

    #[test]
    fn a_lasso_encloses_and_a_straight_stroke_is_a_box() {
        let triangle = outline(vec![pos2(0.0, 0.0), pos2(10.0, 0.0), pos2(10.0, 10.0)]);
        let stroke = outline(vec![pos2(0.0, 0.0), pos2(5.0, 5.5), pos2(10.0, 10.0)]);
        let inside =
            |outline: &[_]| [pos2(8.0, 2.0), pos2(2.0, 8.0), pos2(11.0, 2.0)].map(|point| encloses(outline, point));
        assert_eq!((inside(&triangle), inside(&stroke)), ([true, false, false], [true, true, false]));
    }
}
