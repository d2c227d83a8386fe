// An atmosphere, from how near a line of sight passes to the ground and how much air it crosses.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import starloom::environment::{Globe, environment, air_light}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> globe: Globe;

// The air fades to nothing at this many times its depth. `planet/air.rs` makes the ball that large.
const REACH = 1.6;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    // Lengths are in planet radii.
    let eye = (view.world_position - globe.center) / globe.radius;
    let ray = normalize(in.world_position.xyz - view.world_position);
    let top = 1.0 + globe.depth * REACH;
    let ahead = -dot(eye, ray);
    let middle = eye + ray * ahead;
    let half_chord = sqrt(max(top * top - dot(middle, middle), 0.0));
    let entry = max(ahead - half_chord, 0.0);
    let crossed = max(ahead + half_chord - entry, 0.0);
    let lowest = eye + ray * max(ahead, 0.0);
    let low = saturate((top - length(lowest)) / (top - 1.0));
    let thick = low * low * saturate(crossed / (1.7 * sqrt(top * top - 1.0)));

    // From within, even the thin air overhead is a blue sky.
    let within = smoothstep(0.0, 0.6, (top - length(eye)) / (top - 1.0));
    let cover = saturate(thick * mix(thick, 1.0, 0.25 + 0.75 * within) + within * 0.1);
    let noon = dot(normalize(lowest + ray * min(crossed, 1.0) * 0.35 * within), environment.sun_direction);
    let light = air_light(globe.air, noon);
    let deep = light * mix(globe.air, vec3f(1.0), 0.35);
    let pale = mix(light, vec3f(max(light.r, max(light.g, light.b))), 0.5);
    let color = mix(mix(deep, light, saturate(cover * 2.0)), pale, smoothstep(0.45, 1.0, cover));

    // A little noise hides the steps of an 8-bit screen.
    let noise = fract(dot(in.position.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(color * cover * (1.25 - 0.25 * cover + noise * 0.03), cover * (0.3 + 0.7 * cover));
}
