// A plain pixel shader, drawn on its own: a Julia set, with nine samples to a pixel.
float2 Resolution;

float3 colorAt(float2 z) {
    float steps = 0;
    for (; steps < 300 && dot(z, z) < 256; steps++)
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + float2(-0.79, 0.15);
    float depth = saturate((steps - log2(log2(max(dot(z, z), 2)))) / 220);
    return lerp(float3(0.02, 0.03, 0.09), 0.55 + 0.45 * cos(7 * sqrt(depth) + float3(1.2, 0.6, 0) + 2.2), saturate(depth * 9));
}

float4 main(float4 position : SV_Position) : SV_Target {
    float3 sum = 0;
    for (int i = 0; i < 9; i++)
        sum += colorAt((position.xy + (float2(i % 3, i / 3) - 1) / 3 - Resolution / 2) * 1.7 / Resolution.y);
    return float4(sum / 9, 1);
}
