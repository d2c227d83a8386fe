// A shield: a skin of light that is brightest at its rim, and the lines of a lattice.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::{get_world_from_local, get_tag}, mesh_view_bindings::view}
#import starloom::environment::{environment, posed_normal, safe_normalize, safe_pow, tag_color}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    // From 0, where it faces the camera, to 1, where it is seen edge on.
    @location(1) edge: f32,
    // The light that it has even where it faces the camera.
    @location(2) body: f32,
}

// The mesh is a ball of radius 1, and a corner's first UV is how much of a line it is.
@vertex
fn vertex(in: Vertex) -> Varyings {
    let pose = get_world_from_local(in.instance_index);
    let position = pose * vec4f(in.position, 1.0);
    let normal = posed_normal(pose, in.position);
    let facing = dot(normal, safe_normalize(view.world_position - position.xyz));

    // `mesh_tags.rs` packs the tag: a color, how hard it was just hit, and how strong it is.
    let tag = get_tag(in.instance_index);
    let struck = f32((tag >> 24u) & 15u) / 15.0;
    let strength = f32(tag >> 28u) / 15.0;
    let color = mix(tag_color(tag), vec3f(1.0), 0.04 + 0.3 * struck);
    let pulse = safe_pow(0.5 + 0.5 * sin(in.position.y * 4.0 + in.position.x * 1.5 - environment.time * 1.5), 4.0);
    let body = mix(0.02 + 0.03 * pulse, 0.2 + 0.35 * pulse, in.uv.x) + 0.25 * struck;
    let light = vec4f(color * 1.3, 0.55) * strength;
    return Varyings(view.clip_from_world * position, light, (1.0 - abs(facing)) * (1.0 - in.uv.x), body);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // It fades just short of its outline, which hides the mesh's corners.
    return in.color * (in.body + in.edge * in.edge * in.edge * 1.3) * saturate((0.92 - in.edge) * 7.0);
}
