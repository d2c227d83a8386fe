//! Measurements in a process of their own.

use std::process::{Command, Stdio};

use crate::{Outcome, PROBES};

pub const FLAG: &str = "--probe";

/// Runs one of [`PROBES`] in a fresh process, and returns its figures.
pub fn run(name: &str, argument: impl AsRef<std::ffi::OsStr>) -> Outcome<Vec<f64>> {
    let output =
        Command::new(std::env::current_exe()?).args([FLAG, name]).arg(argument).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the probe `{name}` failed").into());
    }
    Ok(String::from_utf8(output.stdout)?.lines().map(str::parse).collect::<Result<_, _>>()?)
}

/// The other end of [`run`].
pub fn serve(name: &str, argument: &str) -> Outcome {
    let (_, probe) = PROBES.iter().find(|probe| probe.0 == name).ok_or("there is no such probe")?;
    probe(argument)?.into_iter().for_each(|figure| println!("{figure}"));
    Ok(())
}

/// The most memory that this process has had resident, in MiB. It is NaN except on Linux.
pub fn peak_memory() -> f64 {
    status_in_mib("VmHWM:")
}

/// A line of the kernel's account of this process, such as `VmRSS:`.
pub fn status_in_mib(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(f64::NAN) / 1024.0
}
