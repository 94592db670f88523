// Three discs, one for each instance, with no vertex buffer.
static const float3 colors[3] = {{1, 0.2, 0.25}, {0.15, 0.85, 0.35}, {0.2, 0.4, 1}};

struct Corner {
    float4 position : SV_Position;
    float2 offset : TEXCOORD;
    float3 color : COLOR;
};

Corner place(uint id : SV_VertexID, uint disc : SV_InstanceID) {
    float2 offset = float2(id & 1, id >> 1) * 2 - 1;
    float2 center = 0.33 * float2(sin(disc * 2.094), cos(disc * 2.094));
    Corner corner = {float4(center + 0.56 * offset * float2(1, -1), 0, 1), offset, colors[disc]};
    return corner;
}

float coverage(Corner corner) {
    float radius = length(corner.offset);
    return saturate((1 - radius) / fwidth(radius));
}

// Each preset wants its colour in its own form.
float4 straight(Corner corner) : SV_Target { return float4(corner.color, 0.7 * coverage(corner)); }
float4 glowing(Corner corner) : SV_Target { return float4(0.7 * corner.color, 0.35) * coverage(corner); }
float4 tinting(Corner corner) : SV_Target { return float4(lerp(1, corner.color, 0.8 * coverage(corner)), 1); }
