// A soft pool of light behind the scene: a SAS pre-process.
float Script : STANDARDSGLOBAL <string ScriptOrder = "preprocess";> = 0.8;
float3 Middle = 0.4, Edge = 0.1;

float4 pool(float2 uv : TEXCOORD0) : COLOR {
    return float4(lerp(Middle, Edge, smoothstep(0, 0.8, distance(uv, float2(0.5, 0.42)))), 1);
}

technique Backdrop {
    pass <string Script = "Draw=Buffer;";> { PixelShader = compile ps_3_0 pool(); }
}
