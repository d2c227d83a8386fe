//! Lines up cells of known sizes in rows and columns.

use bevy_egui::egui::{Align, Vec2, vec2};

pub trait Cell {
    fn size(&self) -> Vec2;
    /// Where it sits in a column that is wider than it.
    fn align(&self) -> Align;
}

pub struct Table<T> {
    /// Each with its corner.
    pub cells: Vec<(Vec2, T)>,
    /// The top and the height of each row.
    pub rows: Vec<(f32, f32)>,
    pub size: Vec2,
}

impl<T: Cell> Table<T> {
    /// The first column takes up any slack, so that the table is at least `width` wide.
    pub fn new(rows: Vec<Vec<T>>, width: f32, gap: Vec2) -> Self {
        let mut widths = vec![0.0_f32; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(cell.size().x);
        }
        let natural = widths.iter().map(|width| width + gap.x).sum::<f32>() - gap.x;
        if let Some(first) = widths.first_mut() {
            *first += (width - natural).max(0.0);
        }
        let (mut cells, mut spans, mut top) = (Vec::new(), Vec::new(), 0.0);
        for row in rows {
            let (height, mut left) = (row.iter().map(|cell| cell.size().y).fold(0.0, f32::max), 0.0);
            for (cell, &width) in row.into_iter().zip(&widths) {
                let slack = vec2(width, height) - cell.size();
                cells.push((vec2(left, top) + slack * vec2(cell.align().to_factor(), 0.5), cell));
                left += width + gap.x;
            }
            spans.push((top, height));
            top += height + gap.y;
        }
        Self { cells, rows: spans, size: vec2(natural.max(width), top - gap.y).max(Vec2::ZERO) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Cell for Vec2 {
        fn size(&self) -> Vec2 {
            *self
        }

        fn align(&self) -> Align {
            Align::Max
        }
    }

    #[test]
    fn columns_line_up_and_the_first_takes_the_slack() {
        let rows = vec![vec![vec2(10.0, 10.0), vec2(20.0, 4.0)], vec![vec2(30.0, 6.0)]];
        let table = Table::new(rows, 100.0, Vec2::splat(2.0));
        let corners: Vec<_> = table.cells.iter().map(|(corner, _)| *corner).collect();
        assert_eq!(corners, [vec2(68.0, 0.0), vec2(80.0, 3.0), vec2(48.0, 12.0)]);
        assert_eq!(table.size, vec2(100.0, 18.0));
    }
}
