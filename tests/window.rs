//! The window, on a screen of the test's own. These need `Xvfb`, `xdotool` and a software Vulkan driver.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Files, Live, Machine, finish, pack};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const RED: usize = 0;
const GREEN: usize = 1;

/// An X server whose picture is a file.
struct Screen {
    server: Child,
    display: String,
    picture: PathBuf,
}

impl Screen {
    fn start(machine: &Machine) -> Self {
        let mut command = machine.program("Xvfb");
        command.args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -fbdir .".split(' '));
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is not installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        Self { server, display: format!(":{number}"), picture: machine.path("Xvfb_screen0") }
    }

    fn play(&self, machine: &Machine, arguments: &str) -> Command {
        let mut command = machine.command(&format!("play --quality low {arguments}"));
        command.env("DISPLAY", &self.display);
        command
    }

    /// Waits until `is_shown` holds of the screen's pixels.
    #[track_caller]
    fn until(&self, is_shown: impl Fn(&dyn Fn(u32, u32) -> [u8; 3]) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            // An XWD file ends with its pixels, as blue, green, red and a spare byte.
            let file = std::fs::read(&self.picture).unwrap();
            let pixels = file[file.len() - 1280 * 720 * 4..].as_chunks::<4>().0;
            let pixel = |x, y| {
                let [blue, green, red, _] = pixels[(y * 1280 + x) as usize];
                [red, green, blue]
            };
            if is_shown(&pixel) {
                return;
            }
            assert!(Instant::now() < deadline, "it never showed; the middle of the screen is {:?}", middle(pixel));
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits until the middle of the screen is mostly of one primary color.
    #[track_caller]
    fn until_it_shows(&self, primary: usize) {
        self.until(|pixel| is_mostly(middle(pixel), primary));
    }

    fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is not installed").success());
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Killed outright, it would leave its socket behind.
        if !Command::new("kill").arg(self.server.id().to_string()).status().is_ok_and(|status| status.success()) {
            _ = self.server.kill();
        }
        _ = self.server.wait();
    }
}

/// The mean color of the middle 100 by 100 pixels.
fn middle(pixel: impl Fn(u32, u32) -> [u8; 3]) -> [u32; 3] {
    let pixels: Vec<_> = (590..690).flat_map(|x| (310..410).map(move |y| (x, y))).map(|(x, y)| pixel(x, y)).collect();
    [0, 1, 2].map(|primary| pixels.iter().map(|pixel| u32::from(pixel[primary])).sum::<u32>() / 10_000)
}

fn is_mostly(color: [u32; 3], primary: usize) -> bool {
    color[primary] > 60 && (0..3).all(|other| other == primary || color[other] * 2 < color[primary])
}

/// A mode with one smooth planet, all of one color, which a spectator has in the middle of their view.
fn world(color: &str) -> Files {
    let colors = ["sea", "shore", "land", "hill", "cliff", "peak"].map(|part| format!("colors.{part} = \"{color}\"\n"));
    let content =
        "[mode.m]\nscript = \"scripts/m.lua\"\n[planet.p]\natmosphere.depth = 0\n".to_owned() + &colors.concat();
    let script =
        "return { start = function(game) game:spawn('planet', 'p', { position = vector.zero }) print('up') end }";
    pack("t", &content).with("scripts/m.lua", script)
}

#[test]
fn replacing_a_zip_repaints_the_planet() {
    let machine = Machine::new();
    machine.put("t.zip", &world("#ff0000"));
    let screen = Screen::start(&machine);
    let mut game = Live::start(screen.play(&machine, "t:m --json"));
    game.until("log", "up");
    screen.until_it_shows(RED);

    machine.put("t.zip", &world("green"));
    assert_eq!(game.until("reload_rejected", "")["diagnostics"][0]["file"], "content/a.toml");
    screen.until_it_shows(RED);

    machine.put("t.zip", &world("#00ff00"));
    assert_eq!(game.until("reloaded", "")["packs"][0], "t");
    screen.until_it_shows(GREEN);
}

#[test]
fn quality_can_be_changed_both_ways_during_a_match() {
    let machine = Machine::new();
    machine.put("t.zip", &world("#ff0000"));
    let screen = Screen::start(&machine);
    let _game = Live::start(screen.play(&machine, "t:m --json"));
    screen.until_it_shows(RED);

    let (resume, settings, [low, medium, high]) = ((520, 268), (640, 451), [325, 415, 505].map(|x| (x, 189)));
    let click = |(x, y)| screen.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1"));
    let is_chosen = |[red, _, blue]: [u8; 3]| red < 60 && blue > 130;
    screen.xdotool("search --onlyvisible --name Starloom windowfocus --sync key Escape");
    screen.until(|pixel| pixel(resume.0, resume.1)[GREEN] > 180);
    for (clicked, chosen) in
        [(settings, low), (high, high), (medium, medium), (low, low), (medium, medium), (high, high)]
    {
        click(clicked);
        screen.until(|pixel| is_chosen(pixel(chosen.0, chosen.1)));
    }
}

#[test]
#[cfg(unix)]
fn a_match_is_saved_when_the_game_is_told_to_stop_or_loses_its_display() {
    for signals in [&["INT"][..], &["HUP", "TERM"], &[]] {
        let machine = Machine::new();
        let script = "return { tick = function(game) if game.tick % 10 == 0 then print(game.tick) end end }";
        machine.put("t", &pack("t", "[mode.m]\nscript = 'scripts/m.lua'").with("scripts/m.lua", script));
        machine.play("t:m --ticks 600 --save s.save", 0);
        let screen = Screen::start(&machine);
        let mut game = Live::start(screen.play(&machine, "--load s.save --json"));
        game.until("log", "630");
        game.signal(signals);
        if signals.is_empty() {
            drop(screen);
        }
        game.wait();
        let saves: Vec<_> = std::fs::read_dir(machine.path("home/saves")).unwrap().flatten().collect();
        assert_eq!(saves.len(), 1, "{signals:?}");
        assert!(starloom_sim::Save::read(&saves[0].path()).unwrap().summary().tick >= 630);
    }
}

#[test]
fn a_save_is_photographed() {
    let machine = Machine::new();
    machine.put("t", &world("#00ff00"));
    machine.play("t:m --ticks 5 --save s.save", 0);
    let screen = Screen::start(&machine);
    finish(&mut screen.play(&machine, "--load s.save --screenshot out/s.png --ticks 30"), 0);
    let picture = image::open(machine.path("out/s.png")).unwrap().into_rgb8();
    assert!(is_mostly(middle(|x, y| picture[(x, y)].0), GREEN));
}

#[test]
fn what_cannot_be_opened_is_explained() {
    let machine = Machine::new();
    machine.run("", 1).says("there is no display");
    machine.run("play --screenshot s.bmp", 2).says(".png");
    machine.put("t", &world("#00ff00"));
    machine.run("play --load mods/t/pack.toml", 1).says("pack.toml");
    let screen = Screen::start(&machine);
    finish(&mut screen.play(&machine, "t:n"), 1).says("did you mean `t:m`?");
    finish(&mut screen.play(&machine, "t:m --safe"), 1).says("there is no mode `t:m`");
    finish(machine.command("play").env("DISPLAY", format!("{}.9", screen.display)), 1).says("cannot open");
    finish(screen.play(&machine, "t:m").env("VK_ICD_FILENAMES", "none.json"), 1).says("Vulkan driver");
}
