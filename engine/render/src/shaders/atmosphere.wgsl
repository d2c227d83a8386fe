// An atmosphere, from how near a line of sight passes to the ground and how much air it crosses.
//
// The mesh is a set of rings, which are laid round the planet's outline as the camera sees it and pushed to the far
// side of the air. The air changes smoothly from ring to ring, so it is worked out only at their corners.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import starloom::environment::{PlanetParams, environment, dusk, air_light, safe_asin, safe_normalize, safe_sqrt}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> globe: PlanetParams;

// The air fades to nothing at this many times its depth, as `planet/atmosphere.rs` also has it.
const REACH = 1.6;
const PI = 3.1415927;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

// `around` is a direction in a plane; `outward` runs from 0, just inside the planet's outline, to 1, where air ends.
fn line_of_sight(eye: vec3f, top: f32, around: vec2f, outward: f32) -> vec3f {
    let range = max(length(eye), 1e-6);
    let down = -eye / range;
    let east = safe_normalize(cross(down, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(down.y) > 0.9)));
    let last = select(PI, safe_asin(top / range), range > top);
    let angle = mix(safe_asin(min(0.94 / range, 0.99)), last, outward * (0.4 + 0.6 * outward));
    return down * cos(angle) + (east * around.x + cross(down, east) * around.y) * sin(angle);
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    // Lengths are in planet radii.
    let eye = (view.world_position - get_world_from_local(in.instance_index)[3].xyz) / globe.radius;
    let top = 1.0 + max(globe.depth * REACH, 1e-5);
    let ray = line_of_sight(eye, top, in.position.xy, in.position.z);
    let ahead = -dot(eye, ray);
    let middle = eye + ray * ahead;
    let half_chord = safe_sqrt(top * top - dot(middle, middle));
    let exit = ahead + half_chord;
    let crossed = max(exit - max(ahead - half_chord, 0.0), 0.0);
    let lowest = eye + ray * max(ahead, 0.0);
    let low = saturate((top - length(lowest)) / (top - 1.0));
    let thick = low * low * saturate(crossed / (1.6 * safe_sqrt(top * top - 1.0)));

    // From within, even the thin air overhead is a blue sky.
    let within = smoothstep(0.0, 0.6, (top - length(eye)) / (top - 1.0));
    let cover = saturate(thick * mix(thick, 1.0, 0.2 + 0.6 * within) * 1.15 + within * 0.045);
    let noon = dot(safe_normalize(mix(lowest, eye + ray * 0.3, 0.7 * within)), environment.sun_direction);
    let light = air_light(globe.air, noon, cover);
    let deep = light * mix(globe.air, vec3f(1.0), 0.35) + vec3f(0.02, 0.0, 0.25) * light.r;
    let pale = mix(light, vec3f(max(light.r, max(light.g, light.b))), 0.45 - 0.35 * dusk(noon));
    let color = mix(mix(deep, light, saturate(cover * 2.0)), pale, smoothstep(0.4, 1.0, cover));

    // The sky is kept behind the ships that fly just over the air.
    let range = max(max(exit, within * 1.6) * globe.radius, 0.2);
    let position = view.clip_from_world * vec4f(view.world_position + ray * range, 1.0);
    return Varyings(position, vec4f(color * cover * (1.35 - 0.35 * cover), cover * (0.3 + 0.7 * cover)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // A little noise hides the steps of an 8-bit screen.
    let noise = fract(dot(in.position.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(in.color.rgb * (1.0 + noise * 0.025), in.color.a);
}
