//! Optional mechanisms. Nothing outside this folder names one, so deleting one takes its file and its lines here.

mod aim_assist;
mod colored_shields;
mod grapple;
mod knock_down;
mod ride;

use crate::registry::SimBuilder;

pub fn register(sim: &mut SimBuilder) {
    ride::register(sim);
    grapple::register(sim);
    knock_down::register(sim);
    colored_shields::register(sim);
    aim_assist::register(sim);
}
