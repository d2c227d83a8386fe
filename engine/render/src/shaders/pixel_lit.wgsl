// Lights a surface pixel by pixel: everything at high quality, and models at low.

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
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(4) var glow_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var glow_sampler: sampler;

fn color_uv(in: VertexOutput) -> vec2f {
#ifdef VERTEX_UVS_A
    return in.uv;
#else
    return vec2f(0.5);
#endif
}

fn glow_uv(in: VertexOutput) -> vec2f {
#ifdef VERTEX_UVS_B
    return in.uv_b;
#else
    return vec2f(0.5);
#endif
}

fn model_color(in: VertexOutput) -> vec4f {
    var color = params.color * textureSample(color_texture, color_sampler, color_uv(in));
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

fn lit(in: VertexOutput, point: ShadingPoint, surface: Surface, tag: u32) -> vec3f {
    var unshadowed = 1.0;
#ifdef HIGH_QUALITY
    let depth = (view.view_from_world * in.world_position).z;
    unshadowed = fetch_directional_shadow(0u, in.world_position, surface.normal, depth, in.position.xy);
    unshadowed = max(unshadowed, smoothstep(100.0, 140.0, -depth));
#endif
    return shade(point, surface, tag, unshadowed, lamplight(point.position, surface.normal));
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let point = locate(in.world_position.xyz, get_world_from_local(in.instance_index)[3].xyz);
    let normal = safe_normalize(in.world_normal) * select(-1.0, 1.0, is_front);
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
    let tint = mix(vec3f(1.0), team_color(tag), params.team);
    let own = model_color(in) * vec4f(tint, 1.0);
    let glow = params.glow * tint * textureSample(glow_texture, glow_sampler, glow_uv(in)).rgb;
    let gloss = (1.0 - params.roughness) * params.lit;
    let surface = Surface(own.rgb * params.lit, glow + own.rgb * (1.0 - params.lit), normal, gloss);
    color = vec4f(lit(in, point, surface, tag), select(1.0, own.a, params.cutoff < 0.0));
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
