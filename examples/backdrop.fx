// A gradient behind every example, from one triangle that covers the picture.
float3 Top, Bottom;

float4 Cover(uint id : SV_VertexID, out float down : TEXCOORD) : SV_Position {
    down = id & 2;
    return float4((id & 1) * 4.0 - 1, 1 - 2 * down, 0, 1);
}

float4 Gradient(float4 position : SV_Position, float down : TEXCOORD) : SV_Target {
    return float4(lerp(Top, Bottom, down * down), 1);
}

DepthStencilState NoDepth { DepthEnable = false; };

technique10 Backdrop {
    pass {
        SetVertexShader(CompileShader(vs_4_0, Cover()));
        SetPixelShader(CompileShader(ps_4_0, Gradient()));
        SetDepthStencilState(NoDepth, 0);
    }
}
