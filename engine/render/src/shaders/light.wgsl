// Lights a surface: the sun unless a planet is in the way, the sky by day, the mode's ambient light by night, then haze.
#define_import_path starloom::light

#import bevy_pbr::mesh_view_bindings::view
#import starloom::environment::{
    PlanetParams, Lamp, environment, SUNSET, sunlight, dusk, air_light, tone, tag_color,
    safe_atan2, safe_log2, safe_normalize, safe_pow, safe_sqrt,
}

struct UvTransform {
    u: vec4f,
    v: vec4f,
    offset: vec2f,
}

struct MaterialParams {
    globe: PlanetParams,
    tint: vec4f,
    color: vec4f,
    glow: vec3f,
    team: f32,
    lit: f32,
    roughness: f32,
    metallic: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    cutoff: f32,
    uv_transforms: array<UvTransform, 5>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> params: MaterialParams;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var color_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var color_sampler: sampler;

const TAU = 6.2831853;

struct Surface {
    color: vec3f,
    glow: vec3f,
    normal: vec3f,
    gloss: f32,
}

// A point, with its bearings from its planet and from the camera.
struct ShadingPoint {
    position: vec3f,
    globe: PlanetParams,
    up: vec3f,
    height: f32,
    radii: f32,
    // The sine of the sun's height.
    noon: f32,
    toward_eye: vec3f,
    range: f32,
}

// `origin` is that of the point's mesh. A planet's meshes have theirs at its center, so it can move at no cost.
fn locate(position: vec3f, origin: vec3f) -> ShadingPoint {
#ifdef ENTITY
    let globe = environment.nearest;
#else
    let globe = PlanetParams(origin, params.globe.radius, params.globe.air, params.globe.depth);
#endif
    let height = max(distance(position, globe.center), 0.001);
    let up = (position - globe.center) / height;
    let range = max(distance(view.world_position, position), 0.001);
    let radii = height / max(globe.radius, 1e-6);
    let noon = dot(up, environment.sun_direction);
    return ShadingPoint(position, globe, up, height, radii, noon, (view.world_position - position) / range, range);
}

// `mesh_tags.rs` packs an entity's tag. Scenery has none, and takes the color of no team.
fn team_color(tag: u32) -> vec3f {
#ifdef ENTITY
    return tag_color(tag);
#else
    return vec3f(0.87, 0.47, 0.07);
#endif
}

// `extra` holds a facet's glow, and whether it takes the team's color.
fn vertex_colored(color: vec4f, extra: vec2f, normal: vec3f, tag: u32) -> Surface {
    let tinted = color.rgb * mix(vec3f(1.0), team_color(tag), extra.y);
    return Surface(tinted, tinted * extra.x, normal, 0.0);
}

// `extra` holds the depth and a facet's own phase, and alpha holds the glow.
fn water(color: vec4f, extra: vec2f, normal: vec3f, foam: f32) -> Surface {
    let swell = sin(environment.time * 1.3 + extra.y * TAU + vec3f(0.0, 2.1, 4.6) * (1.0 + extra.y * 7.0));
    let molten = min(color.a, 1.0);
    let surf = mix(vec3f(0.85, 0.92, 0.95), vec3f(1.0, 0.6, 0.12), molten);
    let foamy = mix(color.rgb * (1.0 + 0.09 * swell.x), surf, foam * 0.85);
    return Surface(foamy * (1.0 - 0.8 * molten), foamy * color.a, safe_normalize(normal + swell * 0.06), 1.0 - molten);
}

// Above 0 where the water is shallow enough to foam.
fn surf_line(depth: f32, up: vec3f) -> f32 {
    return (0.09 + 0.045 * sin(environment.time * 1.5 + dot(up, vec3f(23.0, 17.0, 29.0))) - depth) * 60.0;
}

// The mip level at which a planet's map has about one texel to a pixel. Taking it from the distance, and not from how
// fast the coordinates change, is quicker, and leaves no seam where longitude jumps by a whole turn.
fn map_level(point: ShadingPoint) -> f32 {
    let pixel = 2.0 * point.range / (view.clip_from_view[1][1] * view.viewport.w);
    return safe_log2(pixel * f32(textureDimensions(color_texture).x) / (TAU * point.height));
}

fn map_color(up: vec3f, level: f32) -> vec3f {
    let uv = vec2f(safe_atan2(up.x, up.z) / TAU + 0.5, safe_atan2(length(up.xz), up.y) * 2.0 / TAU);
    let texel = textureSampleLevel(color_texture, color_sampler, uv, level).rgb;
    // A cubic that follows sRGB, and is quicker than having a software renderer decode it.
    return texel * (texel * (texel * 0.305306 + 0.682171) + 0.012523);
}

// Scenery dissolves as it comes up to the camera, so that a tree never blocks the view.
// A pixel's depth is the near plane's distance over its own. Its `w` would not do: Direct3D 12 has that inverted.
fn is_dissolved(pixel: vec3f) -> bool {
    let cell = vec2u(pixel.xy) & vec2u(1u);
    let nearest = 3.0 + f32(((cell.x ^ cell.y) << 1u) | cell.y) / 4.0;
    return view.clip_from_view[3][2] < nearest * pixel.z;
}

// A day sky adds its color to the planets beyond it. Taking most of that off first keeps their own colors true.
fn beyond_sky(color: vec3f, globe: PlanetParams) -> vec3f {
    let is_beyond = f32(distance(globe.center, environment.nearest.center) > 0.1);
    return max(color - environment.nearest.air * 0.3 * environment.daylight * is_beyond, color * 0.1);
}

// Rings are lit alike from both sides, except in their planet's shadow.
fn ring_color(point: ShadingPoint, color: vec4f) -> vec4f {
    let sunny = max(step(0.0, point.noon), smoothstep(0.96, 1.04, point.radii * safe_sqrt(1.0 - point.noon * point.noon)));
    let light = environment.sun_color * sunny + environment.ambient * 0.6;
    return vec4f(beyond_sky(color.rgb * light, point.globe), color.a);
}

fn lamp_light(lamp: Lamp, position: vec3f, normal: vec3f) -> vec3f {
    let offset = lamp.position - position;
    let range = length(offset) + 0.001;
    let falloff = saturate(1.0 - range / max(lamp.reach, 0.001));
    return lamp.color * falloff * falloff * saturate(0.4 + 0.6 * dot(normal, offset) / range);
}

// The light of the lamps, shots and flashes nearby.
fn lamplight(position: vec3f, normal: vec3f) -> vec3f {
    var light = vec3f(0.0);
#ifdef MEDIUM_QUALITY
    for (var index = 0u; index < environment.lamp_count; index++) {
        light += lamp_light(environment.lamps[index], position, normal);
    }
#else
    // A software renderer takes ten times as long over these in a loop. Those that are not lit are black.
    light += lamp_light(environment.lamps[0], position, normal);
    light += lamp_light(environment.lamps[1], position, normal);
    light += lamp_light(environment.lamps[2], position, normal);
    light += lamp_light(environment.lamps[3], position, normal);
    light += lamp_light(environment.lamps[4], position, normal);
    light += lamp_light(environment.lamps[5], position, normal);
    light += lamp_light(environment.lamps[6], position, normal);
    light += lamp_light(environment.lamps[7], position, normal);
#endif
    return light;
}

// Glass whose lit color is `color`, multiplied by its opacity. It hides more where it is seen at a slant.
fn glass_color(point: ShadingPoint, normal: vec3f, color: vec3f, opacity: f32) -> vec4f {
    let slant = 1.0 - abs(dot(normal, point.toward_eye));
    let cover = mix(opacity, safe_sqrt(opacity), 0.6 * slant * slant * slant);
    // The picture is blended in linear light, where a little on black would look like a lot.
    return vec4f(color * cover * safe_sqrt(cover), cover);
}

// Near a planet, light comes from its sky and is reddened by its air. In space it comes from all round.
struct Daylight {
    // Each from 0 to 1: how near the planet is, how much air it has there, and how far it is day.
    near: f32,
    airy: f32,
    day: f32,
    // The sun's light, before shadows.
    direct: vec3f,
}

fn daylight_at(point: ShadingPoint) -> Daylight {
    let near = 1.0 - smoothstep(1.6, 2.4, point.radii);
    let airy = near * saturate(point.globe.depth * 8.0);
    let reddened = environment.sun_color * mix(vec3f(1.0), SUNSET * 1.3, 0.8 * dusk(point.noon) * airy);
    let day = mix(0.45, smoothstep(-0.4, 0.35, point.noon), near);
    return Daylight(near, airy, day, reddened * sunlight(point.noon, point.radii));
}

// `unshadowed` runs from 0 to 1, and `lamps` is their light.
fn shade(point: ShadingPoint, surface: Surface, tag: u32, unshadowed: f32, lamps: vec3f) -> vec3f {
    let sun = environment.sun_direction;
    let normal = surface.normal;
    let daylight = daylight_at(point);
    let near = daylight.near;
    let airy = daylight.airy;
    let day = daylight.day;
    let direct = daylight.direct * unshadowed;
    let facing = dot(normal, point.toward_eye);
    let skyward = 0.5 + 0.5 * mix(facing, dot(normal, point.up), near);
    let sky = mix(vec3f(0.22, 0.22, 0.21), mix(vec3f(0.3), point.globe.air * 0.28 + 0.19, airy), skyward);
    // Night light has a direction too, or the facets would all look alike.
    let moon = saturate(dot(normal, safe_normalize(point.up * 0.5 - sun)));
    let night = environment.ambient * (0.6 + 0.5 * skyward + 1.1 * moon);
    var light = direct * saturate(dot(normal, sun)) * 0.9 + mix(night, sky, day) + lamps;
    light += SUNSET * 0.22 * dusk(point.noon) * day * airy * (1.0 + dot(normal, sun));
    let edge = 1.0 - saturate(facing);
#ifdef ENTITY
    // An entity stands out from the ground, above all by night.
    light += 0.06 + 0.2 * edge * edge + 0.2 * (1.0 - day) * (1.0 - edge);
#endif
    var color = surface.color * light + surface.glow;
#ifndef VERTEX_COLORED
    color += direct * surface.gloss * 0.6 * safe_pow(saturate(dot(normal, safe_normalize(sun + point.toward_eye))), 160.0);
    color = mix(color, air_light(point.globe.air, point.noon, 1.0), surface.gloss * airy * 0.45 * safe_pow(edge, 4.0));
#endif
#ifdef ENTITY
    // A ghost shines a little, so that its tint shows however dark it is.
    color = (color + (1.0 - params.tint.a) * (0.15 + 0.5 * edge)) * params.tint.rgb;
    let hurt = f32((tag >> 24u) & 15u) / 15.0;
    let shield = f32(tag >> 28u) / 15.0 * (0.6 + 0.4 * sin(point.height * 22.0 - environment.time * 30.0));
    color = mix(color, vec3f(1.5, 0.7, 0.5), hurt * 0.45) + vec3f(0.25, 0.8, 1.5) * shield * (0.35 + edge);
#endif
    let grazing = 1.0 - saturate(dot(point.up, point.toward_eye));
    let far = saturate(point.range / max(point.globe.radius, 1e-6) * 0.8 - 0.12);
    let haze = airy * far * (0.03 + 0.42 * grazing * grazing * grazing);
    return beyond_sky(mix(tone(color), air_light(point.globe.air, point.noon, 1.0), haze), point.globe);
}
