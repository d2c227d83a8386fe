// Lights a surface corner by corner, for low quality. Facets are flat, so little is lost, and a pixel costs next to nothing.
// Where color varies within a facet, its corners are lit twice and a pixel only chooses between the two.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::{get_world_from_local, get_tag}, mesh_view_bindings::view}
#import starloom::environment::{environment, posed_normal}
#import starloom::light::{
    Surface, params, locate, vertex_colored, water, surf_line, map_level, map_color, ring_color, is_dissolved, lamplight, glass_color, shade,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
#ifdef WATER
    @location(1) other_color: vec3f,
    @location(2) foam: f32,
#endif
#ifdef MAP
    @location(1) other_color: vec3f,
    @location(2) up: vec3f,
    @location(3) @interpolate(flat) level: f32,
#endif
#ifdef CLEAR
    @location(1) opacity: f32,
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let pose = get_world_from_local(in.instance_index);
    let position = pose * vec4f(in.position, 1.0);
    let normal = posed_normal(pose, in.normal);
    let point = locate(position.xyz, pose[3].xyz);
    let lamps = lamplight(position.xyz, normal);
    let none = vec3f(0.0);
    var out: Varyings;
    out.position = view.clip_from_world * position;
#ifdef VERTEX_COLORED
    let tag = get_tag(in.instance_index);
    out.color = shade(point, vertex_colored(in.color, in.uv, normal, tag), tag, 1.0, lamps);
#endif
#ifdef GLASS
    let tag = get_tag(in.instance_index);
    let glass = glass_color(point, normal, shade(point, vertex_colored(in.color, in.uv, normal, tag), tag, 1.0, lamps), in.color.a * params.tint.a);
    out.color = glass.rgb;
    out.opacity = glass.a;
    if in.color.a < environment.faintest_glass {
        out.position = vec4f(0.0, 0.0, 0.0, 1.0);
    }
#endif
#ifdef WATER
    out.color = shade(point, water(in.color, in.uv, normal, 0.0), 0u, 1.0, lamps);
    out.other_color = shade(point, water(in.color, in.uv, normal, 1.0), 0u, 1.0, lamps);
    out.foam = surf_line(in.uv.x, point.up);
#endif
#ifdef MAP
    out.color = shade(point, Surface(none, none, normal, 0.0), 0u, 1.0, lamps);
    out.other_color = shade(point, Surface(vec3f(1.0), none, normal, 0.0), 0u, 1.0, lamps);
    out.up = point.up;
    out.level = map_level(point);
#endif
#ifdef RINGS
    out.color = ring_color(point, in.color).rgb;
    out.opacity = in.color.a;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
#ifdef WATER
    color = mix(color, in.other_color, saturate(in.foam));
#endif
#ifdef MAP
    color = mix(color, in.other_color, map_color(in.up, in.level));
#endif
#ifdef DISSOLVES
    if is_dissolved(in.position.xyz) {
        discard;
    }
#endif
#ifdef CLEAR
    return vec4f(color, in.opacity);
#else ifdef BLENDED
    return vec4f(color, params.tint.a);
#else
    return vec4f(color, 1.0);
#endif
}
