// What every material is told once a frame. `lighting.rs` has the same structures.
#define_import_path starloom::environment

struct Globe {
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
    nearest: Globe,
    lamps: array<Lamp, 16>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage, read> environment: Environment;

const SUNSET = vec3f(1.0, 0.42, 0.2);

// How much of the sun gets past a planet. `noon` is the sine of the sun's height there, `radii` the distance from the
// planet's centre.
fn sunlight(noon: f32, radii: f32) -> f32 {
    let beside = radii * sqrt(max(1.0 - noon * noon, 0.0));
    return max(smoothstep(-0.2, 0.1, noon), smoothstep(1.1, 1.25, beside));
}

// 1 where the sun is on the horizon.
fn dusk(noon: f32) -> f32 {
    return 1.0 - smoothstep(0.1, 0.42, abs(noon + 0.1));
}

// The colour of air that hides `cover` of what is behind it. At dusk, thin air is violet and thick air is orange.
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
