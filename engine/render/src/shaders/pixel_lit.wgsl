// Lights a surface pixel by pixel: everything at medium and high quality, and models at low. High has both their flags.

#import starloom::environment::{environment, safe_normalize}
#import starloom::light::{
    Surface, ShadingPoint, params, color_texture, color_sampler, locate, team_color, vertex_colored, water, surf_line, map_color,
    is_dissolved, map_level, ring_color, lamplight, glass_color, shade,
}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#else
#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::{get_world_from_local, get_tag}, mesh_view_bindings::view}
#ifdef HIGH_QUALITY
#import bevy_pbr::shadows::fetch_directional_shadow
#endif
#ifdef MEDIUM_QUALITY
#import starloom::pbr::{Pbr, mapped_normal, pbr_surface}
#endif
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(4) var glow_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var glow_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var metallic_roughness_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var metallic_roughness_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var occlusion_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var occlusion_sampler: sampler;

// Where a pixel is on one of the material's textures. A mesh with no UVs takes the middle.
fn uv_of(in: VertexOutput, map: u32) -> vec2f {
    var both = vec4f(0.5);
#ifdef VERTEX_UVS_A
    both = vec4f(in.uv, both.zw);
#endif
#ifdef VERTEX_UVS_B
    both = vec4f(both.xy, in.uv_b);
#endif
    let transform = params.uv_transforms[map];
    return vec2f(dot(transform.u, both), dot(transform.v, both)) + transform.offset;
}

fn model_color(in: VertexOutput) -> vec4f {
    var color = params.color * textureSample(color_texture, color_sampler, uv_of(in, 0u));
#ifdef VERTEX_COLORS
    color *= in.color;
#endif
    return color;
}

#ifdef PREPASS_PIPELINE

// Cuts the holes in a model's shadow.
@fragment
fn fragment(in: VertexOutput) {
    if model_color(in).a < params.cutoff {
        discard;
    }
}

#else

// How much of the sun gets past what casts shadows.
fn unshadowed(in: VertexOutput, normal: vec3f) -> f32 {
#ifdef HIGH_QUALITY
    let depth = (view.view_from_world * in.world_position).z;
    let mapped = fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    return max(mapped, smoothstep(100.0, 140.0, -depth));
#else
    return 1.0;
#endif
}

fn lit(in: VertexOutput, point: ShadingPoint, surface: Surface, tag: u32) -> vec3f {
    return shade(point, surface, tag, unshadowed(in, surface.normal), lamplight(point.position, surface.normal));
}

// `side` is -1 where a two-sided face is seen from behind.
fn lit_model(in: VertexOutput, point: ShadingPoint, color: vec3f, glow: vec3f, side: f32, tag: u32) -> vec3f {
    let front = safe_normalize(in.world_normal);
    let sunny = unshadowed(in, front * side);
#ifdef MEDIUM_QUALITY
    let texel = textureSample(normal_texture, normal_sampler, uv_of(in, 2u)).rgb * 2.0 - 1.0;
    let normal = mapped_normal(front, point.position, uv_of(in, 2u), vec3f(texel.xy * params.normal_scale, texel.z));
    let factors = textureSample(metallic_roughness_texture, metallic_roughness_sampler, uv_of(in, 3u));
    let occlusion = mix(1.0, textureSample(occlusion_texture, occlusion_sampler, uv_of(in, 4u)).r, params.occlusion_strength);
    let pbr = Pbr(color, glow, normal * side, params.metallic * factors.b, params.roughness * factors.g, occlusion);
    var surface = pbr_surface(point, pbr, sunny);
#else
    var surface = Surface(color, glow, front * side, 1.0 - params.roughness);
#endif
    if params.lit == 0.0 {
        surface = Surface(vec3f(0.0), color + glow, surface.normal, 0.0);
    }
    return shade(point, surface, tag, sunny, lamplight(point.position, surface.normal));
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let point = locate(in.world_position.xyz, get_world_from_local(in.instance_index)[3].xyz);
    let side = select(-1.0, 1.0, is_front);
    let normal = safe_normalize(in.world_normal) * side;
    let tag = get_tag(in.instance_index);
    var color = vec4f(1.0);
#ifdef VERTEX_COLORED
    color = vec4f(lit(in, point, vertex_colored(in.color, in.uv, normal, tag), tag), 1.0);
#endif
#ifdef GLASS
    color = glass_color(point, normal, lit(in, point, vertex_colored(in.color, in.uv, normal, tag), tag), in.color.a * params.tint.a);
#endif
#ifdef MAP
    color = vec4f(lit(in, point, Surface(map_color(point.up, map_level(point)), vec3f(0.0), normal, 0.0), tag), 1.0);
#endif
#ifdef WATER
    color = vec4f(lit(in, point, water(in.color, in.uv, normal, saturate(surf_line(in.uv.x, point.up))), tag), 1.0);
#endif
#ifdef RINGS
    color = ring_color(point, in.color);
#endif
#ifdef MODEL
    let team = mix(vec3f(1.0), team_color(tag), params.team);
    let own = model_color(in) * vec4f(team, 1.0);
    let glow = params.glow * team * textureSample(glow_texture, glow_sampler, uv_of(in, 1u)).rgb;
    color = vec4f(lit_model(in, point, own.rgb, glow, side, tag), select(1.0, own.a, params.cutoff < 0.0));
#ifdef MAY_DISCARD
    if own.a < params.cutoff {
        discard;
    }
#endif
#endif
#ifdef BLENDED
    color.a *= params.tint.a;
#endif
#ifdef DISSOLVES
    if is_dissolved(in.position.xyz) {
        discard;
    }
#endif
    return color;
}

#endif
