//! Turns scrolling into steps: one for a notch of a wheel, and one for a swipe on a trackpad.

use bevy::input::mouse::MouseScrollUnit;

/// Pixels that fingers must travel to make a swipe.
const SWIPE: f32 = 20.0;
/// Seconds without scrolling that end a swipe, with the glide that follows it.
const REST: f32 = 0.15;

#[derive(Default)]
pub struct Wheel {
    /// Since the last step. A fine wheel reports a notch in parts.
    notches: f32,
    /// Since the swipe began.
    pixels: f32,
    seconds_at_rest: f32,
}

impl Wheel {
    /// 1 for up, -1 for down or 0, from the scrolling in a frame that took `seconds`.
    ///
    /// A frame makes one step at most, because winit reports some wheels' notches twice under X11.
    pub fn step(&mut self, scrolled: impl Iterator<Item = (MouseScrollUnit, f32)>, seconds: f32) -> i32 {
        let mut step = 0.0;
        self.seconds_at_rest += seconds;
        for (unit, amount) in scrolled.filter(|(_, amount)| *amount != 0.0) {
            self.seconds_at_rest = 0.0;
            let onward = |so_far: f32| if so_far * amount > 0.0 { so_far } else { 0.0 };
            match unit {
                MouseScrollUnit::Line => {
                    // macOS scales a notch by the wheel's speed.
                    let amount = if cfg!(target_os = "macos") { amount.signum() } else { amount };
                    self.notches = onward(self.notches) + amount;
                    // Parts need not add up exactly.
                    let whole = (self.notches * 1.01).trunc();
                    (step, self.notches) = (step + whole, self.notches - whole);
                }
                MouseScrollUnit::Pixel => {
                    let before = onward(self.pixels);
                    self.pixels = before + amount;
                    if before.abs() < SWIPE && self.pixels.abs() >= SWIPE {
                        step += amount.signum();
                    }
                }
            }
        }
        if self.seconds_at_rest > REST {
            self.pixels = 0.0;
        }
        (step as i32).signum()
    }
}

#[cfg(test)]
mod tests {
    use MouseScrollUnit::{Line, Pixel};

    use super::*;

    /// The steps that frames with these amounts make.
    fn steps(unit: MouseScrollUnit, frames: &[&[f32]]) -> Vec<i32> {
        let mut wheel = Wheel::default();
        let steps = frames.concat().into_iter().map(|amount| wheel.step([(unit, amount)].into_iter(), 1.0 / 60.0));
        steps.filter(|step| *step != 0).collect()
    }

    #[test]
    fn a_swipe_is_one_step_however_long() {
        let swipe = [2.0, 9.0, 40.0, 90.0, 60.0, 0.0, 30.0, 22.0, 9.0, 1.0];
        assert_eq!(steps(Pixel, &[&swipe]), [1]);
        assert_eq!(steps(Pixel, &[&swipe, &[0.0; 12], &swipe, &swipe.map(|it| -it)]), [1, 1, -1]);
        assert_eq!(steps(Pixel, &[&[1.0, 2.0, -1.0]]), [0; 0]);
    }

    #[test]
    #[cfg(not(target_os = "macos"))]
    fn a_notch_is_one_step_however_fine_the_wheel() {
        assert_eq!(steps(Line, &[&[1.0, 1.0, -1.0, 3.0]]), [1, 1, -1, 1]);
        assert_eq!(steps(Line, &[&[0.125; 12], &[0.0; 60], &[0.125; 4]]), [1, 1]);
        assert_eq!(steps(Line, &[&[-1.0 / 12.0; 36]]), [-1; 3]);
        assert_eq!(steps(Line, &[&[0.5], &[-0.25; 4]]), [-1]);
    }
}
