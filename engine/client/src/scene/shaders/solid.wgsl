// Lights a solid: the sun unless a planet is in the way, the sky by day, the mode's ambient light by night, then haze.

#import starloom::environment::{Globe, environment, SUNSET, sunlight, dusk, air_light, tone}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#else
#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::get_tag, mesh_view_bindings::{view, lights}}
#ifdef HIGH_QUALITY
#import bevy_pbr::shadows::fetch_directional_shadow
#endif
#endif

struct Paint {
    globe: Globe,
    uv_transform: mat3x3f,
    color: vec4f,
    glow: vec3f,
    team: f32,
    lit: f32,
    roughness: f32,
    cutoff: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> paint: Paint;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var color_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var glow_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var glow_sampler: sampler;

const TAU = 6.2831853;

fn model_uv(in: VertexOutput) -> vec2f {
#ifdef VERTEX_UVS_A
    return (paint.uv_transform * vec3f(in.uv, 1.0)).xy;
#else
    return vec2f(0.5);
#endif
}

#ifdef PREPASS_PIPELINE

// Cuts the holes in a model's shadow.
@fragment
fn fragment(in: VertexOutput) {
    if paint.color.a * textureSample(color_texture, color_sampler, model_uv(in)).a < paint.cutoff {
        discard;
    }
}

#else

struct Surface {
    color: vec4f,
    glow: vec3f,
    normal: vec3f,
    gloss: f32,
}

fn map_color(up: vec3f) -> vec4f {
    let uv = vec2f(atan2(up.x, up.z) / TAU + 0.5, acos(clamp(up.y, -1.0, 1.0)) * 2.0 / TAU);
    // Longitude jumps by a whole turn at the date line, which must not be taken for a tiny, distant texture.
    let across = dpdx(uv);
    let down = dpdy(uv);
    return vec4f(textureSampleGrad(color_texture, color_sampler, uv, across - round(across), down - round(down)).rgb, 1.0);
}

fn surface_of(in: VertexOutput, is_front: bool, up: vec3f, team: vec3f) -> Surface {
    var surface = Surface(vec4f(1.0), vec3f(0.0), up, 0.0);
#ifdef VERTEX_NORMALS
    surface.normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
#endif
#ifdef VERTEX_COLORS
    surface.color = in.color;
#endif
#ifdef PAINTED
    // The coordinates hold a facet's glow and whether it takes the team's colour.
    surface.color *= vec4f(mix(vec3f(1.0), team, in.uv.y), 1.0);
    surface.glow = surface.color.rgb * in.uv.x;
#endif
#ifdef MAP
    surface.color = map_color(up);
#endif
#ifdef WATER
    // The coordinates hold the depth and a facet's own phase, and alpha holds the glow.
    let swell = sin(environment.time * 1.3 + in.uv.y * TAU + vec3f(0.0, 2.1, 4.6) * (1.0 + in.uv.y * 7.0));
    let lapping = 0.2 + 0.08 * sin(environment.time * 1.5 + dot(up, vec3f(23.0, 17.0, 29.0)));
    let foam = 1.0 - smoothstep(lapping - 0.03, lapping, in.uv.x);
    let surf = mix(vec3f(0.85, 0.92, 0.95), vec3f(1.0, 0.6, 0.12), min(in.color.a, 1.0));
    surface.color = vec4f(mix(in.color.rgb * (1.0 + 0.09 * swell.x), surf, foam * 0.85), 1.0);
    surface.glow = surface.color.rgb * in.color.a;
    surface.normal = normalize(surface.normal + swell * 0.05);
    surface.gloss = 1.0 - min(in.color.a, 1.0);
#endif
#ifdef MODEL
    surface.color *= paint.color * vec4f(mix(vec3f(1.0), team, paint.team), 1.0);
    surface.color *= textureSample(color_texture, color_sampler, model_uv(in));
    surface.glow = paint.glow * textureSample(glow_texture, glow_sampler, model_uv(in)).rgb;
    surface.glow = surface.glow * mix(vec3f(1.0), team, paint.team) + surface.color.rgb * (1.0 - paint.lit);
    surface.color = vec4f(surface.color.rgb * paint.lit, surface.color.a);
    surface.gloss = (1.0 - paint.roughness) * paint.lit;
#endif
    return surface;
}

#ifdef HIGH_QUALITY
fn shadow(in: VertexOutput, normal: vec3f) -> f32 {
    let depth = (view.view_from_world * in.world_position).z;
    let faded = smoothstep(100.0, 140.0, -depth);
    return max(fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy), faded);
}

fn lamplight(position: vec3f, normal: vec3f) -> vec3f {
    var light = vec3f(0.0);
    for (var index = 0u; index < environment.lamp_count; index++) {
        let lamp = environment.lamps[index];
        let offset = lamp.position - position;
        let range = length(offset) + 0.001;
        let falloff = saturate(1.0 - range / lamp.reach);
        light += lamp.color * falloff * falloff * saturate(0.4 + 0.6 * dot(normal, offset) / range);
    }
    return light;
}
#endif

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
#ifdef THING
    let globe = environment.nearest;
    // `tint.rs` packs the tag.
    let tag = get_tag(in.instance_index);
    let team = pow(unpack4x8unorm(tag).rgb, vec3f(2.2));
#else
    let globe = paint.globe;
    let team = vec3f(0.69, 0.58, 0.39);
#endif
    let sun = environment.sun_direction;
    let offset = in.world_position.xyz - globe.center;
    let height = max(length(offset), 0.001);
    let up = offset / height;
    let radii = height / max(globe.radius, 1e-6);
    let noon = dot(up, sun);
    let sight = view.world_position - in.world_position.xyz;
    let range = length(sight);
    let toward_eye = sight / range;
    let surface = surface_of(in, is_front, up, team);
    let normal = surface.normal;

#ifdef RINGS
    let lit = max(step(0.0, noon), smoothstep(0.96, 1.04, radii * sqrt(1.0 - noon * noon)));
    return vec4f(surface.color.rgb * (environment.sun_color * lit + environment.ambient * 0.6), surface.color.a);
#else
    // Near a planet, light comes from its sky and is reddened by its air. In space it comes from all round.
    let near = 1.0 - smoothstep(1.6, 2.4, radii);
    let airy = near * saturate(globe.depth * 8.0);
    var direct = environment.sun_color * mix(vec3f(1.0), SUNSET * 1.3, 0.8 * dusk(noon) * airy) * sunlight(noon, radii);
#ifdef HIGH_QUALITY
    direct *= shadow(in, normal);
#endif
    let skyward = 0.5 + 0.5 * mix(dot(normal, toward_eye), dot(normal, up), near);
    let day = mix(0.45, smoothstep(-0.4, 0.35, noon), near);
    let sky = mix(vec3f(0.2, 0.2, 0.19), mix(vec3f(0.3), globe.air * 0.28 + 0.19, airy), skyward);
    // Night light has a direction too, or the facets would all look alike.
    let night = environment.ambient * (0.6 + 0.5 * skyward + 0.9 * saturate(dot(normal, normalize(up * 0.5 - sun))));
    var light = direct * saturate(dot(normal, sun)) * 0.85 + mix(night, sky, day);
#ifdef HIGH_QUALITY
    light += lamplight(in.world_position.xyz, normal);
#endif
    let edge = 1.0 - saturate(dot(normal, toward_eye));
#ifdef THING
    // A thing stands out from the ground, above all by night.
    light += 0.06 + 0.2 * edge * edge + 0.14 * (1.0 - day) * (1.0 - edge);
#endif
    var color = surface.color.rgb * light + surface.glow;
#ifndef PAINTED
    color += direct * surface.gloss * 0.7 * pow(saturate(dot(normal, normalize(sun + toward_eye))), 140.0);
#endif
#ifdef THING
    let hurt = f32((tag >> 24u) & 15u) / 15.0;
    let shield = f32(tag >> 28u) / 15.0;
    let ripple = 0.6 + 0.4 * sin(dot(in.world_position.xyz - globe.center, up) * 22.0 - environment.time * 30.0);
    color = mix(color, vec3f(1.6, 1.2, 1.0), hurt * 0.8) + vec3f(0.25, 0.8, 1.5) * shield * (0.35 + edge) * ripple;
#endif
    let grazing = 1.0 - saturate(dot(up, toward_eye));
    let haze = airy * saturate(range / max(globe.radius, 1e-6) * 0.8 - 0.12) * (0.04 + 0.5 * grazing * grazing * grazing);
    color = mix(tone(color), air_light(globe.air, noon), haze);
#ifdef MAY_DISCARD
    if surface.color.a < paint.cutoff {
        discard;
    }
#endif
    return vec4f(color, select(1.0, surface.color.a, paint.cutoff < 0.0));
#endif
}

#endif
