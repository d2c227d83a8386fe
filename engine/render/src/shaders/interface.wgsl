// Takes the place of bevy_egui's shader, which works out six powers for each pixel to multiply two colors in gamma
// space. Their product in linear light is all but the same.

struct Transform {
    scale: vec2f,
    translation: vec2f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
}

@group(0) @binding(0) var<uniform> transform: Transform;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

@vertex
fn vs_main(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4f(position * transform.scale + transform.translation, 0.0, 1.0), color, uv);
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
    let gamma = in.color.rgb;
    // A quartic that follows sRGB's curve to within one step in 255.
    let curve = (((-0.11015 * gamma + 0.51261) * gamma + 0.56917) * gamma + 0.02661) * gamma + 0.00113;
    let color = vec4f(select(curve, gamma / 12.92, gamma < vec3f(0.04)), in.color.a);
    return textureSampleLevel(picture, picture_sampler, in.uv, 0.0) * color;
}
