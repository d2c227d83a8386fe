//! `starloom galaxy`: a galaxy's stars, with no window.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use rayon::prelude::*;
use starloom_galaxy::{Generator, Pose};
use starloom_kinds::Id;
use starloom_pack::{Error, printable, write_atomically_with};

use crate::output::{self, BOLD};
use crate::outputs::{self, GALAXY_TITLE, STAR_COLUMNS, Sort};
use crate::{Context, Outcome, load, signals};

/// Stars are written this many at a time, so that memory does not grow with their number.
const BATCH: u32 = 1 << 18;
/// Pixels along each side of the picture.
const PICTURE_SIDE: u32 = 1280;

/// The arguments of `galaxy`.
#[derive(clap::Args)]
pub struct Args {
    /// The galaxy's whole id, as `starloom list galaxy` shows it
    id: String,
    /// Where the random numbers start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write every star, as index,x,y,z,w,star
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    csv: Option<PathBuf>,
    /// Write a picture of it from above
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    png: Option<PathBuf>,
}

/// Writes what was asked for, and says how many stars there are of each class.
pub fn run(args: Args, context: &Context) -> Outcome {
    outputs::check_both([(Sort::Stars, &args.csv), (Sort::Galaxy, &args.png)])?;
    let loaded = load::load(context)?;
    let (_, id) = load::definition(&loaded, "galaxy", &args.id)?;
    load::mention_failures(&loaded);
    let generator = loaded
        .catalog
        .galaxy_generator(id, args.seed)
        .ok_or_else(|| Error::new(format!("the galaxy `{id}` is abstract, so it is only a parent")))?;
    let deferred = signals::defer();
    if let Some(path) = &args.csv {
        write_atomically_with(path, |file| write_csv(&generator, file)).map_err(Error::io("write", path))?;
    }
    if let Some(path) = &args.png {
        write_atomically_with(path, |file| write_png(&generator, file)).map_err(Error::io("write", path))?;
    }
    drop(deferred);
    signals::check()?;

    let (stars, classes) = (generator.count(), census(&generator));
    if context.json {
        output::json(&serde_json::json!({ "id": id, "seed": args.seed, "stars": stars, "classes": classes }));
    } else {
        say!("{BOLD}{id}{BOLD:#} with seed {} has {stars} stars.", args.seed);
        for (class, count) in classes {
            say!("  {:<24} {count:>10} {:>5.1}%", printable(&class), 100.0 * count as f64 / f64::from(stars));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_csv(generator: &Generator, file: &mut impl Write) -> io::Result<()> {
    writeln!(file, "{STAR_COLUMNS}")?;
    let count = generator.galaxy().stars;
    let batches = (0..count).step_by(BATCH as usize).map(|first| Vec::from_iter(first..count.min(first + BATCH)));
    for batch in batches.chain([generator.placed().map(|(_, index)| index).collect()]) {
        signals::check().map_err(io::Error::other)?;
        let blank = || csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        let add_row = |mut rows: csv::Writer<_>, index| {
            let star = generator.star(index);
            // As text, a number near 0 gets no exponent.
            let [x, y, z, w] = star.place.position.extend(star.place.w).to_array().map(|number| number.to_string());
            rows.serialize((index, x, y, z, w, star.class.map(|class| class.as_str()))).map(|()| rows)
        };
        let pieces: Vec<_> = batch.into_par_iter().try_fold(blank, add_row).collect();
        for piece in pieces {
            file.write_all(&piece?.into_inner().map_err(csv::IntoInnerError::into_error)?)?;
        }
    }
    Ok(())
}

fn write_png(generator: &Generator, file: &mut impl Write) -> io::Result<()> {
    let picture = image::DynamicImage::from(Pose::FACE_ON.portrait(generator, PICTURE_SIDE)).into_rgb8();
    let mut encoder = png::Encoder::new(file, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk("Title".into(), GALAXY_TITLE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture)?;
    Ok(writer.finish()?)
}

fn census(generator: &Generator) -> BTreeMap<Id, u64> {
    let add = |mut counts: BTreeMap<Id, u64>, (class, count): (Id, u64)| {
        *counts.entry(class).or_default() += count;
        counts
    };
    let placed: Vec<_> = generator.placed().map(|(_, index)| generator.star(index)).collect();
    let classes = generator.stars().chain(placed).filter_map(|star| Some((star.class?, 1)));
    classes.fold(BTreeMap::new, add).reduce(BTreeMap::new, |one, other| other.into_iter().fold(one, add))
}
