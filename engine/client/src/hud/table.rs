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
    /// How many cells each row has.
    lengths: Vec<usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { cells: Vec::new(), rows: Vec::new(), size: Vec2::ZERO, lengths: Vec::new() }
    }
}

/// The width of each column.
fn widths<T: Cell>(rows: &[Vec<T>]) -> Vec<f32> {
    let mut widths = vec![0.0_f32; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(cell.size().x);
    }
    widths
}

impl<T: Cell> Table<T> {
    /// The first column takes up any slack, so that the table is at least `width` wide.
    pub fn new(rows: Vec<Vec<T>>, width: f32, gap: Vec2) -> Self {
        let (mut widths, lengths) = (widths(&rows), rows.iter().map(Vec::len).collect());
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
        Self { cells, rows: spans, size: vec2(natural.max(width), top - gap.y).max(Vec2::ZERO), lengths }
    }

    /// Takes it apart, and has each cell `narrow` to its column's share of `room`. Narrow columns keep their width.
    pub fn squeeze(self, room: f32, gap: f32, mut narrow: impl FnMut(&mut T, f32)) -> Vec<Vec<T>> {
        let mut cells = self.cells.into_iter().map(|(_, cell)| cell);
        let mut rows: Vec<Vec<T>> = self.lengths.iter().map(|&length| cells.by_ref().take(length).collect()).collect();
        let mut widths = widths(&rows);
        widths.sort_by(f32::total_cmp);
        let (mut left, mut share) = (room - gap * (widths.len() as f32 - 1.0), f32::INFINITY);
        for (width, sharers) in widths.iter().zip((1..=widths.len()).rev()) {
            share = left / sharers as f32;
            left -= width.min(share);
        }
        rows.iter_mut().flatten().for_each(|cell| narrow(cell, share));
        rows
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

    #[test]
    fn the_wide_columns_share_what_the_narrow_leave() {
        let check = |widths: &[f32], expected: &[f32]| {
            let table =
                Table::new(vec![widths.iter().map(|&width| vec2(width, 1.0)).collect()], 0.0, Vec2::splat(10.0));
            let rows = table.squeeze(200.0, 10.0, |cell: &mut Vec2, share| cell.x = cell.x.min(share));
            assert_eq!(rows[0].iter().map(|cell| cell.x).collect::<Vec<_>>(), expected);
        };
        check(&[500.0, 30.0], &[160.0, 30.0]);
        check(&[300.0, 20.0, 100.0], &[80.0, 20.0, 80.0]);
        check(&[50.0, 60.0], &[50.0, 60.0]);
    }
}
