// Unlit quads, whose color is added to the picture and whose alpha is taken from it.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import starloom::environment::{environment, tone}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var sprite_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var sprite_sampler: sampler;

// The color that `camera.rs` clears the picture to.
const SPACE = vec3f(0.002, 0.003, 0.009);

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var color = in.color;
#ifdef FAINT
    color *= 1.0 - 0.8 * environment.daylight;
#endif
#ifdef DISTANT
    // By day, less of the sky's own color is added, or everything would look pale.
    color *= vec4f(1.15 + (0.4 - environment.nearest.air * 0.6) * environment.daylight, 1.0);
    // A direction has no place, so it stays put as the camera moves, and lies behind everything.
    let position = view.clip_from_world * (get_world_from_local(in.instance_index) * vec4f(in.position, 0.0));
#else
    let position = view.clip_from_world * (get_world_from_local(in.instance_index) * vec4f(in.position, 1.0));
#endif
    return Varyings(position, in.uv, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var texel = textureSampleLevel(sprite_texture, sprite_sampler, in.uv, 0.0);
#ifdef DISTANT
    // The sky's large pictures hold square roots, which a software renderer reads several times quicker than sRGB.
    texel = vec4f(texel.rgb * texel.rgb * texel.a, texel.a);
#endif
#ifdef DEEP
    return vec4f(texel.rgb * in.color.rgb + SPACE, 1.0);
#else
    return vec4f(tone(texel.rgb * in.color.rgb), texel.a * in.color.a);
#endif
}
