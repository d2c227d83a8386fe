//! How long it takes to plot a new expression's 30 seconds, with 130 of base's soldiers fighting.

use starloom_sim::{Expression, Inquiry, Question, Sim};

use crate::Outcome;
use crate::history::{PLAYED, play, start};
use crate::report::{self, median, timed};

const ROUNDS: usize = 5;
const PATH: &str = "game.memory.soldiers[1].memory.target";

pub fn run() -> Outcome {
    let mut sim = start("fighting")?;
    sim.keep_history();
    play(&mut sim, PLAYED);
    for (name, text) in [("a path", PATH), ("a search", "#game:near(game.memory.soldiers[1].position, 20)")] {
        let (mut plain, mut plotted) = (Vec::new(), Vec::new());
        // In turns, so that a machine that is busy for a while slows both alike.
        for _ in 0..ROUNDS {
            plain.push(replay(&mut sim)?);
            plotted.push(plot(&mut sim, text, false)?);
        }
        report::ratio(&format!("plotting 30 s of {name}"), median(&plotted), "ms", median(&plain), 1.2);
    }
    report::figure("plotting a path, and then finding its writers", plot(&mut sim, PATH, true)?, "ms");
    report::figure(
        "plotting a function, which freezes all memory",
        plot(&mut sim, "(function() return 1 end)()", false)?,
        "ms",
    );
    Ok(())
}

/// The milliseconds that it takes to rewind to the start of the timeline, and run all of it again.
fn replay(sim: &mut Sim) -> Outcome<f64> {
    let (result, time) = timed(|| sim.span().try_for_each(|tick| sim.seek(tick).map(|()| _ = sim.take_cues())));
    Ok(result.map(|()| time)?)
}

fn plot(sim: &mut Sim, text: &str, wants_writers: bool) -> Outcome<f64> {
    let question = Question { pack: "crowd".into(), agent: None, expression: Expression::new(text)? };
    sim.inquire(&Inquiry::default());
    let inquiry = Inquiry { questions: vec![question.clone()], wants_writers, ..Inquiry::default() };
    let ((), time) = timed(|| sim.inquire_and_wait(&inquiry));
    let plot = sim.plot(&question).filter(|plot| plot.from <= *sim.span().start());
    let has_values = plot.is_some_and(|plot| plot.samples.iter().any(|sample| sample.value.is_ok()));
    if has_values { Ok(time) } else { Err(format!("`{text}` was not plotted").into()) }
}
