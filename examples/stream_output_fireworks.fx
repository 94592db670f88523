// A particle system wholly in HLSL. One geometry shader moves the particles, makes new ones and drops dead ones, and
// stream output keeps them for the next frame. Another draws them.
float4x4 ViewProjection;
float Step;
int Frame;

static const float LAUNCHER = 0, ROCKET = 1, STAR = 2, EMBER = 3;

struct Particle {
    float3 position : POSITION;
    float3 velocity : VELOCITY;
    float3 color : COLOR;
    float2 state : STATE; // its kind, and the seconds that it has left
};

Particle Pass(Particle particle) { return particle; }

float Random(uint n) {
    n = (n + Frame * 7919) * 0x9e3779b9;
    return ((n ^ n >> 15) * 0x2c1b3c6d >> 8) / 16777216.0;
}

Particle Make(float3 position, float3 velocity, float3 color, float kind, float seconds) {
    Particle particle = {position, velocity, color, float2(kind, seconds)};
    return particle;
}

[maxvertexcount(90)]
void Advance(point Particle old[1], uint id : SV_PrimitiveID, inout PointStream<Particle> next) {
    Particle p = old[0];
    float kind = p.state.x;
    p.state.y -= Step;
    if (kind == LAUNCHER && p.state.y <= 0) {
        float3 color = 0.55 + 0.45 * cos(6.283 * (Frame * 0.047 + float3(0, 0.33, 0.67)));
        next.Append(Make(p.position, float3(19 * frac(Frame * 0.0515) - 9.5, 13 + 6 * Random(1), 6 * Random(2) - 3), color, ROCKET, 1.3));
        p.state.y = 0.39;
    } else if (kind == ROCKET && p.state.y <= 0) {
        for (int i = 0; i < 90; i++) { // evenly over a sphere, by the golden angle
            float y = 1 - (i + 0.5) / 45, radius = sqrt(1 - y * y);
            float3 way = float3(radius * cos(2.4 * i), y, radius * sin(2.4 * i));
            next.Append(Make(p.position, way * (6.5 + Random(i)), p.color, STAR, 1.6 + 0.5 * Random(i + 90)));
        }
    } else if (kind == ROCKET || kind == STAR) {
        float3 color = kind == ROCKET ? float3(0.5, 0.3, 0.12) : p.color * saturate(p.state.y);
        next.Append(Make(p.position, p.velocity * Step, color, EMBER, 0.7));
    }
    if (kind == ROCKET || kind == STAR) {
        p.velocity += Step * (float3(0, -3, 0) - (kind == STAR ? 1.7 : 0.6) * p.velocity);
        p.position += Step * p.velocity;
    }
    if (p.state.y > 0)
        next.Append(p);
}

struct Corner {
    float4 position : SV_Position;
    float2 offset : TEXCOORD;
    float3 color : COLOR;
};

// An ember's velocity is the way that its parent went in one step, so embers join into a trail.
[maxvertexcount(4)]
void Expand(point Particle particles[1], inout TriangleStream<Corner> quad) {
    Particle p = particles[0];
    bool ember = p.state.x == EMBER;
    float2 way = ember ? p.velocity.xy : 0, along = normalize(way + float2(0, 1e-4));
    float radius = ember ? 0.055 : 0.13;
    for (int i = 0; i < 4 && p.state.x != LAUNCHER; i++) {
        float2 offset = float2(i & 1, i >> 1) * 2 - 1;
        float2 reach = offset.y * (way + radius * along) + offset.x * radius * float2(-along.y, along.x);
        Corner corner = {mul(float4(p.position + float3(reach, 0), 1), ViewProjection), offset,
                         (ember ? 1.3 * p.color : p.color + 0.5) * saturate(p.state.y)};
        quad.Append(corner);
    }
}

float4 Spark(Corner corner) : SV_Target { return float4(corner.color * pow(saturate(1 - dot(corner.offset, corner.offset)), 2), 0); }

BlendState Add { BlendEnable[0] = true; SrcBlend = ONE; DestBlend = ONE; DestBlendAlpha = ONE; };
DepthStencilState NoDepth { DepthEnable = false; };
RasterizerState BothSides { CullMode = NONE; };

technique10 Fireworks {
    pass Simulate {
        SetVertexShader(CompileShader(vs_4_0, Pass()));
        SetGeometryShader(ConstructGSWithSO(CompileShader(gs_4_0, Advance()), "POSITION.xyz; VELOCITY.xyz; COLOR.xyz; STATE.xy"));
        SetPixelShader(NULL);
    }
    pass Draw {
        SetGeometryShader(CompileShader(gs_4_0, Expand()));
        SetPixelShader(CompileShader(ps_4_0, Spark()));
        SetBlendState(Add, float4(0, 0, 0, 0), 0xffffffff);
        SetDepthStencilState(NoDepth, 0);
        SetRasterizerState(BothSides);
    }
}
