// Particles with no stored state. `simulate` works one out from its number and its age, `expand` makes it a quad, and
// `shade` colours that for the blend preset. `keep` takes expand's place when the particles go to a buffer.
//
// src/particles specialises it with SHAPE, FACING and PRESET, which hold the enums' numbers, and with KEY_COUNT,
// HAS_DRAG, HAS_FRAMES and TEXTURED.

static const float TAU = 6.28318531;

struct Key {
    float4 color;
    float scale, start, pace; // the way here from the key before begins at `start`, and takes 1 / pace
    float padding;
};

// A range is its minimum and its width. A basis is three rows: right, up and forward.
cbuffer Emitter : register(b0) {
    float3 origin;
    float cone_height; // 1 - cos(spread)
    float3 extent;
    float drag;
    float3 gravity;
    float stretch;
    float2 lifetime, speed;
    float2 radial_speed, size;
    float2 angle, spin;
    float2 grid;
    float frame_count, frame_rate;
    float3 transmittance;
    float frame_shuffle;
    float4 cone_basis[3], plane_basis[3];
    Key keys[16];
};

// One draw is a run of particles that were born at even intervals.
cbuffer Run : register(b1) {
    row_major float4x4 to_camera;
    row_major float4x4 to_clip;
    float world_scale;
    float first_age, interval;
    uint first_number, run_seed;
};

Texture2D image : register(t0);
SamplerState image_sampler : register(s0);

struct Particle {
    float3 position : POSITION;
    float3 velocity : VELOCITY;
    float4 color : COLOR;
    float4 shape : TEXCOORD; // size, angle, life and frame
};

struct Corner {
    float4 position : SV_Position;
    nointerpolation float4 color : COLOR;
    float2 uv : TEXCOORD;
};

// ---- Simulation ----

uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x21f0aaadu;
    x = (x ^ x >> 15) * 0x735a2d97u;
    return x ^ x >> 15;
}

// Each property has its own `draw`, so changing one leaves the others as they were.
float random(uint identity, uint draw) { return (scramble(identity + draw * 0x9e3779b9u) >> 8) / 16777216.0; }
float pick(float2 range, uint identity, uint draw) { return range.x + range.y * random(identity, draw); }

float2 around(float turn) { return float2(cos(TAU * turn), sin(TAU * turn)); }

// Even over the cap of the unit sphere that lies within `height` of +z.
float3 on_cap(float height, float along, float turn) {
    float drop = height * along;
    return float3(sqrt(saturate(drop * (2 - drop))) * around(turn), 1 - drop);
}

float3 birthplace(uint identity) {
    float3 r = float3(random(identity, 1), random(identity, 2), random(identity, 3));
    float2 rim = around(r.x);
    return extent * (SHAPE == 1   ? 2 * r - 1
                     : SHAPE == 2 ? on_cap(2, r.y, r.x) * pow(r.z, 1.0 / 3)
                     : SHAPE == 3 ? on_cap(2, r.y, r.x)
                     : SHAPE == 4 ? float3(rim.x, 0, rim.y) * sqrt(r.y)
                     : SHAPE == 5 ? float3(rim.x, 0, rim.y)
                                  : 0);
}

// How much of its first velocity a particle has left, and that share's first and second integrals.
float3 decay(float age) {
#if HAS_DRAG
    float x = drag * age, left = exp(-x);
    float second = x < 0.25 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x * (1.0 / 120 - x / 720))) : (x - 1 + left) / (x * x);
    float first = x < 0.25 ? 1 - x * second : (1 - left) / x;
    return float3(left, age * first, age * age * second);
#else
    return float3(1, age, 0.5 * age * age);
#endif
}

Particle simulate(uint index : SV_VertexID) {
    uint identity = scramble((first_number + index) ^ run_seed) + run_seed;
    float age = max(first_age - index * interval, 0), life = age / pick(lifetime, identity, 0);

    float3 offset = birthplace(identity), heading = on_cap(cone_height, random(identity, 4), random(identity, 5));
    float3 velocity = pick(speed, identity, 6) *
                      (heading.x * cone_basis[0].xyz + heading.y * cone_basis[1].xyz + heading.z * cone_basis[2].xyz);
    float3 outward = SHAPE ? offset * rsqrt(max(dot(offset, offset), 1e-37)) : on_cap(2, random(identity, 2), random(identity, 1));
    velocity += pick(radial_speed, identity, 7) * outward;
    float3 motion = decay(age);

    float4 color = keys[0].color;
    float scale = keys[0].scale;
    [unroll] for (int i = 1; i < KEY_COUNT; i++) {
        float t = saturate((life - keys[i].start) * keys[i].pace);
        color = color * (1 - t) + keys[i].color * t;
        scale = lerp(scale, keys[i].scale, t);
    }

    float frame = 0;
#if HAS_FRAMES
    frame = floor(frame_rate ? age * frame_rate : life * frame_count) + floor(frame_shuffle * random(identity, 11));
    frame -= frame_count * floor((frame + 0.5) / frame_count);
#endif

    Particle particle;
    particle.position = origin + offset + velocity * motion.y + gravity * motion.z;
    particle.velocity = velocity * motion.x + gravity * motion.y;
    particle.color = color;
    particle.shape = float4(pick(size, identity, 8) * scale, pick(angle, identity, 9) + pick(spin, identity, 10) * age, life, frame);
    return particle;
}

bool is_alive(Particle particle) { return particle.shape.z < 1; }

[maxvertexcount(1)]
void keep(point Particle particles[1], inout PointStream<Particle> living) {
    if (is_alive(particles[0]))
        living.Append(particles[0]);
}

// ---- Quads ----

// Half the quad's sides, in camera space.
void find_sides(Particle particle, float3 center, out float3 right, out float3 up) {
    float radius = 0.5 * particle.shape.x, s = sin(particle.shape.y), c = cos(particle.shape.y);
#if FACING == 0
    right = radius * world_scale * float3(c, -s, 0);
    up = radius * world_scale * float3(s, c, 0);
#elif FACING == 1
    right = mul(float4(radius * (c * plane_basis[0].xyz - s * plane_basis[1].xyz), 0), to_camera).xyz;
    up = mul(float4(radius * (s * plane_basis[0].xyz + c * plane_basis[1].xyz), 0), to_camera).xyz;
#else
    // In perspective, motion in depth is also motion towards or away from the middle of the picture.
    float3 velocity = mul(float4(particle.velocity, 0), to_camera).xyz;
    float2 seen = velocity.xy - (to_clip[2][3] != 0 && center.z != 0 ? center.xy * velocity.z / center.z : 0);
    float pace = length(seen);
    float2 way = pace > 0 ? seen / pace : float2(0, 1);
    right = radius * world_scale * float3(way.y, -way.x, 0);
    up = (radius * world_scale + 0.5 * stretch * pace) * float3(way, 0);
#endif
}

[maxvertexcount(4)]
void expand(point Particle particles[1], inout TriangleStream<Corner> quad) {
    Particle particle = particles[0];
    if (!is_alive(particle))
        return;
    float3 center = mul(float4(particle.position, 1), to_camera).xyz, right, up;
    find_sides(particle, center, right, up);
    float4 middle = mul(float4(center, 1), to_clip);
    float4 across = mul(float4(right, 0), to_clip), down = -mul(float4(up, 0), to_clip);

    [unroll] for (int i = 0; i < 4; i++) {
        float2 uv = float2(i & 1, i >> 1);
        Corner corner;
        corner.position = middle + (2 * uv.x - 1) * across + (2 * uv.y - 1) * down;
        corner.color = particle.color;
        corner.uv = uv;
#if HAS_FRAMES && TEXTURED
        float row = floor((particle.shape.w + 0.5) / grid.x);
        corner.uv = (uv + float2(particle.shape.w - row * grid.x, row)) / grid;
#endif
        quad.Append(corner);
    }
}

// ---- Colour ----

struct Outputs {
    float4 color : SV_Target0;
#if PRESET == 5
    float4 passing : SV_Target1;
#endif
};

Outputs shade(Corner corner) {
#if TEXTURED
    float4 texel = image.Sample(image_sampler, corner.uv);
#else
    float2 offset = 2 * corner.uv - 1;
    float spot = saturate(1 - dot(offset, offset));
    float4 texel = PRESET == 2 ? spot * spot : float4(1, 1, 1, spot * spot);
#endif
    float4 color = texel * corner.color;

    Outputs outputs;
#if PRESET == 0
    clip(color.a - 0.5);
    outputs.color = float4(color.rgb, 1);
#elif PRESET == 2
    outputs.color = float4(color.rgb * corner.color.a, color.a);
#elif PRESET == 4
    outputs.color = float4(lerp(1, color.rgb, saturate(color.a)), color.a);
#elif PRESET == 5
    // Both outputs fade with alpha. If the second did not, a dying particle would still darken what is behind it.
    outputs.passing = lerp(1, float4(transmittance, dot(transmittance, 1.0 / 3)), saturate(color.a));
    outputs.color = float4(color.rgb * color.a, 1 - outputs.passing.a);
#else
    outputs.color = color;
#endif
    return outputs;
}
