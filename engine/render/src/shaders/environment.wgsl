// What every material is told once a frame. `lighting.rs` has the same structures.
#define_import_path starloom::environment

struct PlanetParams {
    center: vec3f,
    radius: f32,
    air: vec3f,
    depth: f32,
}

struct Lamp {
    position: vec3f,
    reach: f32,
    color: vec3f,
}

struct Environment {
    sun_direction: vec3f,
    time: f32,
    sun_color: vec3f,
    daylight: f32,
    ambient: vec3f,
    lamp_count: u32,
    faintest_glass: f32,
    nearest: PlanetParams,
    lamps: array<Lamp, 16>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage, read> environment: Environment;

const SUNSET = vec3f(1.0, 0.42, 0.2);

// Outside its domain a built-in function may give NaN, which bloom spreads over the picture. Shaders use these instead.
fn safe_sqrt(x: f32) -> f32 { return sqrt(max(x, 0.0)); }
fn safe_pow(x: f32, power: f32) -> f32 { return pow(max(x, 1e-6), power); }
fn safe_log2(x: f32) -> f32 { return log2(max(x, 1e-6)); }
fn safe_asin(x: f32) -> f32 { return asin(clamp(x, -1.0, 1.0)); }
fn safe_atan2(y: f32, x: f32) -> f32 { return atan2(y, select(x, 1e-20, x == 0.0)); }
fn safe_normalize(v: vec3f) -> vec3f { return v * inverseSqrt(max(dot(v, v), 1e-30)); }

// The color in the low bytes of a mesh's tag, in linear light.
fn tag_color(tag: u32) -> vec3f {
    let gamma = unpack4x8unorm(tag);
    return vec3f(safe_pow(gamma.r, 2.2), safe_pow(gamma.g, 2.2), safe_pow(gamma.b, 2.2));
}

// Dividing by the squared scale keeps a normal square to a face that has been stretched.
fn posed_normal(pose: mat4x4f, normal: vec3f) -> vec3f {
    let stretch = vec3f(dot(pose[0], pose[0]), dot(pose[1], pose[1]), dot(pose[2], pose[2]));
    return safe_normalize((pose * vec4f(normal / max(stretch, vec3f(1e-12)), 0.0)).xyz);
}

// How much of the sun gets past a planet. `noon` is the sine of the sun's height there, `radii` the distance from the
// planet's center.
fn sunlight(noon: f32, radii: f32) -> f32 {
    let beside = radii * safe_sqrt(1.0 - noon * noon);
    return max(smoothstep(-0.2, 0.1, noon), smoothstep(1.1, 1.25, beside));
}

// 1 where the sun is on the horizon.
fn dusk(noon: f32) -> f32 {
    return 1.0 - smoothstep(0.1, 0.42, abs(noon + 0.1));
}

// The color of air that hides `cover` of what is behind it. At dusk, thin air is violet and thick air is orange.
fn air_light(air: vec3f, noon: f32, cover: f32) -> vec3f {
    let evening = mix(air * vec3f(2.2, 0.5, 0.9), SUNSET * vec3f(1.25, 0.9, 0.8), smoothstep(0.12, 0.6, cover));
    let day = mix(air, evening, dusk(noon));
    return mix(air * 0.11 + vec3f(0.008, 0.004, 0.03), day, smoothstep(-0.45, 0.15, noon));
}

// Brings what is brighter than the screen toward white without shifting its hue. High quality keeps some to bloom.
fn tone(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 1.0));
    let excess = 1.0 - 1.0 / peak;
    let toned = mix(color / peak, vec3f(1.0), 0.1 * excess * excess);
#ifdef HIGH_QUALITY
    return toned * (1.0 + 1.8 * excess);
#else
    return toned;
#endif
}
