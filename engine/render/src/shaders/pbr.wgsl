// glTF's metallic-roughness model, for medium and high quality: GGX highlights, and a reflection of a simple sky.
#define_import_path starloom::pbr

#import starloom::environment::{environment, safe_normalize, safe_pow, safe_sqrt}
#import starloom::light::{ShadingPoint, Surface, daylight_at, lamp_light}

// What is not metal reflects this much of the light that meets it square on.
const DIELECTRIC = 0.04;
// A smoother surface would make of the sun a highlight too small to hit a pixel.
const SMOOTHEST = 0.09;
// Ambient light is about a third as bright as `surroundings`, and a rough surface mirrors under half of it.
const MATTE_SHEEN = 0.15;
const BRIGHTEST_HIGHLIGHT = 24.0;

struct Pbr {
    color: vec3f,
    glow: vec3f,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

// Tilts `normal` by a normal map's slope. The tangents come from how the position and the UVs change across the
// screen, so a model needs none of its own. Green points up the image, along which v falls.
fn mapped_normal(normal: vec3f, position: vec3f, uv: vec2f, slope: vec3f) -> vec3f {
    let across = dpdx(uv);
    let down = dpdy(uv);
    let handedness = sign(across.x * down.y - across.y * down.x);
    let along_u = (dpdx(position) * down.y - dpdy(position) * across.y) * handedness;
    let along_v = (dpdy(position) * across.x - dpdx(position) * down.x) * handedness;
    let tangent = safe_normalize(along_u - normal * dot(normal, along_u));
    let bitangent = cross(normal, tangent) * -sign(dot(cross(normal, tangent), along_v));
    return safe_normalize(tangent * slope.x + bitangent * slope.y + normal * max(slope.z, 0.01));
}

// The highlight of a light, on the scale where a white matte surface gives 1.
fn highlight(normal: vec3f, toward_eye: vec3f, toward_light: vec3f, reflectance: vec3f, roughness: f32) -> vec3f {
    let halfway = safe_normalize(toward_eye + toward_light);
    let alpha = roughness * roughness;
    let aligned = saturate(dot(normal, halfway));
    let spread = aligned * aligned * (alpha * alpha - 1.0) + 1.0;
    let distribution = alpha * alpha / max(spread * spread, 1e-9);
    let lit = saturate(dot(normal, toward_light));
    let seen = saturate(dot(normal, toward_eye));
    let visibility = 0.5 / max(mix(2.0 * lit * seen, lit + seen, alpha), 1e-4);
    let fresnel = mix(reflectance, vec3f(1.0), safe_pow(1.0 - saturate(dot(halfway, toward_eye)), 5.0));
    // Light that bounces more than once keeps rough metal bright.
    let bounced = 1.0 + reflectance * alpha;
    return fresnel * bounced * min(distribution * visibility * lit, BRIGHTEST_HIGHLIGHT);
}

// What a surface mirrors along `direction`: a bright sky over dark ground, which roughness blurs together.
fn surroundings(point: ShadingPoint, direction: vec3f, roughness: f32) -> vec3f {
    let daylight = daylight_at(point);
    let height = dot(direction, safe_normalize(mix(vec3f(0.0, 1.0, 0.0), point.up, daylight.near)));
    let blur = 0.03 + 1.6 * roughness * roughness;
    let zenith = mix(vec3f(0.55), point.globe.air * 0.45 + 0.35, daylight.airy);
    let sky = mix(vec3f(0.95), zenith, safe_sqrt(saturate(height + blur * 0.5)));
    let by_day = mix(vec3f(0.17, 0.16, 0.14), sky, smoothstep(-blur, blur, height));
    return by_day * mix(environment.ambient * 2.0 + 0.35, vec3f(1.0), daylight.day);
}

// The matte part, for `shade` to light, with all that is reflected added to its glow.
fn pbr_surface(point: ShadingPoint, it: Pbr, unshadowed: f32) -> Surface {
    let roughness = max(it.roughness, SMOOTHEST);
    let reflectance = mix(vec3f(DIELECTRIC), it.color, it.metallic);
    let sun = environment.sun_direction;
    let sunshine = daylight_at(point).direct * unshadowed * 0.9;
    var reflected = sunshine * highlight(it.normal, point.toward_eye, sun, reflectance, roughness);
    for (var index = 0u; index < environment.lamp_count; index++) {
        let lamp = environment.lamps[index];
        let toward_lamp = safe_normalize(lamp.position - point.position);
        let light = lamp_light(lamp, point.position, toward_lamp);
        reflected += light * highlight(it.normal, point.toward_eye, toward_lamp, reflectance, roughness);
    }
    let slant = safe_pow(1.0 - saturate(dot(it.normal, point.toward_eye)), 5.0);
    let fresnel = mix(reflectance, max(vec3f(1.0 - roughness), reflectance), slant);
    let mirrored = safe_normalize(mix(reflect(-point.toward_eye, it.normal), it.normal, roughness * roughness));
    // That sky is brighter than the light that falls on matte surfaces, so that metal and polish show in any scene. What
    // is neither would turn gray under it, and mirrors only its share of the real thing.
    let polish = (1.0 - roughness) * (1.0 - roughness);
    let sheen = mix(MATTE_SHEEN, 1.0, max(it.metallic, polish));
    reflected += surroundings(point, mirrored, roughness) * fresnel * sheen * it.occlusion;
    // A wholly rough surface is how artists say matte, and even a faint highlight all over it would turn black to gray.
    reflected *= max(it.metallic, 1.0 - safe_pow(roughness, 4.0));
    // Occlusion keeps out only ambient light, which counts for little where the sun shines.
    let open = mix(it.occlusion, 1.0, 0.75 * saturate(dot(it.normal, sun) * sunshine.g));
    return Surface(it.color * (1.0 - it.metallic) * (1.0 - DIELECTRIC) * open, it.glow + reflected, it.normal, 0.0);
}
