// Fire gives light, and its smoke takes light away, more blue than red. One blend does both, with a factor for each
// channel from the shader's second output: result = glow + destination * passing.
BlendState DualSource {
    BlendEnable[0] = true;
    SrcBlend = ONE;
    DestBlend = SRC1_COLOR;
};

float Hash(float2 cell) { return frac(sin(dot(cell, float2(12.99, 78.23))) * 437.585); }

float Noise(float2 at) {
    float2 cell = floor(at), t = smoothstep(0, 1, at - cell);
    return lerp(lerp(Hash(cell), Hash(cell + float2(1, 0)), t.x), lerp(Hash(cell + float2(0, 1)), Hash(cell + 1), t.x), t.y);
}

// The emitter's colour over life holds the light in rgb, and the soot in alpha.
void Puff(float4 position : SV_Position, nointerpolation float4 color : COLOR, float2 uv : TEXCOORD,
          out float4 glow : SV_Target0, out float4 passing : SV_Target1) {
    float2 at = uv + 9 * color.a;
    float billows = 0.6 * Noise(4 * at) + 0.28 * Noise(9 * at) + 0.12 * Noise(19 * at);
    float density = smoothstep(0.1, 0.6, billows * saturate(1 - length(2 * uv - 1)) * 1.5);
    glow = float4(color.rgb * density, 0);
    passing = lerp(1, float4(0.42, 0.27, 0.16, 1), color.a * density); // it fades to 1, or a dying puff turns black
}

technique10 Fire {
    pass {
        SetPixelShader(CompileShader(ps_4_0, Puff()));
        SetBlendState(DualSource, float4(0, 0, 0, 0), 0xffffffff);
    }
}
