// Direct3D 9's vertex processing: transforms, lighting in camera space, texture coordinates, fog and point size.
//
// src/fixed/vertex.c specialises it with macros. EACH_SET lists SET(n) for the vertex's coordinate sets, and EACH_STAGE
// lists STAGE(n, source, transform count, three-dimensional) for the coordinates that the next shader reads.

#define SOURCE_MATERIAL 1
#define SOURCE_COLOR0 2
#define SOURCE_COLOR1 3

cbuffer Object : register(b0) {
    row_major float4x4 to_clip;
    row_major float4x4 to_camera;
    row_major float4x4 normal_to_camera;
    float4 material_diffuse, material_ambient, material_specular, material_emissive;
    float material_power;
};

// Directional lights come first, then point lights, then spots.
struct Light {
    float3 position;
    float range;
    float3 direction;
    float falloff;
    float3 diffuse;
    float outer_cosine;
    float3 specular;
    float cone_scale; // 1 / (inner cosine - outer cosine)
    float4 ambient;
    float4 attenuation;
};

cbuffer Scene : register(b1) {
    float4 global_ambient;
    float fog_end, fog_scale, fog_density, viewport_height;
    float3 point_scale;
    float point_size;
    Light lights[8];
    row_major float4x4 texture_transforms[8];
};

struct Vertex {
#if TRANSFORMED
    float4 position : POSITIONT;
#else
    float4 position : POSITION;
#endif
#if HAS_NORMAL
    float3 normal : NORMAL;
#endif
#if HAS_COLOR0
    float4 color0 : COLOR0;
#endif
#if HAS_COLOR1
    float4 color1 : COLOR1;
#endif
#if HAS_SIZE
    float size : PSIZE;
#endif
#define SET(n) float4 set##n : TEXCOORD##n;
    EACH_SET
};

struct Varyings {
    float4 position : SV_Position;
    float4 diffuse : COLOR0;
    float4 specular : COLOR1;
#if TWO_SIDED
    float4 back_diffuse : COLOR2;
    float4 back_specular : COLOR3;
#endif
#define STAGE(n, source, count, spatial) float4 coordinates##n : TEXCOORD##n;
    EACH_STAGE
#undef STAGE
#if FOG_MODE
    float fog : FOG;
#endif
#if HAS_SIZE || POINT_SCALE
    float size : PSIZE;
#endif
};

// Leaves a zero vector zero.
float3 unit(float3 v) { return v * rsqrt(max(dot(v, v), 1e-37)); }

float3 to_viewer(float3 position) { return LOCAL_VIEWER ? -unit(position) : float3(0, 0, -1); }

float4 from_source(int source, float4 material, float4 color0, float4 color1) {
    return source == SOURCE_MATERIAL ? material
           : source == SOURCE_COLOR0 ? color0
           : source == SOURCE_COLOR1 ? color1
                                     : material * color0;
}

#if LIT
void illuminate(float3 position, float3 normal, float4 color0, float4 color1, out float4 lit, out float4 highlight) {
    float3 ambient = global_ambient.rgb, diffuse = 0, specular = 0;
    [unroll] for (int i = 0; i < DIRECTIONAL_LIGHTS + POINT_LIGHTS + SPOT_LIGHTS; i++) {
        float3 to_light = -lights[i].direction;
        float strength = 1;
        if (i >= DIRECTIONAL_LIGHTS) {
            float3 offset = lights[i].position - position;
            float d = length(offset);
            to_light = unit(offset);
            float weakening = dot(lights[i].attenuation.xyz, float3(1, d, d * d));
            strength = d > lights[i].range ? 0 : 1 / max(weakening, 1e-30);
        }
        if (i >= DIRECTIONAL_LIGHTS + POINT_LIGHTS) {
            float cone = saturate((dot(-to_light, lights[i].direction) - lights[i].outer_cosine) * lights[i].cone_scale);
            strength *= cone > 0 ? pow(cone, lights[i].falloff) : 0;
        }
        float facing = dot(normal, to_light);
        ambient += strength * lights[i].ambient.rgb;
        diffuse += strength * saturate(facing) * lights[i].diffuse;
#if SPECULAR
        float aligned = saturate(dot(normal, unit(to_light + to_viewer(position))));
        specular += (facing > 0 && aligned > 0 ? strength * pow(aligned, material_power) : 0) * lights[i].specular;
#endif
    }
    float4 surface = from_source(DIFFUSE_SOURCE, material_diffuse, color0, color1);
    lit = saturate(float4(from_source(EMISSIVE_SOURCE, material_emissive, color0, color1).rgb +
                          from_source(AMBIENT_SOURCE, material_ambient, color0, color1).rgb * ambient +
                          surface.rgb * diffuse, surface.a));
    highlight = saturate(color1);
#if SPECULAR
    highlight.rgb = saturate(from_source(SPECULAR_SOURCE, material_specular, color0, color1).rgb * specular);
#endif
}
#endif

float4 transform_coordinates(float4 source, int count, bool spatial, float4x4 transform) {
    return count ? mul(spatial ? float4(source.xyz, 1) : float4(source.xy, 1, 0), transform) : source;
}

Varyings main(Vertex vertex) {
    float4 color0 = 1, color1 = float4(0, 0, 0, 1);
    float3 normal = 0;
#if HAS_COLOR0
    color0 = vertex.color0;
#endif
#if HAS_COLOR1
    color1 = vertex.color1;
#endif
#if HAS_NORMAL
    normal = mul(float4(vertex.normal, 0), normal_to_camera).xyz;
#endif
#if NORMALIZE
    normal = unit(normal);
#endif

    Varyings result;
    float3 position = mul(float4(vertex.position.xyz, 1), to_camera).xyz;
    result.position = mul(float4(vertex.position.xyz, 1), to_clip);
#if TRANSFORMED
    result.position /= vertex.position.w == 0 ? 1 : vertex.position.w;
#endif

#if LIT
    illuminate(position, normal, color0, color1, result.diffuse, result.specular);
#else
    result.diffuse = saturate(from_source(DIFFUSE_SOURCE, material_diffuse, color0, color1));
    result.specular = saturate(color1);
#endif
#if TWO_SIDED
    illuminate(position, -normal, color0, color1, result.back_diffuse, result.back_specular);
#endif

#define FROM_SET(n) vertex.set##n
#define FROM_NOTHING float4(0, 0, 0, 1)
#define FROM_NORMAL float4(normal, 1)
#define FROM_POSITION float4(position, 1)
#define FROM_REFLECTION float4(reflect(-to_viewer(position), normal), 1)
#define FROM_SPHERE_MAP float4(0.5 + float2(0.5, -0.5) * normal.xy, 0, 1)
#define STAGE(n, source, count, spatial) \
    result.coordinates##n = transform_coordinates(source, count, spatial, texture_transforms[n]);
    EACH_STAGE

#if FOG_MODE
    float depth = RANGE_FOG ? length(position) : abs(position.z), thickness = depth * fog_density;
    result.fog = saturate(FOG_MODE == 1   ? exp(-thickness)
                          : FOG_MODE == 2 ? exp(-thickness * thickness)
                                          : (fog_end - depth) * fog_scale);
#endif
#if HAS_SIZE
    result.size = vertex.size;
#elif POINT_SCALE
    result.size = point_size;
#endif
#if POINT_SCALE
    result.size *= viewport_height * rsqrt(dot(point_scale, float3(1, length(position), dot(position, position))));
#endif
    return result;
}
